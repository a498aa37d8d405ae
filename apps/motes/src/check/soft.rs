//! Contacts that are too soft to stop a body at a wall or a solid.

use motes_core::glam::DVec3;
use motes_core::{Body, Force, Kind, Record, Shape, Wall};

use super::Complaint;
use crate::Settings;
use crate::spread::BodyList;

/// A point has no size to sink by, so it may go this share of the arena beyond a wall.
const SHARE_OF_ARENA: f64 = 0.1;
/// A body's path is tried against the thinnest solids, up to this many.
const SOLIDS: usize = 16;

pub fn too_soft(settings: &Settings, bodies: BodyList<'_>, dimensions: usize) -> Option<Complaint> {
    let index = settings.forces.iter().position(|force| matches!(force, Force::Contact(_)))?;
    let spring = Spring::of(settings);
    let least = |vector: DVec3| vector.to_array()[..dimensions].iter().copied().fold(f64::INFINITY, f64::min);
    let mut solids: Vec<_> = bodies.iter().filter(|body| body.half != DVec3::ZERO).collect();
    solids.sort_by(|a, b| least(a.half).total_cmp(&least(b.half)));
    solids.truncate(SOLIDS);

    // The stiffness that each body needs, and what it would pass through.
    let needs = |body: &Body| {
        let (fall, fastest) = fall(settings, body);
        let arriving = |velocity: DVec3, center: DVec3, reach: f64| {
            let drop = (fall.dot(center - body.position) + reach).max(0.0);
            velocity.length().max((velocity.length_squared() + 2.0 * drop).sqrt().min(fastest))
        };
        let wall = settings.arena.and_then(|arena| {
            let (center, half, reach) = match arena.shape {
                Shape::Box { min, max } => {
                    (min.midpoint(max), least(max - min) / 2.0, fall.abs().dot(max - min) / 2.0)
                }
                Shape::Ball { center, radius } => (center, radius, fall.length() * radius),
                _ => return None,
            };
            let room = if body.radius > 0.0 { 2.0 * body.radius } else { SHARE_OF_ARENA * 2.0 * half };
            Some((spring.needed(arriving(body.velocity, center, reach), fall.length(), room), "a wall"))
        });
        // Past a solid's middle, the push is out of its far side.
        let at_solid = |solid: &Body| {
            let velocity = body.velocity - solid.velocity;
            let speed = arriving(velocity, solid.position, -fall.abs().dot(solid.half));
            let room = body.radius + least(solid.half);
            (spring.needed(speed, fall.length(), room), "a solid")
        };
        // A chain is thin, so the push turns round as soon as the centre has crossed it.
        let at_wall = |wall: &Wall| {
            let (first, radii) =
                (wall.points(&settings.wall_points).first(), 1.0 + f64::from(wall.point_count == 0));
            let speed = arriving(body.velocity - wall.velocity, *first.unwrap_or(&wall.at), 0.0);
            (spring.needed(speed, fall.length(), radii * body.radius), "a wall")
        };
        let walls = settings.walls.iter().take(SOLIDS).filter(|_| body.radius > 0.0).map(at_wall);
        solids.iter().map(at_solid).chain(wall).chain(walls).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let round = bodies
        .iter()
        .chain(settings.emitted_bodies().copied())
        .filter(|body| !body.fixed && body.half == DVec3::ZERO);
    let (needed, obstacle) = round.filter_map(|body| needs(&body)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (needed > spring.stiffness).then(|| {
        let message = format!(
            "it is too soft to stop some bodies at {obstacle}; stiffness = {:.0e} would do",
            16.0 * needed
        );
        Complaint::new(format!("forces.{index}.stiffness"), message)
    })
}

/// All of a world's contacts as one.
struct Spring {
    stiffness: f64,
    /// How deep a body goes, as a share of how deep it would with no damping.
    depth: f64,
}

impl Spring {
    fn of(settings: &Settings) -> Self {
        let (mut stiffness, mut damping) = (0.0, 0.0);
        for force in &settings.forces {
            if let Force::Contact(contact) = force {
                stiffness += contact.stiffness;
                damping += contact.damping;
            }
        }
        // The peak of a damped oscillator's response to an impulse, to within a few per cent at any damping.
        let ratio: f64 = damping / f64::sqrt(2.0 * stiffness);
        Self { stiffness, depth: 1.0 / (1.0 + 1.7 * ratio) }
    }

    /// The stiffness that stops a body within `room`: its spring then holds the body's energy and the work of the fall.
    fn needed(&self, speed: f64, acceleration: f64, room: f64) -> f64 {
        (0.5 * (speed * self.depth).powi(2) + acceleration * room) / (room * room)
    }
}

/// The acceleration that is the same everywhere, and the speed to which friction holds it.
fn fall(settings: &Settings, body: &Body) -> (DVec3, f64) {
    let particle = Record::<f64, 3>::from(body).particle();
    let (mut acceleration, mut damping) = (DVec3::ZERO, 0.0);
    for force in &settings.forces {
        let Kind::OneBody(law) = force.kind() else { continue };
        let character = law.physics().character();
        damping += character.damping;
        if character.damping == 0.0 && !character.central {
            acceleration += DVec3::from(law.force(&particle, 0.0)) / body.mass;
        }
    }
    (acceleration, if damping > 0.0 { acceleration.length() / damping } else { f64::INFINITY })
}
