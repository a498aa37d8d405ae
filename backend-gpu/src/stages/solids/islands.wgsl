// Makes a mover of each solid, pairs the movers whose swept AABBs (their *rooms*) meet, and joins the pairs into
// islands with a union-find.
//
// An island is known by the slot of its root. Sorted, the items list each island's members as
// (2 · root, slot), and then its pairs as (2 · root + 1, lower slot, higher slot).

const FREE = 0u;
const DRIVEN = 1u;
const WALL = 2u;

// The twin of the core's `Mover`. `sweep::mover_bytes` knows its size.
struct Mover {
    now: Block,
    launch: Launch,
    origin: Vector,
    aim: Vector,
    kick: Vector,
    pool: Pool,
    mass: f32,
    // Its range, as `ordered` integers.
    least: atomic<u32>,
    most: atomic<u32>,
    // Its parent in the union-find of pools, which are movers that share a velocity. A root has the `pool`, and
    // the `height` of its tree.
    pooled_with: u32,
    height: u32,
    // Its parent in the union-find of islands, with the bits reversed. Joining by that order keeps the trees of
    // long rows shallow.
    towards_root: atomic<u32>,
    kind: u32,
    id: u32,
}

// All that an island must remember to go on in a later dispatch. `sweep::JOB_BYTES` is its size.
struct Job {
    // Its items.
    start: u32,
    member_count: u32,
    pair_count: u32,
    // How far it is through which phase, and the greatest result that this has given.
    phase: u32,
    cursor: u32,
    best: u32,
    // In an ordered pass, whether one lane has taken over from the team.
    in_order: u32,
    round: u32,
    axis: u32,
    // Whether the axis is being settled for the second time, and whether this time is a bounce.
    again: u32,
    bounce: u32,
    backwards: u32,
    // What is left of the step, the time to the first hit, and how fast the fastest blow or link closes.
    left: f32,
    time: f32,
    fastest: f32,
}

var<storage, read_write> velocities_before: array<vec4<f32>>;
var<storage, read_write> movers: array<Mover>;
// By root.
var<storage, read_write> jobs: array<Job>;
// The roots of the islands that get a workgroup each.
var<storage, read_write> team_roots: array<u32>;

fn set_range(slot: u32, range: Range) {
    atomicStore(&movers[slot].least, ordered(range.least));
    atomicStore(&movers[slot].most, ordered(range.most));
}

fn keep_velocities(thread: Thread) {
    if thread.index < status.count {
        velocities_before[thread.index] = vec4<f32>(bodies[thread.index].velocity, 0.0);
    }
}

fn make_movers(thread: Thread) {
    let slot = thread.index;
    if slot >= sweep.solids {
        return;
    }
    let index = sweep.body_in[slot];
    let position = position_of(index);
    let launch = launch_of(position, narrow(velocities_before[index].xyz), narrow(bodies[index].velocity));
    let now = Block(position, launch.velocity, half_of(index));
    rooms[slot] = first_room(now);
    movers[slot].now = now;
    movers[slot].launch = launch;
    movers[slot].origin = position;
    movers[slot].aim = position;
    movers[slot].kick = Vector();
    movers[slot].pool = Pool();
    movers[slot].mass = bodies[index].mass;
    set_range(slot, Range());
    movers[slot].pooled_with = slot;
    atomicStore(&movers[slot].towards_root, reverseBits(slot));
    movers[slot].kind = select(FREE, select(DRIVEN, WALL, all(launch.velocity == Vector())), is_fixed(index));
    movers[slot].id = traits[index].id;
    jobs[slot] = Job();
}

// Each room looks only among the later leaves. So a large room is found by the small ones that meet it, and
// never looks through them itself.
fn find_pairs(thread: Thread) {
    if !is_wanted() || thread.index >= sweep.solids {
        return;
    }
    if thread.index == 0u {
        atomicStore(&sweep.found[(attempt() + 1u) % 2u], 0u);
        atomicStore(&sweep.teams, 0u);
    }
    let slot = slot_at(thread.index);
    search_rooms(slot, rooms[slot], thread.index + 1u);
}

fn note_meeting(one: u32, other: u32) {
    if movers[one].kind != WALL || movers[other].kind != WALL {
        let before = atomicAdd(&sweep.found[attempt() % 2u], 1u);
        if afford_solid_pairs(before + 1u) {
            items[unsorted() + sweep.solids + before] = vec4<u32>(0u, min(one, other), max(one, other), 0u);
        }
    }
}

fn item_count() -> u32 {
    return select(0u, sweep.solids + atomicLoad(&sweep.found[attempt() % 2u]), is_wanted());
}

fn nearer_root(slot: u32) -> u32 {
    return reverseBits(atomicLoad(&movers[slot].towards_root));
}

// Pairs are only ever gained, so the trees last from one attempt to the next.
fn join_islands(thread: Thread) {
    if thread.index < sweep.solids || thread.index >= item_count() {
        return;
    }
    var ends = items[unsorted() + thread.index].yz;
    if movers[ends.x].kind == WALL || movers[ends.y].kind == WALL {
        return;
    }
    while ends.x != ends.y {
        let nearer = vec2<u32>(nearer_root(ends.x), nearer_root(ends.y));
        if any(nearer != ends) {
            ends = nearer;
        } else {
            let kept = min(reverseBits(ends.x), reverseBits(ends.y));
            let joining = reverseBits(max(reverseBits(ends.x), reverseBits(ends.y)));
            // If another thread was first, what it joined this root to is still to be joined.
            ends = reverseBits(vec2<u32>(kept, atomicMin(&movers[joining].towards_root, kept)));
        }
    }
}

fn label_items(thread: Thread) {
    if thread.index >= item_count() {
        return;
    }
    let is_pair = thread.index >= sweep.solids;
    var item = select(vec4<u32>(thread.index), items[unsorted() + thread.index], is_pair);
    var root = select(item.y, item.z, movers[item.y].kind == WALL);
    while nearer_root(root) != root {
        root = nearer_root(root);
    }
    item.x = 2u * root + u32(is_pair);
    items[unsorted() + thread.index] = item;
}

fn is_root(slot: u32) -> bool {
    return slot < sweep.solids && nearer_root(slot) == slot && movers[slot].kind != WALL;
}

fn needs_team(of_island: Job) -> bool {
    return of_island.member_count + of_island.pair_count > most_alone();
}

fn open_islands(thread: Thread) {
    let root = thread.index;
    if !is_wanted() || !is_root(root) {
        return;
    }
    var opened = jobs[root];
    let pairs_start = first_with(2u * root + 1u);
    let pair_count = first_with(2u * root + 2u) - pairs_start;
    // An island that has gained no pair would do the same again.
    if attempt() == 0u || pair_count != opened.pair_count {
        opened.phase = START;
    }
    opened.start = first_with(2u * root);
    opened.member_count = pairs_start - opened.start;
    opened.pair_count = pair_count;
    jobs[root] = opened;
    if needs_team(opened) {
        let before = atomicAdd(&sweep.teams, 1u);
        if afford_solid_teams(before + 1u) {
            team_roots[before] = root;
        }
    }
}

// Only after the last attempt is it known which impacts really happen.
fn reopen_islands(thread: Thread) {
    if is_root(thread.index) && jobs[thread.index].pair_count > 0u {
        jobs[thread.index].phase = START;
    }
}

fn finish_movers(thread: Thread) {
    let slot = thread.index;
    if slot >= sweep.solids {
        return;
    }
    let index = sweep.body_in[slot];
    bodies[index].position = widen(movers[slot].now.position);
    if movers[slot].kind == FREE {
        bodies[index].velocity = widen(movers[slot].now.velocity);
    }
    if is_root(slot) && jobs[slot].left > 0.0 {
        tally(STALLED, 1u);
    }
}
