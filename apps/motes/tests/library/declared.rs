//! What must hold of every declared force. A new one is tested here without being named.

use std::fs;

use motes::files::{Checkpoint, write_state};
use motes::glam::DVec3;
use motes::{Body, Builtin, Force, Record, Rules, Scene, Simulation};
use motes_core::declare::{Choice, Slot, Structure, Typical};
use motes_core::{Features, Kind, OneBody};

use crate::docs::page;
use crate::{assert_near, samples};

const LAST_TAG_OF_RELEASE_1: u16 = 10;

fn one_body_laws() -> impl Iterator<Item = OneBody> {
    samples::forces()
        .into_iter()
        .filter_map(|force| if let Kind::OneBody(law) = force.kind() { Some(law) } else { None })
}

fn force_on(law: OneBody, body: &Body) -> DVec3 {
    law.force(&Record::<f64, 3>::from(body).particle(), 0.0).into()
}

/// How a function of a body changes along each axis of one of its vectors.
fn gradient(vector: fn(&mut Body) -> &mut DVec3, function: impl Fn(&Body, usize) -> f64) -> DVec3 {
    let at = |axis: usize, offset: f64| {
        let mut body = samples::body();
        vector(&mut body)[axis] += offset;
        function(&body, axis)
    };
    DVec3::from_array([0, 1, 2].map(|axis| (at(axis, 1e-6) - at(axis, -1e-6)) / 2e-6))
}

#[test]
fn each_force_is_minus_the_gradient_of_its_potential_but_for_the_friction_that_it_declares() {
    let body = samples::body();
    for law in one_body_laws() {
        let character = law.physics().character();
        let slope = gradient(|body| &mut body.position, |body, _| law.physics().potential(body));
        let rest = force_on(law, &body) + slope;
        if !character.drives {
            let most = character.damping * body.mass * body.velocity.length_squared();
            assert!((-1e-8..=most + 1e-8).contains(&-rest.dot(body.velocity)), "{law:?} does work: {rest}");
        }
        let friction =
            gradient(|body| &mut body.velocity, |body, axis| force_on(law, body)[axis] / body.mass);
        assert_near(-friction.min_element(), character.damping, 0.5 * character.damping + 1e-8);
        let mut resting = body;
        resting.velocity = DVec3::ZERO;
        assert_eq!((force_on(law, &resting) + slope).length() > 1e-8, character.drives, "{law:?}");
    }
}

#[test]
fn each_force_is_as_strong_as_it_says_and_knows_whether_it_needs_charge() {
    let (body, mut neutral) = (samples::body(), samples::body());
    neutral.charge = 0.0;
    let typical = Typical { distance: body.position.length(), mass: body.mass, charge: body.charge };
    for law in one_body_laws() {
        let (physics, said) = (law.physics(), law.physics().acceleration(&typical));
        let found =
            gradient(|body| &mut body.position, |body, _| physics.potential(body)).length() / body.mass;
        assert!(found <= 10.0 * said && said <= 10.0 * found, "{law:?} says {said}, not {found}");
        assert_eq!(force_on(law, &neutral) == DVec3::ZERO, physics.character().needs_charge, "{law:?}");
    }
}

/// Of length, mass, time and charge.
const UNITS: [f64; 4] = [2.0, 3.0, 5.0, 7.0];

fn factor(powers: [i8; 4]) -> f64 {
    UNITS.iter().zip(powers).map(|(unit, power)| unit.powi(power.into())).product()
}

fn convert(slot: Slot<'_>, by: f64) {
    match slot {
        Slot::Number(number) => *number *= by,
        Slot::Vector(vector) => *vector *= by,
        Slot::Optional(option) => option.content().into_iter().for_each(|content| convert(content, by)),
        Slot::Structure(structure) => convert_fields(structure),
        Slot::Choice(choice) => choice.content().into_iter().for_each(convert_fields),
        Slot::Flag(_) | Slot::Whole(_) | Slot::Body(_) => {}
    }
}

fn convert_fields(structure: &mut dyn Structure) {
    for (index, field) in structure.form().fields.iter().enumerate() {
        convert(structure.field(index), factor(field.dimension.powers));
    }
}

#[test]
fn other_units_give_the_same_force_by_the_declared_dimensions() {
    let mut pair = [samples::body(); 2];
    pair[1].position *= 1.5;
    pair[1].velocity *= 0.5;
    pair.iter_mut().for_each(|body| (body.fixed, body.tracer) = (false, false));
    let converted = pair.map(|mut body| {
        for column in motes_core::declare::Column::ALL {
            let value = column.get(&body) * factor(column.form().field.dimension.powers);
            column.set(&mut body, value);
        }
        body
    });
    let net = |force: Force, bodies: [Body; 2]| {
        let scene = Scene::builder(0.001)
            .dimensions(3)
            .precision(motes::Precision::F64)
            .bodies(bodies)
            .forces([force]);
        Simulation::new(&scene.build().unwrap()).unwrap().net_forces().unwrap()[0]
    };
    for mut force in samples::plain_forces() {
        let expected = net(force, pair) * factor([1, 1, -2, 0]);
        convert(Slot::Choice(&mut force), 1.0);
        assert!(net(force, converted).distance(expected) < 1e-9 * expected.length(), "{force:?}");
    }
}

#[test]
fn a_checkpoint_gives_back_every_force_and_column() {
    let scene = samples::scene();
    let bytes = Simulation::new(&scene).unwrap().checkpoint().unwrap().to_bytes();
    let read = Checkpoint::from_bytes(&bytes).unwrap();
    assert_eq!((read.rules(), &read.to_state()), (scene.rules(), scene.state()));
}

#[test]
fn a_scene_is_written_as_it_was_read() {
    let folder = tempfile::tempdir().unwrap();
    let (path, table) = (folder.path().join("saved.toml"), "it's bodies.csv");
    let small = |name| Scene::load_with(name, &["bodies.0.count=64"]).or_else(|_| Scene::load(name)).unwrap();
    for scene in Builtin::ALL.iter().map(|builtin| small(builtin.name)).chain([samples::scene()]) {
        write_state(folder.path().join(table), scene.state()).unwrap();
        fs::write(&path, Scene::text_of(scene.state(), &scene.rules(), scene.view(), table)).unwrap();
        let saved = Scene::load(&path).unwrap();
        assert_eq!((saved.rules(), saved.state()), (scene.rules(), scene.state()));
        assert_eq!((saved.view().frame, saved.view().colour), (scene.view().frame, scene.view().colour));
    }
}

#[test]
fn each_force_has_tags_of_its_own_a_conformance_scene_and_rows_in_the_manual() {
    let folder =
        |name| fs::read_dir(format!("{}/../conformance/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let files = folder("scenes").chain(folder("scenes/extended")).map(|entry| entry.unwrap().path());
    let scenes: String =
        files.filter(|path| path.is_file()).map(|path| fs::read_to_string(path).unwrap()).collect();
    for mut force in samples::forces() {
        let (tag, word) = (force.tag(), force.name());
        assert_eq!(
            force.variants().iter().filter(|other| other.tag == tag || other.word == word).count(),
            1,
            "{word}"
        );
        assert!(force.content().unwrap().form().fields.is_sorted_by(|a, b| a.tag < b.tag), "{word}");
        assert!(scenes.contains(&format!("type = \"{word}\"")), "no conformance scene has {word}");
        assert!(page("scenes.md").contains(&format!("\n| `{word}` |")), "scenes.md lacks {word}");
        assert!(page("checkpoints.md").contains(&format!(" {tag} {word} ")), "checkpoints.md lacks {word}");
    }
}

/// A backend that was written against release 1 is then never handed it.
#[test]
fn a_force_that_release_1_lacks_needs_a_feature_that_it_lacks() {
    let is_new = |force| {
        Features::of(&Rules::new(0.1, &[force]), 1 << 20).without(Features::RELEASE_1) != Features::NONE
    };
    for mut force in samples::forces() {
        if let Force::Mutual(mutual) = &mut force {
            assert!(is_new(Force::Mutual(*mutual)), "it skips steps");
            mutual.every = 1;
            let mut by_multipoles = *mutual;
            by_multipoles.solver = motes::Solver::Multipole;
            assert!(is_new(Force::Mutual(by_multipoles)));
        }
        if let Force::Contact(contact) = &mut force {
            assert!(is_new(Force::Contact(*contact)), "it has friction");
            (contact.friction, contact.rolling) = (0.0, 0.0);
        }
        assert_eq!(is_new(force), force.tag() > LAST_TAG_OF_RELEASE_1, "{force:?}");
    }
}
