//! The broadphase for solids: a bounding volume hierarchy over their swept AABBs, whose cost does not depend on their sizes or speeds.

use motes_core::solids::law::Room;

use super::sort::Sort;
use crate::fusion::Access;
use crate::law::{Float, Value};
use crate::plan::Plan;
use crate::shader::Shader;
use crate::stages::scan;

/// Up to this many solids, trying them all costs less than the tree's dispatches.
const FEW: u32 = 128;

/// Records the listing of solids and the search among their rooms.
pub struct Tree {
    /// How many solids there is room for.
    pub solids: u32,
    top_level: u32,
}

impl Tree {
    /// Gives each solid a slot, and adds `tree.wgsl` and `sort.wgsl` to a shader.
    pub fn list<const D: usize>(plan: &mut Plan, shader: &mut Shader) -> Self {
        let most = plan.most;
        let solids = plan.budget(shader, "solids", FEW).min(most).max(1);
        let top_level = if solids > FEW { (solids / 2).ilog(8) } else { 0 };
        let leaf_room = solids.next_multiple_of(8u32.pow(top_level));
        Self::declare::<D>(shader);
        shader.word("most_bodies", most).word("top_level", top_level).word("leaf_room", leaf_room);
        plan.reserve("sweep", 5 + solids, 4);
        plan.reserve("rooms", leaf_room + leaf_room / 7, Room::<Float, D>::LAYOUT.stride());
        plan.reserve("leaves", 1, 16);
        plan.dispatch(shader, "mark_solids", most + 1, 4, Access::OwnItems);
        scan::exclusive(plan, "solid_slots", most + 1);
        plan.run(shader, "list_solids", most);
        Self { solids, top_level }
    }

    /// What a shader needs even if it lists no solids.
    pub fn declare<const D: usize>(shader: &mut Shader) {
        shader.include(include_str!("tree.wgsl")).include(include_str!("sort.wgsl"));
        shader.word("attempt", 0).word("fitted_level", 0);
        shader.law("rooms_meet", |one: Room<Float, D>, other: Room<Float, D>| one.meets(&other));
    }

    /// Whether there are too few solids to be worth more than the plainest method.
    pub fn is_flat(&self) -> bool {
        self.top_level == 0
    }

    /// Puts the leaves in order, once `rooms` is filled. Rooms may grow afterwards.
    pub fn plant(&self, plan: &mut Plan, shader: &Shader) {
        if !self.is_flat() {
            let mut shader = shader.clone();
            let sort = Sort::new(plan, shader.include(include_str!("order.wgsl")), "leaves", self.solids);
            plan.run(&shader, "key_rooms", self.solids);
            sort.run(plan, &mut shader);
        }
    }

    /// Fits the nodes to the rooms, then runs a kernel that calls `search_rooms` until all its searches end.
    pub fn search(&self, plan: &mut Plan, shader: &mut Shader, entry: &'static str, askers: u32) {
        self.fit(plan, shader);
        self.search_fitted(plan, shader, entry, askers);
    }

    pub fn fit(&self, plan: &mut Plan, shader: &mut Shader) {
        for level in 1..=self.top_level {
            plan.run(shader.word("fitted_level", level), "fit_nodes", self.solids.div_ceil(8u32.pow(level)));
        }
    }

    pub fn search_fitted(&self, plan: &mut Plan, shader: &mut Shader, entry: &'static str, askers: u32) {
        plan.reserve("searches", askers, 4);
        let iterations = plan.iterations(1024.min(2 * self.solids));
        plan.run_long(shader.word("search_iterations", iterations), entry, askers, iterations);
    }
}
