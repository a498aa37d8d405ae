//! Firmware's side: constant rules, a plan and a world of fixed capacity.

use motes::firmware::{BoardScene, Depth, Panel, source};
use motes_embedded::motes_core::glam::{DVec2, DVec3};
use motes_embedded::motes_core::{
    Arena, Backend, Body, Contact, Fault, Force, Integrator, Progress, Record, Rules, Shape, Vector, Weight,
};
use motes_embedded::{Features, HeapWorld, Lack, Plan, Scene, Storage, View, World, world};

const RULES: Rules = {
    const FORCES: &[Force] =
        &[Force::Weight(Weight::new(DVec3::NEG_Y)), Force::Contact(Contact::new(500.0, 1.0))];
    let mut rules = Rules::new(0.01, FORCES);
    rules.integrator = Integrator::Leapfrog;
    rules.arena = Some(Arena::new(Shape::Box { min: DVec3::splat(-1.0), max: DVec3::ONE }));
    rules
};
const BODIES: &[Record<f32, 2>] = &[Record::new(0, Vector([0.0, 0.5]), 1.0), {
    let mut body = Record::new(4, Vector([0.01, 0.0]), 2.0);
    body.radius = 0.2;
    body
}];
const SCENE: Scene<f32, 2> = Scene::new("drop", RULES, BODIES, View::new(DVec2::NEG_ONE, DVec2::ONE));
const NAMED: Features =
    Features::LEAPFROG.with(Features::WEIGHT).with(Features::CONTACT).with(Features::BOX_ARENA);
const PLAN: Plan = SCENE.plan().or(Plan::with_features(NAMED, 3));
const _: () = assert!(PLAN.ram::<f32, 2>() < 1024 && NAMED.has(Features::WEIGHT.with(Features::WIND)));

fn play(world: &mut World<f32, 2, impl Storage<f32, 2>>) -> Result<(), Fault<Lack>> {
    world.start(&SCENE)?;
    assert_eq!(world.add(Record::new(0, Vector([0.5, 0.5]), 1.0))?, 5);
    world.body_mut(5).unwrap().radius = 0.1;
    world.advance(&SCENE.rules, &(), 300)
}

#[test]
fn a_board_gives_the_bits_of_a_host() -> Result<(), Box<dyn std::error::Error>> {
    let (mut board, mut host) = (<world!(f32, 2, PLAN)>::new(), HeapWorld::<f32, 2>::with_capacity(9));
    play(&mut board)?;
    play(&mut host)?;
    assert_eq!((board.state_hash(), board.capacity()), (host.hash()?, 3));
    assert!(matches!(board.add(BODIES[0]), Err(Lack::Room(full)) if full.capacity == 3));
    assert!(matches!(board.load(Progress::start(9), &[Body::default(); 4]), Err(Lack::Room(_))));
    let mut windy = RULES;
    windy.escape = Some(9.0);
    assert!(matches!(board.advance(&windy, &(), 1), Err(Fault::Backend(Lack::Feature(_)))));
    board.restore(Progress::start(5), BODIES)?;
    assert_eq!(board.bodies(), BODIES);
    Ok(())
}

#[test]
fn a_scene_becomes_source_and_a_preview() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, mut board) = (tempfile::tempdir()?, BoardScene::new(&motes::Scene::load("swarm")?)?);
    board.steps = 4;
    board.preview(Panel::new(64, 32, Depth::Mono)?, folder.path().join("panel.png"))?;
    assert!(source(&[board], Some(4096))?.contains("pub static SCENES"));
    Ok(())
}
