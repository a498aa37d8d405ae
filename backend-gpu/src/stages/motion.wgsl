fn move_before(thread: Thread) {
    if thread.index < status.count {
        let body = bodies[thread.index];
        bodies[thread.index].position = widen(drift(narrow(body.position), narrow(body.velocity)));
    }
}

fn checked_move(index: u32) -> Vector {
    let velocity = narrow(bodies[index].velocity);
    let position = drift(position_of(index), velocity);
    if blown_up(position, velocity) {
        atomicMin(&status.blown_id, traits[index].id);
        stop();
    }
    return position;
}

fn check_move(thread: Thread) {
    if thread.index < status.count {
        checked_move(thread.index);
    }
}

fn move_after(thread: Thread) {
    if thread.index >= status.count {
        return;
    }
    let body = bodies[thread.index];
    let swept = HAS_SOLIDS != 0u && is_solid(thread.index);
    var position = narrow(body.position);
    if !swept {
        position = checked_move(thread.index);
    }
    let settled = settle(position, narrow(body.velocity), body.radius, is_fixed(thread.index));
    position = select(settled[0], flush_vector(position), swept);
    bodies[thread.index] = Body(widen(position), body.radius, widen(settled[1]), body.mass);
}
