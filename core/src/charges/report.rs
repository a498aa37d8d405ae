//! Measurements in `f64`. None of them feeds the state.

use glam::DVec3;

use super::metal::outline;
use crate::{Body, Force, Grade, Rules, Shape, SofteningLaw};

/// Labels each conductor with the lowest index in its piece: those that touch it, directly or through
/// others, once `step` steps have been taken.
///
/// # Panics
///
/// If there is not exactly one label for each conductor.
pub fn pieces(rules: &Rules<'_>, step: u64, dimensions: usize, labels: &mut [usize]) {
    assert_eq!(labels.len(), rules.conductors.len(), "each conductor needs one label");
    let shape = |index: usize| rules.conductors[index].shape_at(step, rules.dt);
    for index in 0..labels.len() {
        labels[index] = index;
        for earlier in 0..index {
            let (low, high) = (labels[earlier].min(labels[index]), labels[earlier].max(labels[index]));
            if low != high && touch(shape(earlier), shape(index), dimensions) {
                labels[..=index].iter_mut().filter(|label| **label == high).for_each(|label| *label = low);
            }
        }
    }
}

/// The conductor whose charge a body counts towards: its parent, or else the first that it lies in. So
/// fixed charges count, and so do those that have not yet taken a step.
pub fn holder(rules: &Rules<'_>, step: u64, dimensions: usize, body: &Body) -> Option<usize> {
    if body.charge == 0.0 {
        return None;
    }
    let point = Shape::Box { min: body.position, max: body.position };
    let parent = body.parent.map(usize::from).filter(|&parent| parent < rules.conductors.len());
    parent.or_else(|| {
        rules.conductors.iter().position(|metal| touch(metal.shape_at(step, rules.dt), point, dimensions))
    })
}

fn touch(first: Shape, second: Shape, dimensions: usize) -> bool {
    let ((min, max, radius), (other_min, other_max, other_radius)) = (outline(first), outline(second));
    let gap = (min - other_max).max(other_min - max).max(DVec3::ZERO);
    let squared: f64 = gap.to_array().iter().take(dimensions).map(|gap| gap * gap).sum();
    squared <= (radius + other_radius) * (radius + other_radius)
}

/// The electric field and potential at a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// The force on a unit charge.
    pub field: DVec3,
    /// The energy of a unit charge. That of a uniform field is zero at the origin.
    pub potential: f64,
}

impl Probe {
    /// Sums every Coulomb force directly, with its softening, and every uniform electric field.
    pub fn at(point: DVec3, forces: &[Force], bodies: &[Body]) -> Self {
        Self::among(point, forces, bodies.iter().copied())
    }

    /// The same for bodies that are in no slice.
    #[doc(hidden)]
    pub fn among(point: DVec3, forces: &[Force], bodies: impl Iterator<Item = Body> + Clone) -> Self {
        let mut probe = Self::default();
        for force in forces {
            match force {
                Force::Electric(uniform) => {
                    probe.field += uniform.field;
                    probe.potential -= uniform.field.dot(point);
                }
                Force::Mutual(law) if law.is_coulomb() => {
                    for body in bodies.clone().filter(|body| body.charge != 0.0 && !body.tracer) {
                        let (offset, weight) = (body.position - point, law.weight(body.charge));
                        probe.field +=
                            offset * law.softening.pull(offset.length_squared(), weight, Grade::Full);
                        probe.potential += weight * law.softening.potential(offset.length());
                    }
                }
                _ => {}
            }
        }
        probe
    }
}
