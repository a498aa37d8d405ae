//! This backend's stages keep the contracts of the core's traits.

use motes_contracts::{accumulator, broadphase};
use motes_core::scalar::Reach;

use super::*;
use crate::plan::Plan;
use crate::shader::Shader;
use crate::stages::Counts;
use crate::stages::partners::Partners;
use crate::stages::sums::{Custom, Sums};

fn run(bodies: &[Body], record: &dyn Fn(&mut Plan)) -> Gpu {
    let mut gpu = Twins::<2>::new(bodies).gpu;
    let device = gpu.device.clone();
    block_on(gpu.runner.run_once(
        &mut block_on(device.session()),
        bodies.len() as u32,
        Default::default(),
        record,
    ))
    .unwrap();
    gpu
}

#[test]
fn the_sums_are_an_accumulator() {
    let custom = Custom::record::<2, _>(&());
    accumulator::check(|bodies, script| {
        let mut gpu = run(bodies, &|plan| {
            let mut counts = Counts { fewest: plan.most, most: plan.most };
            script.run(&mut Sums::<2>::new(plan, &motes_core::Rules::new(1.0, &[]), &custom, 0), &mut counts);
        });
        let mut after = Vec::new();
        gpu.read(&mut |body| after.push(*body)).unwrap();
        after
    });
}

/// Gives each body a row, with what it is proposed at each place among its candidates.
const LISTING: &str = "
var<storage, read_write> proposed: array<u32>;

fn list_proposed(thread: Thread) {
    if thread.index < status.count {
        let some = candidates(thread.index);
        for (var place = some.first; place < some.end; place++) {
            let other = candidate(some, place);
            proposed[thread.index * status.count + place] = select(0u, other + 1u, are_partners(thread.index, other));
        }
    }
}

fn clear_proposed(thread: Thread) {
    proposed[thread.index] = 0u;
}";

#[test]
fn the_partners_are_a_broadphase() {
    broadphase::check(|bodies| {
        let places = bodies.len() * bodies.len();
        let mut gpu = run(bodies, &|plan| {
            let mut shader = Shader::new::<2>(LISTING);
            plan.reserve("proposed", places as u32, 4);
            plan.run(&shader, "clear_proposed", places as u32);
            Partners::<2>::find(plan, Reach::Radius, &mut shader).visit(&mut shader, "list", "list_proposed");
        });
        let session = block_on(gpu.device.session());
        let rows: Vec<usize> = block_on(gpu.runner.storage.read::<u32>(&session, "proposed", places))
            .map(|words| words.into_iter().map(|word| word as usize).collect())
            .unwrap();
        let pair = |(place, entry): (usize, &usize)| Some((place / bodies.len(), entry.checked_sub(1)?));
        rows.iter().enumerate().filter_map(pair).collect()
    });
}
