var<storage, read_write> questions: array<array<f32, 3>>;
var<storage, read_write> answers: array<array<f32, PROBES>>;
var<storage, read_write> faint: f32;

struct Exchanged { values: array<u32, THREADS>, sum: atomic<u32>, greatest: atomic<u32> }

var<storage, read_write> exchanged: Exchanged;

fn answer(thread: Thread) {
    if thread.index < status.count {
        answers[thread.index] = probe(questions[thread.index]);
    }
    if thread.index == 0u {
        faint = lifted(literal(0x3f800000u));
        atomicStore(&exchanged.sum, 0u);
        atomicStore(&exchanged.greatest, 0u);
    }
}

var<workgroup> passed: array<u32, LANES>;

// Each lane takes another's value again and again: through workgroup memory, and then through a buffer.
fn exchange(group: Workgroup, lane: u32) {
    let first = group.index * LANES;
    let other = (5u * lane + 33u) % LANES;
    var value = first + lane;
    for (var round = 0u; round < 2u * EXCHANGES; round++) {
        passed[lane] = value;
        exchanged.values[first + lane] = value;
        storageBarrier();
        workgroupBarrier();
        value = 3u * value + select(passed[other], exchanged.values[first + other], COHERENT != 0u && round >= EXCHANGES);
        storageBarrier();
        workgroupBarrier();
    }
    exchanged.values[first + lane] = value;
    atomicAdd(&exchanged.sum, value);
    atomicMax(&exchanged.greatest, value);
}
