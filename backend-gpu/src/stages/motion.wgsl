fn move_before(thread: Thread) {
    if thread.index < status.count {
        let body = bodies[thread.index];
        bodies[thread.index].position = widen(drift(narrow(body.position), narrow(body.velocity)));
    }
}

fn move_after(thread: Thread) {
    if thread.index >= status.count {
        return;
    }
    let body = bodies[thread.index];
    let velocity = narrow(body.velocity);
    let position = drift(narrow(body.position), velocity);
    if blown_up(position, velocity) {
        atomicMin(&status.blown_id, traits[thread.index].id);
        stop();
    }
    let settled = settle(position, velocity, body.radius, is_fixed(thread.index));
    bodies[thread.index] = Body(widen(settled[0]), body.radius, widen(settled[1]), body.mass);
}
