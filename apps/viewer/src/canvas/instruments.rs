//! The clock, the arrows on bodies, the voltmeter, and the sign for charges that cover each other.

use eframe::egui::{Align2, Color32, Rect, Stroke, Ui, vec2};
use motes::glam::DVec3;
use motes::{Body, measure};

use super::Pen;
use crate::render::least_radius;
use crate::stage::Stage;
use crate::theme::{self, figures};

/// An arrow of velocity is the way that a body goes in this share of a second on the screen.
const ARROW_SECONDS: f64 = 0.4;
/// If more bodies move, only the selected one has an arrow.
const MOST_ARROWS: usize = 30;

pub fn arrow_time(stage: &Stage) -> f64 {
    ARROW_SECONDS * stage.scale.time
}

pub fn clock(ui: &Ui, pen: &Pen, stage: &Stage) {
    let words =
        [("time ".into(), theme::FAINT), (figures(stage.shown.step as f64 * stage.settings.dt), theme::INK)];
    pen.label(ui, (Align2::LEFT_TOP, pen.camera.rect.min + vec2(14.0, 12.0)), &words);
}

pub fn arrows(ui: &Ui, pen: &Pen, stage: &Stage) {
    let (bodies, selected) = (&stage.state().bodies[..], stage.selected.and_then(|id| stage.body(id)));
    let arrow = |body: &Body, length: DVec3, colour| {
        let ends = [body.position, body.position + length].map(|end| pen.camera.screen(end));
        pen.arrow(ends.into(), Stroke::new(2.0, colour));
        ends
    };
    let are_few = || bodies.iter().filter(|body| body.velocity != DVec3::ZERO).nth(MOST_ARROWS).is_none();
    let all = if stage.choices.velocities && stage.is_small() && are_few() { bodies } else { &[] };
    for body in all.iter().chain(selected) {
        arrow(body, body.velocity * arrow_time(stage), theme::INK);
    }
    let Some(body) = selected else { return };
    // They share one scale, which changes only if the longest would be too short or too long to read.
    let longest = stage.shown.forces.iter().map(|force| force.length()).fold(f64::MIN_POSITIVE, f64::max)
        * pen.camera.scale;
    let per_force = (arrow_time(stage).powi(2) / body.mass).clamp(50.0 / longest, 150.0 / longest);
    for ((law, &force), &colour) in
        stage.settings.forces.iter().zip(&stage.shown.forces).zip(theme::DISTINCT[1..].iter().cycle())
    {
        if force != DVec3::ZERO {
            let [tail, tip] = arrow(body, force * per_force, colour);
            let corner = if tip.y > tail.y { Align2::CENTER_TOP } else { Align2::CENTER_BOTTOM };
            let words = [(format!("{} {}", law.name(), figures(force.length())), colour)];
            pen.label(ui, (corner, tip + vec2(0.0, 7f32.copysign(tip.y - tail.y - 0.01))), &words);
        }
    }
}

pub fn voltmeter(ui: &Ui, pen: &Pen, stage: &Stage) {
    let Some(leads) = stage.choices.leads else { return };
    let [red, black] = leads.map(|at| measure::probe(stage.state(), &stage.settings.rules(), at).potential);
    let words = [("voltage ".into(), theme::FAINT), (figures(red - black), theme::INK)];
    let meter = pen.label(ui, (Align2::CENTER_TOP, pen.camera.rect.center_top() + vec2(0.0, 44.0)), &words);
    let colours = [theme::POSITIVE, Color32::BLACK];
    for ((at, fill), socket) in
        leads.into_iter().zip(colours).zip([meter.left_bottom(), meter.right_bottom()])
    {
        let at = pen.camera.screen(at);
        pen.painter.line_segment([socket, at], (1.5, theme::WALL));
        pen.painter.circle(at, 8.0, fill, (2.0, theme::INK));
    }
}

/// Where opposite charges cover each other, the one on top would pass for a net charge.
pub fn neutral_pairs(pen: &Pen, stage: &Stage, pixels_per_point: f32) {
    let least = 1.3 * least_radius(stage.shown.drawing.count(), &pen.camera, pixels_per_point) as f32
        / pixels_per_point;
    let charged = stage.state().bodies.iter().filter(|body| body.charge != 0.0);
    let mut spots: Vec<_> = charged
        .map(|body| {
            (
                pen.camera.screen(body.position),
                least.max((body.radius * pen.camera.scale) as f32),
                body.charge > 0.0,
            )
        })
        .collect();
    spots.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    while let Some((at, radius, sign)) = spots.pop() {
        let mut near = spots.iter().rev().take_while(|other| at.x - other.0.x < radius);
        let Some(back) = near.position(|other| other.2 != sign && other.0.distance(at) < radius.min(other.1))
        else {
            continue;
        };
        let other = spots.remove(spots.len() - 1 - back).0;
        let (middle, radius) = (at.lerp(other, 0.5), radius + 0.5 * at.distance(other) + 0.5);
        for (colour, side) in [(theme::POSITIVE, -1.0), (theme::NEGATIVE, 1.0)] {
            let half = Rect::from_center_size(middle + vec2(0.0, side * radius), vec2(3.0, 2.0) * radius);
            pen.painter.with_clip_rect(half).circle_filled(middle, radius, colour);
        }
    }
}
