//! Gathers a scene's haloes and discs into [galaxies](super::galaxy), and sets their bodies moving.

use std::ops::Range;

use motes_core::glam::DVec3;
use motes_core::{Body, Force, Softening};

use super::galaxy::Galaxy;
use super::{Context, Layout, Recipe};
use crate::settings::mutual_forces;
use crate::spread::Store;

/// The bodies of each group, and its recipe if it has a shape.
pub type Groups = [(Range<usize>, Option<Recipe>)];

/// Adds equilibrium velocities to the context's group, if it is a halo or a disc. They add no momentum.
pub fn set_in_equilibrium(bodies: &mut Store, groups: &Groups, forces: &[Force], context: &Context) {
    let (span, Some(recipe)) = &groups[context.group] else { return };
    let center = recipe.template.position;
    let mass = |bodies: &Store| bodies.within(span.clone()).map(|body| body.mass).sum::<f64>();
    let galaxy = || galaxy_at(center, bodies, groups, forces, context.g);
    let draw: Box<dyn Fn(DVec3, &mut _) -> DVec3> = match recipe.layout {
        _ if context.g == 0.0 => return,
        Layout::Halo(halo) => Box::new(galaxy().halo_velocities(halo)),
        Layout::Disc(disc) => Box::new(galaxy().disc_velocities(disc, context.g * mass(bodies))),
        _ => return,
    };
    let (mut random, mut momentum) = (context.stream(2), DVec3::ZERO);
    bodies.stretch(span.clone()).update(|body| {
        let velocity = recipe.tilt.apply(draw(recipe.tilt.undo(body.position - center), &mut random));
        body.velocity += velocity;
        momentum += velocity * body.mass;
    });
    let drift = momentum / mass(bodies);
    bodies.stretch(span.clone()).update(|body| body.velocity -= drift);
}

fn galaxy_at(center: DVec3, bodies: &Store, groups: &Groups, forces: &[Force], g: f64) -> Galaxy {
    let mut galaxy = Galaxy::default();
    for (span, recipe) in groups {
        let gm = |only: &dyn Fn(&Body) -> bool| {
            g * bodies.within(span.clone()).filter(only).map(|body| body.active_mass()).sum::<f64>()
        };
        match recipe.as_ref().map(|recipe| (recipe.layout, recipe.template.position == center)) {
            Some((Layout::Halo(halo), true)) => galaxy.haloes.push((halo, gm(&|_| true))),
            Some((Layout::Disc(disc), true)) => galaxy.discs.push((disc, gm(&|_| true))),
            Some(_) => {}
            None => galaxy.point += gm(&|body| body.position == center),
        }
    }
    for force in forces {
        match force {
            Force::Attractor(point) if point.at == center => galaxy.point += (point.g * point.mass).max(0.0),
            _ => {}
        }
    }
    let gravity = mutual_forces(forces).find(|mutual| !mutual.is_coulomb());
    galaxy.softening = gravity.map_or(0.0, |gravity| match gravity.softening {
        Softening::Plummer(plummer) => plummer.length,
        // The Plummer length with the same depth of potential.
        Softening::Spline(spline) => spline.length / 2.8,
        other => other.length() / 2.0,
    });
    galaxy
}

/// A turn about the x axis, and then one about z.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tilt {
    pub about_x: f64,
    pub about_z: f64,
}

impl Tilt {
    pub fn apply(self, vector: DVec3) -> DVec3 {
        turn(turn(vector, [1, 2], self.about_x), [0, 1], self.about_z)
    }

    fn undo(self, vector: DVec3) -> DVec3 {
        turn(turn(vector, [0, 1], -self.about_z), [1, 2], -self.about_x)
    }
}

fn turn(mut vector: DVec3, [from, to]: [usize; 2], angle: f64) -> DVec3 {
    if angle != 0.0 {
        let ((sin, cos), before) = (libm::sincos(angle), vector);
        vector[from] = cos * before[from] - sin * before[to];
        vector[to] = sin * before[from] + cos * before[to];
    }
    vector
}
