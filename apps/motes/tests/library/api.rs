//! What a program that never reads a scene file relies on.

use std::fmt::Debug;

use motes::files::{Checkpoint, Trajectory};
use motes::glam::{DVec3, dvec3};
use motes::recording::{Moment, Recording, Session};
use motes::run::Run;
use motes::{
    Arena, Body, Collisions, Contact, Drag, Error, ErrorKind, Force, Hardware, Precision, Scene,
    SceneBuilder, Shape, Simulation, SimulationBuilder, Snapshot, Solids,
};

use crate::{assert_says, scene};

/// Game engines ask for all three of what they keep between frames.
const _: () = {
    const fn shared<T: Debug + Send + Sync>() {}
    shared::<(Scene, SceneBuilder, Hardware, SimulationBuilder<'_>, Simulation, Snapshot, Error)>();
    shared::<(Checkpoint, Trajectory, Run, Session, Moment, Recording)>();
};

#[test]
fn a_scene_built_in_rust_is_the_one_that_its_file_gives() {
    let written = scene(
        "dt = 0.5\ndimensions = 3\nbodies = [{ rows = [{ x = 0.1 }, { z = 2 }] }]
         forces = [{ type = 'drag', rate = 3 }]\narena = { shape = 'ball', center = [0, 0, 0], radius = 9 }",
    );
    let built = Scene::builder(0.5)
        .dimensions(3)
        .bodies([dvec3(0.1, 0.0, 0.0), dvec3(0.0, 0.0, 2.0)].map(Body::at))
        .forces([Force::Drag(Drag::new(3.0))])
        .edit_settings(|all| all.arena = Some(Arena::new(Shape::Ball { center: DVec3::ZERO, radius: 9.0 })))
        .build()
        .unwrap();
    assert_eq!(
        (built.state(), built.settings(), built.steps(), built.view()),
        (written.state(), written.settings(), written.steps(), written.view())
    );
    assert_says(&built.warnings()[0], &["forces.0", "too long for this drag"]);
}

#[test]
fn a_scene_built_in_rust_gets_the_checks_of_a_file() {
    let (start, far) = (|| Scene::builder(0.01), [Body::default(), Body::at(DVec3::X * 1e11)]);
    let mut solid = Body::default();
    solid.half = dvec3(1.0, 1.0, 0.0);
    let solids = start().edit_settings(|all| all.collisions = Some(Collisions::Solid(Solids::DEFAULT)));
    for (builder, words) in [
        (Scene::builder(f64::NAN), "dt: must be"),
        (start().dimensions(4), "2 or 3"),
        (start().steps(u64::MAX), "steps"),
        (start().forces([Force::Contact(Contact::new(-1.0, 0.0))]), "forces.0.stiffness"),
        (start().bodies([Body::at(DVec3::Z)]), "body 0: z"),
        (start().bodies(far), "body 1: x"),
        (solids.bodies([solid; 2]), "solids 0 and 1 overlap"),
    ] {
        let error = builder.build().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert_says(&error.to_string(), &[words]);
    }
    start().bodies(far).precision(Precision::F64).build().unwrap();
}
