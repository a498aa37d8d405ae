//! What a session cannot do leaves no trace, in the world or in the log.

use motes_embedded::embedded_graphics::prelude::{Point, Size};
use motes_embedded::motes_core::glam::{DVec2, DVec3};
use motes_embedded::motes_core::{Body, Record, Rules, Vector};
use motes_embedded::{Full, Input, Lack, Scene, Session, View, world};

const VIEW: View = View::new(DVec2::new(2.0, -1.0), DVec2::new(6.0, 1.0));
const SCENE: Scene<f32, 2> = Scene::new("", Rules::new(1.0, &[]), &[Record::new(0, Vector::ZERO, 1.0)], VIEW);

#[test]
fn inputs_that_fail_are_not_logged() {
    let (mut world, mut log) = (<world!(f32, 2, SCENE.plan())>::new(), String::new());
    let mut session = Session::start(&mut world, &SCENE, &mut log).unwrap();
    let before = session.world().state_hash();
    assert_eq!(session.apply(Input::Tilt(DVec3::X)), Ok(false));
    assert_eq!(session.apply(Input::Remove(1)), Ok(false));
    assert_eq!(session.apply(Input::Add(Body::default())), Err(Full::new("bodies", 1).into()));
    assert_eq!(
        session.apply(Input::ApplyForce { id: 0, force: DVec3::X }),
        Err(Lack::Feature("pushes on one body"))
    );
    assert_eq!(session.log_hash(), before);
    assert_eq!(log.lines().count(), 2, "{log}");
}

#[test]
fn a_pixel_comes_back_from_the_world_as_itself() {
    for y_down in [false, true] {
        let mut scene = SCENE;
        (scene.view.y_down, scene.view.status) = (y_down, false);
        let viewport = scene.viewport(Size::new(102, 100));
        assert!((viewport.pixel_size() - 0.04).abs() < 1e-7);
        let expected = DVec3::new(2.02, if y_down { -0.94 } else { 0.94 }, 0.0);
        assert!(viewport.position(Point::new(1, 26)).distance(expected) < 1e-6);
        for pixel in (-3..120).map(|along| Point::new(along, 117 - along)) {
            assert_eq!(viewport.pixel(viewport.position(pixel)), pixel);
        }
    }
}
