// How a team of lanes works through an island's phases. A team is a whole workgroup, or one thread.
//
// Every lane holds the same `job`. A phase is a pass over some of the island's items, and may stop anywhere
// when the dispatch's `fuel` runs out. A unit of fuel pays for one iteration of a loop, which is what Mesa counts.

// Mesa takes one iteration even of a loop that no lane enters. This pays for that in all the loops of a cycle.
const CYCLE_COST = 32u;
const PHASE_COST = 8u;

var<private> job: Job;
var<private> fuel: u32;
var<private> team_lane: u32;
var<private> setting: Setting;

// Two that alternate, so that one can be cleared while the other is read.
var<workgroup> team_results: array<atomic<u32>, 2>;
var<private> result_slot: u32;

// Waits for the team and its writes. Returns the greatest of its lanes' values. Each phase calls it once.
fn team_max(value: u32) -> u32 {
    let slot = result_slot;
    result_slot ^= 1u;
    if value > 0u {
        atomicMax(&team_results[slot], value);
    }
    if team_lane == 0u {
        atomicStore(&team_results[result_slot], 0u);
    }
    storageBarrier();
    workgroupBarrier();
    return atomicLoad(&team_results[slot]);
}

var<workgroup> team_phase: u32;

// The phase to work on, or DONE if the fuel is spent. All lanes would agree anyway, but WGSL lets a barrier
// depend only on what it knows to be uniform.
fn next_phase() -> u32 {
    if team_lane == 0u {
        team_phase = select(DONE, job.phase, fuel > 0u);
    }
    return workgroupUniformLoad(&team_phase);
}

fn burn(amount: u32) {
    fuel -= min(fuel, amount);
}

fn first_pair() -> u32 {
    return job.start + job.member_count;
}

fn items_end() -> u32 {
    return first_pair() + job.pair_count;
}

// One lane's places among the items, and whether the phase ends with them.
struct Share { first: u32, end: u32, stride: u32, closes: bool }

// As many of the phase's remaining items as the fuel pays for, up to `most_iterations` for each of some lanes.
fn share_among(lanes: u32, most_iterations: u32, first: u32, end: u32, item_cost: u32) -> Share {
    let start = first + job.cursor;
    let iterations = min(min((end - start + lanes - 1u) / lanes, most_iterations), max(fuel / item_cost, 1u));
    let stop_at = min(start + iterations * lanes, end);
    burn(PHASE_COST + iterations * item_cost);
    job.cursor = select(stop_at - first, 0u, stop_at == end);
    return Share(select(stop_at, start + team_lane, team_lane < lanes), stop_at, lanes, stop_at == end);
}

fn share_from(first: u32, item_cost: u32) -> Share {
    return share_among(TEAM, fuel, first, items_end(), item_cost);
}

fn share_of_members(item_cost: u32) -> Share {
    return share_among(TEAM, fuel, job.start, first_pair(), item_cost);
}

// Gathers the lanes' results in `job.best`. Says whether the phase is over.
fn close_share(share: Share, result: u32) -> bool {
    job.best = max(job.best, team_max(result));
    return share.closes;
}

// The order of a pass over the pairs shows only at those that change something. So the team looks ahead for
// the next such pair, and one lane goes on from there for as long as it meets more. Only that lane may write.
fn is_in_order() -> bool {
    return TEAM == 1u || job.in_order != 0u;
}

fn ordered_share(item_cost: u32) -> Share {
    let lanes_and_iterations = select(vec2(TEAM, 2u), vec2(1u, 16u), is_in_order());
    return share_among(lanes_and_iterations.x, lanes_and_iterations.y, first_pair(), items_end(), item_cost);
}

// `earliest` is the complement of the lane's first place that changes something, or zero. Says whether the
// pass is over. If nothing has changed in it, `job.best` is zero.
fn close_ordered(share: Share, earliest: u32) -> bool {
    let found = team_max(earliest);
    let goes_back = !is_in_order() && found != 0u;
    let closes = share.closes && !goes_back;
    job.best |= found;
    job.cursor = select(job.cursor, ~found - first_pair(), goes_back);
    job.in_order = u32(found != 0u && !closes);
    return closes;
}

fn enter(phase: u32) {
    job.phase = phase;
    job.best = 0u;
}

fn work_on_job() {
    fuel = island_fuel();
    setting = setting_now(false);
    var phase = next_phase();
    while phase != DONE {
        phase = cycle(phase);
        burn(CYCLE_COST);
    }
    if job.phase != DONE {
        run_again();
    }
}

fn resolve_in_teams(group: Workgroup, lane: u32) {
    let has_job = group.index < atomicLoad(&sweep.teams);
    let root = team_roots[group.index];
    if has_job {
        job = jobs[root];
    }
    team_lane = lane;
    if lane == 0u {
        atomicStore(&team_results[0], 0u);
    }
    work_on_job();
    storageBarrier();
    if has_job && lane == 0u {
        jobs[root] = job;
    }
}
