//! From a group with a `shape` to a [`Recipe`].

use motes_core::Body;

use super::document::{Node, Origin};
use super::keys;
use crate::check::Complaint;
use crate::generate::{Disc, Halo, Layout, Recipe, Ring, Tilt};

/// The steepest `slope` whose powers stay well within range.
const STEEPEST: f64 = 20.0;

const FLAT: &str = "the scene is flat; set dimensions = 3";

pub fn recipe(group: &Node, mut template: Body, dimensions: usize) -> Result<Recipe, Complaint> {
    template.position += group.vector(keys::CENTER);
    template.velocity += group.vector(keys::VELOCITY);
    let tilt = Tilt { about_x: group.number(keys::TILT), about_z: group.number(keys::AZIMUTH) };
    if tilt.about_x != 0.0 && dimensions == 2 {
        return Err(Complaint::new("tilt", FLAT));
    }
    Ok(Recipe {
        tilt,
        layout: layout(group, dimensions)?,
        template,
        total_mass: group.instead_of(keys::TOTAL_MASS, keys::MASS)?,
        cover: group.instead_of(keys::COVER, keys::RADIUS)?,
        radius_spread: group.number(keys::RADIUS_SPREAD),
        dispersion: group.number(keys::DISPERSION),
        spin: group.number(keys::SPIN),
    })
}

/// An arena's ball has a `radius`, so it is easily written for the size of a round group too.
pub fn misplaced_radius(group: &Node, recipe: &Recipe, dimensions: usize) -> Option<Complaint> {
    let size = [keys::SCALE, keys::OUTER].into_iter().find(|&key| group.get(key).is_some())?;
    let (_, measured_in) = recipe.layout.extent(dimensions);
    let crowded = group.number(keys::COUNT) * recipe.template.radius.powi(measured_in as i32) > 1.0;
    (crowded && recipe.cover.is_none() && group.get(size)?.origin == Origin::Nowhere).then(|| {
        let (shape, size) = (group.text(keys::SHAPE), size.name);
        let message = format!(
            "this is each body's radius, and they do not fit in a {shape} of size 1; its size is `{size}`"
        );
        Complaint::new("radius", message)
    })
}

fn layout(group: &Node, dimensions: usize) -> Result<Layout, Complaint> {
    let (outer, min, max) = (group.number(keys::OUTER), group.vector(keys::MIN), group.vector(keys::MAX));
    let scale = group.number(keys::SCALE);
    let cutoff = group.optional(keys::CUTOFF).unwrap_or(10.0 * scale);
    let refuse = |key, message: &str| Err(Complaint::new(key, message));
    match group.text(keys::SHAPE) {
        "box" | "lattice" if (0..dimensions).any(|axis| min[axis] >= max[axis]) => {
            refuse("max", "must be greater than `min` on every axis")
        }
        "box" => Ok(Layout::Box { min, max }),
        "lattice" => Ok(Layout::Lattice { min, max, jitter: group.number(keys::JITTER) }),
        "plummer" if dimensions == 2 => {
            refuse("shape", "a Plummer sphere needs dimensions = 3; in a plane, use a disc with `orbit = 1`")
        }
        "plummer" => Ok(Layout::Plummer { scale, outer: cutoff }),
        "hernquist" if dimensions == 2 => refuse("shape", "a Hernquist halo needs dimensions = 3"),
        "hernquist" | "exponential" if !(0.1 * scale..=1e3 * scale).contains(&cutoff) => {
            refuse("outer", "must be from 0.1 to 1,000 times `scale`")
        }
        "hernquist" => Ok(Layout::Halo(Halo { scale, outer: cutoff })),
        "exponential" => match group.optional(keys::HEIGHT) {
            Some(height) if height > 0.0 && dimensions == 2 => refuse("height", FLAT),
            height => {
                let height = height.unwrap_or(if dimensions == 3 { 0.1 * scale } else { 0.0 });
                Ok(Layout::Disc(Disc { scale, outer: cutoff, height, toomre: group.number(keys::TOOMRE) }))
            }
        },
        "ball" if dimensions == 3 => Ok(Layout::Ball { outer }),
        shape => {
            let inner =
                if shape == "ring" { group.optional(keys::INNER).unwrap_or(0.5 * outer) } else { 0.0 };
            let [thickness, slope, taper] =
                [keys::THICKNESS, keys::SLOPE, keys::TAPER].map(|key| group.number(key));
            if inner >= outer {
                refuse("inner", &format!("must be less than `outer`, which is {outer}"))
            } else if thickness > 0.0 && dimensions == 2 {
                refuse("thickness", FLAT)
            } else if slope.abs() > STEEPEST || (inner == 0.0 && slope <= -2.0) {
                refuse("slope", &format!("must be within ±{STEEPEST}, and above -2 where there is no hole"))
            } else {
                Ok(Layout::Ring(Ring { inner, outer, thickness, slope, taper }))
            }
        }
    }
}
