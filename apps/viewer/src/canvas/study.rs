//! One curvy collision on a bench, where the user turns one puck round the other.

use eframe::egui::{Pos2, Stroke, vec2};
use motes::glam::{DVec2, DVec3};
use motes::{Body, Record};
use motes_core::curvy::Puck;

use super::Pen;
use super::curvy::{self, COLOURS};
use crate::camera::Camera;
use crate::stage::{Stage, Study};
use crate::theme;
use crate::worker::Encounter;

/// The first puck is at the origin, below the four diagrams.
fn bench(camera: &Camera) -> Camera {
    let diagrams = curvy::diagram_side(camera.rect);
    let scale = f64::from((camera.rect.height() - diagrams - 40.0).min(camera.rect.width())) / 8.5;
    let mut bench = camera.loupe(DVec3::ZERO, scale, camera.rect);
    bench.pan(vec2(0.0, 0.5 * diagrams));
    bench
}

pub fn turn_to(stage: &mut Stage, at: Pos2) {
    stage.choices.study.bearing = bench(&stage.camera).under(at).truncate().to_angle().to_degrees();
}

/// Returns what to say of it.
pub fn show(pen: &Pen, stage: &Stage) -> Option<&'static str> {
    let (rules, Study { bearing, speeds, headings, turns }) =
        (stage.settings.rules().pucks()?, stage.choices.study);
    let towards = |degrees: f64| DVec2::from_angle(degrees.to_radians());
    let positions = [DVec2::ZERO, 1.999 * towards(bearing)];
    let velocities = [0, 1].map(|side| speeds[side] * towards(headings[side]));
    let [first, second] = [0, 1].map(|side| {
        let mut body = Body::at(positions[side].extend(0.0));
        (body.velocity, body.turn, body.radius) = (velocities[side].extend(0.0), turns[side], 1.0);
        let record = Record::<f64, 2>::from(&body);
        Puck::of(&record, record.position)
    });
    let encounter = Encounter::new(positions, [1.0; 2], rules.exchange(&first, &second));

    let pen = Pen { painter: pen.painter.clone(), camera: bench(&pen.camera) };
    pen.painter.rect_filled(pen.camera.rect, 0.0, theme::GROUND);
    for (side, (puck, colour)) in curvy::pucks(&encounter).into_iter().zip(COLOURS).enumerate() {
        pen.outline(puck, colour.gamma_multiply(0.25), colour);
        pen.arrow(
            curvy::arc(&pen, positions[side], velocities[side], turns[side], 2.0),
            Stroke::new(2.5, colour),
        );
    }
    curvy::collision(&pen, &encounter);
    let is_closing = (velocities[0] - velocities[1]).dot(positions[1]) > 0.0;
    (!is_closing).then_some("These two are parting, so a world would let them be")
}
