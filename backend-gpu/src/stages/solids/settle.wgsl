// Settles one axis of an island, as in the core's `solids/settle.rs`.

const FASTEST_BLOW = 7u;
const FIRST_FASTEST_BLOW = 8u;
const OWN_RANGES = 9u;
const SPREAD_OWN = 10u;
const HEADWAYS = 11u;
const SPREAD_HEADWAYS = 12u;
const OWN_POOLS = 13u;
const FASTEST_LINK = 14u;
const JOIN_POOLS = 15u;
const TAKE_VELOCITIES = 16u;

// A lane spreads limits along at least this many pairs in a row, which settles a low stack in few passes.
const SHORTEST_RUN = 8u;

fn settle_axis(first: u32) -> u32 {
    var phase = first;
    while phase == FASTEST_BLOW || phase == FIRST_FASTEST_BLOW {
        weigh_blows();
        phase = next_phase();
    }
    if phase == OWN_RANGES {
        own_ranges();
        phase = next_phase();
    }
    while phase == SPREAD_OWN || phase == HEADWAYS || phase == SPREAD_HEADWAYS {
        if phase == HEADWAYS {
            narrow_to_headways();
        } else {
            spread_ranges();
        }
        phase = next_phase();
    }
    if phase == OWN_POOLS {
        own_pools();
        phase = next_phase();
    }
    while phase == FASTEST_LINK || phase == JOIN_POOLS {
        if phase == FASTEST_LINK {
            weigh_links();
            phase = next_phase();
        }
        if phase == JOIN_POOLS {
            join_pools();
            phase = next_phase();
        }
    }
    if phase == TAKE_VELOCITIES {
        take_velocities();
        phase = next_phase();
    }
    return phase;
}

fn begin_axis(axis: u32) {
    job.axis = axis;
    job.again = 0u;
    job.bounce = 0u;
    enter(select(FIRST_HIT, FASTEST_BLOW, axis < DIMENSIONS));
}

fn is_link(pair: Pair) -> bool {
    return pair.state == LINKED + job.axis;
}

fn edges_of(slot: u32) -> Edges {
    let now = movers[slot].now;
    let axis = job.axis;
    let ends = vec2(setting.arena.min[axis], setting.arena.max[axis]);
    return edges_along(now.position[axis], now.velocity[axis], now.half[axis], is_held(slot), ends.x, ends.y);
}

// A mover's velocity and kick along the axis.
fn pressing(slot: u32) -> vec2<f32> {
    let velocity = movers[slot].now.velocity;
    let kick = movers[slot].kick;
    return vec2(velocity[job.axis], kick[job.axis]);
}

// Finds how fast the fastest blow is and then, if it may bounce, whether the first that is so fast is hard.
fn weigh_blows() {
    let share = share_from(job.start, 1u);
    var result = 0u;
    for (var place = share.first; place < share.end; place += share.stride) {
        let pair = pairs[place];
        var behind = pressing(pair.behind);
        var ahead = pressing(pair.ahead);
        var counts = is_link(pair);
        var rank = place - first_pair();
        if place < first_pair() {
            // Only the edge that it moves towards can give it a blow.
            let edges = edges_of(pair.behind);
            let rising = behind.x > 0.0;
            counts = select(edges.at_min, edges.at_max, rising);
            ahead = select(behind, vec2(0.0), rising);
            behind = select(vec2(0.0), behind, rising);
            rank = job.pair_count + place - job.start;
        }
        let blow = blow_of(array(behind.x, ahead.x), array(behind.y, ahead.y), setting.soft_steps);
        if counts && blow.speed > 0.0 {
            if job.phase == FASTEST_BLOW {
                result = max(result, bitcast<u32>(blow.speed));
                if LOGGING && reporting() != 0u && blow.hard && place >= first_pair() && job.again == 0u {
                    let ids = vec2(movers[pair.behind].id, movers[pair.ahead].id);
                    log_event(IMPACT_EVENT, min(ids.x, ids.y), max(ids.x, ids.y), blow.speed);
                }
            } else if blow.speed == job.fastest {
                result = max(result, (~rank << 1u) | u32(blow.hard));
            }
        }
    }
    if close_share(share, result) {
        if job.phase == FIRST_FASTEST_BLOW {
            job.bounce = job.best & 1u;
            enter(OWN_RANGES);
        } else if job.best == 0u {
            begin_axis(job.axis + 1u);
        } else {
            let lasting = job.round < round_budget() / 2u || setting.restitution == 1.0;
            job.fastest = bitcast<f32>(job.best);
            enter(select(OWN_RANGES, FIRST_FASTEST_BLOW, setting.restitution > 0.0 && lasting && job.again == 0u));
        }
    }
}

fn range_of(slot: u32) -> Range {
    return Range(unordered(atomicLoad(&movers[slot].least)), unordered(atomicLoad(&movers[slot].most)));
}

fn drive_of(slot: u32) -> f32 {
    let velocity = movers[slot].launch.velocity;
    return velocity[job.axis];
}

fn own_ranges() {
    let share = share_of_members(1u);
    for (var place = share.first; place < share.end; place += share.stride) {
        let slot = pairs[place].behind;
        set_range(slot, own_range(edges_of(slot), is_held(slot), drive_of(slot)));
    }
    if close_share(share, 0u) {
        enter(SPREAD_OWN);
    }
}

fn narrow_to_headways() {
    let share = share_of_members(1u);
    var narrowed = 0u;
    for (var place = share.first; place < share.end; place += share.stride) {
        let slot = pairs[place].behind;
        if is_held(slot) {
            let headway = nearest_in(range_of(slot), drive_of(slot));
            set_range(slot, Range(headway, headway));
            narrowed = 1u;
        }
    }
    if close_share(share, narrowed) {
        enter(select(OWN_POOLS, SPREAD_HEADWAYS, job.best != 0u));
    }
}

// Limits only ever tighten, and none is -0, so lanes may race and the result is the same.
fn spread_ranges() {
    let start = first_pair() + job.cursor;
    let share = share_from(first_pair(), 1u);
    burn(min(TEAM, SHORTEST_RUN));
    let run = max((share.end - start + TEAM - 1u) / TEAM, SHORTEST_RUN);
    let first = start + team_lane * run;
    let end = min(first + run, share.end);
    var changed = 0u;
    for (var place = first; place < end; place++) {
        let pair = pairs[select(place, end - 1u - (place - first), job.backwards != 0u)];
        if is_link(pair) {
            let least = atomicLoad(&movers[pair.behind].least);
            let most = atomicLoad(&movers[pair.ahead].most);
            if least > atomicLoad(&movers[pair.ahead].least) {
                atomicMax(&movers[pair.ahead].least, least);
                changed = 1u;
            }
            if most < atomicLoad(&movers[pair.behind].most) {
                atomicMin(&movers[pair.behind].most, most);
                changed = 1u;
            }
        }
    }
    if close_share(share, changed) {
        job.backwards ^= 1u;
        enter(select(select(OWN_POOLS, HEADWAYS, job.phase == SPREAD_OWN), job.phase, job.best != 0u));
    }
}

fn own_pools() {
    let share = share_of_members(1u);
    for (var place = share.first; place < share.end; place += share.stride) {
        let slot = pairs[place].behind;
        movers[slot].pooled_with = slot;
        movers[slot].height = 0u;
        movers[slot].pool = Pool(movers[slot].mass, pressing(slot).x, range_of(slot));
    }
    if close_share(share, 0u) {
        enter(FASTEST_LINK);
    }
}

// The roots of two movers in the union-find of pools.
fn pool_roots_of(one: u32, other: u32) -> vec2<u32> {
    var roots = vec2(one, other);
    loop {
        let next = vec2(movers[roots.x].pooled_with, movers[roots.y].pooled_with);
        if all(next == roots) {
            break;
        }
        roots = next;
    }
    return roots;
}

// The lower tree always joins the higher, so none is higher than the logarithm of its size.
fn find_cost() -> u32 {
    return firstLeadingBit(job.member_count) + 2u;
}

fn link_speed(pair: Pair, roots: vec2<u32>) -> f32 {
    let own = array(range_of(pair.behind), range_of(pair.ahead));
    return closing_of(array(movers[roots.x].pool, movers[roots.y].pool), own);
}

fn weigh_links() {
    let share = share_from(first_pair(), find_cost());
    var fastest = 0u;
    for (var place = share.first; place < share.end; place += share.stride) {
        let pair = pairs[place];
        if is_link(pair) {
            let speed = link_speed(pair, pool_roots_of(pair.behind, pair.ahead));
            fastest = max(fastest, select(0u, bitcast<u32>(speed), speed > 0.0));
        }
    }
    if close_share(share, fastest) {
        job.fastest = bitcast<f32>(job.best);
        enter(select(JOIN_POOLS, TAKE_VELOCITIES, job.best == 0u));
    }
}

fn join_pools() {
    let share = ordered_share(find_cost());
    var earliest = 0u;
    for (var place = share.first; place < share.end; place += share.stride) {
        let pair = pairs[place];
        let roots = pool_roots_of(pair.behind, pair.ahead);
        if is_link(pair) && about_as_fast(link_speed(pair, roots), job.fastest) {
            earliest = max(earliest, ~place);
            if is_in_order() {
                let heights = vec2(movers[roots.x].height, movers[roots.y].height);
                let higher_first = select(roots, roots.yx, heights.x < heights.y);
                let pools = array(movers[roots.x].pool, movers[roots.y].pool);
                movers[higher_first.x].pool = joined_pool(pools);
                movers[higher_first.x].height = max(heights.x, heights.y) + u32(heights.x == heights.y);
                movers[higher_first.y].pooled_with = higher_first.x;
            }
        }
    }
    if close_ordered(share, earliest) {
        enter(FASTEST_LINK);
    }
}

fn take_velocities() {
    let share = share_of_members(find_cost());
    for (var place = share.first; place < share.end; place += share.stride) {
        let slot = pairs[place].behind;
        let before = pressing(slot).x;
        var after = pooled_velocity(movers[pool_roots_of(slot, slot).x].pool, range_of(slot));
        if job.bounce != 0u && !is_held(slot) {
            after = rebound(before, after, setting.restitution);
        } else if after != before {
            movers[slot].kick = with_component(movers[slot].kick, job.axis, 0.0);
        }
        movers[slot].now.velocity = with_component(movers[slot].now.velocity, job.axis, after);
    }
    if close_share(share, 0u) {
        let bounced = job.bounce;
        begin_axis(job.axis + 1u - bounced);
        job.again = bounced;
    }
}
