//! What is drawn besides the bodies: walls, metal, the field, trails, circles and attractors.

use std::f64::consts::PI;

use motes_core::charges::Probe;
use motes_core::{Force, Rules, Shape};
use rayon::prelude::*;

use super::camera::Camera;
use super::canvas::{Canvas, Colour, Raster, cover, coverage, rgb, shine};
use super::colours::{NEGATIVE, POSITIVE, quantile};
use super::outline::{Outline, edges};
use super::{Trails, WallLines};
use crate::glam::{DVec2, DVec3};
use crate::wrap::{self, Wrap};
use crate::{State, measure};

const WALL: Colour = rgb(0x5C_6B_8F);

pub(super) fn walls(canvas: &mut Canvas, camera: &Camera, lines: &WallLines) {
    lines.arena.into_iter().for_each(|shape| arena(canvas, camera, shape));
    let pen = canvas.pen();
    for (lines, width, opacity) in [(&lines.walls, 2.5 * pen, 1.0), (&lines.faces, pen, 0.45)] {
        lines
            .iter()
            .for_each(|&[from, to]| canvas.line(camera.pixel(from), camera.pixel(to), width, WALL, opacity));
    }
}

/// A line for each contact, as wide and as bright as its force is great. The weakest are left out.
pub(super) fn chains(canvas: &mut Canvas, camera: &Camera, state: &State, rules: &Rules<'_>) {
    let links = measure::links(state, rules);
    let strong = quantile(links.iter().map(|link| link.force.length()).collect(), 0.98);
    for link in links.iter().filter(|link| link.force.length() > 0.05 * strong) {
        let (share, [a, b]) =
            ((link.force.length() / strong).min(1.5), link.ends.map(|index| &state.bodies[index]));
        let width = (0.9 * share * a.radius.min(b.radius) * camera.scale).max(0.7);
        let colour = rgb(0xFF_6A_3D).lerp(rgb(0xFF_F3_C4), share.min(1.0) as f32);
        canvas.line(
            camera.pixel(a.position),
            camera.pixel(a.position + link.offset),
            width,
            colour,
            (0.3 + share as f32).min(1.0),
        );
    }
}

fn arena(canvas: &mut Canvas, camera: &Camera, shape: Shape) {
    let (pen, outline) = (canvas.pen(), Outline::of(camera, shape));
    canvas.around(outline.middle, outline.reach + 3.0 * pen, |pixel, offset| {
        let distance = outline.distance(offset);
        shine(pixel, WALL * (0.05 * coverage(distance)));
        cover(pixel, WALL, coverage((distance - pen).abs() - pen));
    });
    wires(canvas, camera, shape, WALL);
}

/// In 3D, a box's edges or a ball's equator show how it lies.
fn wires(canvas: &mut Canvas, camera: &Camera, shape: Shape, colour: Colour) {
    let pen = canvas.pen();
    match shape {
        _ if camera.flat => {}
        Shape::Box { min, max } => {
            edges(camera, min, max).for_each(|(a, b)| canvas.line(a, b, pen, colour, 0.5))
        }
        Shape::Ball { center, radius } => {
            let equator = arc(camera, center + radius * DVec3::X, radius * DVec3::Y, -radius * DVec3::X, PI);
            canvas.path(&equator, pen, colour, 0.4);
        }
        _ => {}
    }
}

/// Part of a circle, to `angle` either side of `start`. Both vectors are as long as its radius.
fn arc(camera: &Camera, start: DVec3, ahead: DVec3, inwards: DVec3, angle: f64) -> Vec<DVec2> {
    let point = |step: i32| {
        let (sine, cosine) = libm::sincos(angle * f64::from(step) / 128.0);
        camera.pixel(start + ahead * (2.0 * sine * cosine) + inwards * (2.0 * sine * sine))
    };
    (-64..=64).map(point).collect()
}

/// Pieces that overlap or abut get one outline, since the rim is found from their union.
pub(super) fn metal(canvas: &mut Canvas, camera: &Camera, shapes: &[Shape]) {
    if shapes.is_empty() {
        return;
    }
    let mut mask = Raster::new(canvas.size(), 0f32);
    for outline in shapes.iter().map(|&shape| Outline::of(camera, shape)) {
        mask.around(outline.middle, outline.reach + 1.0, |inside, offset| {
            *inside = inside.max(coverage(outline.distance(offset) - 0.5));
        });
    }
    let soft = mask.clone().blurred(3);
    let (size, opacity) = (canvas.size(), if camera.flat { 0.92 } else { 0.45 });
    canvas.each(|pixel, at| {
        let index = at.y as usize * mask.width + at.x as usize;
        if mask.cells[index] > 0.0 {
            let sheen = 0.5 + 0.5 * libm::sin(11.0 * (at.x + 1.5 * at.y) / size.max_element()) as f32;
            cover(pixel, rgb(0x27_2E_3C).lerp(rgb(0x3E_48_5A), sheen), opacity * mask.cells[index]);
            cover(pixel, rgb(0xB5_C2_D6), mask.cells[index] * (3.0 * (1.0 - soft.cells[index])).min(1.0));
        }
    });
    shapes.iter().for_each(|&shape| wires(canvas, camera, shape, rgb(0x8A_97_AD)));
}

/// A tint for the potential and arrows for the field. In 3D they are those of the plane through the origin.
pub(super) fn field(canvas: &mut Canvas, camera: &Camera, state: &State, rules: &Rules<'_>) {
    let charged: Vec<_> = state.bodies.iter().filter(|body| body.charge != 0.0).copied().collect();
    let (cell, pen) = (canvas.size().max_element() / 40.0, canvas.pen());
    let mut potential = Raster::new(canvas.size() / cell, 0f32);
    let mut places = Vec::new();
    potential.each(|_, at| places.push(at * cell));
    let probes: Vec<_> =
        places.par_iter().map(|&at| Probe::at(camera.world(at), rules.forces, &charged)).collect();
    let high =
        |of: &dyn Fn(&Probe) -> f64| quantile(probes.iter().map(of).collect(), 0.9).max(f64::MIN_POSITIVE);
    let (high_potential, high_field) =
        (high(&|probe| probe.potential.abs()), high(&|probe| probe.field.length()));
    potential.cells =
        probes.iter().map(|probe| libm::tanh(probe.potential / high_potential) as f32).collect();
    let potential = potential.blurred(1);
    canvas.each(|pixel, at| {
        let level = potential.sample(at / cell);
        shine(pixel, if level > 0.0 { POSITIVE } else { NEGATIVE } * (0.2 * level.abs()));
    });
    for (&at, probe) in places.iter().zip(&probes) {
        let strength = (camera.project(probe.field).length() / high_field).sqrt().min(1.0);
        let half = camera.along(probe.field).normalize_or_zero() * (cell * (0.12 + 0.28 * strength));
        canvas.arrow(at - half, at + half, pen, rgb(0xC8_D4_EE), 0.6 * strength as f32);
    }
}

pub(super) fn trails(
    canvas: &mut Canvas,
    camera: &Camera,
    (state, wrap): (&State, Option<Wrap>),
    trails: &Trails,
    colours: &[Colour],
) {
    let present: Vec<_> =
        state.bodies.iter().take(Trails::MAX_BODIES).map(|body| (body.id, body.position)).collect();
    let later = trails.samples.iter().skip(1).chain([&present]);
    for (age, (before, after)) in trails.samples.iter().zip(later).enumerate() {
        let freshness = (age + 1) as f32 / trails.samples.len() as f32;
        for &(id, from) in before {
            let Ok(next) = after.binary_search_by_key(&id, |&(id, _)| id) else { continue };
            let colour = state.index_of(id).map_or(WALL, |index| colours[index]);
            let to = wrap.map_or(after[next].1, |_| from + wrap::offset(wrap.as_ref(), from, after[next].1));
            let width = canvas.pen() * (1.0 + f64::from(freshness));
            canvas.line(camera.pixel(from), camera.pixel(to), width, colour, 0.7 * freshness);
        }
    }
}

pub(super) fn circles(canvas: &mut Canvas, camera: &Camera, state: &State, colours: &[Colour]) {
    let across = canvas.size().length() / camera.scale;
    // The circle of a puck that has all but stopped is only rounding.
    let crawl = 0.01 * state.bodies.iter().map(|body| body.velocity.length()).fold(0.0, f64::max);
    let turning = state
        .bodies
        .iter()
        .zip(colours)
        .filter(|(body, _)| body.turn != 0.0 && body.velocity.length() > crawl);
    for (body, &colour) in turning.take(Trails::MAX_BODIES) {
        let ahead = body.velocity / body.turn;
        // Of a huge circle, only the part near the puck can be in the picture.
        let angle = (2.0 * across / ahead.length()).min(PI);
        let points = arc(camera, body.position, ahead, DVec3::Z.cross(ahead), angle);
        canvas.path(&points, canvas.pen(), colour, 0.45);
    }
}

pub(super) fn attractors(canvas: &mut Canvas, camera: &Camera, rules: &Rules<'_>) {
    let core = 6.0 * canvas.pen();
    for force in rules.forces {
        let Force::Attractor(star) = force else { continue };
        let reach = 20.0 * core;
        canvas.around(camera.pixel(star.at), DVec2::splat(reach), |pixel, offset| {
            let squared = offset.length_squared();
            let fade = (1.0 - squared / (reach * reach)).max(0.0).powi(2);
            let near = (core * core / (squared + 0.3 * core * core) * fade) as f32;
            shine(pixel, rgb(0xFF_A8_50) * (0.35 * near.sqrt()) + rgb(0xFF_E8_C8) * (0.7 * near));
        });
    }
}
