//! Arcs: each puck's circle, a shot being aimed, and the eight vectors of a collision.

use std::f64::consts::TAU;

use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, StrokeKind, vec2};
use motes::glam::DVec2;

use super::Pen;
use crate::shapes::Outline;
use crate::stage::Stage;
use crate::theme;
use crate::worker::Encounter;

/// A shot reaches the cursor in this many steps.
const FLIGHT_STEPS: f64 = 300.0;
const MOST_CIRCLES: usize = 500;

/// The path for some time of a puck that starts at `from`. It stops after one whole circle.
pub fn arc(pen: &Pen, from: DVec2, velocity: DVec2, turn: f64, time: f64) -> Vec<Pos2> {
    let time = time.min(TAU / turn.abs());
    let pieces = 4 + (16.0 * (turn * time).abs()) as u32;
    let point = |piece| {
        let time = time * f64::from(piece) / f64::from(pieces);
        let half_angle = 0.5 * turn * time;
        let chord = if half_angle == 0.0 { time } else { time * half_angle.sin() / half_angle };
        pen.camera.screen((from + DVec2::from_angle(half_angle).rotate(velocity) * chord).extend(0.0))
    };
    (0..=pieces).map(point).collect()
}

pub fn circles(pen: &Pen, stage: &Stage) {
    let across = 2.0 * f64::from(pen.camera.rect.size().length()) / pen.camera.scale;
    let moving = stage.state().bodies.iter().filter(|body| body.velocity.length_squared() > 0.0);
    for body in stage.view.circles.then_some(moving).into_iter().flatten().take(MOST_CIRCLES) {
        let path = arc(
            pen,
            body.position.truncate(),
            body.velocity.truncate(),
            body.turn,
            across / body.velocity.length(),
        );
        pen.painter.line(path, Stroke::new(1.0, theme::WALL.gamma_multiply(0.6)));
    }
}

/// The motion that takes a puck to the cursor along an arc.
pub struct Shot {
    pub velocity: DVec2,
    pub turn: f64,
    from: DVec2,
    time: f64,
}

impl Shot {
    pub fn new(stage: &Stage, id: u32, cursor: Pos2) -> Option<Self> {
        let (from, time) = (stage.body(id)?.position.truncate(), FLIGHT_STEPS * stage.settings.dt);
        let (chord, half_angle) =
            (stage.camera.under(cursor).truncate() - from, 0.5 * stage.choices.bend.to_radians());
        let stretch = if half_angle == 0.0 { 1.0 } else { half_angle / half_angle.sin() };
        let velocity = DVec2::from_angle(-half_angle).rotate(chord) * stretch / time;
        Some(Self { velocity, turn: 2.0 * half_angle / time, from, time })
    }
}

pub fn aim(pen: &Pen, stage: &Stage, id: u32, cursor: Pos2) {
    let Some(Shot { velocity, turn, from, time }) = Shot::new(stage, id, cursor) else { return };
    pen.painter
        .line(arc(pen, from, velocity, turn, 6.0 * time), Stroke::new(1.0, theme::INK.gamma_multiply(0.25)));
    pen.arrow(arc(pen, from, velocity, turn, time), Stroke::new(2.0, theme::INK));
}

pub const COLOURS: [Color32; 2] = [theme::BLUE, theme::AMBER];

pub fn pucks(collision: &Encounter) -> [Outline; 2] {
    [0, 1].map(|side| Outline {
        radius: collision.radii[side],
        ..Outline::point(DVec2::from(collision.positions[side]).extend(0.0))
    })
}

/// The four diagrams of a collision stand in a row.
pub fn diagram_side(canvas: Rect) -> f32 {
    ((canvas.width() - 28.0) / 4.0).min(236.0)
}

pub fn collision(pen: &Pen, collision: &Encounter) {
    let (pucks, colours) = (pucks(collision), COLOURS);
    pucks.into_iter().zip(colours).for_each(|(puck, colour)| pen.highlight(puck, colour));
    let titles = [
        ("1. Initial", ": how they arrive"),
        ("2. Impulse", ": what each hands over"),
        ("3. Residual", ": what each has left"),
        ("4. Final", ": how they leave"),
    ];
    let speeds = collision.stages.iter().flatten().map(|&(velocity, _)| DVec2::from(velocity).length());
    let fastest = speeds.fold(f64::MIN_POSITIVE, f64::max);
    let (middle, canvas) = (pucks[0].center.midpoint(pucks[1].center), pen.camera.rect);
    let side = diagram_side(canvas);
    // On the side of the window that the pucks are not on.
    let top = if pen.camera.screen(middle).y > canvas.top() + side + 40.0 {
        canvas.top() + 14.0
    } else {
        canvas.bottom() - side - 40.0
    };
    for ((place, (title, meaning)), pair) in (0u8..).zip(titles).zip(collision.stages) {
        let corner = Pos2::new(canvas.center().x + (f32::from(place) - 2.0) * side, top);
        let rect = Rect::from_min_size(corner, vec2(side, side)).shrink(3.0);
        let scale = 0.17 * f64::from(side) / (collision.radii[0] + collision.radii[1]);
        let panel = Pen {
            painter: pen.painter.with_clip_rect(rect),
            camera: pen.camera.loupe(middle, scale, rect.translate(vec2(0.0, 10.0))),
        };
        panel.painter.rect(rect, 6.0, theme::PANEL, (1.0, theme::RAISED), StrokeKind::Inside);
        for ((puck, colour), (velocity, turn)) in pucks.into_iter().zip(colours).zip(pair) {
            let (from, velocity) = (puck.center.truncate(), DVec2::from(velocity));
            let time = 0.33 * f64::from(side) / scale / fastest;
            let whole = 3.0 * time * fastest / velocity.length().max(1e-3 * fastest);
            panel.outline(puck, colour.gamma_multiply(0.2), colour.gamma_multiply(0.6));
            for time in [whole, -whole] {
                let path = arc(&panel, from, velocity * time.signum(), turn * time.signum(), whole);
                panel.painter.line(path, Stroke::new(1.0, colour.gamma_multiply(0.2)));
            }
            panel.arrow(arc(&panel, from, velocity, turn, time), Stroke::new(2.0, colour));
        }
        panel.painter.text(
            rect.min + vec2(10.0, 8.0),
            Align2::LEFT_TOP,
            [title, if side > 215.0 { meaning } else { "" }].concat(),
            FontId::proportional(13.0),
            theme::INK,
        );
    }
}
