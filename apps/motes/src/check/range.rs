//! The magnitudes that each precision handles.

use motes_core::glam::DVec3;
use motes_core::{Body, Precision};

use super::{Checked, Complaint, require};
use crate::Settings;

/// The least and the greatest magnitude of some kind of quantity.
pub type Span = (f64, f64);

/// The numbers that a world of some precision and dimension can hold.
#[derive(Clone, Copy)]
pub struct Range {
    pub precision: Precision,
    pub dimensions: usize,
    /// Lengths, speeds and `dt`: well inside `Real::SAME_POINT` and `Real::LIMIT`.
    pub(super) scale: Span,
    /// Masses, charges, and a constant times either.
    pub(super) amount: Span,
    /// Whatever a law forms on its way, with room left for sums.
    pub(super) product: Span,
    /// A field, or a change in one step, of which `Real::FLUSH` is a negligible share.
    pub(super) faintest: f64,
}

impl Range {
    pub fn new(precision: Precision, dimensions: usize) -> Self {
        let (scale, amount, product, faintest) = match precision {
            Precision::F32 => ((1e-9, 1e9), (1e-15, 1e15), (1e-30, 1e36), 1e-14),
            _ => ((1e-60, 1e60), (1e-100, 1e100), (1e-280, 1e300), 1e-110),
        };
        Self { precision, dimensions, scale, amount, product, faintest }
    }

    /// Refuses a value that is neither zero nor within the span. `what` names it if the path does not.
    pub(super) fn within(&self, path: &str, what: &str, value: f64, (least, most): Span) -> Checked {
        if value == 0.0 || (least..=most).contains(&value.abs()) {
            return Ok(());
        }
        let subject =
            if what.is_empty() { format!("{value:e} is") } else { format!("{what}, {value:.1e}, is") };
        let bound = match value.abs() < least {
            _ if value.is_nan() => return Err(Complaint::new(path, "must be a number, not NaN")),
            true => format!("below {least:e}, the least"),
            false => format!("above {most:e}, the most"),
        };
        let cure = match self.precision {
            Precision::F32 => {
                "f32 handles; set precision = \"f64\", or choose units nearer the scene's own size"
            }
            _ => "f64 handles; choose units nearer the scene's own size",
        };
        Err(Complaint::new(path, format!("{subject} {bound} that {cure}")))
    }

    /// A coordinate may be as near zero as it likes.
    pub(super) fn vector(&self, path: &str, vector: DVec3, (_, most): Span) -> Checked {
        self.axes([path; 3], vector, most)
    }

    fn axes(&self, names: [&str; 3], vector: DVec3, most: f64) -> Checked {
        for (name, value) in names.into_iter().zip(vector.to_array()) {
            self.within(name, "", value, (0.0, most))?;
        }
        require(self.dimensions == 3 || vector.z == 0.0, names[2], "the scene is flat; set dimensions = 3")
    }

    /// A body that is to live under these settings.
    pub fn member(&self, body: &Body, settings: &Settings) -> Checked {
        let held = body.parent.is_none_or(|index| usize::from(index) < settings.conductors.len());
        require(held, "parent", "there is no such conductor")
            .and_then(|()| self.body(body))
            .and_then(|()| self.solid(body, settings))
            .map_err(|complaint| Complaint::new("", format!("body {}: {complaint}", body.id)))
    }

    pub fn body(&self, body: &Body) -> Checked {
        let most = self.scale.1;
        require(body.mass > 0.0, "mass", "must be positive")?;
        self.within("mass", "", body.mass, self.amount)?;
        self.axes(["x", "y", "z"], body.position, most)?;
        self.axes(["vx", "vy", "vz"], body.velocity, most)?;
        self.axes(["hx", "hy", "hz"], body.half, most)?;
        for (name, size) in
            ["radius", "hx", "hy", "hz"].into_iter().zip([body.radius, body.half.x, body.half.y, body.half.z])
        {
            require(size >= 0.0, name, "must be zero or more")?;
        }
        self.within("radius", "", body.radius, (0.0, most))?;
        self.within("turn", "", body.turn, (0.0, most))?;
        self.within("charge", "", body.charge, (0.0, self.amount.1))
    }
}
