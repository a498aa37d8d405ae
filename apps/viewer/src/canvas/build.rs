//! What each tool adds to the world, or takes from it. A thing brings the laws that it needs.

use eframe::egui::Pos2;
use motes::glam::DVec3;
use motes::picture::WallLines;
use motes::{Body, Collisions, Conductor, Force, Settings, Shape, Solids};

use super::gesture::{self, REACH};
use super::instruments::arrow_time;
use crate::scale::{Scale, model_charge, rounded};
use crate::shapes::Outline;
use crate::stage::Stage;
use crate::tool::{Gesture, Tool};
use crate::worker::{Edit, Held, Link};

/// Neutral metal gets about this many pairs.
const PAIRS: f64 = 60.0;
/// Their share of a placed charge. Stronger ones would hold each other against its field.
const PAIR_SHARE: f64 = 0.02;

fn require(settings: &mut Settings, scale: &Scale, words: &[&str]) {
    for word in words {
        if settings.forces.iter().all(|force| force.name() != *word) {
            settings.forces.push(scale.force(word));
        }
    }
}

/// The velocity of a throw from a point to the cursor.
pub fn throw(stage: &Stage, from: DVec3, cursor: Pos2) -> DVec3 {
    stage.camera.snapped((stage.camera.world(cursor, from) - from) / arrow_time(stage))
}

pub fn new_body(stage: &Stage, at: DVec3) -> Body {
    let mut body = Body::at(at);
    (body.mass, body.radius, body.fixed) = (stage.choices.mass, stage.choices.radius, stage.choices.fixed);
    body
}

/// Like the world's own, so that it matters and can recombine.
fn charge(stage: &Stage, at: DVec3, share: f64) -> Body {
    let (mut body, Scale { mass, length, charge, .. }) = (Body::at(at), stage.scale);
    let model = model_charge(&stage.about).map_or((mass, 0.15 * length), |model| (model.mass, model.radius));
    (body.mass, body.radius, body.charge) = (model.0 * share.abs(), model.1, charge * share);
    body
}

/// The shape between where a drag began and the cursor. It is never too thin to see.
pub fn shape(stage: &Stage, start: DVec3, cursor: Pos2) -> Shape {
    let camera = &stage.camera;
    let (end, least) = (camera.snapped(camera.world(cursor, start)), 4.0 / camera.scale);
    if stage.choices.tool == Tool::MetalBall {
        return Shape::Ball { center: start, radius: rounded(start.distance(end).max(least), 3) };
    }
    let half = 0.5 * (end - start).abs();
    let half = match camera.flat {
        true => half.max(DVec3::splat(least)).with_z(0.0),
        false => half.max(DVec3::splat(least.max(0.2 * half.max_element()))),
    };
    let [min, max] = [-half, half].map(|way| camera.snapped(start.midpoint(end) + way));
    Shape::Box { min, max }
}

/// The points of a grid about a middle that lie within a shape.
fn grid(outline: Outline, gap: f64, dimensions: usize) -> Vec<DVec3> {
    let counts =
        ((outline.half + outline.radius) / gap - 0.4).clamp(DVec3::ZERO, DVec3::splat(40.0)).to_array();
    let along = |axis: usize| {
        let count = if axis < dimensions { counts[axis] as i32 } else { 0 };
        (-count..=count).map(f64::from)
    };
    let places =
        along(2).flat_map(|z| along(1).flat_map(move |y| along(0).map(move |x| DVec3::new(x, y, z))));
    places.map(|place| outline.center + place * gap).filter(|&at| outline.distance(at) <= 0.0).collect()
}

/// What a tap does, and a drag again and again.
pub fn dab(stage: &mut Stage, link: &mut Link, cursor: Pos2) {
    let (scale, camera) = (stage.scale, stage.camera);
    let (at, reach) =
        (camera.snapped(camera.under(cursor)), f64::from(stage.choices.brush_radius) / camera.scale);
    match stage.choices.tool {
        Tool::Body => stage.make(link, Edit::Add(vec![new_body(stage, at)])),
        tool @ (Tool::Positive | Tool::Negative) => {
            let mut body = charge(stage, at, if tool == Tool::Positive { 1.0 } else { -1.0 });
            body.fixed = stage.choices.fixed;
            stage.build(link, |laws| require(laws, &scale, &["coulomb"]), Some(Edit::Add(vec![body])));
        }
        Tool::Grains => {
            let crowd = Some(&stage.about.start.bodies).filter(|bodies| bodies.len() > 100);
            let model = crowd.map(|bodies| bodies[bodies.len() / 2]).filter(|body| body.radius > 0.0);
            let (mass, radius) =
                model.map_or((0.1 * scale.mass, 0.12 * scale.length), |body| (body.mass, body.radius));
            let gap = (2.6 * radius).max(reach / if camera.flat { 4.0 } else { 2.5 });
            let places = grid(Outline { radius: reach, ..Outline::point(at) }, gap, scale.dimensions);
            let grain = |(number, place): (u32, DVec3)| {
                // Grains in perfect columns would balance for ever.
                let jitter = 0.25 * radius * f64::from(number).sin();
                let mut body = Body::at(camera.snapped(place + jitter * DVec3::X));
                (body.mass, body.radius) = (mass, radius);
                body
            };
            let grains = (1..).zip(places).map(grain).collect();
            let needs = if stage.is_curvy() { &[][..] } else { &["contact"] };
            stage.build(link, |laws| require(laws, &scale, needs), Some(Edit::Sprinkle(grains)));
        }
        Tool::Erase => stage
            .make(link, Edit::Erase { at: at.into(), axis: camera.screen_axes()[2].into(), radius: reach }),
        _ => {}
    }
}

/// Erases the one thing at the cursor.
pub fn erase(stage: &mut Stage, link: &mut Link, cursor: Pos2) {
    match (gesture::thing(stage, cursor), wall_at(stage, cursor)) {
        (Some((Gesture::Carry(Held::Body(id), _), _)), _) => stage.make(link, Edit::Remove(id)),
        (_, Some(index)) => stage.edit(link, |laws| laws.remove_wall(index)),
        (Some((Gesture::Carry(Held::Conductor(index), _), _)), _) => {
            stage.make(link, Edit::RemoveMetal(index))
        }
        (Some((Gesture::Point(index, _), _)), _) => stage.edit(link, |laws| laws.replace_force(index, None)),
        _ => dab(stage, link, cursor),
    }
}

fn wall_at(stage: &Stage, cursor: Pos2) -> Option<usize> {
    let (camera, mut rules) = (&stage.camera, stage.settings.rules());
    rules.arena = None;
    stage.settings.walls.chunks(1).position(|wall| {
        rules.walls = wall;
        let extent = (camera.under(cursor), camera.width());
        WallLines::at(&rules, stage.shown.step, stage.scale.dimensions, extent).walls.iter().any(|ends| {
            let [from, to] = ends.map(|end| camera.screen(end));
            let share = ((cursor - from).dot(to - from) / from.distance_sq(to).max(1e-6)).clamp(0.0, 1.0);
            from.lerp(to, share).distance(cursor) < REACH
        })
    })
}

/// Makes what a drag has drawn.
pub fn draw(stage: &mut Stage, link: &mut Link, start: DVec3, cursor: Pos2) {
    let (scale, shape) = (stage.scale, shape(stage, start, cursor));
    let outline = Outline::from(shape);
    match stage.choices.tool {
        Tool::Body => {
            let mut body = new_body(stage, start);
            body.velocity = throw(stage, start, cursor);
            stage.make(link, Edit::Add(vec![body]));
        }
        Tool::Wall => {
            let end = stage.camera.snapped(stage.camera.under(cursor));
            stage.edit(link, |laws| {
                require(laws, &scale, &["contact"]);
                laws.add_chain([start.truncate(), end.truncate()]);
            });
        }
        Tool::Solid => {
            let mut body = new_body(stage, outline.center);
            (body.radius, body.half) = (0.0, outline.half);
            let mut solids = Solids::DEFAULT;
            solids.bin = 2.0 * scale.length;
            let laws =
                |laws: &mut Settings| laws.collisions = laws.collisions.or(Some(Collisions::Solid(solids)));
            stage.build(link, laws, Some(Edit::Add(vec![body])));
        }
        _ => {
            let pairs = stage.choices.fills_metal.then(|| neutral_pairs(stage, outline));
            let needs = if pairs.is_some() { &["coulomb", "drag"][..] } else { &[] };
            let laws = |laws: &mut Settings| {
                let had_drag = laws.forces.iter().any(|force| matches!(force, Force::Drag(_)));
                require(laws, &scale, needs);
                // The metal's resistance, which has to settle its charges within a second or two.
                if let (false, Some(Force::Drag(drag))) = (had_drag, laws.forces.last_mut()) {
                    drag.rate *= 6.0;
                }
                laws.conductors.push(Conductor::new(shape));
            };
            stage.build(link, laws, pairs.map(Edit::Add));
        }
    }
}

fn neutral_pairs(stage: &Stage, outline: Outline) -> Vec<Body> {
    let dimensions = stage.scale.dimensions;
    let volume: f64 = (2.0 * (outline.half + outline.radius)).to_array()[..dimensions].iter().product();
    let gap = (volume / PAIRS).powf(1.0 / dimensions as f64);
    let pair = |at| {
        [PAIR_SHARE, -PAIR_SHARE].map(|share| {
            let mut body = charge(stage, stage.camera.snapped(at), share);
            // They are light, so as to move quickly in a weak field.
            (body.radius, body.mass) = (0.0, body.mass / 8.0);
            body
        })
    };
    grid(outline, gap, dimensions).into_iter().flat_map(pair).collect()
}
