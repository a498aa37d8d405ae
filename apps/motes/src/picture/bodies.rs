//! Bodies: discs and boxes where they are large or few enough to see, and otherwise dust that glows.

use std::f64::consts::PI;

use super::View;
use super::camera::Camera;
use super::canvas::{Canvas, Colour, Raster, cover, coverage, rgb, shine};
use super::colours::{Crowding, quantile};
use super::outline::{Outline, edges};
use crate::glam::{DVec2, DVec3, Vec3};
use crate::{Body, State};

/// A smaller radius, in pixels, is dust.
const LEAST_DISC: f64 = 1.3;
/// A smaller one has no room to show its spin.
const LEAST_TURNING: f64 = 4.0;
/// How many times discs may cover the picture. Those behind that many layers are drawn as dust.
const MOST_LAYERS: f64 = 40.0;
/// The side of a cell of the glow, in pen widths.
const GLOW_CELL: f64 = 4.0;

pub(super) fn draw(
    canvas: &mut Canvas,
    camera: &Camera,
    state: &State,
    view: &View,
    colours: &[Colour],
    crowding: &Crowding,
) {
    let (area, pen) = (canvas.size().element_product(), canvas.pen());
    let dot = (0.07 * (area / state.bodies.len() as f64).sqrt()).min(4.5 * pen);
    let least = if dot >= LEAST_DISC { dot } else { 0.0 };
    let outline = |body: &Body| match body.half == DVec3::ZERO {
        true => Outline::ball(camera.pixel(body.position), (body.radius * camera.scale).max(least)),
        false => Outline::cuboid(camera, body.position, body.half),
    };
    let depth = |body: &Body| body.position.dot(camera.axes[2]);
    let [far, near] = [0.05, 0.95].map(|share| {
        if camera.flat { 0.0 } else { quantile(state.bodies.iter().map(depth).collect(), share) }
    });
    let nearness = |body: &Body| {
        if near > far { ((depth(body) - far) / (near - far)).clamp(0.0, 1.0) as f32 } else { 1.0 }
    };

    let (mut discs, mut dust): (Vec<usize>, Vec<usize>) = (0..state.bodies.len())
        .partition(|&index| outline(&state.bodies[index]).reach.max_element() >= LEAST_DISC);
    // Front first: the nearest in 3D, the smallest in 2D.
    discs.sort_by(|&a, &b| {
        let (a, b) = (&state.bodies[a], &state.bodies[b]);
        depth(b).total_cmp(&depth(a)).then((a.radius + a.half.x).total_cmp(&(b.radius + b.half.x)))
    });
    let mut budget = MOST_LAYERS * area;
    let affordable = discs.iter().take_while(|&&index| {
        let Outline { middle, reach, .. } = outline(&state.bodies[index]);
        budget -= ((middle + reach).min(canvas.size()) - (middle - reach).max(DVec2::ZERO))
            .max(DVec2::ZERO)
            .element_product();
        budget >= 0.0
    });
    dust.extend(discs.split_off(affordable.count()));

    let cell = GLOW_CELL * pen;
    let mut glow = Raster::new(canvas.size() / cell, Vec3::ZERO);
    if !dust.is_empty() {
        // A thin part of the cloud gets the same light however finely its mass is divided.
        let gain = ((0.16 / crowding.usual).min(2.6 * pen * pen) * view.exposure) as f32;
        let usual_mass = quantile(dust.iter().map(|&index| state.bodies[index].mass).collect(), 0.5);
        let mut light = Raster::new(canvas.size(), Vec3::ZERO);
        for (body, colour) in dust.iter().map(|&index| (&state.bodies[index], colours[index])) {
            let weight = (body.mass / usual_mass).clamp(0.25, 16.0) as f32 * (0.35 + 0.65 * nearness(body));
            light.deposit(camera.pixel(body.position), colour * colour * (gain * weight));
        }
        light.each(|light, at| {
            if *light != Vec3::ZERO {
                glow.deposit(
                    at / cell,
                    *light * (0.5 / (cell * cell) as f32 / (1.0 + 0.12 * light.max_element())),
                );
            }
        });
        let light = light.blurred((pen * pen * 0.4).round().min(4.0) as usize);
        canvas.cells.iter_mut().zip(light.cells).for_each(|(pixel, light)| shine(pixel, toned(light)));
    }
    if least > 0.0 {
        for &index in discs.iter().filter(|&&index| state.bodies[index].half == DVec3::ZERO) {
            let Outline { middle, reach, .. } = outline(&state.bodies[index]);
            let strength = (reach.x.min(6.0 * pen) / cell).powi(2) * 1.2 * view.exposure;
            glow.deposit(middle / cell, colours[index] * colours[index] * strength as f32);
        }
    }
    let tight = glow.blurred(3);
    let wide = tight.clone().blurred(24);
    add_glow(canvas, tight, &wide, cell);

    let spins = discs.iter().map(|&index| state.bodies[index].spin.length()).filter(|&spin| spin > 0.0);
    let fast = quantile(spins.collect(), 0.98);
    for &index in discs.iter().rev() {
        let body = &state.bodies[index];
        draw_one(canvas, camera, body, &outline(body), colours[index] * (0.45 + 0.55 * nearness(body)));
        if body.spin != DVec3::ZERO && body.radius * camera.scale >= LEAST_TURNING {
            draw_spin(canvas, camera, body, (body.spin.length() / fast).min(1.0));
        }
    }
}

/// An arc round the axis of spin, which grows towards its head. `share` of three quarters of a turn is drawn.
fn draw_spin(canvas: &mut Canvas, camera: &Camera, body: &Body, share: f64) {
    const PARTS: u32 = 12;
    let axis = body.spin.normalize_or(DVec3::Z);
    let first =
        camera.axes[1].reject_from_normalized(axis).normalize_or(camera.axes[0]) * (0.55 * body.radius);
    let point = |part: u32| {
        let (sine, cosine) = libm::sincos(1.5 * PI * share * f64::from(part) / f64::from(PARTS));
        camera.pixel(body.position + first * cosine + axis.cross(first) * sine)
    };
    for part in (0..PARTS).filter(|_| share > 0.05) {
        let width = body.radius * camera.scale * (0.08 + 0.22 * f64::from(part) / f64::from(PARTS));
        canvas.line(point(part), point(part + 1), width.max(0.8), rgb(0x0A_0E_1C), 0.6);
    }
}

fn add_glow(canvas: &mut Canvas, mut glow: Raster<Vec3>, wide: &Raster<Vec3>, cell: f64) {
    for (tight, &wide) in glow.cells.iter_mut().zip(&wide.cells) {
        let light = 0.6 * *tight + 0.9 * wide;
        *tight = light / (1.0 + 1.2 * light.max_element());
    }
    canvas.each(|pixel, at| shine(pixel, glow.sample(at / cell)));
}

/// Linear light as a colour on the screen. It keeps its hue, until the very brightest turns white.
fn toned(light: Vec3) -> Colour {
    let peak = light.max_element();
    if peak <= 0.0 {
        return Vec3::ZERO;
    }
    let kept = (light / (1.0 + peak)).lerp(Vec3::ONE, (peak / (peak + 25.0)).powi(2));
    kept.map(f32::sqrt)
}

fn draw_one(canvas: &mut Canvas, camera: &Camera, body: &Body, outline: &Outline, colour: Colour) {
    let (pen, radius) = (canvas.pen(), outline.reach.min_element());
    canvas.around(outline.middle, outline.reach, |pixel, offset| {
        let distance = outline.distance(offset);
        if distance < 0.5 {
            let shade = if outline.is_ball() {
                let from_highlight = offset / radius + DVec2::new(0.3, 0.35);
                1.08 - 0.3 * from_highlight.length_squared().min(2.0) as f32
            } else {
                1.0 - 0.45 * coverage(distance + 1.3 * pen)
            };
            cover(pixel, (colour * shade).min(Vec3::ONE), coverage(distance));
        }
    });
    if !outline.is_ball() && !camera.flat {
        // The three edges that meet at the nearest corner part the faces.
        let corner = camera.pixel(body.position + body.half * camera.axes[2].signum());
        let all = edges(camera, body.position - body.half, body.position + body.half);
        all.filter(|&(a, b)| a == corner || b == corner)
            .for_each(|(a, b)| canvas.line(a, b, pen, colour, 0.9));
    }
    if body.charge != 0.0 && radius >= 2.5 {
        let arm = (0.6 * radius).min(14.0 * pen);
        for along in [DVec2::X, DVec2::Y].into_iter().take(if body.charge > 0.0 { 2 } else { 1 }) {
            let (from, to) = (outline.middle - along * arm, outline.middle + along * arm);
            canvas.line(from, to, (0.4 * arm).max(1.0), rgb(0xFF_FF_FF), 0.95);
        }
    }
}
