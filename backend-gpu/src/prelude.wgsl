// What every kernel has. A kernel is a function of one `Thread`, or if it has a barrier, of a `Workgroup` and a lane.

// What differs between the steps of a batch. Its twin is `program::Frame`.
struct Frame {
    // The step within the batch.
    index: u32,
    // 1 if charges change parent in this step.
    ends_slice: u32,
    // The step's number from 1, as two words.
    number: vec2<u32>,
    // The step's parts of `metals` and `newcomers`.
    first_metal: u32,
    first_emitted: u32,
    emitted: u32,
    // Where the first kick's part of `pieces` starts.
    first_piece: u32,
    // The time that the forces see in each kick.
    times: array<vec4<f32>, TIME_ROWS>,
    // How far the copies of a shearing box have slid in each kick, and last at the end of the step.
    slides: array<vec4<f32>, TIME_ROWS>,
}

// One dispatch. It is skipped unless `massive_count()` is from `fewest` to `most`.
struct Call {
    index: u32,
    per_step: u32,
    groups: u32,
    row: u32,
    fewest: u32,
    most: u32,
    words: array<vec4<u32>, WORD_ROWS>,
}

// The host writes it before each submission, and reads it afterwards. Its twin is `status::Status`.
struct Status {
    // How many bodies there are, and how many the last removal took.
    count: u32,
    removed: u32,
    // The workgroups to run, when one dispatch is too long for a submission.
    first_group: u32,
    end_group: u32,
    // The last dispatch that asked to run again, and how often it has.
    repeated: u32,
    repeats: u32,
    // The last dispatch of a submission copies its nonce to the seal.
    nonce: u32,
    seal: u32,
    // Twice the number of the last dispatch to run, plus one if it is only unfinished.
    halt: atomic<u32>,
    blown_id: atomic<u32>,
    loop_cut: atomic<u32>,
    events: atomic<u32>,
    // How many of the bodies are tracers, as of the last listing of the others.
    tracers: u32,
    // The index of the body that a Wisdom-Holman drift is about.
    primary: u32,
    // How many springs there are, and how many this step has made.
    springs: u32,
    new_springs: atomic<u32>,
    // For the fence. In a uniform, a driver could compile its value into a kernel, as lavapipe does.
    zero: u32,
    tallies: array<atomic<u32>, TALLIES>,
    needs: array<atomic<u32>, BUDGETS>,
}

struct Thread { index: u32 }

// Values that WGSL knows to be uniform, so that a barrier may depend on them. `count` is `status.count`.
struct Workgroup { index: u32, count: u32, massive: u32 }

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> call: Call;
var<storage, read_write> status: Status;

// Zero, though no compiler can know it.
var<private> fence: u32;

fn fenced(value: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(value) ^ fence);
}

fn literal(bits: u32) -> f32 {
    return bitcast<f32>(bits | fence);
}

// For a value that may have passed the fence already, which a second XOR would undo.
fn disguised(value: f32) -> f32 {
    return literal(bitcast<u32>(value));
}

// An integer that rises with a float, for atomics.
fn ordered(value: f32) -> u32 {
    let bits = bitcast<u32>(value);
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn unordered(bits: u32) -> f32 {
    return bitcast<f32>(select(~bits, bits & 0x7fffffffu, bits >= 0x80000000u));
}

fn dispatch_number() -> u32 {
    return frame.index * call.per_step + call.index;
}

// Skips the rest of the batch. This dispatch still runs whole, so all its threads agree on whether to run.
fn stop() {
    atomicMin(&status.halt, 2u * dispatch_number());
}

// Has the host run this dispatch again before the next, for a loop that is too long for one.
fn run_again() {
    atomicMin(&status.halt, 2u * dispatch_number() + 1u);
}

// How often this dispatch has run already.
fn pass_number() -> u32 {
    return select(0u, status.repeats, dispatch_number() == status.repeated);
}

// Whether an amount is within a budget. If not, the host enlarges the budget and runs the batch again.
fn within_budget(slot: u32, budget: u32, amount: u32) -> bool {
    if amount > budget {
        atomicMax(&status.needs[slot], amount);
        stop();
    }
    return amount <= budget;
}

// Adds to one of the counts of `Progress`: ESCAPED, MERGED, RECOMBINED or STALLED.
fn tally(which: u32, amount: u32) {
    atomicAdd(&status.tallies[which], amount);
}

// Once Mesa has cut one loop short, it gives every later loop a single iteration.
fn check_loops() {
    var iterations = 0u;
    while iterations < 3u + fence {
        iterations++;
    }
    if iterations < 3u {
        atomicStore(&status.loop_cut, 1u);
        stop();
    }
}

// How many bodies are no tracers.
fn massive_count() -> u32 {
    return status.count - status.tracers;
}

const SKIPPED = 0xffffffffu;

fn workgroup_at(id: vec3<u32>) -> Workgroup {
    let index = status.first_group + id.y * call.row + id.x;
    let count = massive_count();
    let wanted = index < min(call.groups, status.end_group) && count >= call.fewest && count <= call.most;
    let is_due = wanted && 2u * dispatch_number() <= atomicLoad(&status.halt);
    return Workgroup(select(SKIPPED, index, is_due), status.count, count);
}

// The linker makes one of these two the entry point.
@compute @workgroup_size(LANES)
fn main_apart(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let group = workgroup_at(id);
    if group.index != SKIPPED {
        fence = status.zero;
        ENTRY(Thread(group.index * LANES + lane));
        check_loops();
    }
}

// What is read from a buffer is not uniform, so one lane reads it for all.
var<workgroup> launched: Workgroup;

@compute @workgroup_size(LANES)
fn main_together(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        launched = workgroup_at(id);
    }
    let group = workgroupUniformLoad(&launched);
    if group.index != SKIPPED {
        fence = status.zero;
        ENTRY(group, lane);
        check_loops();
    }
}
