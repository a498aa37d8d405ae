//! Pieces of metal, the charge on them, and the field round them.

use motes_core::charges::{Probe, holder, pieces};
use motes_core::glam::DVec3;
use motes_core::{Electric, Force, Mutual, Rules};

use super::bench::*;
use crate::dice::Dice;

#[test]
fn a_bar_joins_two_discs_until_it_moves_away() {
    let [left, bar, right] = dumbbell();
    let mut bar = moving(bar, DVec3::Y);
    bar.since = 10;
    // The last box reaches into the corner of the right disc's bounds, but not into the disc.
    let metal = [left, right, bar, slab(xy(4.8, 0.8), xy(6.0, 2.0))];
    let labels = |step| {
        let mut labels = [9; 4];
        pieces(&with_metal(Rules::new(0.5, &[]), &metal), step, 2, &mut labels);
        labels
    };
    assert_eq!([labels(0), labels(10), labels(13)], [[0, 1, 2, 3], [0, 0, 0, 3], [0, 1, 2, 3]]);
}

#[test]
fn a_charge_counts_towards_its_parent_or_the_metal_round_it() {
    let metal = dumbbell();
    let holder = |body| holder(&with_metal(Rules::new(1.0, &[]), &metal), 0, 2, &body);
    let mut trapped = charge(xy(0.7, 0.0), 1.0);
    assert_eq!(holder(trapped), Some(0));
    trapped.parent = Some(1);
    assert_eq!(holder(trapped), Some(1));
    assert_eq!(holder(charge(xy(2.0, 1.0), 1.0)), None);
    assert_eq!(holder(charge(xy(2.0, 0.0), 0.0)), None);
}

#[test]
fn a_point_charge_has_coulombs_field_and_potential() {
    let forces = [Force::Mutual(Mutual::coulomb(2.0)), Force::Mutual(Mutual::gravity(1.0))];
    let probe = Probe::at(xy(1.0, 4.0), &forces, &[charge(xy(1.0, 0.0), 3.0)]);
    assert_eq!((probe.field, probe.potential), (xy(0.0, 6.0 / 16.0), 1.5));
}

#[test]
fn the_field_runs_down_the_potential() {
    let forces = [softened(2.0, 0.3), Force::Electric(Electric::new(DVec3::new(1.0, -2.0, 3.0)))];
    let mut dice = Dice::new(10);
    let bodies = [(); 8].map(|()| charge(dice.within(1.0, 3), dice.sign()));
    let (point, probe) = (dice.within(1.0, 3), |point| Probe::at(point, &forces, &bodies));
    let fall =
        |axis: DVec3| (probe(point - axis * 1e-5).potential - probe(point + axis * 1e-5).potential) / 2e-5;
    assert_near(probe(point).field, DVec3::AXES.map(fall).into(), 1e-6);
}
