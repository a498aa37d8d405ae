//! From the cursor and from fingers to the camera and to commands.

use eframe::egui::{PointerButton, Pos2, Response, Ui, Vec2};
use motes::glam::DVec3;
use motes::{Body, Force};

use super::{build, curvy, study};
use crate::shapes::Outline;
use crate::stage::Stage;
use crate::tool::{Gesture, Tool};
use crate::worker::{Command, Edit, Grip, Held, Link};

/// How near the cursor must be to a thing, in points.
pub const REACH: f32 = 12.0;
/// The points between the dabs of a drag.
const SOWING: f32 = 16.0;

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

/// The attractor, metal or body at a place, with the gesture that would carry it.
pub fn thing(stage: &Stage, at: Pos2) -> Option<(Gesture, Outline)> {
    let settings = &stage.settings;
    let points = settings.forces.iter().enumerate().filter_map(|(index, force)| match force {
        Force::Attractor(point) => Some((
            Gesture::Point(index, point.at),
            Outline { radius: 8.0 / stage.camera.scale, ..Outline::point(point.at) },
        )),
        _ => None,
    });
    let carry = |held, outline: Outline| (Gesture::Carry(held, outline.center), outline);
    let metal = settings.conductors.iter().enumerate().map(|(index, metal)| {
        carry(Held::Conductor(index), metal.shape_at(stage.shown.step, settings.dt).into())
    });
    // A drag in a crowd moves the picture, and one on metal moves it and not a charge in it.
    let is_on_metal =
        nearest(stage, at, metal.clone()).is_some_and(|(_, shape)| stage.camera.gap(shape, at) < 4.0);
    let is_sparse = stage.state().bodies.len() <= if stage.camera.flat { 2000 } else { 50 };
    let is_loose =
        |body: &&Body| body.half != DVec3::ZERO || is_sparse && !(is_on_metal && body.charge != 0.0);
    let bodies =
        stage.state().bodies.iter().filter(is_loose).map(|body| carry(Held::Body(body.id), body.into()));
    nearest(stage, at, points.chain(metal).chain(bodies))
}

/// What the tool would take hold of.
pub fn handle(stage: &Stage, at: Pos2) -> Option<(Gesture, Outline)> {
    if stage.choices.tool != Tool::Move {
        return pick(stage, at, |_| true).map(|body| (Gesture::Aim(body.id), body.into()));
    }
    // In a scene that is under way, metal and solids push what they meet.
    let is_being_built = stage.shown.step == 0 && stage.pace.end.is_none();
    thing(stage, at).map(|(gesture, outline)| match gesture {
        Gesture::Carry(held, start)
            if !stage.pace.is_playing
                && !stage.pace.has_ended
                && (is_being_built || matches!(held, Held::Body(_)) && outline.half == DVec3::ZERO) =>
        {
            (Gesture::Place(held, start), outline)
        }
        other => (other, outline),
    })
}

pub fn follow(ui: &Ui, response: &Response, stage: &mut Stage, link: &mut Link) {
    let (origin, latest, shift, fingers) = ui.input(|input| {
        (input.pointer.press_origin(), input.pointer.latest_pos(), input.modifiers.shift, input.multi_touch())
    });
    if let Some(fingers) = fingers.filter(|fingers| response.rect.contains(fingers.center_pos)) {
        stage.gesture.replace(Gesture::Pinch).into_iter().for_each(|gesture| end(gesture, stage, link, None));
        stage.camera.pan(fingers.translation_delta);
        stage.camera.zoom(fingers.zoom_delta.into(), fingers.center_pos);
        return;
    }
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
    let (at, was_pinched) =
        (response.interact_pointer_pos().or(latest), stage.gesture == Some(Gesture::Pinch));
    if !response.dragged() {
        if let Some(gesture) = stage.gesture.take() {
            end(gesture, stage, link, at);
        }
    } else if let (Some(gesture), Some(origin), Some(at)) = (stage.gesture, origin, at) {
        carry_on(gesture, response, stage, link, [origin, at]);
    }
    if let Some(at) = at.filter(|_| response.clicked() && !was_pinched) {
        match (stage.choices.tool, begin(stage, at)) {
            (Tool::Erase, _) => build::erase(stage, link, at),
            (Tool::Body | Tool::Grains | Tool::Positive | Tool::Negative, _) => build::dab(stage, link, at),
            (_, Some(gesture @ (Gesture::Lead(_) | Gesture::Study))) => point(gesture, stage, at),
            _ => {
                stage.select(pick(stage, at, |_| true).map(|body| body.id));
                stage.choices.is_unfolded |= stage.selected.is_some();
            }
        }
    }
}

fn begin(stage: &Stage, at: Pos2) -> Option<Gesture> {
    match stage.choices.tool {
        Tool::Move | Tool::Throw | Tool::Shoot => handle(stage, at).map(|(gesture, _)| gesture),
        Tool::Stir => Some(Gesture::Stir),
        Tool::Study => Some(Gesture::Study),
        Tool::Voltmeter => {
            let [red, black] = stage.choices.leads?.map(|lead| stage.camera.screen(lead).distance(at));
            Some(Gesture::Lead(usize::from(black < red)))
        }
        Tool::Positive | Tool::Negative | Tool::Grains | Tool::Erase => {
            Some(Gesture::Sow(Pos2::new(f32::MIN, 0.0)))
        }
        Tool::Body | Tool::Solid | Tool::Wall | Tool::MetalBox | Tool::MetalBall => {
            Some(Gesture::Draw(stage.camera.snapped(stage.camera.under(at))))
        }
    }
}

fn point(gesture: Gesture, stage: &mut Stage, at: Pos2) {
    match (gesture, &mut stage.choices.leads) {
        (Gesture::Lead(which), Some(leads)) => leads[which] = stage.camera.under(at),
        _ => study::turn_to(stage, at),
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
    let mut grip = |held, target, points: Option<f64>| {
        // However many steps a frame takes, a thing can cross so many points in one.
        let stride = points.map(|points| points * (4.0 / stage.pace.steps_per_frame).min(1.0) / camera.scale);
        link.change(Command::Grip(Some(Grip { held, target, stride })));
        if points.is_some() {
            stage.pace.run_on();
        }
    };
    match gesture {
        _ if response.drag_delta() == Vec2::ZERO && !response.drag_started() => {}
        Gesture::Pan => stage.camera.pan(response.drag_delta()),
        Gesture::Orbit => stage.camera.orbit(response.drag_delta()),
        Gesture::Stir => {
            let radius = f64::from(stage.choices.brush_radius) / camera.scale;
            let axis = if camera.flat { DVec3::ZERO } else { camera.screen_axes()[2] };
            grip(Held::Spoon { radius, axis: axis.into() }, camera.under(at), Some(0.6));
        }
        Gesture::Carry(held, start) => grip(held, start + moved, Some(6.0)),
        Gesture::Place(held, start) => grip(held, camera.snapped(start + moved), None),
        Gesture::Point(index, start) => stage.edit(link, |settings| {
            if let Some(Force::Attractor(point)) = settings.forces.get_mut(index) {
                point.at = camera.snapped(start + moved);
            }
        }),
        Gesture::Sow(last) if last.distance(at) >= SOWING => {
            build::dab(stage, link, at);
            stage.gesture = Some(Gesture::Sow(at));
        }
        Gesture::Lead(_) | Gesture::Study => point(gesture, stage, at),
        Gesture::Sow(_) | Gesture::Draw(_) | Gesture::Aim(_) | Gesture::Pinch => {}
    }
}

fn end(gesture: Gesture, stage: &mut Stage, link: &mut Link, at: Option<Pos2>) {
    match (gesture, at) {
        (Gesture::Stir | Gesture::Carry(..) | Gesture::Place(..), _) => drop(link.send(Command::Grip(None))),
        (Gesture::Draw(start), Some(at)) => build::draw(stage, link, start, at),
        (Gesture::Aim(id), Some(at)) => {
            let motion = match stage.choices.tool {
                Tool::Shoot => {
                    curvy::Shot::new(stage, id, at).map(|shot| (shot.velocity.extend(0.0), shot.turn))
                }
                _ => stage.body(id).map(|body| (build::throw(stage, body.position, at), 0.0)),
            };
            if let Some((velocity, turn)) = motion {
                stage.make(link, Edit::Throw { id, velocity: velocity.into(), turn });
            }
        }
        _ => {}
    }
}
