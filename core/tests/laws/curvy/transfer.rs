//! The portable transfer functions against their definitions in the library's trigonometry.

use std::f64::consts::FRAC_PI_2;

use motes_core::{Real, Transfer};

use super::table::*;

fn quotient(numerator: f64, denominator: f64) -> f64 {
    if numerator == 0.0 { 0.0 } else { numerator / denominator }
}

fn definition(transfer: Transfer, x: f64, a: f64) -> f64 {
    let (phi, alpha) = (x.asin(), a.asin());
    let ratio = |x: f64| {
        let (low, high) = (a.min(x.abs()), a.max(x.abs()));
        quotient(low * (1.0 - high), low * (1.0 - high) + high - low)
    };
    let width = if x < a { a * (1.0 + x) } else { a * (1.0 - x) };
    match transfer {
        Transfer::Linear if x <= a => quotient(FRAC_PI_2 + phi, FRAC_PI_2 + alpha),
        Transfer::Linear => quotient(FRAC_PI_2 - phi, FRAC_PI_2 - alpha),
        Transfer::Inversion => quotient(1.0 - x * x, 1.0 - x * x + (x - a).powi(2)).sqrt(),
        Transfer::StitchedAngle if x < a => {
            ratio((FRAC_PI_2 - (FRAC_PI_2 + phi) * (FRAC_PI_2 - alpha) / (FRAC_PI_2 + alpha)).sin())
        }
        Transfer::Ratio | Transfer::StitchedAngle => ratio(x),
        Transfer::StitchedSine => quotient(width, width + (x - a).abs()),
        _ => definition(Transfer::StitchedSine, x, a).powf(0.25),
    }
}

fn matches_definitions<T: Real>(within: f64) {
    for transfer in TRANSFERS {
        for (x, a) in
            (-64..=64).flat_map(|x| (0..=16).map(move |a| (f64::from(x) / 64.0, f64::from(a) / 16.0)))
        {
            let share = transfer.share(T::constant(x), T::constant(a)).to_f64();
            assert_near([share], [definition(transfer, x, a)], within, (transfer, x, a));
            assert!((0.0..=1.0).contains(&share));
        }
    }
}

#[test]
fn each_function_matches_its_definition() {
    matches_definitions::<f32>(1e-5);
    matches_definitions::<f64>(5e-14);
}

fn takes_the_fifth_root<T: Real>(smallest: i32, within: f64) {
    for step in 0..4 * smallest {
        let (x, a) = (T::constant(0.5), T::constant(0.5 * 0.5f64.powf(f64::from(step) / 4.0)));
        let wanted = Transfer::StitchedAngle.share(x, a).to_f64().powf(0.2);
        assert_near([WEZOREK.share(x, a).to_f64() / wanted], [1.0], within, a);
    }
    for (x, a) in [(0.5, 0.0), (1.0, 0.25), (-1.0, 0.25)] {
        assert_eq!(WEZOREK.share(T::constant(x), T::constant(a)), T::ZERO);
    }
}

#[test]
fn his_program_raises_the_share_to_the_power_of_a_fifth() {
    takes_the_fifth_root::<f32>(58, 3e-7);
    takes_the_fifth_root::<f64>(398, 4e-15);
}
