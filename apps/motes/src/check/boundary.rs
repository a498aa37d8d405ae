//! What cannot work in a periodic or a shearing box.

use motes_core::declare::{Choice, Span};
use motes_core::glam::DVec3;
use motes_core::{Body, Collisions, Force, Integrator, Solver};

use super::{Checked, Complaint, Range, require};
use crate::Settings;
use crate::wrap::Wrap;

const AXES: [&str; 3] = ["x", "y", "z"];

impl Range {
    pub(super) fn boundary(&self, settings: &Settings) -> Checked {
        let Some(boundary) = settings.boundary else { return Ok(()) };
        let names_z = boundary.axes.is_some() && boundary.wraps(3)[2];
        require(self.dimensions == 3 || !names_z, "boundary.axes", "the scene is flat, so it has no z")?;
        let wraps = boundary.wraps(self.dimensions);
        for axis in (0..3).filter(|&axis| wraps[axis]) {
            let side = boundary.max[axis] - boundary.min[axis];
            require(side > 0.0, "boundary.max", "must be greater than `min` on every axis that wraps")?;
            self.within("boundary.max", "the side", side, self.bounds(Span::Scale))?;
            for (index, wall) in settings.walls.iter().enumerate() {
                let turns_across =
                    wall.spin != 0.0 && axis < 2 && wall.normal.truncate().length_squared() > 0.0;
                let message =
                    format!("the box wraps along {}, so a plane must run along that axis", AXES[axis]);
                require(wall.normal[axis] == 0.0 && !turns_across, &format!("walls.{index}"), &message)?;
            }
        }
        self.within(
            "boundary.omega",
            "the shear across the box",
            boundary.slide_speed(),
            self.bounds(Span::Scale),
        )?;
        let turn = boundary.omega().map_or(0.0, |omega| omega * settings.dt.abs());
        require(turn <= 1.0, "dt", "must be at most 1 / omega in a shearing box, and is best far less")?;

        let integrator = settings.integrator.chosen().word;
        let multipole =
            |force: &Force| matches!(force, Force::Mutual(mutual) if mutual.solver == Solver::Multipole);
        let refusals = [
            (
                matches!(settings.integrator, Integrator::WisdomHolman | Integrator::Radau),
                "integrator".to_owned(),
                format!("{integrator} follows bodies through open space; in a box use \"leapfrog\""),
            ),
            (
                settings.arena.is_some(),
                "arena".into(),
                "it would stand across the box; close an axis with [[walls]]".into(),
            ),
            (
                !settings.conductors.is_empty(),
                "conductors".into(),
                "metal does not wrap round a [boundary]".into(),
            ),
            (
                matches!(settings.collisions, Some(Collisions::Curvy(_) | Collisions::Solid(_))),
                "collisions.type".into(),
                "pucks and solids do not wrap round a [boundary]".into(),
            ),
            (
                settings.forces.iter().any(multipole),
                format!("forces.{}.solver", settings.forces.iter().position(multipole).unwrap_or(0)),
                "the multipole solver does not sum the copies of a box; use \"pyramid\"".into(),
            ),
        ];
        if let Some((_, path, message)) = refusals.into_iter().find(|(holds, ..)| *holds) {
            return Err(Complaint::new(path, message));
        }
        for (index, force) in settings.forces.iter().enumerate() {
            let Force::Pair(pair) = force else { continue };
            self.fits_box(settings, &format!("forces.{index}.cutoff"), "it is", pair.cutoff)?;
        }
        self.fits_box(settings, "charges.recombine", "it is", settings.charges.recombine)
    }

    /// The cutoff of a program's own force of pairs.
    pub fn custom_cutoff(&self, settings: &Settings, cutoff: f64) -> Checked {
        let path = "the cutoff of your own force";
        require(cutoff > 0.0, path, "must be positive")?;
        self.within(path, "", cutoff, self.bounds(Span::Scale))?;
        require(
            settings.integrator != Integrator::Radau,
            path,
            "radau's substeps could pass over it unseen",
        )?;
        self.fits_box(settings, path, "it is", cutoff)
    }

    /// Refuses bodies of which one could touch two copies of another.
    pub fn reach(&self, settings: &Settings, bodies: impl IntoIterator<Item = Body>) -> Checked {
        let rules = settings.rules();
        if rules.boundary.is_none() || !(rules.has_near_forces() || rules.merges()) {
            return Ok(());
        }
        let emitted = settings.emitted_bodies().copied();
        let round =
            bodies.into_iter().chain(emitted.clone()).chain(emitted).filter(|body| body.half == DVec3::ZERO);
        let [first, second] = round.fold([0f64; 2], |[first, second], body| {
            [first.max(body.radius), second.max(first.min(body.radius))]
        });
        self.fits_box(settings, "boundary", "the two largest radii add up to", first + second)
    }

    fn fits_box(&self, settings: &Settings, path: &str, what: &str, reach: f64) -> Checked {
        let half = Wrap::at(&settings.rules(), self.dimensions, 0)
            .map_or(f64::INFINITY, |wrap| 0.5 * wrap.least_side());
        let message = format!("{what} {reach}, and nothing may reach over half the box, which is {half}");
        require(reach <= half, path, &message)
    }
}
