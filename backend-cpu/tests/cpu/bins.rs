//! Sizes from 0.01 to 10,000, speeds up to 1,000 bins, and corners on bin borders and below zero.

use std::array::from_fn;
use std::collections::HashMap;

use motes_core::backend::Broadphase;
use motes_core::glam::{DVec2, Vec3, vec3};
use motes_cpu::solids::{BinsError, Handle, SweptBins};

use crate::dice::Dice;

type Corners<const D: usize> = ([f32; D], [f32; D]);

fn corners<const D: usize>(dice: &mut Dice) -> Corners<D> {
    let on_border = |dice: &mut Dice, bins: usize| 16.0 * dice.below(bins) as f64;
    let min: [f32; D] = from_fn(|_| match dice.below(3) {
        0 => on_border(dice, 9) - 64.0,
        1 => dice.between(-100.0, 100.0),
        _ => dice.signed(0.01, 1e4),
    } as f32);
    let side =
        |dice: &mut Dice| if dice.below(4) == 0 { on_border(dice, 3) + 16.0 } else { dice.power(0.01, 1e4) };
    (min, min.map(|min| min + side(dice) as f32))
}

fn meet<const D: usize>(a: &Corners<D>, b: &Corners<D>) -> bool {
    (0..D).all(|axis| a.0[axis] <= b.1[axis] && b.0[axis] <= a.1[axis])
}

fn sorted<E: Ord>(items: impl IntoIterator<Item = E>) -> Vec<E> {
    let mut items: Vec<E> = items.into_iter().collect();
    items.sort();
    items
}

/// Inserts, moves and removes at random, and hands each frame to a check.
fn churn<const D: usize>(
    count: usize,
    check: impl Fn(&mut SweptBins<f32, D>, &[(Handle, Corners<D>)], &mut Dice),
) {
    for (seed, side) in (0..).zip([16.0, 16.0, 0.3, 1e-5, 700.0]) {
        let (dice, mut bins, mut boxes) = (&mut Dice(seed), SweptBins::new(side).unwrap(), Vec::new());
        for _ in 0..3 {
            while boxes.len() < count {
                let (min, max) = corners(dice);
                boxes.push((bins.insert(min, max).unwrap(), (min, max)));
            }
            for (handle, (min, max)) in &mut boxes[..count / 2] {
                let shift: [f32; D] = from_fn(|_| dice.signed(0.01, 40.0) as f32);
                let shifted = |corner: [f32; D]| from_fn(|axis| corner[axis] + shift[axis]);
                (*min, *max) =
                    if dice.below(4) == 0 { corners(dice) } else { (shifted(*min), shifted(*max)) };
                bins.move_to(*handle, *min, *max).unwrap();
            }
            for _ in 0..count / 4 {
                bins.remove(boxes.swap_remove(dice.below(boxes.len())).0).unwrap();
            }
            boxes[..count / 8].iter_mut().for_each(|(_, moved)| *moved = corners(dice));
            let places: HashMap<_, _> = boxes.iter().copied().collect();
            bins.move_all(|handle| places[&handle]).unwrap();
            assert_eq!(bins.len(), boxes.len());
            boxes.sort_by_key(|(handle, _)| *handle);
            check(&mut bins, &boxes, dice);
        }
    }
}

fn all_pairs<const D: usize>(bins: &mut SweptBins<f32, D>, boxes: &[(Handle, Corners<D>)], _: &mut Dice) {
    let expected: Vec<_> = (boxes.iter().enumerate())
        .flat_map(|(place, a)| boxes[place + 1..].iter().filter(|b| meet(&a.1, &b.1)).map(|b| (a.0, b.0)))
        .collect();
    assert!(!expected.is_empty());
    assert!(sorted(bins.pairs()) == expected);
}

#[test]
fn no_pair_is_missed_or_doubled() {
    churn::<2>(400, all_pairs);
    churn::<3>(2800, all_pairs);
}

#[test]
fn many_boxes_move_at_once() {
    let mut bins = SweptBins::<f32, 2>::default();
    let at = |x: usize| ([x as f32, 0.0], [x as f32 + 1.0, 1.0]);
    let handles: Vec<_> =
        (0..10_000).map(|index| at(2 * index)).map(|(min, max)| bins.insert(min, max).unwrap()).collect();
    assert_eq!(bins.pairs().count(), 0);
    bins.move_all(|handle| at(handle.index())).unwrap();
    assert!(handles.windows(2).map(|two| (two[0], two[1])).eq(sorted(bins.pairs())));
}

#[test]
fn a_region_holds_what_overlaps_it() {
    fn check<const D: usize>(bins: &mut SweptBins<f32, D>, boxes: &[(Handle, Corners<D>)], dice: &mut Dice) {
        for _ in 0..100 {
            let (region, mut found) = (corners(dice), vec![]);
            bins.overlapping(region.0, region.1, |handle| found.push(handle)).unwrap();
            assert_eq!(sorted(found), sorted(boxes.iter().filter(|b| meet(&region, &b.1)).map(|b| b.0)));
        }
    }
    churn::<2>(400, check);
    churn::<3>(400, check);
}

/// When a moving box first reaches into another, by narrowing the interval axis by axis.
fn time_of_hit<const D: usize>(mover: &Corners<D>, motion: [f32; D], target: &Corners<D>) -> Option<f64> {
    let (mut from, mut to) = (0.0f64, f64::INFINITY);
    for (axis, speed) in motion.map(f64::from).into_iter().enumerate() {
        let near = f64::from(target.0[axis]) - f64::from(mover.1[axis]);
        let far = f64::from(target.1[axis]) - f64::from(mover.0[axis]);
        (from, to) = match speed {
            0.0 if near < 0.0 && far > 0.0 => (from, to),
            0.0 => return None,
            ..0.0 => (from.max(far / speed), to.min(near / speed)),
            _ => (from.max(near / speed), to.min(far / speed)),
        };
    }
    (from <= to.min(1.0) && to > 0.0).then_some(from)
}

#[test]
fn a_moving_box_hits_the_first_in_its_way() {
    fn check<const D: usize>(bins: &mut SweptBins<f32, D>, boxes: &[(Handle, Corners<D>)], dice: &mut Dice) {
        let mut hits_on_the_way = 0;
        for _ in 0..200 {
            let (mut mover, motion) = (corners::<D>(dice), from_fn(|_| dice.signed(1.0, 16e3) as f32));
            mover.1 = from_fn(|axis| mover.1[axis].min(mover.0[axis] + 32.0));
            let share = 1 + dice.below(20);
            let accept = |handle: Handle| handle.index().is_multiple_of(share);
            let expected = (boxes.iter().filter(|b| accept(b.0)))
                .filter_map(|b| Some((time_of_hit(&mover, motion, &b.1)?, b.0)))
                .min_by(|a, b| a.partial_cmp(b).unwrap());
            let hit = bins.first_hit(mover.0, mover.1, motion, accept).unwrap();
            assert_eq!(hit.map(|hit| (hit.fraction, hit.handle)), expected);
            hits_on_the_way += usize::from(hit.is_some_and(|hit| hit.fraction > 0.0));
        }
        assert!(hits_on_the_way > 5);
    }
    churn::<2>(400, check);
    churn::<3>(800, check);
}

#[test]
fn sliding_and_leaving_are_no_hits() {
    let mut bins = SweptBins::<f64, 2>::default();
    bins.insert(DVec2::new(-99.0, -1.0), DVec2::new(99.0, 0.0)).unwrap();
    let normal = |y: f64, motion: DVec2| {
        let min = DVec2::new(0.0, y);
        bins.first_hit(min, min + 1.0, motion, |_| true).unwrap().map(|hit| hit.normal)
    };
    assert_eq!([normal(0.0, DVec2::X), normal(0.0, DVec2::Y)], [None, None]);
    assert_eq!([normal(0.0, -DVec2::ONE), normal(-0.5, DVec2::X)], [Some(DVec2::Y), Some(DVec2::ZERO)]);
}

/// In proportion to their volumes, these would not end.
#[test]
fn huge_boxes_and_long_shots_cost_little() {
    let mut bins = SweptBins::<f32, 3>::default();
    let floor = bins.insert(vec3(-8e6, -9.0, -8e6), vec3(8e6, -1.0, 8e6)).unwrap();
    let target = bins.insert(Vec3::splat(8e6), Vec3::splat(8e6 + 1.0)).unwrap();
    for _ in 0..1000 {
        let hit = bins.first_hit(Vec3::ZERO, Vec3::ONE, Vec3::splat(16e6), |_| true).unwrap();
        assert_eq!(hit.map(|hit| hit.handle), Some(target));
    }
    let everything = bins.insert(Vec3::MIN, Vec3::MAX).unwrap();
    assert_eq!(sorted(bins.pairs()), [(floor, everything), (target, everything)]);
    let mut count = 0;
    bins.overlapping(Vec3::MIN, Vec3::MAX, |_| count += 1).unwrap();
    assert_eq!(count, 3);
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    for side in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(SweptBins::<f32, 3>::new(side), Err(BinsError::Side(_))));
    }
    let mut bins = SweptBins::<f32, 3>::default();
    let gone = bins.insert(Vec3::ZERO, Vec3::ONE).unwrap();
    bins.remove(gone).unwrap();
    let [one, other] = [(); 2].map(|()| bins.insert(Vec3::ZERO, Vec3::ONE).unwrap());
    assert_eq!((one.index(), bins.remove(gone)), (gone.index(), Err(BinsError::Removed(gone))));
    assert_eq!(bins.move_to(gone, Vec3::ONE, Vec3::ONE), Err(BinsError::Removed(gone)));
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        let max = vec3(1.0, bad, 1.0);
        let message = format!("a box's bounds must be finite and in order, but y runs from 0 to {bad}");
        assert_eq!(bins.insert(Vec3::ZERO, max).unwrap_err().to_string(), message);
        assert!(bins.move_to(one, Vec3::ZERO, max).is_err());
        assert_eq!(bins.move_all(|_| (Vec3::ZERO, max)).unwrap_err().to_string(), message);
        assert!(bins.overlapping(Vec3::ZERO, max, |_| {}).is_err());
    }
    assert_eq!(bins.first_hit(Vec3::ZERO, Vec3::ONE, Vec3::NAN, |_| true), Err(BinsError::Motion));
    assert_eq!((bins.len(), sorted(bins.pairs())), (2, vec![(one, other)]));
}

#[test]
fn as_a_broadphase_it_proposes_partners_in_order() {
    let (dice, mut bins) = (&mut Dice(3), SweptBins::<f32, 2>::default());
    for count in [60, 20, 90, 0] {
        let boxes: Vec<Corners<2>> = (0..count).map(|_| corners(dice)).collect();
        let rooms: Vec<_> = boxes.iter().map(|b| [b.0, b.1]).collect();
        let mut proposed = vec![];
        bins.rebuild(&rooms).unwrap();
        bins.propose(&rooms, &mut |body, partner| proposed.push((body, partner))).unwrap();
        let all = (0..count).flat_map(|a| (0..count).map(move |b| (a, b)));
        assert!(all.filter(|&(a, b)| a != b && meet(&boxes[a], &boxes[b])).eq(proposed));
    }
}
