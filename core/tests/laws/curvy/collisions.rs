//! What one collision keeps, and the symmetries that it respects.

use std::f64::consts::TAU;

use motes_core::Vector;
use motes_core::curvy::{CurvyVector, Puck, Twist, WezorekVector};
use motes_core::glam::{DMat2, DVec2};
use proptest::prelude::*;

use super::table::*;
use crate::dice::seeded;

const WITHIN: f64 = 1e-8;

prop_compose! {
    /// Two pucks that overlap and are closing.
    fn pairs()(
        motions in [motions(), motions()],
        masses in [0.2..5.0, 0.2..5.0],
        radius in 0.2..1.8,
        angle in 0.0..TAU,
        distance in 1.0..1.99f64,
    ) -> [Puck<f64>; 2] {
        let offset = DVec2::from_angle(angle) * distance;
        let mut a = puck::<f64>([0.0, 0.0], motions[0], masses[0]);
        let mut b = puck(offset.to_array(), motions[1], masses[1]);
        (a.radius, b.radius) = (radius, 2.0 - radius);
        if !DEFAULT.collides(&a, &b) {
            (a.motion, b.motion) = (b.motion, a.motion);
        }
        [a, b]
    }
}

fn mapped(map: DMat2, motion: Twist<f64>) -> Twist<f64> {
    Twist::new(Vector((map * plane(motion.velocity)).to_array()), map.determinant() * motion.turn)
}

/// Twice the kinetic energy, and the sum of mass times turn rate squared.
fn sums(pucks: [Puck<f64>; 2], motions: [Twist<f64>; 2]) -> [f64; 2] {
    let total = |of: fn(Twist<f64>) -> f64| pucks[0].mass * of(motions[0]) + pucks[1].mass * of(motions[1]);
    [total(|motion| motion.velocity.length_squared()), total(|motion| motion.turn * motion.turn)]
}

proptest! {
    #![proptest_config(seeded(6, 512))]

    #[test]
    fn collisions_respect_shifts_rotation_and_mirroring(pair in pairs(), angle in 0.0..TAU, mirror: bool) {
        let map = DMat2::from_scale_angle(DVec2::new(1.0, if mirror { -1.0 } else { 1.0 }), angle);
        let [a, b] = pair.map(|puck| Puck {
            position: Vector((map * plane(puck.position) + DVec2::new(3.0, -7.0)).to_array()),
            motion: mapped(map, puck.motion),
            ..puck
        });
        for curvy in every_setting() {
            for (plain, moved) in curvy.collide(&pair[0], &pair[1]).into_iter().zip(curvy.collide(&a, &b)) {
                assert_near(triple(moved), triple(mapped(map, plain)), WITHIN, curvy);
            }
        }
    }

    #[test]
    fn collisions_respect_relabelling([a, b] in pairs(), fixed: bool) {
        let a = Puck { fixed, ..a };
        for curvy in every_setting() {
            let [second, first] = curvy.collide(&b, &a);
            prop_assert_eq!(curvy.collide(&a, &b), [first, second]);
        }
    }

    #[test]
    fn pucks_part_and_keep_what_their_rules_promise([a, b] in pairs()) {
        let before = sums([a, b], [a.motion, b.motion]);
        for transfer in TRANSFERS {
            let [kept, curled] = [DEFAULT, CURLS].map(|curvy| with_transfer(curvy, transfer).collide(&a, &b));
            assert_near(sums([a, b], kept), before, WITHIN, transfer);
            prop_assert!((kept[0].velocity - kept[1].velocity).dot(b.position) <= WITHIN);
            for side in 0..2 {
                prop_assert_eq!(curled[side].velocity, kept[side].velocity);
                prop_assert!(curled[side].curvature().abs() * [a, b][side].radius <= 1.0 + WITHIN);
            }
        }
    }

    #[test]
    fn pucks_on_lines_collide_classically(pair in pairs(), fixed: bool) {
        let [a, b] = pair.map(|puck| Puck { motion: Twist::line(puck.motion.velocity), ..puck });
        let (b, normal) = (Puck { fixed, ..b }, b.position.direction_and_length().0);
        let mobilities = [1.0 / a.mass, if fixed { 0.0 } else { -1.0 / b.mass }];
        let blow = 2.0 * (a.motion.velocity - b.motion.velocity).dot(normal) / (mobilities[0] - mobilities[1]);
        for transfer in &TRANSFERS[2..] {
            for (side, got) in with_transfer(DEFAULT, *transfer).collide(&a, &b).into_iter().enumerate() {
                let wanted = Twist::line([a, b][side].motion.velocity - normal * (blow * mobilities[side]));
                assert_near(triple(got), triple(wanted), WITHIN, transfer);
            }
        }
    }

    #[test]
    fn a_fixed_puck_keeps_its_bits_and_repels([a, b] in pairs()) {
        let b = Puck { fixed: true, ..b };
        for curvy in every_setting() {
            let [free, fixed] = curvy.collide(&a, &b);
            prop_assert_eq!(bits(fixed), bits(b.motion));
            prop_assert!(curvy.needs_origins() || (free.velocity - fixed.velocity).dot(b.position) <= WITHIN);
        }
    }

    #[test]
    fn a_fixed_puck_at_rest_is_the_limit_of_a_heavy_one([a, b] in pairs()) {
        let post = Puck { motion: vector([0.0; 3]), fixed: true, ..b };
        let heavy = Puck { mass: 1e14, fixed: false, ..post };
        assert_near(triple(DEFAULT.collide(&a, &post)[0]), triple(DEFAULT.collide(&a, &heavy)[0]), 1e-6, a);
    }

    #[test]
    fn pairs_that_do_not_collide_keep_their_bits([a, b] in pairs()) {
        let a = Puck { motion: Twist::new(a.motion.velocity, -0.0), ..a };
        let reversed = |puck: Puck<f64>| Puck { motion: puck.motion.scale(-1.0), origin: puck.position, ..puck };
        let misses = [
            [a, Puck { position: b.position * 3.0, ..b }],
            [a, Puck { position: a.position, ..b }],
            [a, b].map(|puck| Puck { fixed: true, ..puck }),
            [a, b].map(reversed),
        ];
        for curvy in every_setting() {
            for [a, b] in misses {
                prop_assert_eq!(curvy.collide(&a, &b).map(bits), [bits(a.motion), bits(b.motion)]);
            }
        }
    }

    #[test]
    fn his_rules_swap_impulses_with_his_addition(pair in pairs()) {
        let [a, b] = pair.map(|puck| Puck { mass: 1.0, radius: 1.0, ..puck });
        let sides = [(a.motion, b.position), (b.motion, -b.position)];
        let impulses = sides.map(|(own, offset)| {
            let (heading, towards) = (plane(own.velocity).normalize(), plane(offset).normalize());
            let aligned = (0.5 * own.curvature().abs() * offset.length()).min(1.0);
            let share = WEZOREK.share(own.turn.signum() * heading.perp_dot(towards), aligned);
            WezorekVector(own).impulse_circle(offset).scale(if heading.dot(towards) < 0.0 { 0.0 } else { share })
        });
        let got = WEZOREK.collide(&a, &b);
        for (side, (own, offset)) in sides.into_iter().enumerate() {
            let wanted = WezorekVector(own).subtract(impulses[side]).add(impulses[1 - side].carry(-offset));
            assert_near(triple(got[side]), triple(wanted), WITHIN, side);
        }
        let speeds = a.motion.magnitude() + b.motion.magnitude();
        assert_near([got[0].magnitude() + got[1].magnitude()], [speeds], WITHIN, "speeds");
    }
}
