use proptest::prelude::*;
use unblur_shared::assignment::Coverage;

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn tasks_and_positions_stay_within_one(tasks in 1..20_usize, each in 1..20_usize, seed in 0..9_u64) {
        let each = each.min(tasks);
        let mut coverage = Coverage::new(tasks, each);
        let mut cells = vec![vec![0; each]; tasks];
        for _ in 0..3 * tasks {
            let order = coverage.next(seed);
            prop_assert_eq!(std::collections::HashSet::<&usize>::from_iter(&order).len(), each);
            for (position, task) in order.into_iter().enumerate() {
                coverage.add(task, position, 1);
                cells[task][position] += 1;
            }
            for counts in [cells.concat(), cells.iter().map(|task| task.iter().sum()).collect()] {
                prop_assert!(counts.iter().max().unwrap() - counts.iter().min().unwrap() <= 1);
            }
        }
    }
}
