use motes_core::glam::DVec3;
use motes_core::*;

use super::{Checkpoint, Fingerprint};
use crate::{Error, ErrorKind, State};

/// Written by the first release. It must open for good, so it is never written again.
const FORMAT_1: &[u8] = include_bytes!("../../../tests/files/format-1.checkpoint");

pub fn first() -> Checkpoint {
    Checkpoint::from_bytes(FORMAT_1).unwrap()
}

/// Three bodies in 3D and `f32` at step 7, with every column in use.
pub fn sample() -> State {
    first().to_state()
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, words: &[&str]) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input, "{error}");
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error} lacks one of {words:?}");
}

/// Mends the length and the checksum after an edit.
fn resealed(edit: impl FnOnce(&mut Vec<u8>)) -> Result<Checkpoint, Error> {
    let mut bytes = FORMAT_1[..FORMAT_1.len() - 4].to_vec();
    edit(&mut bytes);
    let length = bytes.len() as u64 + 4;
    bytes[12..20].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Checkpoint::from_bytes(&bytes)
}

#[test]
fn format_1_opens_whole_and_is_written_the_same() {
    let read = first();
    let (state, rules) = (read.to_state(), read.rules());
    assert_eq!((state.dimensions, state.precision), (3, Precision::F32));
    assert_eq!((state.progress.step, state.progress.escaped), (7, 2));
    assert_eq!(state.bodies[0].position, DVec3::new(0.1f32.into(), 1.0, 4.0));
    assert_eq!(
        (state.bodies[0].parent, state.bodies[1].fixed, state.bodies[2].id),
        (Some(0), true, 4_000_000_000)
    );
    let mut coulomb = Mutual::coulomb(2.0);
    coulomb.softening = Softening::Plummer(Plummer::new(0.5));
    assert_eq!(
        (rules.dt, rules.integrator, rules.forces),
        (0.25, Integrator::Leapfrog, &[Force::Mutual(coulomb)][..])
    );
    assert_eq!(rules.conductors[0].since, 5);
    assert_eq!((&*read.custom_forces[0], &*read.marks[0].label), ("vortex", "series"));
    assert_eq!(read.to_bytes(), FORMAT_1);
    assert_eq!(super::Stored::from(&state), read.state);
}

#[test]
fn a_scene_keeps_its_fingerprint_across_releases() {
    let print = format!("{:?}", Fingerprint::of(&sample(), &first().settings));
    assert!(print.contains("rules: 16070246245637441027,"), "{print}");
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    for length in 0..FORMAT_1.len() {
        assert_refused(Checkpoint::from_bytes(&FORMAT_1[..length]), &["cut short"]);
    }
    for bit in 0..8 * FORMAT_1.len() {
        let mut bytes = FORMAT_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert_refused(Checkpoint::from_bytes(&bytes), &[if bit < 64 { "not a Motes" } else { "damaged" }]);
    }
}

#[test]
fn what_a_newer_version_adds_is_refused_unless_it_is_optional() {
    let section = |tag: u16| resealed(|bytes| bytes.extend(tag.to_le_bytes().into_iter().chain([0; 8])));
    assert_refused(resealed(|bytes| bytes[8] = 2), &["format 2", "newer"]);
    assert_refused(section(7), &["newer"]);
    assert_eq!(section(0x8000).unwrap(), first());
    assert_refused(resealed(|bytes| bytes[22..30].fill(0x7F)), &["runs past its end"]);
}

#[test]
fn another_scene_or_a_missing_force_is_refused_and_other_physics_warns() {
    let (start, base) = (sample(), first());
    let scene = Fingerprint::of(&start, &base.settings);
    let mut saved = base.clone();
    saved.scene = scene;
    saved.physics_version = backend::PHYSICS_VERSION;
    assert_eq!(saved.check(scene, &["vortex"]), Ok(()));
    assert_eq!(saved.warning(), None);
    assert_refused(saved.check(scene, &[]), &["vortex"]);
    let (mut moved, mut hasty) = (start.clone(), base.settings.clone());
    moved.bodies[1].position.x = 8.0;
    hasty.dt = 0.5;
    assert_refused(saved.check(Fingerprint::of(&moved, &base.settings), &["vortex"]), &["different scene"]);
    assert_refused(saved.check(Fingerprint::of(&start, &hasty), &["vortex"]), &["different scene"]);
    saved.physics_version += 1;
    assert_eq!(saved.check(Fingerprint::of(&moved, &base.settings), &["vortex"]), Ok(()));
    assert!(saved.warning().unwrap().contains("rounding"));
}

#[test]
fn every_rule_and_every_bit_of_f64_comes_back() {
    let at = DVec3::new(0.1, -0.0, 3.0);
    let (mut star, mut leash, mut gas) =
        (Attractor::new(at, 2.0), Leash::new(1.0, 2.0), Gas::new(1.0, 2.0, 0.1));
    star.g = 3.0;
    star.softening = Softening::Floor(Floor::new(1.0, Some(0.0)));
    leash.at = at;
    gas.at = at;
    let (mut gravity, mut contact) = (Mutual::gravity(4.0), Contact::new(5.0, 6.0));
    gravity.solver = Solver::Pyramid;
    gravity.theta = Some(0.4);
    contact.sticky = false;
    gravity.softening = Softening::Spline(Spline::new(0.2));
    let forces = [
        Force::Wind(Wind::new(at)),
        Force::Weight(Weight::new(at)),
        Force::Attractor(star),
        Force::Electric(Electric::new(at)),
        Force::Leash(leash),
        Force::Drag(Drag::new(0.5)),
        Force::Gas(gas),
        Force::Mutual(gravity),
        Force::Contact(contact),
    ];
    let mut state = sample();
    state.precision = Precision::F64;
    state.bodies[1].velocity = at;
    let mut arena = Arena::new(Shape::Box { min: -at, max: at });
    let (mut metal, mut solids) = ([Conductor::new(arena.shape)], Solids::DEFAULT);
    arena.restitution = 0.5;
    metal[0].velocity = at;
    solids.bin = 3.0;
    solids.restitution = 0.5;
    let emitters: Vec<_> = state.bodies.iter().map(|&body| Emitter::new(3, body)).collect();
    let mut rules = Rules::new(0.1, &forces);
    rules.arena = Some(arena);
    rules.escape = Some(9.0);
    rules.conductors = &metal;
    rules.emitters = &emitters;
    rules.charges.timeshare = 9;
    rules.charges.recombine = 0.5;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.checkpoint");
    for collisions in
        [Collisions::Merge, Collisions::Solid(solids), Collisions::Curvy(Curvy::new(CurvyRules::Curls))]
    {
        rules.collisions = Some(collisions);
        Checkpoint::new(&state, rules.into(), first().scene).write(&path).unwrap();
        let read = Checkpoint::read(&path).unwrap();
        assert_eq!(
            (read.rules(), read.to_state().hash(), read.to_state().precision),
            (rules, state.hash(), Precision::F64)
        );
    }
}

#[test]
fn a_column_that_begins_late_or_widens_late_keeps_the_values_before() {
    let mut state = sample();
    for (masses, parents) in
        [([1.0, 1.0, 0.1], [None, None, Some(0)]), ([1.0, 2.0, 0.1], [None, Some(0), None])]
    {
        for (body, values) in state.bodies.iter_mut().zip(masses.into_iter().zip(parents)) {
            (body.mass, body.parent) = values;
        }
        let bytes = Checkpoint::new(&state, first().settings, first().scene).to_bytes();
        assert_eq!(Checkpoint::from_bytes(&bytes).unwrap().to_state(), state);
    }
}
