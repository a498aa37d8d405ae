//! The forces of a free-body diagram.

use motes_core::glam::DVec3;
use motes_core::{CustomForces, Force};

use super::bodies::no_body;
use super::{Hardware, Simulation, engine};
use crate::Error;

impl<U: CustomForces> Simulation<U> {
    /// What each of the rules' forces adds for one body. Each is summed for the whole world, on a copy.
    #[doc(hidden)]
    pub fn forces_on(&mut self, id: u32) -> Result<Vec<DVec3>, Error> {
        let state = self.state()?;
        let place = state.index_of(id).ok_or_else(|| no_body(id))?;
        let mut copy = engine::open_plain(&Hardware::default(), state.precision, state.dimensions)?;
        let mut under = |forces: &[Force]| {
            let (mut rules, mut sums) = (self.settings.rules(), Vec::new());
            rules.forces = forces;
            if !rules.has_near_forces() {
                (rules.walls, rules.arena) = (&[], None);
            }
            copy.load(&state)?;
            copy.forces(&rules, &(), &mut |sum| sums.push(sum)).map(|()| sums[place])
        };
        // A push, and the tide of a shearing box, are in every sum.
        let shared = under(&[])?;
        self.settings.forces.chunks(1).map(|force| Ok(under(force)? - shared)).collect()
    }
}
