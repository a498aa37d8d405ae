//! The laws that curvy-vector arithmetic obeys.

use motes_core::Vector;
use motes_core::curvy::{Circle, CurvyVector, Twist, WezorekVector};
use proptest::prelude::*;

use super::table::*;
use crate::dice::seeded;

const WITHIN: f64 = 1e-9;

proptest! {
    #![proptest_config(seeded(6, 512))]

    #[test]
    fn the_default_addition_is_a_vector_space(triples in [motions(), motions(), motions()], k in -3.0..3.0) {
        let [a, b, c]: [Twist<f64>; 3] = triples.map(vector);
        prop_assert_eq!(a.add(b), b.add(a));
        assert_near(triple(a.add(b).add(c)), triple(a.add(b.add(c))), WITHIN, "associative");
        prop_assert_eq!(triple(a.add(a.scale(-1.0))), [0.0; 3]);
        assert_near(triple(a.add(b).subtract(b)), triple(a), WITHIN, "inverse");
        assert_near(triple(a.add(b).scale(k)), triple(a.scale(k).add(b.scale(k))), WITHIN, "distributive");
        let offset = c.velocity;
        assert_near(triple(a.add(b).carry(offset)), triple(a.carry(offset).add(b.carry(offset))), WITHIN, "carry");
    }

    #[test]
    fn his_addition_commutes_adds_speeds_and_wraps_curvature(triples in [motions(), motions()]) {
        let [a, b]: [WezorekVector<f64>; 2] = triples.map(vector);
        assert_near(triple(a.add(b)), triple(b.add(a)), WITHIN, "commutative");
        for (sign, result) in [(1.0, a.add(b)), (-1.0, a.subtract(b))] {
            let total = a.magnitude() + sign * b.magnitude();
            let heading = plane(a.velocity()) * a.magnitude() + sign * plane(b.velocity()) * b.magnitude();
            let velocity = heading.normalize() * total.abs();
            let curvature = ((a.turn() + sign * b.turn()) / total + 1.0).rem_euclid(2.0) - 1.0;
            assert_near(triple(result), [velocity.x, velocity.y, curvature * total.abs()], WITHIN, sign);
        }
        prop_assert_eq!(triple(a.subtract(a)), [0.0; 3]);
    }

    #[test]
    fn circles_and_lines_convert_both_ways(motion in motions(), at in [-5.0..5.0, -5.0..5.0]) {
        let (bent, at): (Twist<f64>, _) = (vector(motion), Vector(at));
        for each in [bent, Twist::line(bent.velocity)] {
            let circle = each.to_circle(at);
            assert_near(triple(Twist::from_circle(circle, at)), triple(each), WITHIN, circle);
            assert_near([each.curvature() * circle.radius], [circle.orientation], WITHIN, circle);
        }
        let line = Twist::from_circle(Circle::line(Vector([0.6, 0.8]), 5.0), at);
        prop_assert_eq!(triple(line), [3.0, 4.0, 0.0]);
    }

    #[test]
    fn the_impulse_circle_passes_through_both_centres(motion in motions(), offset in [0.1..2.0, -2.0..2.0]) {
        let (own, offset): (Twist<f64>, _) = (vector(motion), Vector(offset));
        let impulse = own.impulse_circle(offset);
        let (here, there) = (impulse.to_circle(Vector::ZERO), impulse.carry(offset).to_circle(offset));
        prop_assert_eq!(impulse.velocity, own.velocity);
        assert_near([(offset - here.center).length(), there.magnitude], [here.radius, here.magnitude], 1e-7, here);
        assert_near(there.center.0, here.center.0, 1e-7, here);
    }
}
