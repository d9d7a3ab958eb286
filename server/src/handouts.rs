//! Tasks that were handed out but have no record yet. They live in memory, and expire.

use std::collections::HashMap;
use std::time::{Duration, Instant};
use unblur_shared::assignment::Coverage;
use unblur_shared::study::PublicStudy;

/// More participants than this at once still get tasks, but nothing is held for them.
const MOST_HELD: usize = 10_000;

pub struct Handouts {
    /// Sorted, as a study's tasks are.
    tasks: Vec<String>,
    per_participant: usize,
    hold: Duration,
    held: HashMap<String, Handout>,
}

struct Handout {
    /// Each task in order, and whether its record is still to come.
    tasks: Vec<(usize, bool)>,
    heard_from: Instant,
}

impl Handouts {
    pub fn new(study: &PublicStudy, hold: Duration) -> Self {
        let tasks = study.tasks.iter().map(|task| task.id.clone()).collect();
        Handouts { tasks, per_participant: study.tasks_per_participant, hold, held: HashMap::new() }
    }

    /// The participant's tasks, the same ones if they ask again. `stored` counts the records of
    /// each task at each position from 1.
    pub fn assign(
        &mut self,
        participant: String,
        stored: &[(String, u32, u32)],
        now: Instant,
    ) -> Vec<String> {
        self.held.retain(|_, handout| now.duration_since(handout.heard_from) < self.hold);
        let order = match self.held.get(&participant) {
            Some(handout) => handout.tasks.iter().map(|(task, _)| *task).collect(),
            None => self.coverage(stored).next(0),
        };
        if self.held.len() < MOST_HELD {
            let tasks = order.iter().map(|task| (*task, true)).collect();
            self.held.entry(participant).or_insert(Handout { tasks, heard_from: now });
        }
        order.into_iter().map(|task| self.tasks[task].clone()).collect()
    }

    /// A record arrived: the participant is still here, and its task now counts as stored.
    pub fn stored(&mut self, participant: &str, task: Option<&str>, now: Instant) {
        let Some(handout) = self.held.get_mut(participant) else { return };
        handout.heard_from = now;
        for (held, awaited) in &mut handout.tasks {
            *awaited &= Some(self.tasks[*held].as_str()) != task;
        }
    }

    pub fn release(&mut self, participant: &str) {
        self.held.remove(participant);
    }

    fn coverage(&self, stored: &[(String, u32, u32)]) -> Coverage {
        let mut coverage = Coverage::new(self.tasks.len(), self.per_participant);
        for (id, position, count) in stored {
            if let Ok(task) = self.tasks.binary_search(id) {
                coverage.add(task, (*position as usize).wrapping_sub(1), (*count).into());
            }
        }
        for handout in self.held.values() {
            for (position, &(task, awaited)) in handout.tasks.iter().enumerate() {
                coverage.add(task, position, awaited.into());
            }
        }
        coverage
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_participants_tasks_are_handed_out_again() {
        let tasks = ["a", "b", "c", "d"].map(String::from).to_vec();
        let hold = Duration::from_mins(45);
        let mut handouts = Handouts { tasks, per_participant: 2, hold, held: HashMap::new() };
        let start = Instant::now();
        let mut dropout = handouts.assign("dropout".into(), &[], start);
        let slow = handouts.assign("slow".into(), &[], start);
        handouts.stored("slow", Some(&slow[0]), start + hold / 2);

        let mut late = handouts.assign("late".into(), &[(slow[0].clone(), 1, 1)], start + hold);
        late.sort();
        dropout.sort();
        assert_eq!(late, dropout);
    }
}
