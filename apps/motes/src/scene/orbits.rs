//! Groups that have a `primary`, and so give orbital elements in place of positions and velocities.
//!
//! Until every primary is known, a body holds its six elements where its position and its velocity will be.

use motes_core::glam::DVec3;
use motes_core::{Body, Force};

use super::document::{Node, Origin};
use super::keys;
use crate::Elements;
use crate::check::{Checked, Complaint};
use crate::elements::CentralMass;
use crate::settings::{gravitational_constant, massive};
use crate::spread::Store;

/// The other keys that place bodies or set them moving.
const PLACING: [&str; 12] =
    ["x", "y", "z", "vx", "vy", "vz", "center", "velocity", "orbit", "spin", "dispersion", "thickness"];

fn held(body: &Body) -> [f64; 6] {
    let (position, velocity) = (body.position, body.velocity);
    [position.x, position.y, position.z, velocity.x, velocity.y, velocity.z]
}

pub fn hold(body: &mut Body, elements: [f64; 6]) {
    (body.position, body.velocity) = (DVec3::from_slice(&elements), DVec3::from_slice(&elements[3..]));
}

pub fn hold_one(body: &mut Body, place: usize, element: f64) {
    let mut elements = held(body);
    elements[place] = element;
    hold(body, elements);
}

/// Takes the elements from a table, which is `group` or one of its rows, and refuses what has no place in it.
pub fn read(body: &mut Body, table: &Node, group: &Node) -> Checked {
    let given = |name: &&str| table.child(name).is_some();
    if group.get(keys::PRIMARY).is_none() {
        let stray = Elements::NAMES.into_iter().chain(keys::SPREADS.iter().map(|key| key.name)).find(given);
        return stray.map_or(Ok(()), |name| {
            Err(Complaint::new(name, "needs a `primary` on its group: an id, or \"attractor\""))
        });
    }
    if let Some(name) =
        PLACING.into_iter().find(|name| table.child(name).is_some_and(|node| node.origin != Origin::Nowhere))
    {
        return Err(Complaint::new(name, "a group with a `primary` is placed by its orbital elements alone"));
    }
    let mut elements = held(body);
    for (element, name) in elements.iter_mut().zip(Elements::NAMES) {
        *element = table.child(name).and_then(Node::as_number).unwrap_or(*element);
    }
    hold(body, elements);
    Ok(())
}

/// What a group goes round.
pub struct Primary {
    center: CentralMass,
    radians: f64,
}

impl Primary {
    /// `find` gives the body with an id, if it has been placed.
    pub fn of(group: &Node, forces: &[Force], find: impl Fn(u32) -> Option<Body>) -> Result<Self, Complaint> {
        let refuse = |message: &str| Complaint::new(keys::PRIMARY.name, message);
        let radians = if group.text(keys::ANGLES) == "degrees" { 1f64.to_radians() } else { 1.0 };
        let center = if let Some(id) = group.optional(keys::PRIMARY) {
            let g = gravitational_constant(forces)
                .ok_or_else(|| refuse("needs a force with type = \"gravity\""))?;
            let body = find(id as u32).ok_or_else(|| {
                refuse(&format!("no body has the id {id}, in an earlier group or in one without a `primary`"))
            })?;
            CentralMass::of_body(&body, g)
        } else {
            let points = forces
                .iter()
                .filter_map(|force| if let Force::Attractor(point) = force { Some(point) } else { None });
            let [point] = points.collect::<Vec<_>>()[..] else {
                return Err(refuse("needs exactly one attractor among the forces"));
            };
            CentralMass::of_attractor(point.at, point.g * point.mass)
        };
        if center.gm > 0.0 {
            Ok(Self { center, radians })
        } else {
            Err(refuse("must attract, for there to be an orbit"))
        }
    }

    /// Turns the elements that a body holds into its position and its velocity.
    pub fn place(&self, body: &mut Body, dimensions: usize) -> Checked {
        let mut elements = held(body);
        elements[2..].iter_mut().for_each(|angle| *angle *= self.radians);
        let elements @ Elements { a, e, .. } = Elements::from_array(elements);
        let (position, velocity) = elements.to_motion(self.center.gm_with(body)).ok_or_else(|| match e {
            _ if a == 0.0 => Complaint::new("a", "an orbit needs a semi-major axis `a` that is not 0"),
            ..0.0 => Complaint::new("e", format!("must be zero or more, not {e}")),
            1.0 => Complaint::new("e", "a parabola has no semi-major axis; give an e just above or under 1"),
            _ => Complaint::new(
                "a",
                format!("must be positive where e is under 1, and negative above; a is {a} and e is {e}"),
            ),
        })?;
        if dimensions == 2 && (position.z != 0.0 || velocity.z != 0.0) {
            return Err(Complaint::new(
                "inc",
                "must be 0 or half a turn in a flat scene; set dimensions = 3",
            ));
        }
        (body.position, body.velocity) = (self.center.position + position, self.center.velocity + velocity);
        Ok(())
    }
}

/// Brings the centre of mass to rest at the origin.
pub fn move_to_barycenter(bodies: &mut Store) {
    let mass: f64 = massive(bodies.list()).map(|body| body.mass).sum();
    let mean = |of: fn(&Body) -> DVec3| {
        massive(bodies.list()).map(|body| of(&body) * (body.mass / mass)).sum::<DVec3>()
    };
    let (center, drift) = (mean(|body| body.position), mean(|body| body.velocity));
    bodies.all().update(|body| {
        body.position -= center;
        body.velocity -= drift;
    });
}
