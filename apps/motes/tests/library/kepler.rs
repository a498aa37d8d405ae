//! The Kepler solver, against Kepler's equation in its classical forms.

use std::f64::consts::TAU;

use motes::glam::DVec3;
use motes::{Elements, Real, Vector};
use motes_core::wisdom_holman::kepler;
use proptest::prelude::*;

fn drift<T: Real>(position: DVec3, velocity: DVec3, gm: f64, time: f64) -> (DVec3, DVec3) {
    let [offset, speed] = [position, velocity].map(Vector::<T, 3>::parameter);
    let [moved, turned] = kepler(offset, speed, T::constant(gm), time);
    ((offset + moved).into(), (speed + turned).into())
}

/// The error of a drift, in units of what rounding its input and its time alone would cause.
fn error<T: Real>(orbit: Elements, gm: f64, advance: f64, epsilon: f64) -> f64 {
    let time = advance * (orbit.a.abs().powi(3) / gm).sqrt();
    let (position, velocity) = orbit.to_motion(gm).unwrap();
    let mut later = orbit;
    later.anomaly += advance;
    let (expected, expected_velocity) = later.to_motion(gm).unwrap();
    let (found, found_velocity) = drift::<T>(position, velocity, gm, time);
    // Near a pericentre the energy is a small difference, and from far away so is the aim of a hyperbola.
    let (distance, nearest) = (position.length(), (orbit.a * (1.0 - orbit.e)).abs());
    let lever =
        1.0 + orbit.a.abs() / distance + if orbit.e > 1.0 { (distance / orbit.a).powi(2) } else { 0.0 };
    let slip = time.abs() * lever + distance / velocity.length();
    let place = distance + expected.length() * lever + slip * expected_velocity.length();
    let speed = (gm / nearest).sqrt().max(velocity.length()) * lever + slip * gm / expected.length_squared();
    (found.distance(expected) / place).max(found_velocity.distance(expected_velocity) / speed) / epsilon
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: prop::test_runner::RngSeed::Fixed(2), ..ProptestConfig::default() })]

    #[test]
    fn any_conic_is_followed_for_any_time_to_rounding(
        e in prop::sample::select(&[0.0, 1e-9, 0.1, 0.6, 0.9, 0.999, 1.0 - 1e-6, 1.0 + 1e-6, 1.001, 1.5, 30.0][..]),
        anomaly in -4.0..4.0f64,
        advance in (-6.0..3.0f64, any::<bool>()).prop_map(|(power, back)| 10f64.powf(power) * if back { -1.0 } else { 1.0 }),
        (size, gm) in (-5.0..5.0f64, -6.0..6.0f64).prop_map(|(size, gm)| (10f64.powf(size), 10f64.powf(gm))),
    ) {
        let mut orbit = Elements::new(if e < 1.0 { size } else { -size }, e);
        (orbit.inc, orbit.peri, orbit.anomaly) = (0.7, 2.0, anomaly);
        let double = error::<f64>(orbit, gm, advance, f64::EPSILON);
        prop_assert!(double < 40.0, "f64 is {double} roundings off");
        if (e - 1.0).abs() > 1e-4 {
            let single = error::<f32>(orbit, gm, advance, f32::EPSILON.into());
            prop_assert!(single < 40.0, "f32 is {single} roundings off");
        }
    }
}

#[test]
fn a_parabola_keeps_to_barkers_equation() {
    // With q = 1 and gm = 2, a body is at (1 − D², 2D) after D + D³/3.
    for tangent in [1e-3, 1.0, -3.0, 100.0f64] {
        let (position, _) = drift::<f64>(DVec3::X, 2.0 * DVec3::Y, 2.0, tangent + tangent.powi(3) / 3.0);
        let expected = DVec3::new(1.0 - tangent * tangent, 2.0 * tangent, 0.0);
        assert!(position.distance(expected) < 1e-11 * expected.length(), "{position} for {expected}");
    }
}

#[test]
fn a_fall_straight_in_comes_back_out() {
    // From rest at 2, the orbit has a = 1.
    let (position, velocity) = drift::<f64>(2.0 * DVec3::X, DVec3::ZERO, 1.0, TAU);
    assert!(position.distance(2.0 * DVec3::X) < 1e-13 && velocity.length() < 1e-13);
    let angle: f64 = 4.0;
    let (position, _) = drift::<f64>(2.0 * DVec3::X, DVec3::ZERO, 1.0, angle + angle.sin());
    assert!((position.x - (1.0 + angle.cos())).abs() < 1e-13);
}

#[test]
fn with_no_mass_or_at_the_mass_itself_a_body_goes_straight() {
    for (position, gm) in [(DVec3::ZERO, 1.0), (DVec3::X, 0.0)] {
        for speed in [0.01, 50.0] {
            let (found, velocity) = drift::<f64>(position, speed * DVec3::ONE, gm, 2.0);
            assert!(
                found.distance(position + 2.0 * speed) < 1e-13 * (1.0 + speed)
                    && velocity == speed * DVec3::ONE
            );
        }
    }
}
