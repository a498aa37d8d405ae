// In the serial order, each puck meets its partners in ascending id. So each waits for the next of them, and
// two that wait for each other may collide.

// A place among a puck's candidates, and the puck that it waited for when the round began.
struct Cursor { place: u32, awaited: u32 }
const STILL_LOOKING = 0xfffffffeu;

var<storage, read_write> cursors: array<Cursor>;

// Without its motion, which another thread may be changing.
fn puck_at_rest(index: u32) -> PuckColumns {
    return PuckColumns(
        position_of(index), origin_of(index), Vector(), 0.0, bodies[index].mass, bodies[index].radius, is_fixed(index),
    );
}

fn puck_of(index: u32) -> PuckColumns {
    var puck = puck_at_rest(index);
    puck.velocity = narrow(bodies[index].velocity);
    puck.turn = traits[index].turn;
    return puck;
}

// The first puck that this one meets, from a place among its candidates on.
fn seek(index: u32, start: u32) -> Cursor {
    let some = all_candidates(index);
    let puck = puck_at_rest(index);
    var place = start;
    for (; place < some.end && iterations_left > 0u; place++) {
        iterations_left--;
        let other = candidate(some, place);
        if can_meet(index, other) && pucks_meet(puck, puck_at_rest(other)) {
            return Cursor(place, other);
        }
    }
    return Cursor(place, select(NOBODY, STILL_LOOKING, place < some.end));
}

fn await_partners(thread: Thread) {
    if thread.index >= status.count {
        return;
    }
    iterations_left = partner_iterations();
    let cursor = seek(thread.index, select(cursors[thread.index].place, 0u, first_round() != 0u));
    cursors[thread.index] = cursor;
    if cursor.awaited != NOBODY {
        needs_another_round();
    }
}

fn resolve(lower: u32, higher: u32) {
    let a = puck_of(lower);
    let b = puck_of(higher);
    if pucks_collide(a, b) {
        if LOGGING {
            log_event(IMPACT_EVENT, traits[lower].id, traits[higher].id, closing_speed(a, b));
        }
        let after = outgoing(a, b);
        bodies[lower].velocity = vec3<f32>(after[0], after[1], 0.0);
        bodies[higher].velocity = vec3<f32>(after[3], after[4], 0.0);
        traits[lower].turn = after[2];
        traits[higher].turn = after[5];
    }
}

fn if_waiting_for(index: u32, other: u32) -> u32 {
    if other < STILL_LOOKING && cursors[other].awaited == index {
        return other;
    }
    return NOBODY;
}

// Passes a pair that has been resolved. Gives the puck's next partner, if that is waiting for it.
fn move_on(index: u32) -> u32 {
    let cursor = seek(index, cursors[index].place + 1u);
    cursors[index].place = cursor.place;
    return if_waiting_for(index, cursor.awaited);
}

// No other thread can reach a puck that waits for one of this thread's. So it follows a chain of collisions
// for as long as it may, and a long row takes few rounds.
fn collide_pucks(thread: Thread) {
    if thread.index >= status.count || cursors[thread.index].awaited < thread.index {
        return;
    }
    var one = thread.index;
    var other = if_waiting_for(one, cursors[one].awaited);
    iterations_left = chain_iterations();
    while other != NOBODY {
        resolve(min(one, other), max(one, other));
        let after_one = move_on(one);
        let after_other = move_on(other);
        one = select(one, other, after_one == NOBODY);
        other = select(after_one, after_other, after_one == NOBODY);
    }
}
