//! Walls, metal, attractors and the electric field.

use eframe::egui::{Color32, Stroke, vec2};
use motes::measure::Probe;
use motes::picture::WallLines;
use motes::{Body, Force};

use super::Pen;
use crate::shapes::Outline;
use crate::stage::Stage;
use crate::theme;
use crate::worker::quantiles;

/// The field's arrows are at least this many points apart.
const ARROW_GAP: f32 = 30.0;
/// They are set farther apart if there would be more pairs of an arrow and a charge than this.
const MOST_PAIRS: f32 = 400_000.0;
const METAL: Color32 = Color32::from_rgb(0x22, 0x2A, 0x42);

pub fn beneath(pen: &Pen, stage: &Stage) {
    let settings = &stage.settings;
    let (rect, dimensions) = (pen.camera.rect, if pen.camera.flat { 2 } else { 3 });
    let extent = (pen.camera.under(rect.center()), f64::from(rect.size().length()) / pen.camera.scale);
    let lines = WallLines::at(&settings.rules(), stage.shown.step, dimensions, extent);
    if let Some(arena) = lines.arena {
        pen.outline(arena.into(), Color32::from_rgb(0x0A, 0x0E, 0x1C), theme::WALL);
    }
    for (lines, stroke) in [(lines.walls, (2.0, theme::WALL)), (lines.faces, (1.0, theme::FAINT))] {
        for ends in lines {
            pen.painter.line_segment(ends.map(|end| pen.camera.screen(end)), stroke);
        }
    }
    let metal = || {
        settings.conductors.iter().map(|metal| Outline::from(metal.shape_at(stage.shown.step, settings.dt)))
    };
    metal().for_each(|outline| pen.outline(outline, METAL, theme::FAINT));
    // Filled again a little smaller, so that pieces which overlap have one edge round them all.
    let inset = 0.8 / pen.camera.scale;
    for Outline { center, half, radius } in metal().filter(|_| pen.camera.flat) {
        let inner =
            Outline { center, half: (half - inset).max(0.5 * half), radius: (radius - inset).max(0.0) };
        pen.outline(inner, METAL, Color32::TRANSPARENT);
    }
    if stage.view.field {
        field(pen, stage);
    }
    for emitter in &settings.emitters {
        pen.painter.circle_stroke(pen.camera.screen(emitter.body.position), 7.0, (1.5, theme::WALL));
    }
}

fn field(pen: &Pen, stage: &Stage) {
    let charges: Vec<Body> = stage.state().bodies.iter().filter(|body| body.charge != 0.0).copied().collect();
    let rect = pen.camera.rect;
    let gap = ARROW_GAP.max((rect.area() * charges.len() as f32 / MOST_PAIRS).sqrt());
    let [columns, rows] = [rect.width(), rect.height()].map(|side| (0.5 * side / gap) as i32);
    let places = (-rows..=rows)
        .flat_map(|row| (-columns..=columns).map(move |column| vec2(column as f32, row as f32)));
    let probe = |at| (at, Probe::at(pen.camera.under(at), &stage.settings.forces, &charges).field);
    let arrows: Vec<_> = places.map(|place| probe(rect.center() + place * gap)).collect();
    let [_, strong] = quantiles(arrows.iter().map(|(_, field)| field.length()), [0.9; 2]);
    for (at, field) in arrows.into_iter().filter(|_| strong > 0.0) {
        let strength = (field.length() / strong).min(1.0).powf(0.4);
        let half = pen
            .camera
            .along(field.normalize_or_zero() * (0.38 * f64::from(ARROW_GAP) * strength / pen.camera.scale));
        pen.arrow(
            vec![at - half, at + half],
            Stroke::new(1.0, theme::GREEN.gamma_multiply(0.08 + 0.42 * strength as f32)),
        );
    }
}

pub fn attractors(pen: &Pen, stage: &Stage) {
    for force in &stage.settings.forces {
        let Force::Attractor(point) = force else { continue };
        let at = pen.camera.screen(point.at);
        for ring in 0..14u8 {
            let glow = Color32::from_rgba_premultiplied(255, 190, 110, 0)
                .gamma_multiply(0.012 + 0.0045 * f32::from(ring));
            pen.painter.circle_filled(at, 24.0 * 0.89f32.powi(ring.into()), glow);
        }
        pen.painter.circle_filled(at, 4.0, Color32::from_rgb(255, 247, 220));
    }
}
