// Sets the dominant bodies apart, and sums what the tree leaves out.

struct Dominant {
    // How many bodies have each binade.
    binades: array<atomic<u32>, BINADES>,
    threshold: u32,
    count: atomic<u32>,
    // Their places as they were found, and then in order with their positions and weights.
    found: array<u32, MOST_DOMINANT>,
    places: array<u32, MOST_DOMINANT>,
    bodies: array<vec4<f32>, MOST_DOMINANT>,
}

var<storage, read_write> dominant: Dominant;
// For each block, its pull on each dominant body.
var<storage, read_write> block_pulls: array<vec4<f32>>;

fn binade(weight: f32) -> u32 {
    return (bitcast<u32>(weight) << 1u) >> 24u;
}

fn clear_binades(thread: Thread) {
    if thread.index < BINADES {
        atomicStore(&dominant.binades[thread.index], 0u);
    }
}

fn count_binades(thread: Thread) {
    if thread.index < massive_count() {
        let source = source_of(keyed[thread.index].y);
        sources[thread.index] = vec4<f32>(source.xyz, unless_subnormal(source.w));
        atomicAdd(&dominant.binades[binade(source.w)], 1u);
    }
}

// The least binade from which there are at most so many bodies.
fn least_binade_with(most: u32) -> u32 {
    var above = 0u;
    var least = BINADES;
    while least > 0u {
        above += atomicLoad(&dominant.binades[least - 1u]);
        if above > most {
            break;
        }
        least--;
    }
    return least;
}

fn find_threshold(thread: Thread) {
    if thread.index == 0u {
        dominant.threshold = max(least_binade_with(massive_count() / 2u) + BINADES_ABOVE - 1u, least_binade_with(MOST_DOMINANT));
        atomicStore(&dominant.count, 0u);
    }
}

fn find_dominant(thread: Thread) {
    if thread.index < massive_count() && binade(sources[thread.index].w) >= dominant.threshold {
        dominant.found[atomicAdd(&dominant.count, 1u)] = thread.index;
    }
}

fn set_dominant_apart(thread: Thread) {
    let count = atomicLoad(&dominant.count);
    if thread.index >= count {
        return;
    }
    let place = dominant.found[thread.index];
    var rank = 0u;
    for (var other = 0u; other < count; other++) {
        rank += u32(dominant.found[other] < place);
    }
    dominant.places[rank] = place;
    dominant.bodies[rank] = sources[place];
    sources[place].w = 0.0;
}

// The sum from zero of some bodies' pulls.
fn pulls_of(first: u32, end: u32, position: Vector) -> Vector {
    var sum = Vector();
    for (var place = first; place < end; place++) {
        let source = sources[place];
        sum = add_pull(sum, position, narrow(source.xyz), source.w);
    }
    return sum;
}

fn pull_on_dominant(thread: Thread) {
    let first = thread.index / MOST_DOMINANT * BLOCK;
    let rank = thread.index % MOST_DOMINANT;
    if first < massive_count() && rank < atomicLoad(&dominant.count) {
        let pull = pulls_of(first, min(first + BLOCK, massive_count()), narrow(dominant.bodies[rank].xyz));
        block_pulls[thread.index] = vec4<f32>(widen(pull), 0.0);
    }
}

fn sum_blocks(thread: Thread) {
    if thread.index < atomicLoad(&dominant.count) {
        var field = Vector();
        for (var block = 0u; block * BLOCK < massive_count(); block++) {
            field = add_vectors(field, narrow(block_pulls[block * MOST_DOMINANT + thread.index].xyz));
        }
        tree_sums[keyed[dominant.places[thread.index]].y].field = widen(field);
    }
}

fn add_tree_sums(thread: Thread) {
    if thread.index < status.count && !is_tracer(thread.index) {
        var field = narrow(tree_sums[thread.index].field);
        for (var rank = 0u; rank < atomicLoad(&dominant.count); rank++) {
            let source = dominant.bodies[rank];
            field = add_pull(field, position_of(thread.index), narrow(source.xyz), source.w);
        }
        add_field_to_sum(thread.index, field);
    }
}
