//! The magnitudes that each precision handles.

use motes_core::declare::{Field, Span, Values};
use motes_core::glam::DVec3;
use motes_core::{Body, Precision};

use super::{Checked, Complaint, require};
use crate::column::MASSLESS;
use crate::{Column, Settings};

/// The least and the greatest magnitude of some kind of quantity.
pub type Bounds = (f64, f64);

const FLAT: &str = "the scene is flat; set dimensions = 3";

/// The numbers that a world of some precision and dimension can hold.
#[derive(Clone, Copy)]
pub struct Range {
    pub precision: Precision,
    pub dimensions: usize,
    /// Lengths, speeds and `dt`: well inside `Real::SAME_POINT` and `Real::LIMIT`.
    pub(super) scale: Bounds,
    /// Masses, charges, and a constant times either.
    pub(super) amount: Bounds,
    /// Whatever a law forms on its way, with room left for sums.
    pub(super) product: Bounds,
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

    /// Refuses a value that is neither zero nor within the bounds. `what` names it if the path does not.
    pub(super) fn within(&self, path: &str, what: &str, value: f64, (least, most): Bounds) -> Checked {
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

    #[inline]
    pub(super) fn bounds(&self, span: Span) -> Bounds {
        match span {
            Span::Scale => self.scale,
            Span::UpToScale => (0.0, self.scale.1),
            Span::FromScale => (self.scale.0, f64::MAX),
            Span::Amount => self.amount,
            Span::UpToAmount => (0.0, self.amount.1),
            Span::Product => self.product,
            Span::Any => (0.0, f64::MAX),
        }
    }

    /// Checks a number against its declaration.
    #[inline]
    pub(super) fn number(&self, path: &str, value: f64, field: &Field) -> Checked {
        if !field.sign.allows(value) {
            return Err(Complaint::new(path, format!("must be {}", field.sign.words())));
        }
        self.within(path, "", value, self.bounds(field.span))
    }

    /// A component may be as near zero as it likes.
    pub(super) fn vector(&self, vector: DVec3, field: &Field) -> Checked {
        let (_, most) = self.bounds(field.span);
        vector.to_array().into_iter().try_for_each(|value| self.within("", "", value, (0.0, most)))?;
        let is_flat = if field.axial { vector.x == 0.0 && vector.y == 0.0 } else { vector.z == 0.0 };
        require(self.dimensions == 3 || is_flat, "", FLAT)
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
        if body.mass == 0.0 && !body.tracer {
            return Err(Complaint::new("mass", format!("must be positive, not 0{MASSLESS}")));
        }
        require(
            !body.tracer || body.half == DVec3::ZERO,
            "tracer",
            "a solid pushes others, so it cannot be a tracer",
        )?;
        for &column in Column::ALL {
            let (form, value) = (column.form(), column.get(body));
            if form.values == Values::Real && value != column.default_value() {
                self.number(column.name(), value, &form.field)?;
                require(column.exists_in(self.dimensions), column.name(), FLAT)?;
            }
        }
        Ok(())
    }
}
