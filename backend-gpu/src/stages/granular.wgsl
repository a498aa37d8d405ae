// The pieces of wall, for each kick of each step. Its twin is in `granular.rs`.
struct PlacedPiece {
    point: vec3<f32>,
    size: f32,
    direction: vec3<f32>,
    spin: f32,
    next: vec3<f32>,
    outline: u32,
    incoming: vec3<f32>,
    before: u32,
    velocity: vec3<f32>,
    after: u32,
}

var<storage, read_write> pieces: array<PlacedPiece>;

fn ball_of(index: u32) -> Ball {
    let body = bodies[index];
    return Ball(narrow(body.position), narrow(body.velocity), spin_of(index), body.radius, mobility_of(body.mass, is_fixed(index)));
}

fn with_answer(load: Load, answer: Answer) -> Load {
    return Load(add_forces(load.force, answer.force), add_rims(load.rim, answer.rim));
}

fn rub_partners(thread: Thread) {
    let index = thread.index;
    if index >= status.count {
        return;
    }
    let some = candidates(index);
    if !some.opens && some.first >= some.end {
        return;
    }
    let ball = ball_of(index);
    var load = Load(Vector(), no_spin(0.0));
    if !some.opens {
        load = load_of(index);
    }
    for (var place = some.first; place < some.end; place++) {
        let other = candidate(some, place);
        if are_partners(index, other) {
            let lower = traits[min(index, other)].id;
            let higher = traits[max(index, other)].id;
            let answer = between(slide(), ball, ball_of(other), recall(lower, GRAIN, higher), other < index);
            load = with_answer(load, answer);
            if index < other {
                keep_spring(lower, GRAIN, higher, answer.springs);
            }
        }
    }
    set_load(index, load);
}

fn rub_piece(index: u32, ball: Ball, number: u32, load: Load) -> Load {
    let placed = pieces[frame.first_piece + kick_index() * piece_count() + number];
    let piece = Piece(
        narrow(placed.point), narrow(placed.direction), narrow(placed.next), narrow(placed.incoming), narrow(placed.velocity), placed.size, placed.spin
    );
    var feet = feet_on_plane(piece, ball.position, ball.radius);
    if placed.outline == BOWL {
        feet = feet_in_bowl(piece, ball.position, ball.radius);
    } else if placed.outline == SEGMENT {
        feet = feet_on_segment(piece, ball.position, ball.radius);
    }
    if !feet[0].touching && !feet[1].touching {
        return load;
    }
    let id = traits[index].id;
    var own = recall(id, WALL, number);
    if is_slack(own) {
        own = recall(id, WALL, placed.before);
    }
    if is_slack(own) {
        own = recall(id, WALL, placed.after);
    }
    let answer = against(ball, bodies[index].mass, !is_tracer(index), piece, feet, own);
    keep_spring(id, WALL, number, answer.springs);
    return with_answer(load, answer);
}

fn rub_walls(thread: Thread) {
    let index = thread.index;
    if index >= status.count {
        return;
    }
    let ball = ball_of(index);
    var load = load_of(index);
    for (var number = 0u; number < piece_count(); number++) {
        load = rub_piece(index, ball, number, load);
    }
    set_load(index, load);
    set_sum(index, add_forces(sum_of(index), load.force));
}

fn add_solid_friction(thread: Thread) {
    if thread.index < status.count {
        set_sum(thread.index, add_forces(sum_of(thread.index), load_of(most_bodies() + thread.index).force));
    }
}

fn turn_bodies(thread: Thread) {
    if thread.index < status.count {
        set_spin(thread.index, kick_spin(ball_of(thread.index), load_of(thread.index).rim));
    }
}
