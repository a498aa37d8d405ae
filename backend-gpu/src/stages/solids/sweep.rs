//! The move of every solid: attempts that each find pairs, form islands and resolve them.

use motes_core::Rules;
use motes_core::solids::budget;
use motes_core::solids::law::{Block, Launch, Pool};

use super::laws;
use super::sort::Sort;
use super::tree::Tree;
use crate::fusion::Access;
use crate::law::{Float, Layout, Value, Vector};
use crate::plan::Plan;
use crate::shader::{LANES, Shader};
use crate::stages::events;

const JOB_BYTES: u64 = 15 * 4;
/// In a large world, one thread resolves an island of up to this many members and pairs together.
const MOST_ALONE: u32 = 12;
/// The iterations of loops that a team may take in one pass, and that a thread alone may.
const TEAM_FUEL: u32 = 4096;
const FUEL_ALONE: u32 = 512;
/// What one of them costs, since each runs several laws.
const FUEL_COST: u32 = 4;

/// A mover's fields, largest first, then its eight words.
fn mover_bytes<const D: usize>() -> u64 {
    let (block, launch) = (Block::<Float, D>::LAYOUT, Launch::<Float, D>::LAYOUT);
    Layout::of_struct(&[block, launch, <[Vector<D>; 3]>::LAYOUT, Pool::LAYOUT, <[Float; 8]>::LAYOUT]).stride()
}

/// Records the keeping of the velocities that the step begins with.
pub fn keep_velocities<const D: usize>(plan: &mut Plan) {
    plan.stage = "solid pairs";
    plan.reserve("velocities_before", plan.most, 16);
    plan.run_each(&Shader::new::<D>(include_str!("islands.wgsl")), "keep_velocities", Access::OwnItems);
}

/// Records the move of every solid. No body has blown up, and none has moved since the kick.
pub fn sweep<const D: usize>(plan: &mut Plan, rules: &Rules<'_>) {
    let mut shader = Shader::new::<D>(include_str!("islands.wgsl"));
    laws::of_moves::<D>(&mut shader, rules);
    laws::of_blows(&mut shader);
    plan.stage = "solid pairs";
    let tree = Tree::list::<D>(plan, &mut shader);
    let solids = tree.solids;
    let resolver = Resolver::new(plan, &mut shader, &tree);
    plan.reserve("movers", solids, mover_bytes::<D>());
    plan.run(&shader, "make_movers", solids);
    tree.plant(plan, &shader);

    let items = plan.budget(&mut shader, "solid_pairs", solids + 64).saturating_add(solids);
    let sort = Sort::new(plan, &mut shader, "items", items);
    for attempt in 0..plan.budget(&mut shader, "solid_attempts", 1) {
        plan.stage = "solid pairs";
        tree.search(plan, shader.word("attempt", attempt), "find_pairs", solids);
        plan.stage = "solid islands";
        plan.run_long(&shader, "join_islands", items, 64);
        plan.run_long(&shader, "label_items", items, 64);
        sort.run(plan, &mut shader);
        plan.run_long(&shader, "open_islands", solids, 64);
        resolver.run(plan, shader.clone(), false);
    }
    if plan.logging {
        plan.run(&shader, "reopen_islands", solids);
        resolver.run(plan, shader.clone(), true);
    }
    plan.run(&shader, "finish_movers", solids);
}

/// Records the resolving of islands: by a workgroup each, or by a thread each for a large world's small ones.
struct Resolver {
    /// How many workgroups may resolve an island together, and how many threads alone.
    teams: Option<u32>,
    alone: Option<u32>,
}

impl Resolver {
    fn new(plan: &mut Plan, shader: &mut Shader, tree: &Tree) -> Self {
        shader.include(include_str!("team.wgsl")).include(include_str!("rounds.wgsl"));
        shader.include(include_str!("settle.wgsl")).bind("pairs", "items");
        shader
            .constant("LEAST_ROUNDS", budget(0) as u32)
            .constant("ROUNDS_EACH", (budget(1) - budget(0)) as u32);
        shader.constant("TEAM", LANES);
        let most_alone = match (plan.limits.coherent, tree.is_flat()) {
            (false, _) => u32::MAX,
            (true, true) => 0,
            (true, false) => MOST_ALONE,
        };
        shader.word("most_alone", most_alone);
        let teams = plan.budget(shader, "solid_teams", 4).min(tree.solids);
        plan.reserve("team_roots", teams, 4);
        plan.reserve("jobs", tree.solids, JOB_BYTES);
        Self { teams: plan.limits.coherent.then_some(teams), alone: (most_alone > 0).then_some(tree.solids) }
    }

    fn run(&self, plan: &mut Plan, mut shader: Shader, reporting: bool) {
        events::declare(plan, shader.word("reporting", reporting.into()));
        plan.stage = "solid impacts";
        if let Some(teams) = self.teams {
            let fuel = plan.iterations(TEAM_FUEL);
            plan.run_long(
                shader.word("island_fuel", fuel),
                "resolve_in_teams",
                teams * LANES,
                FUEL_COST * fuel,
            );
        }
        if let Some(threads) = self.alone {
            let fuel = plan.iterations(FUEL_ALONE);
            shader.constant("TEAM", 1).include(include_str!("alone.wgsl"));
            plan.run_long(shader.word("island_fuel", fuel), "resolve_alone", threads, FUEL_COST * fuel);
        }
    }
}
