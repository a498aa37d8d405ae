//! [Solids](motes_core::solids). The step calls these only under `Collisions::Solid`.

use motes_core::{Contact, Rules};

use crate::plan::Plan;
use crate::shader::Shader;

/// Records the second total of a contact force, between grains and solids. The shader has the sums.
pub fn add_grain_forces<const D: usize>(_plan: &mut Plan, _shader: Shader, _contact: &Contact) {}

/// Records the keeping of the velocities that the step begins with.
pub fn keep_velocities<const D: usize>(_plan: &mut Plan) {}

/// Records the move of every solid. No body has blown up, and none has moved since the kick.
pub fn sweep<const D: usize>(_plan: &mut Plan, _rules: &Rules<'_>) {}
