// An island's rounds, as in the core's `solids/island.rs`.

// The phases of a job. One of all zeros has nothing to do.
const DONE = 0u;
const START = 1u;
const LINK = 2u;
const FIRST_HIT = 3u;
const AIM = 4u;
const KEEP_APART = 5u;
const MOVE = 6u;

// A sorted item while its island is resolved. A member's slot is `behind`.
struct Pair { time: f32, behind: u32, ahead: u32, state: u32 }
// The rest of `state` is the axis.
const LINKED = 4u;

var<storage, read_write> pairs: array<Pair>;

// Goes through the phases once. Those that share a law stand together, so that it is compiled only once.
fn cycle(first: u32) -> u32 {
    var phase = first;
    if phase == START {
        start_members();
        phase = next_phase();
    }
    if phase == LINK || phase == FIRST_HIT {
        meet_pairs();
        phase = next_phase();
    }
    if phase == AIM {
        aim_members();
        phase = next_phase();
    }
    while phase == KEEP_APART {
        keep_pairs_apart();
        phase = next_phase();
    }
    if phase == MOVE {
        move_members();
        phase = next_phase();
    }
    return settle_axis(phase);
}

fn round_budget() -> u32 {
    return LEAST_ROUNDS + ROUNDS_EACH * job.member_count;
}

fn start_members() {
    let share = share_of_members(1u);
    for (var place = share.first; place < share.end; place += share.stride) {
        let slot = pairs[place].behind;
        movers[slot].now.position = movers[slot].origin;
        movers[slot].now.velocity = movers[slot].launch.velocity;
        movers[slot].kick = movers[slot].launch.kick;
    }
    if close_share(share, 0u) {
        job.left = setting.dt;
        job.round = 0u;
        enter(LINK);
    }
}

// Finds the links, or the time to the first hit. The complement of a time's bits is greatest for the least.
fn meet_pairs() {
    let linking = job.phase == LINK;
    let share = share_from(select(job.start, first_pair(), linking), 1u);
    var soonest = ~bitcast<u32>(job.left);
    for (var place = share.first; place < share.end; place += share.stride) {
        let pair = pairs[place];
        let one = movers[pair.behind].now;
        if place < first_pair() {
            soonest = max(soonest, ~bitcast<u32>(edge_time(one, is_held(pair.behind), setting.arena)));
        } else if !linking && pair.state >= LINKED {
            pairs[place].time = bitcast<f32>(ENDLESS);
        } else {
            let meeting = meeting_of(one, movers[pair.ahead].now);
            let linked = select(meeting.hits && meeting.time == 0.0, meeting.face, linking);
            let ends = select(vec2(pair.behind, pair.ahead), vec2(pair.ahead, pair.behind), meeting.swapped);
            pairs[place] = Pair(meeting.time, ends.x, ends.y, u32(meeting.axis) + select(0u, LINKED, linked));
            soonest = max(soonest, select(0u, ~bitcast<u32>(meeting.time), meeting.hits));
        }
    }
    if close_share(share, soonest) {
        job.time = bitcast<f32>(~job.best);
        if linking {
            begin_axis(0u);
        } else if job.time == 0.0 {
            end_round(true);
        } else {
            enter(AIM);
        }
    }
}

fn is_held(slot: u32) -> bool {
    return movers[slot].kind != FREE;
}

fn aim_members() {
    let share = share_of_members(1u);
    for (var place = share.first; place < share.end; place += share.stride) {
        let slot = pairs[place].behind;
        movers[slot].aim = aim_of(movers[slot].now, is_held(slot), job.time, setting.arena);
    }
    if close_share(share, 0u) {
        enter(KEEP_APART);
    }
}

fn keep_pairs_apart() {
    let share = ordered_share(1u);
    var earliest = 0u;
    for (var place = share.first; place < share.end; place += share.stride) {
        let pair = pairs[place];
        let axis = min(pair.state % LINKED, DIMENSIONS - 1u);
        let one = movers[pair.behind].now;
        let other = movers[pair.ahead].now;
        let rear = movers[pair.behind].aim;
        let front = movers[pair.ahead].aim;
        let passing = pair.time < job.time && !overlap(rear, one.half, front, other.half);
        let aims = keep_apart(
            array(one.position[axis], rear[axis], one.half[axis]),
            array(other.position[axis], front[axis], other.half[axis]),
        );
        let changes = vec2(differ(aims[0], rear[axis]), differ(aims[1], front[axis]));
        if pair.state % LINKED < DIMENSIONS && !passing && any(changes) {
            earliest = max(earliest, ~place);
            if is_in_order() && changes.x {
                movers[pair.behind].aim = with_component(rear, axis, aims[0]);
            }
            if is_in_order() && changes.y {
                movers[pair.ahead].aim = with_component(front, axis, aims[1]);
            }
        }
    }
    if close_ordered(share, earliest) {
        enter(select(KEEP_APART, MOVE, job.best == 0u));
    }
}

fn with_component(vector: Vector, axis: u32, value: f32) -> Vector {
    return narrow(select(widen(vector), vec3(value), vec3(0u, 1u, 2u) == vec3(axis)));
}

fn move_members() {
    let share = share_of_members(1u);
    for (var place = share.first; place < share.end; place += share.stride) {
        let slot = pairs[place].behind;
        let position = movers[slot].aim;
        let grown = room_after(rooms[slot], movers[slot].origin, position, movers[slot].now.half);
        movers[slot].now.position = position;
        if grown.strayed {
            rooms[slot] = grown.room;
            ask_for_attempt(attempt() + 1u);
        }
    }
    if close_share(share, 0u) {
        job.left = time_left(job.left, job.time);
        end_round(false);
    }
}

fn ask_for_attempt(number: u32) {
    atomicMax(&sweep.wanted, number);
    if number >= solid_attempts_budget() {
        afford_solid_attempts(number + 1u + number / 2u);
    }
}

fn end_round(cornered: bool) {
    job.round++;
    if job.left <= 0.0 || job.round == round_budget() {
        enter(DONE);
    } else if cornered {
        begin_axis(0u);
    } else {
        enter(LINK);
    }
}
