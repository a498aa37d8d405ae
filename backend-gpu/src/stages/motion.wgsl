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

fn drift_unchecked(thread: Thread) {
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

fn follow_line(thread: Thread) {
    if thread.index < status.count {
        bodies[thread.index].position = widen(checked_move(thread.index));
    }
}

fn follow_line_unless_solid(thread: Thread) {
    if thread.index < status.count {
        let position = checked_move(thread.index);
        if !is_solid(thread.index) {
            bodies[thread.index].position = widen(position);
        }
    }
}

fn follow_line_onward(thread: Thread) {
    if thread.index < status.count {
        bodies[thread.index].position = widen(flush_vector(checked_move(thread.index)));
        bodies[thread.index].velocity = widen(flush_vector(narrow(bodies[thread.index].velocity)));
    }
}

fn follow_arc(thread: Thread) {
    let index = thread.index;
    if index >= status.count {
        return;
    }
    let turn = traits[index].turn;
    let moved = along_arc(position_of(index), narrow(bodies[index].velocity), turn);
    if puck_blown_up(moved[0], moved[1], turn) {
        report_blow_up(index);
    }
    bodies[index].position = widen(moved[0]);
    bodies[index].velocity = widen(moved[1]);
}
