// `parent` is as in `Traits`. Nothing is stored unless the search through the conductors has `ended`.
struct Held { position: Vector, velocity: Vector, parent: u32, ended: bool }

// Without conductors. `conductors.wgsl` replaces it.
fn hold(index: u32, position: Vector, velocity: Vector) -> Held {
    return Held(position, velocity, 0u, true);
}

fn judge(index: u32, position: Vector) {
    if HAS_FATES == 0u || stays(index) {
        set_fate(index, select(STAYS, fate_for(ESCAPED), escaped(position)));
    }
}

fn confine(thread: Thread) {
    let index = thread.index;
    if index >= status.count {
        return;
    }
    let body = bodies[index];
    let swept = HAS_SOLIDS != 0u && is_solid(index);
    var position = narrow(body.position);
    let walled = meet_walls(position, narrow(body.velocity), body.radius, is_fixed(index));
    let held = hold(index, walled[0], walled[1]);
    if !held.ended {
        return;
    }
    // Only the sweep may move a solid, or it could come to overlap another.
    position = flush_vector(select(held.position, position, swept));
    bodies[index] = Body(widen(position), body.radius, widen(flush_vector(held.velocity)), body.mass);
    if traits[index].parent != held.parent {
        traits[index].parent = held.parent;
    }
    if HAS_PUCKS != 0u {
        traits[index].turn = flush(traits[index].turn);
    }
    judge(index, position);
}
