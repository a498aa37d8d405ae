//! The [multipole](motes_core::multipole) solver: a thread for each cell, and then one for each body.

mod laws;

use motes_core::Mutual;
use motes_core::multipole::dominant::{self, BINADES_ABOVE, BLOCK};
use motes_core::multipole::{Cell, MEASURED_UP_TO, Method, SLOTS, crowd};
use motes_core::pyramid::Bounds;

use super::tree;
use crate::fusion::Access;
use crate::law::{Float, Layout, Value};
use crate::plan::Plan;
use crate::shader::Shader;

/// The words in a page of a list.
const PAGE: u32 = 16;

/// Neighbouring threads read different cells and bodies, which makes an iteration cost this many pulls.
const SCATTERED: u32 = 12;

/// Records the force. The shader has the sums and the [mutual laws](super::sums::mutual_laws).
pub fn add<const D: usize>(plan: &mut Plan, mut shader: Shader, force: &Mutual) {
    let (method, most) = (Method::of(force, D), plan.most);
    let cells = tree::build::<D>(plan, method.leaf as u32).cells;
    let [moments, locals] = method.term_counts(D).map(|count| count as u32);
    // What one far cell costs, in pulls of one body.
    let far_cost = moments * locals / 48 + 4;
    tree::declare::<D>(&mut shader, force);
    laws::declare::<D>(&mut shader, &method);
    shader.include(include_str!("dominant.wgsl")).include(include_str!("moments.wgsl"));
    shader.include(include_str!("lists.wgsl")).include(include_str!("fields.wgsl"));
    for (name, value) in [
        ("BINADES", dominant::binades::<f32>()),
        ("BINADES_ABOVE", BINADES_ABOVE),
        ("MOST_DOMINANT", dominant::MOST as u32),
        ("BLOCK", BLOCK as u32),
        ("MEASURED_UP_TO", MEASURED_UP_TO as u32),
        ("MOST_CROWD", crowd(u32::MAX)),
        ("MOMENTS", moments),
        ("LOCALS", locals),
        ("PAGE", PAGE),
        ("SLOTS", SLOTS as u32),
    ] {
        shader.constant(name, value);
    }
    let pages = plan.budget(&mut shader, "pages", 4 * cells);
    let (walked, interacted, pulled) =
        (plan.iterations(4096), plan.iterations(4096 / far_cost), plan.iterations(2048));
    shader.word("walk_iterations", walked).word("far_iterations", interacted).word("near_iterations", pulled);

    let blocks = most.div_ceil(BLOCK as u32);
    let pole = Layout::of_struct(&[Cell::<Float, D>::LAYOUT, Bounds::<Float, D>::LAYOUT]).stride() + 48;
    plan.reserve("sources", most, 16);
    plan.reserve("dominant", 1, 4 * u64::from(dominant::binades::<f32>()) + 16 + 24 * dominant::MOST as u64);
    plan.reserve("block_pulls", blocks, 16 * dominant::MOST as u64);
    plan.reserve("poles", cells, pole.next_multiple_of(16));
    plan.reserve("moments", cells, 4 * u64::from(moments));
    plan.reserve("locals", cells, 4 * u64::from(locals));
    plan.reserve("pages", pages + 1, 4 * u64::from(PAGE));
    plan.reserve("tree_sums", most, 48);

    plan.stage = "dominant bodies";
    plan.dispatch(&shader, "clear_binades", dominant::binades::<f32>(), 1, Access::OwnItems);
    plan.dispatch(&shader, "clear_pages", 1, 1, Access::OwnItems);
    plan.run(&shader, "count_binades", most);
    plan.run_long(&shader, "find_threshold", 1, 64);
    plan.run(&shader, "find_dominant", most);
    plan.run(&shader, "set_dominant_apart", dominant::MOST as u32);

    plan.stage = "moments";
    plan.run_long(&shader, "sum_leaves", cells, SCATTERED * method.leaf as u32 * (2 + moments / 8));
    tree::sum_tiers(
        plan,
        &mut shader,
        (method.leaf as u32, cells),
        SCATTERED * (far_cost + MEASURED_UP_TO as u32 / 8),
    );
    plan.run_long(&shader, "find_reaches", cells, SCATTERED * 32);

    plan.stage = "walk";
    plan.run_long(&shader, "list_partners", cells, SCATTERED * walked);
    plan.stage = "far cells";
    plan.run_long(&shader, "sum_far_cells", cells, SCATTERED * interacted * far_cost);
    plan.run_long(&shader, "pass_down", cells, SCATTERED * 32 * far_cost);
    plan.stage = "near leaves";
    plan.run_long(&shader, "sum_near_leaves", most, SCATTERED * pulled);

    plan.stage = "dominant bodies";
    plan.run_long(&shader, "pull_on_dominant", blocks * dominant::MOST as u32, BLOCK as u32);
    plan.run_long(&shader, "sum_blocks", dominant::MOST as u32, blocks);
    plan.dispatch(&shader, "add_tree_sums", most, dominant::MOST as u32, Access::OwnItems);
}
