// From the lists to the field at each body.

// A body's sums, and how far they have come: the slot, the entry of its leaf's list, and the bodies dealt before it.
struct TreeSum { field: vec3<f32>, slot: u32, slots: vec3<f32>, at: u32, open_slot: vec3<f32>, dealt: u32 }

var<storage, read_write> locals: array<array<f32, LOCALS>>;
// By body.
var<storage, read_write> tree_sums: array<TreeSum>;

fn sum_far_cells(thread: Thread) {
    let own = thread.index;
    if !is_cell(own) {
        return;
    }
    var sum = array<f32, LOCALS>();
    var at = poles[own].far;
    if pass_number() > 0u {
        sum = locals[own];
        at = poles[own].progress.x;
    }
    for (var iteration = 0u; pages.words[at] != 0u && iteration < far_iterations(); iteration++) {
        let source = pages.words[at];
        sum = interact(sum, poles[own].cell, poles[source].cell, moments[source]);
        at = entry_after(at);
    }
    locals[own] = sum;
    poles[own].progress.x = at;
    if pages.words[at] != 0u {
        run_again();
    }
}

// Each leaf hands the expansions down its own path, which takes one dispatch however deep the tree is.
fn pass_down(thread: Thread) {
    let own = thread.index;
    if !is_cell(own) || nodes[own].lower != 0u {
        return;
    }
    var sum = locals[ROOT];
    var at = ROOT;
    while at != own {
        let half = half_with(at, nodes[own].first);
        sum = add_parent(locals[half], poles[half].cell, poles[at].cell, sum);
        at = half;
    }
    locals[own] = sum;
}

// A body goes through its leaf's list once for each slot, so that it holds one slot at a time.
fn sum_near_leaves(thread: Thread) {
    let place = thread.index;
    if place >= massive_count() {
        return;
    }
    var leaf = ROOT;
    while nodes[leaf].lower != 0u {
        leaf = half_with(leaf, place);
    }
    let position = narrow(sources[place].xyz);
    var sum = TreeSum(vec3<f32>(), 0u, vec3<f32>(), poles[leaf].near, vec3<f32>(), 0u);
    if pass_number() > 0u {
        sum = tree_sums[keyed[place].y];
    }
    for (var iteration = 0u; sum.slot < SLOTS && iteration < near_iterations(); iteration++) {
        let other = pages.words[sum.at];
        if other == 0u {
            let slots = add_vectors(narrow(sum.slots), narrow(sum.open_slot));
            sum = TreeSum(sum.field, sum.slot + 1u, widen(slots), poles[leaf].near, vec3<f32>(), 0u);
            if sum.slot == SLOTS {
                let near = add_vectors(narrow(sum.field), slots);
                sum.field = widen(add_vectors(near, field_at(poles[leaf].cell, position, locals[leaf])));
            }
            continue;
        }
        let first = nodes[other].first;
        let count = nodes[other].count;
        if first >= nodes[leaf].first {
            for (var member = (sum.slot - sum.dealt) % SLOTS; member < count; member += SLOTS) {
                let source = sources[first + member];
                sum.open_slot = widen(add_pull(narrow(sum.open_slot), position, narrow(source.xyz), source.w));
                iteration++;
            }
            sum.dealt += count;
        } else if sum.slot == 0u {
            sum.field = widen(add_vectors(narrow(sum.field), pulls_of(first, first + count, position)));
            iteration += count;
        }
        sum.at = entry_after(sum.at);
    }
    tree_sums[keyed[place].y] = sum;
    if sum.slot < SLOTS {
        run_again();
    }
}
