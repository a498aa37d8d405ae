//! The tree that both solvers use. It sorts the bodies by Morton key and links the cells, as in Karras, *Maximizing parallelism in the construction
//! of BVHs, octrees, and k-d trees* (2012).

use motes_core::Mutual;
use motes_core::pyramid::{Bounds, GROUP, KEY_BITS, Keying, Summing};

use crate::fusion::Access;
use crate::law::{Float, Vector};
use crate::plan::Plan;
use crate::shader::Shader;

const NODES: &str = include_str!("nodes.wgsl");

/// How many times more bodies the cells of each dispatch hold than those of the one before.
const TIER: u32 = 8;

/// How many pieces the sort's first pass joins, and each later one. More ways save dispatches and cost reads.
const WAYS: [u32; 2] = [16, 8];

/// How many cells and groups there is room for.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub cells: u32,
    pub groups: u32,
}

/// Records work that fills `keyed`, `nodes` and `pyramid`, with leaves of up to `leaf` bodies.
pub fn build<const D: usize>(plan: &mut Plan, leaf: u32) -> Room {
    let most = plan.most;
    let mut shader = Shader::new::<D>(include_str!("shape.wgsl"));
    shader.include(NODES).constant("KEY_BITS", KEY_BITS);
    shader.constant("LEAF", leaf).constant("GROUP", GROUP as u32);
    shader.law("is_point", |bounds: Bounds<Float, D>| bounds.is_point());
    shader.law("key_place", |bounds: Bounds<Float, D>, at: Vector<D>| Keying::new(&bounds).place(at));
    let cells = plan.budget(&mut shader, "cells", 7 * most / (2 * leaf) + 16);
    let groups = plan.budget(&mut shader, "groups", 2 * most / GROUP as u32 + 4);
    let rounds = plan.budget(&mut shader, "key_rounds", 1);
    let run_length = plan.budget(&mut shader, "run_length", WAYS[0] * WAYS[1]);
    for word in ["sort_from", "sort_to", "piece_length", "merged_length", "key_round"] {
        shader.word(word, 0);
    }
    plan.reserve("keyed", most, 16);
    plan.reserve("runs", most, 12);
    plan.reserve("splits", most, 24);
    plan.reserve("extremes", most / leaf + 1, 24);
    plan.reserve("nodes", cells, 20);
    plan.reserve("pyramid", 2 + groups, 4);

    plan.stage = "bounds";
    plan.run_each(&shader, "plant_root", Access::OwnItems);
    for round in 0..rounds {
        plan.stage = "bounds";
        plan.run(&shader, "measure_runs", most);
        key_and_sort(plan, &mut shader, if round == 0 { most } else { run_length.min(most) });
        plan.stage = "cells";
        plan.run_long(shader.word("key_round", round), "divide_runs", most, 64);
    }
    plan.dispatch(&shader, "link_cells", cells, 16, Access::OwnItems);
    Room { cells, groups }
}

/// Sorts runs of up to `longest` bodies, to and fro between the halves of `keyed`, ending in the first.
fn key_and_sort(plan: &mut Plan, shader: &mut Shader, longest: u32) {
    let mut lengths = vec![1, WAYS[0]];
    while let Some(&last) = lengths.last().filter(|&&last| last < longest) {
        lengths.push(last * WAYS[1]);
    }
    let most = plan.most;
    let mut half = if lengths.len() % 2 == 0 { most } else { 0 };
    plan.stage = "sort";
    plan.run(shader.word("sort_to", half), "key_runs", most);
    for pass in lengths.windows(2) {
        shader.word("sort_from", half).word("sort_to", most - half);
        shader.word("piece_length", pass[0]).word("merged_length", pass[1]);
        plan.run_long(shader, "merge_pieces", most, pass[1] / pass[0] * (pass[0].ilog2() + 1));
        half = most - half;
    }
}

/// Gives a solver's shader the tree, and the laws that both solvers need for it.
pub fn declare<const D: usize>(shader: &mut Shader, force: &Mutual) {
    shader.include(NODES).include(include_str!("tiers.wgsl"));
    shader.law("join_bounds", |a: Bounds<Float, D>, b: Bounds<Float, D>| a.join(&b));
    shader.law("add_size", |sum: Float, weight: Float| {
        sum + Summing::<Float, D>::size_of(weight, force.is_coulomb())
    });
    shader.law("add_vectors", |a: Vector<D>, b: Vector<D>| a + b);
}

/// Records the pass up from the leaves. `cost` is that of one `sum_branch`.
pub fn sum_tiers(plan: &mut Plan, shader: &mut Shader, (leaf, cells): (u32, u32), cost: u32) {
    let mut summed = leaf;
    while summed < plan.most {
        shader.word("summed_count", summed).word("tier_count", summed * TIER);
        plan.run_long(shader, "sum_tier", cells, 2 * TIER * cost);
        summed *= TIER;
    }
}
