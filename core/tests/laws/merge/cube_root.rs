//! The portable cube root against the library's.

use motes_core::Real;
use motes_core::merge::cube_root;

#[test]
fn it_is_within_two_places_over_the_whole_range() {
    let singles = ((f32::TINY as f32).to_bits()..f32::MAX.to_bits()).step_by(9973).map(f32::from_bits);
    for value in singles.chain([f32::MAX]) {
        let exact = libm::cbrt(value.into()) as f32;
        assert!(cube_root(value).to_bits().abs_diff(exact.to_bits()) <= 2, "{value:e}");
    }
    let doubles = (f64::TINY.to_bits()..f64::MAX.to_bits()).step_by(99_999_999_999_973).map(f64::from_bits);
    for value in doubles.chain([f64::MAX]) {
        assert!(cube_root(value).to_bits().abs_diff(libm::cbrt(value).to_bits()) <= 2, "{value:e}");
    }
}

#[test]
fn zero_and_negative_values_give_zero() {
    assert_eq!([0.0, -0.0, -8.0, f32::MIN].map(|value| cube_root(value).to_bits()), [0; 4]);
}
