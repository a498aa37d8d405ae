//! Groups that have a `primary`, and so give orbital elements in place of positions and velocities.
//!
//! Until every primary is known, a body holds its six elements where its position and its velocity will be.

use std::f64::consts::PI;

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

/// The least share of a primary's mass, and the least false eccentricity, that get a warning.
const NOTICEABLE: f64 = 0.01;

/// Whether a key is there, and not as its default.
pub fn is_given(table: &Node, name: &str) -> bool {
    table.child(name).is_some_and(|node| node.origin != Origin::Nowhere)
}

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
    if let Some(name) = PLACING.into_iter().find(|name| is_given(table, name)) {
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
        let radians = if group.text(keys::ANGLES) == "degrees" { 1f64.to_radians() } else { 1.0 };
        let named =
            group.get(keys::PRIMARY).into_iter().flat_map(|node| [node].into_iter().chain(node.items()));
        let ids: Vec<_> = named.filter_map(Node::as_whole).map(|id| id as u32).collect();
        let center = if ids.is_empty() {
            let points = forces
                .iter()
                .filter_map(|force| if let Force::Attractor(point) = force { Some(point) } else { None });
            match points.collect::<Vec<_>>()[..] {
                [point] => CentralMass::of_attractor(point.at, point.g * point.mass).attracting(),
                _ => Err("needs exactly one attractor among the forces".into()),
            }
        } else {
            CentralMass::of_ids(&ids, gravitational_constant(forces), |id| {
                find(id).ok_or_else(|| {
                    format!("no body has the id {id}, in an earlier group or in one without a `primary`")
                })
            })
        };
        Ok(Self { center: center.map_err(|why| Complaint::new(keys::PRIMARY.name, why))?, radians })
    }

    /// The defaults that a group leaves as they are, and probably should not. Its bodies still hold their elements,
    /// and the scene gives them all a mass if they `are_weighed`.
    pub fn doubts(
        &self,
        [root, group]: [&Node; 2],
        bodies: impl Iterator<Item = Body>,
        are_weighed: bool,
    ) -> Vec<Complaint> {
        let (mut has_unit_mass, mut steepest, mut fastest) = (false, 0f64, 0f64);
        for body in bodies {
            let Elements { a, inc, .. } = Elements::from_array(held(&body));
            has_unit_mass |= body.active_mass() == 1.0;
            steepest = steepest.max(inc.abs());
            fastest = fastest.max(libm::sqrt(self.center.gm_with(&body) / (a * a * a).abs()));
        }
        let weighs_in = self.center.gm_with(&Body::default()) > (1.0 + NOTICEABLE) * self.center.gm;
        let false_eccentricity =
            0.5 * fastest * root.child("dt").and_then(Node::as_number).unwrap_or(0.0).abs();
        let doubts = [
            (has_unit_mass && !are_weighed && weighs_in).then(|| {
                "a body with no `mass` weighs 1, which is enough to move its primary; give one, or tracer = true".into()
            }),
            (steepest > PI && !is_given(group, keys::ANGLES.name)).then(|| {
                format!("an `inc` of {steepest} is taken in radians; is angles = \"degrees\" missing?")
            }),
            (false_eccentricity > NOTICEABLE && !is_given(root, "integrator")).then(|| {
                format!(
                    "the default integrator, euler, shifts an eccentricity here by about {false_eccentricity:.1e}; \
                     name an `integrator`, such as \"leapfrog\" or \"wisdom-holman\""
                )
            }),
        ];
        doubts.into_iter().flatten().map(|doubt: String| Complaint::new(keys::PRIMARY.name, doubt)).collect()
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
