//! From the cursor to the camera and to commands.

use eframe::egui::{PointerButton, Pos2, Response, Ui};
use motes::glam::DVec3;
use motes::recording::Action;
use motes::{Body, Collisions, Conductor, Force};

use super::curvy;
use crate::shapes::Outline;
use crate::stage::Stage;
use crate::tool::{self, Gesture, Tool};
use crate::worker::{Command, Grip, Held, Link};

/// How near the cursor must be to a thing, in points.
const REACH: f32 = 10.0;
/// The points between the charges that a drag sows.
const SOWING: f32 = 16.0;

pub fn body(stage: &Stage, id: u32) -> Option<&Body> {
    let bodies = &stage.state().bodies;
    bodies.binary_search_by_key(&id, |body| body.id).ok().map(|index| &bodies[index])
}

/// Of some things within reach, the one whose edge is nearest, so that a small one wins over what it lies in.
fn nearest<T>(stage: &Stage, at: Pos2, things: impl Iterator<Item = (T, Outline)>) -> Option<(T, Outline)> {
    let gaps = things.map(|thing| (stage.camera.gap(thing.1, at), thing)).filter(|(gap, _)| *gap < REACH);
    let rank = |gap: f32| if gap <= 0.0 { 1.0 - 1.0 / (1.0 - gap) } else { 1.0 + gap };
    gaps.min_by(|a, b| rank(a.0).total_cmp(&rank(b.0))).map(|(_, thing)| thing)
}

pub fn pick(stage: &Stage, at: Pos2, wanted: impl Fn(&Body) -> bool) -> Option<&Body> {
    let bodies = stage.state().bodies.iter().filter(|body| wanted(body));
    nearest(stage, at, bodies.map(|body| (body, body.into()))).map(|(body, _)| body)
}

/// What the tool would take hold of.
pub fn handle(stage: &Stage, at: Pos2) -> Option<(Gesture, Outline)> {
    if stage.choices.tool == Tool::Shoot {
        return pick(stage, at, |body| !body.fixed).map(|puck| (Gesture::Aim(puck.id), puck.into()));
    }
    let settings = &stage.settings;
    let points = settings.forces.iter().enumerate().filter_map(|(index, force)| match force {
        Force::Attractor(point) => Some((
            Gesture::Point(index, point.at),
            Outline { radius: 8.0 / stage.camera.scale, ..Outline::point(point.at) },
        )),
        _ => None,
    });
    let carry = |held, outline: Outline| (Gesture::Carry(held, outline.center), outline);
    let metal = (0..).zip(&settings.conductors).map(|(index, metal)| {
        carry(Held::Conductor(index), metal.shape_at(stage.shown.step, settings.dt).into())
    });
    let has_solids = matches!(settings.collisions, Some(Collisions::Solid(_)));
    let solids = stage.state().bodies.iter().filter(|body| has_solids && body.half != DVec3::ZERO);
    let solids = solids.map(|body| carry(Held::Solid(body.id), body.into()));
    nearest(stage, at, points.chain(metal).chain(solids))
}

pub fn follow(ui: &Ui, response: &Response, stage: &mut Stage, link: &mut Link) {
    let (origin, latest, shift) =
        ui.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos(), input.modifiers.shift));
    if let Some(at) = response.hover_pos() {
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 250.0).exp());
        if factor != 1.0 {
            stage.camera.zoom(factor.into(), at);
        }
    }
    if let Some(origin) = origin.filter(|_| response.drag_started() && stage.gesture.is_none()) {
        let pans = stage.camera.flat || shift || response.dragged_by(PointerButton::Middle);
        let tool =
            (response.dragged_by(PointerButton::Primary) && !shift).then(|| begin(stage, origin)).flatten();
        stage.gesture = Some(tool.unwrap_or(if pans { Gesture::Pan } else { Gesture::Orbit }));
    }
    let at = response.interact_pointer_pos().or(latest);
    if !response.dragged() {
        if let Some(gesture) = stage.gesture.take() {
            end(gesture, stage, link, at);
        }
    } else if let (Some(gesture), Some(origin), Some(at)) = (stage.gesture, origin, at) {
        carry_on(gesture, response, stage, link, [origin, at]);
    }
    match (at.filter(|_| response.clicked()), stage.choices.tool.sign()) {
        (Some(at), Some(_)) => place(stage, link, at),
        (Some(at), None) => stage.selected = pick(stage, at, |_| true).map(|body| body.id),
        (None, _) => {}
    }
}

fn begin(stage: &Stage, at: Pos2) -> Option<Gesture> {
    match stage.choices.tool {
        Tool::Move | Tool::Shoot => handle(stage, at).map(|(gesture, _)| gesture),
        Tool::Stir => Some(Gesture::Stir),
        Tool::Positive | Tool::Negative => Some(Gesture::Sow(Pos2::new(f32::MIN, 0.0))),
        Tool::Box | Tool::Ball => Some(Gesture::Draw(stage.camera.under(at))),
    }
}

fn carry_on(
    gesture: Gesture,
    response: &Response,
    stage: &mut Stage,
    link: &mut Link,
    [origin, at]: [Pos2; 2],
) {
    let camera = stage.camera;
    let moved = camera.under(at) - camera.under(origin);
    let still = response.drag_delta() == eframe::egui::Vec2::ZERO && !response.drag_started();
    match gesture {
        _ if still => {}
        Gesture::Pan => stage.camera.pan(response.drag_delta()),
        Gesture::Orbit => stage.camera.orbit(response.drag_delta()),
        Gesture::Stir => {
            let radius = f64::from(stage.choices.spoon_radius) / camera.scale;
            let held =
                Held::Spoon { radius, axis: if camera.flat { DVec3::ZERO } else { camera.screen_axes()[2] } };
            link.send(Command::Grip(Some(Grip {
                held,
                target: camera.under(at),
                stride: 0.6 / camera.scale,
            })));
        }
        Gesture::Carry(held, start) => {
            link.send(Command::Grip(Some(Grip { held, target: start + moved, stride: 6.0 / camera.scale })));
        }
        Gesture::Point(index, start) => stage.edit(link, move |settings| {
            if let Some(Force::Attractor(point)) = settings.forces.get_mut(index) {
                point.at = start + moved;
            }
        }),
        Gesture::Sow(last) if last.distance(at) >= SOWING => {
            place(stage, link, at);
            stage.gesture = Some(Gesture::Sow(at));
        }
        Gesture::Sow(_) | Gesture::Draw(_) | Gesture::Aim(_) => {}
    }
}

fn end(gesture: Gesture, stage: &mut Stage, link: &mut Link, at: Option<Pos2>) {
    match (gesture, at) {
        (Gesture::Stir | Gesture::Carry(..), _) => drop(link.send(Command::Grip(None))),
        (Gesture::Draw(start), Some(at)) => {
            let metal = Conductor::new(stage.choices.tool.metal(&stage.camera, start, at));
            stage.edit(link, move |settings| settings.conductors.push(metal));
        }
        (Gesture::Aim(id), Some(at)) => {
            if let Some(shot) = curvy::Shot::new(stage, id, at) {
                link.send(Command::Act(Action::Launch {
                    id,
                    velocity: shot.velocity.extend(0.0),
                    turn: shot.turn,
                    fixed: false,
                }));
            }
        }
        _ => {}
    }
}

fn place(stage: &Stage, link: &mut Link, at: Pos2) {
    let sign = stage.choices.tool.sign().unwrap_or(1.0);
    link.send(Command::Act(Action::Add(tool::charge(&stage.about, stage.camera.under(at), sign))));
}
