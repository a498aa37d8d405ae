//! A kick that keeps the speed in a magnetic field. Boris, *Relativistic plasma simulation* (1970).
//!
//! His half kick, rotation and half kick are the same as letting the field act on the mean of the old and the new
//! velocity. That is linear, so it is solved for the sum of the forces, in which q v × B has the old velocity. The
//! usual kick then spends the [`turned`] sum. All magnetic fields add up to one for it, from zero and in order.

use crate::formula::{Program, Registers, Role};
use crate::number::power_of_two;
use crate::subnormal::{Flushed, add_force, flush};
use crate::vector::each_axis;
use crate::{Force, Number, Particle, Rules, Vector};

/// One magnetic field.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// The same everywhere.
    Uniform(glam::DVec3),
    /// Works it out for a body.
    Formula(Program<'a>),
}

/// The magnetic fields of some rules, in order.
pub fn sources<'a>(rules: &Rules<'a>) -> impl Iterator<Item = Source<'a>> + use<'a> {
    let formulas = rules.formulas;
    rules.forces.iter().filter_map(move |force| match force {
        Force::Magnetic(law) => Some(Source::Uniform(law.field)),
        Force::Formula(law) if formulas.role(law.formula) == Role::MagneticField => {
            Some(Source::Formula(formulas.value(law.formula)))
        }
        _ => None,
    })
}

/// Their sum where a body is. Rules with a formula need registers.
#[inline(always)]
pub fn field<N: Number, const D: usize>(
    rules: &Rules<'_>,
    body: &Particle<N, D>,
    time: N,
    mut registers: Option<&mut Registers<N>>,
) -> Vector<N, 3> {
    sources(rules).fold(Vector::zero(), |sum, source| match (source, &mut registers) {
        (Source::Uniform(field), _) => add_force(sum, flush(Vector::parameter(field))),
        (Source::Formula(program), Some(registers)) => {
            registers.prepare(&program, time);
            add_force(sum, registers.of_body(&program, body))
        }
        (Source::Formula(_), None) => sum,
    })
}

/// The cross product with a field, of which a flat world has only z.
#[inline(always)]
pub(crate) fn cross<N: Number, const D: usize>(
    a: Vector<N, D>,
    Vector([x, y, z]): Vector<N, 3>,
) -> Vector<N, D> {
    if D == 2 {
        Vector::new(a.y() * z, -(a.x() * z), N::zero())
    } else {
        Vector::new(a.y() * z - a.z() * y, a.z() * x - a.x() * z, a.x() * y - a.y() * x)
    }
}

/// The sum of a body's forces, for a kick of length `dt` in a field.
#[inline(always)]
pub fn turned<N: Number, const D: usize>(
    sum: Vector<N, D>,
    field: Vector<N, 3>,
    [charge, mobility]: [N; 2],
    dt: f64,
) -> Vector<N, D> {
    let (sum, one) = (Flushed::wrap(sum), Flushed::constant(1.0));
    // The tangent of half the angle through which the velocity turns.
    let tangent = Flushed::wrap(field) * (Flushed(charge) * Flushed(mobility) * Flushed::parameter(0.5 * dt));
    // Only so that its square is finite.
    let tangent: Vector<_, 3> = each_axis!(axis => tangent[axis].limited_to(power_of_two(48)));
    let mut turned = sum + cross(sum, tangent);
    if D == 2 {
        return Flushed::unwrap(turned * (one + tangent.z() * tangent.z()).inverse());
    }
    let axis = Vector::<_, D>::new(tangent.x(), tangent.y(), tangent.z());
    turned += axis * sum.dot(axis);
    Flushed::unwrap(turned * (one + axis.length_squared()).inverse())
}
