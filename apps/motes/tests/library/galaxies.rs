//! Haloes and discs have their profiles, and stay as they are.

use motes::glam::DVec3;
use motes::{Body, Scene, measure};

use crate::{assert_near, assert_says, last_state, refusal, scene};

const GRAVITY: &str =
    "{ type = 'gravity', solver = 'multipole', softening = { type = 'plummer', length = 0.05 } }";

fn galaxy(groups: &str, steps: u32) -> Scene {
    scene(&format!(
        "dimensions = 3\nintegrator = 'leapfrog'\ndt = 0.04\nsteps = {steps}\nforces = [{GRAVITY}]\nbodies = [{groups}]"
    ))
}

/// The values below which lie a quarter, a half and three quarters of the bodies.
fn quartiles(bodies: &[Body], of: impl Fn(DVec3) -> f64) -> [f64; 3] {
    let mut values: Vec<f64> = bodies.iter().map(|body| of(body.position)).collect();
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[values.len() * quarter / 4])
}

#[test]
fn a_halo_has_hernquists_profile_and_energy() {
    let scene = galaxy("{ shape = 'hernquist', count = 20000, total_mass = 2, scale = 3, outer = 3000 }", 1);
    let radii = quartiles(&scene.state().bodies, DVec3::length);
    assert_near(radii[0], 3.0, 0.03);
    assert_near(radii[1], 3.0 * (1.0 + 2f64.sqrt()), 0.08);
    // G M² / 12 a.
    assert_near(measure::kinetic_energy(scene.state()), 4.0 / 36.0, 0.003);
}

#[test]
fn a_disc_in_its_halo_keeps_its_shape_and_its_tilt() {
    let scene = galaxy(
        "{ shape = 'exponential', count = 4000, total_mass = 1, height = 0.2, toomre = 2, tilt = 1, azimuth = 2 },
         { shape = 'hernquist', count = 6000, total_mass = 6, scale = 3, outer = 20 }",
        200,
    );
    let axis = DVec3::new(1f64.sin() * 2f64.sin(), -(1f64.sin()) * 2f64.cos(), 1f64.cos());
    let shape = |bodies: &[Body]| {
        let (disc, halo) = bodies.split_at(4000);
        let middle = disc.iter().map(|body| body.position).sum::<DVec3>() / 4000.0;
        let spin: DVec3 = disc.iter().map(|body| body.position.cross(body.velocity)).sum();
        assert!(spin.normalize().dot(axis) > 0.999, "{spin}");
        let height = quartiles(disc, |at| (at - middle).dot(axis).abs())[1];
        (
            quartiles(disc, |at| (at - middle).reject_from(axis).length()),
            quartiles(halo, DVec3::length),
            height,
        )
    };
    let (first, last) = (shape(&scene.state().bodies), shape(&last_state(&scene).bodies));
    assert_near(first.0[1], 1.678, 0.01);
    assert_near(first.2, 0.2 * 0.5f64.atanh(), 0.01);
    for quartile in 0..3 {
        assert_near(last.0[quartile] / first.0[quartile], 1.0, 0.08);
        assert_near(last.1[quartile] / first.1[quartile], 1.0, 0.05);
    }
    assert_near(last.2 / first.2, 1.0, 0.25);
}

#[test]
fn a_light_cold_disc_circles_a_point_mass_and_ignores_another_galaxy() {
    let scene = galaxy(
        "{ shape = 'exponential', count = 200, total_mass = 1e-6, height = 0, toomre = 0, center = [5, 0, 0] },
         { rows = [{ x = 5, mass = 4 }] }, { shape = 'hernquist', count = 10, center = [-900, 0, 0] }",
        1,
    );
    let disc = &scene.state().bodies[..200];
    let circular = |body: &Body| {
        let offset = body.position - 5.0 * DVec3::X;
        DVec3::Z.cross(offset) * 2.0 / (offset.length_squared() + 0.0025).powf(0.75)
    };
    // The disc as a whole is at rest.
    let drift = disc.iter().map(circular).sum::<DVec3>() / 200.0;
    assert!(disc.iter().all(|body| (body.velocity + drift).distance(circular(body)) < 5e-3));
}

#[test]
fn a_flat_scene_has_no_halo_no_height_and_no_tilt() {
    for (group, key) in [
        ("'hernquist'", "shape"),
        ("'exponential', tilt = 1", "tilt"),
        ("'exponential', height = 1", "height"),
    ] {
        assert_says(
            &refusal(&format!("dt = 1\nbodies = [{{ count = 9, shape = {group} }}]")),
            &[key, "dimensions = 3"],
        );
    }
}
