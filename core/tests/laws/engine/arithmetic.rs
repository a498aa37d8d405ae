use motes_core::{Number, Real};

/// Every 97th float from 1 to 4, which covers both parities of the exponent, at several scales.
fn worst(error: impl Fn(f32) -> f64) -> f64 {
    let mantissas = (1f32.to_bits()..4f32.to_bits()).step_by(97).map(f32::from_bits);
    mantissas
        .flat_map(|x| [-110, -30, 0, 84].map(|power| x * 2f32.powi(power)))
        .map(|x| error(x).abs())
        .fold(0.0, f64::max)
}

#[test]
fn roots_and_reciprocals_keep_their_stated_accuracy() {
    let last_place = f64::from(f32::EPSILON);
    assert!(worst(|x| f64::from(x.inverse_sqrt_quick()) * f64::from(x).sqrt() - 1.0) < 8e-7);
    assert!(worst(|x| f64::from(x.inverse_sqrt()) * f64::from(x).sqrt() - 1.0) < last_place);
    assert!(worst(|x| f64::from(x.inverse()) * f64::from(x) - 1.0) < last_place);
    assert!(worst(|x| f64::from((-x).inverse()) * f64::from(-x) - 1.0) < last_place);
}

#[test]
fn powers_of_two_invert_exactly() {
    for power in -100..100 {
        assert_eq!(2f32.powi(power).inverse(), 2f32.powi(-power));
    }
}

#[test]
fn zero_gives_zero() {
    for x in [0.0, -0.0, f32::MIN_POSITIVE / 2.0] {
        assert_eq!([x.inverse(), x.inverse_sqrt(), x.root()], [0.0; 3]);
    }
    assert_eq!([0f64.inverse(), 0f64.inverse_sqrt(), (-4f64).root()], [0.0; 3]);
    assert_eq!((-4f32).root(), 0.0);
}

#[test]
fn the_compiler_does_not_fuse() {
    let x = std::hint::black_box(1.0 + f32::EPSILON);
    assert_eq!(x * x - (1.0 + 2.0 * f32::EPSILON), 0.0);
}

#[test]
fn sines_and_cosines_are_good_to_the_last_place() {
    for step in -20_000..=20_000 {
        let (single, double) = (step as f32 * 0.499, f64::from(step) * 4_999.123);
        let exact = f64::from(single);
        let errors = [f64::from(single.sine()) - exact.sin(), f64::from(single.cosine()) - exact.cos()];
        assert!(errors.iter().all(|error| error.abs() < f32::EPSILON.into()), "{single}: {errors:?}");
        let errors = [double.sine() - double.sin(), double.cosine() - double.cos()];
        assert!(errors.iter().all(|error| error.abs() < 1.01 * f64::EPSILON), "{double}: {errors:?}");
    }
    assert_eq!((0f32.sine(), 0f32.cosine(), 1e-30f32.sine()), (0.0, 1.0, 1e-30));
    assert!([1e12f32, -3e38].iter().all(|huge| huge.sine().abs() <= 1.0 && huge.cosine().abs() <= 1.0));
}

/// The greatest error of the exponential and of the logarithm, in units in the last place.
fn worst_errors<T: Real>(epsilon: f64, [least, most]: [f64; 2]) -> [f64; 2] {
    let error =
        |found: T, exact: f64| (found.to_f64() - exact).abs() / (epsilon * exact.abs().log2().floor().exp2());
    (0..=200_000).map(|step| f64::from(step) / 2e5).fold([0.0; 2], |[exponential, logarithm], share| {
        let (wide, narrow) = (least + (most - least) * share, 3.0 * share - 1.499_991);
        let of_power = |power: f64| {
            let (x, y) = (T::constant(power), T::constant(power.max(0.96 * least).exp()));
            [error(x.exponential(), x.to_f64().exp()), error(y.logarithm(), y.to_f64().ln())]
        };
        let [a, b] = [wide, narrow].map(of_power);
        [exponential.max(a[0]).max(b[0]), logarithm.max(a[1]).max(b[1])]
    })
}

#[test]
fn exponentials_and_logarithms_are_good_to_two_units_in_the_last_place() {
    let errors = [
        worst_errors::<f32>(f32::EPSILON.into(), [-86.0, 88.0]),
        worst_errors::<f64>(f64::EPSILON, [-708.0, 709.0]),
    ];
    assert!(errors.as_flattened().iter().all(|&error| error <= 2.0), "{errors:?}");
    assert_eq!([0f32, -87.0, -1e30].map(Number::exponential), [1.0, 0.0, 0.0]);
    assert_eq!(1e30f32.exponential(), 88f32.exponential());
    assert_eq!([1f32, 0.0, -2.0].map(Number::logarithm), [0.0; 3]);
}
