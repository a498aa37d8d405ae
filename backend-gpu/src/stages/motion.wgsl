// Where each body began the step.
var<storage, read_write> origins: array<vec4<f32>>;

fn keep_origins(thread: Thread) {
    if thread.index < status.count {
        origins[thread.index] = vec4<f32>(bodies[thread.index].position, 0.0);
    }
}

fn origin_of(index: u32) -> Vector {
    return narrow(origins[index].xyz);
}

fn move_before(thread: Thread) {
    if thread.index < status.count {
        let body = bodies[thread.index];
        bodies[thread.index].position = widen(drift(narrow(body.position), narrow(body.velocity)));
    }
}

fn report_blow_up(index: u32) {
    atomicMin(&status.blown_id, traits[index].id);
    stop();
}

// Where a body's straight move ends.
fn checked_move(index: u32) -> Vector {
    let velocity = narrow(bodies[index].velocity);
    let position = drift(position_of(index), velocity);
    if blown_up(position, velocity) {
        report_blow_up(index);
    }
    return position;
}

fn check_move(thread: Thread) {
    if thread.index < status.count {
        checked_move(thread.index);
    }
}
