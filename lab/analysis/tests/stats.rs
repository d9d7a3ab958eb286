use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unblur_analysis::stats::{self, Distribution, Ranks, TTest};

#[track_caller]
fn assert_near(value: Option<f64>, expected: f64) {
    assert!(value.is_some_and(|value| (value - expected).abs() < 1e-12), "{value:?} != {expected}");
}

fn rho(a: &[f64], b: &[f64]) -> Option<f64> {
    Ranks::of(a).rho(&Ranks::of(b))
}

fn jsd(a: &[f64], b: &[f64]) -> Option<f64> {
    Some(Distribution::of(a)?.divergence(&Distribution::of(b)?))
}

#[test]
fn ties_take_their_average_rank() {
    // Ranks 1 2 3 4 5 and 1 2 3.5 5 3.5: products sum to 8, squares to 10 and 9.5.
    let found = Ranks::of(&[1., 2., 3., 4., 5.]).correlation(&Ranks::of(&[5., 6., 7., 8., 7.]));
    let rho = 8.0 / 95f64.sqrt();
    assert_near(found.map(|c| c.rho), rho);
    // With three degrees of freedom, p has a closed form.
    let p = 1.0 - (rho.asin() + rho * (1.0 - rho * rho).sqrt()) / std::f64::consts::FRAC_PI_2;
    assert_near(found.unwrap().p, p);
}

#[test]
fn what_is_undefined_is_not_zero() {
    assert_eq!(rho(&[2., 2., 2.], &[1., 2., 3.]), None);
    assert_eq!(rho(&[], &[]), None);
    assert_eq!(jsd(&[0., 0.], &[1., 1.]), None);
    assert_eq!(Ranks::of(&[1., 2.]).correlation(&Ranks::of(&[2., 1.])).unwrap().p, None);
    assert_eq!(stats::partial(0.5, 1.0, 0.5), None);
    assert_eq!(TTest::paired(&[0.3]), None);
    assert_eq!(TTest::paired(&[0.1, 0.1, 0.1]), None);
    assert_eq!(TTest::independent(&[], &[1., 2.]), None);
}

#[test]
fn divergence_is_in_bits_and_ignores_scale() {
    assert_near(jsd(&[3., 0.], &[0., 7.]), 1.0);
    assert_near(jsd(&[2., 2., 0.], &[0., 5., 5.]), 0.5);
}

#[test]
fn t_tests_match_their_formulas() {
    // Mean 3 and variance 7. With two degrees of freedom, p = 1 - t / sqrt(2 + t²).
    let (test, t) = (TTest::paired(&[1., 2., 6.]).unwrap(), 3.0 / (7f64 / 3.0).sqrt());
    assert_near(Some(test.t), t);
    assert_near(Some(test.p), 1.0 - t / (2.0 + t * t).sqrt());
    // Means 2 and 5, and a pooled variance of 4/3.
    let test = TTest::independent(&[1., 2., 3.], &[4., 6.]).unwrap();
    assert_near(Some(test.t), -3.0 / (4f64 / 3.0 * (1.0 / 3.0 + 0.5)).sqrt());
    assert_eq!(test.freedom, 3.0);
}

#[test]
fn quantiles_interpolate() {
    assert_near(stats::quantile(&mut [40., 10., 30., 20.], 0.5), 25.0);
    assert_near(stats::quantile(&mut [40., 10., 30., 20.], 1.0), 40.0);
    assert_eq!(stats::quantile(&mut [], 0.5), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rho_is_pearsons_r_of_counted_ranks(points in prop::collection::vec((0..6u8, 0..6u8), 1..40)) {
        let (a, b): (Vec<f64>, Vec<f64>) = points.iter().map(|p| (p.0 as f64, p.1 as f64)).unzip();
        let centred = |values: &[f64]| -> Vec<f64> {
            let rank = |x: &f64| values.iter().map(|y| x.total_cmp(y) as i8 as f64).sum();
            values.iter().map(rank).collect()
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let (x, y) = (centred(&a), centred(&b));
        match dot(&x, &y) / (dot(&x, &x) * dot(&y, &y)).sqrt() {
            expected if expected.is_nan() => prop_assert_eq!(rho(&a, &b), None),
            expected => assert_near(rho(&a, &b), expected),
        }
        prop_assert_eq!(jsd(&a, &b), jsd(&b, &a));
        prop_assert!(jsd(&a, &a).is_none_or(|jsd| jsd == 0.0));
        prop_assert!(rho(&a, &a).is_none_or(|rho| rho == 1.0));
    }
}
