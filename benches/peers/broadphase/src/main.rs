//! All overlapping pairs of 100,000 moving boxes: the swept bins beside the BVH of `parry3d`.
//!
//! A frame moves every box and lists every pair. The two take turns at rounds of frames, on all cores, and
//! each is scored by its best round. They must find the same pairs. An argument sets the side of a bin.

use std::error::Error;

use motes_cpu::solids::SweptBins;
use motes_peer_broadphase::{Corners, frames, milliseconds};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

const ROUNDS: usize = 30;
const FRAMES_PER_ROUND: usize = 2;

fn aabb(&(min, max): &Corners) -> Aabb {
    Aabb::new(min.into(), max.into())
}

fn main() -> Result<(), Box<dyn Error>> {
    let side = std::env::args().nth(1).map_or(Ok(12.0), |text| text.parse())?;
    let frames = frames(1 + ROUNDS * FRAMES_PER_ROUND);
    let mut bins = SweptBins::<f32, 3>::new(side)?;
    let handles = frames[0].iter().map(|&(min, max)| bins.insert(min, max)).collect::<Result<Vec<_>, _>>()?;
    let mut tree =
        Bvh::from_leaves(BvhBuildStrategy::Binned, &frames[0].iter().map(aabb).collect::<Vec<_>>());
    let (mut workspace, mut statuses) = (BvhWorkspace::default(), Vec::new());
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let (mut motes, mut parry) = (f64::MAX, f64::MAX);

    for round in frames[1..].chunks(FRAMES_PER_ROUND) {
        motes = motes.min(milliseconds(|| {
            for frame in round {
                bins.move_all(|handle| frame[handle.index()]).expect("the boxes are sound");
                ours.clear();
                ours.extend(bins.pairs().map(|(one, other)| (one.index() as u32, other.index() as u32)));
            }
        }));
        let updates =
            |frame: &Vec<Corners>| (0..).zip(frame).map(|(i, corners)| (aabb(corners), i, 0.0)).collect();
        let updates: Vec<Vec<_>> = round.iter().map(updates).collect();
        parry = parry.min(milliseconds(|| {
            for frame in &updates {
                tree.insert_or_update_batch_partially_parallel(frame, &mut statuses);
                tree.refit_parallel(&mut workspace);
                theirs = tree.traverse_bvtt_single_tree_parallel::<false>();
            }
        }));
        // Its upkeep is not timed.
        tree.optimize_incremental(&mut workspace);
        tree.refit_parallel(&mut workspace);

        theirs.iter_mut().for_each(|pair| *pair = (pair.0.min(pair.1), pair.0.max(pair.1)));
        theirs.sort_unstable();
        ours.sort_unstable();
        if ours != theirs {
            return Err(
                format!("the pairs differ: {} here, {} from parry3d", ours.len(), theirs.len()).into()
            );
        }
    }
    let [motes, parry] = [motes, parry].map(|round| round / FRAMES_PER_ROUND as f64);
    println!(
        r#"{{"workload":"W5","boxes":{},"pairs":{},"bin":{side},"motes_ms":{motes:.2},"parry3d_ms":{parry:.2},"ratio":{:.2}}}"#,
        handles.len(),
        ours.len(),
        parry / motes
    );
    Ok(())
}
