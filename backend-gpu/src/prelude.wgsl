// What every kernel has. A kernel is a function of one `Thread`.

struct Frame {
    // The step within a batch, the time that forces see, and the step's number from 1 as two words.
    index: u32,
    time: f32,
    number: vec2<u32>,
    // 1 if charges change parent in this step.
    ends_turn: u32,
    // The step's parts of `metals` and `newcomers`.
    first_metal: u32,
    first_emitted: u32,
    emitted: u32,
}

// One dispatch. It is skipped unless the count of bodies is from `fewest` to `most`.
struct Call {
    zero: u32,
    index: u32,
    per_step: u32,
    groups: u32,
    row: u32,
    fewest: u32,
    most: u32,
    words: array<vec4<u32>, WORD_ROWS>,
}

// All that the host reads after a batch. Its twin is `batch::Status`.
struct Status {
    count: u32,
    removed: u32,
    stopped_at: atomic<u32>,
    blown_id: atomic<u32>,
    loop_cut: atomic<u32>,
    events: atomic<u32>,
    tallies: array<atomic<u32>, TALLIES>,
    needs: array<atomic<u32>, BUDGETS>,
}

struct Thread { index: u32, group: u32, lane: u32 }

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
    atomicMin(&status.stopped_at, dispatch_number());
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

// Once Mesa has cut one loop short, it gives every later loop a single turn.
fn check_loops() {
    var turns = 0u;
    while turns < 3u + fence {
        turns++;
    }
    if turns < 3u {
        atomicStore(&status.loop_cut, 1u);
        stop();
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let group = id.y * call.row + id.x;
    let wanted = group < call.groups && status.count >= call.fewest && status.count <= call.most;
    if wanted && dispatch_number() <= atomicLoad(&status.stopped_at) {
        fence = call.zero;
        ENTRY(Thread(group * LANES + lane, group, lane));
        check_loops();
    }
}
