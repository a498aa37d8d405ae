use motes_core::{Floor, Grade, Plummer, Softening, SofteningLaw, Spline};

const ALL: [Softening; 5] = [
    Softening::None,
    Softening::Floor(Floor::new(0.5, None)),
    Softening::Floor(Floor::new(0.5, Some(1.5))),
    Softening::Plummer(Plummer::new(0.5)),
    Softening::Spline(Spline::new(1.0)),
];

/// Distances that keep clear of the kinks.
fn distances() -> impl Iterator<Item = f64> {
    (1..60).map(|step| 0.037 * f64::from(step))
}

fn g(softening: &Softening, r: f64) -> f64 {
    softening.pull(r * r, 1.0, Grade::Full)
}

fn slope(f: impl Fn(f64) -> f64, r: f64) -> f64 {
    (f(r + 1e-5) - f(r - 1e-5)) / 2e-5
}

fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance * (1.0 + expected.abs()), "{found} is not {expected}");
}

#[test]
fn each_follows_its_formula() {
    for r in distances() {
        let expected =
            [r.powi(-2), r.max(0.5).powi(-2), r.clamp(0.5, 1.5).powi(-2), r / (r * r + 0.25).powf(1.5)];
        ALL.iter().zip(expected).for_each(|(softening, pull)| assert_close(g(softening, r) * r, pull, 1e-13));
    }
}

#[test]
fn the_spline_pulls_with_the_mass_inside() {
    let density =
        |q: f64| if q < 0.5 { 1.0 - 6.0 * q * q + 6.0 * q * q * q } else { 2.0 * (1.0 - q).max(0.0).powi(3) };
    for r in distances() {
        let shells = (0..4000).map(|shell| (f64::from(shell) + 0.5) * r / 4000.0);
        let inside: f64 = shells.map(|q| 32.0 * density(q) * q * q * r / 4000.0).sum();
        assert_close(g(&ALL[4], r) * r.powi(3), inside, 1e-6);
    }
}

#[test]
fn the_spline_is_exactly_unsoftened_from_its_length_outwards() {
    for squared in [1.0f32, 1.0001, 2.0, 1e12] {
        assert_eq!(ALL[4].pull(squared, 3.0, Grade::Quick), ALL[0].pull(squared, 3.0, Grade::Quick));
    }
}

#[test]
fn the_pull_is_the_slope_of_the_potential() {
    for softening in &ALL {
        distances()
            .for_each(|r| assert_close(slope(|r| softening.potential(r), r), g(softening, r) * r, 1e-6));
    }
}

#[test]
fn the_expansion_holds_the_derivatives_of_the_pull() {
    for softening in &ALL {
        for r in distances() {
            let (terms, pull) = (softening.expansion(r * r), g(softening, r));
            let first = |r: f64| slope(|r| g(softening, r), r) / r;
            assert_close(terms.strength * terms.inverse, pull, 1e-12);
            assert_close(terms.slope, -first(r) / (3.0 * pull * terms.inverse.powi(2)), 1e-5);
            assert_close(terms.curve, -slope(first, r) / r / (6.0 * pull * terms.inverse.powi(4)), 1e-3);
        }
    }
}

#[test]
fn zero_distance_is_finite() {
    for softening in &ALL {
        for grade in [Grade::Quick, Grade::Full] {
            assert!(
                softening.pull(0f32, 1.0, grade).is_finite() && softening.pull(0f64, 1.0, grade).is_finite()
            );
        }
        let terms = softening.expansion(0f32);
        assert!(
            [terms.inverse, terms.strength, terms.slope, terms.curve].iter().all(|term| term.is_finite())
        );
    }
}
