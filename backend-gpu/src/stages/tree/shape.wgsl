// The tree's shape. Each round keys and sorts the runs of more than LEAF equal keys, and then finds all the
// cells within them at once, each from the place where it divides (Karras 2012).
//
// Until the cells are linked, each is known by a handle: twice the place where its parent divides, plus one
// for the upper half. The root is the upper half of place 0. Meanwhile a node's `parent` holds its own handle.

// The run that a place is in. It is empty once the place is in a leaf.
struct Run { first: u32, end: u32, handle: u32 }

// The cell that divides at a place: its bodies, its handle, its lower half, and where each half divides.
struct Split { first: u32, end: u32, handle: u32, lower: u32, below: array<u32, 2> }

var<storage, read_write> runs: array<Run>;
var<storage, read_write> splits: array<Split>;
// Six words a run: its greatest coordinates, then the complements of its least, as `ordered` integers.
var<storage, read_write> extremes: array<atomic<u32>>;

// Runs are longer than LEAF, so no two share these words.
fn extremes_of(run: Run) -> u32 {
    return run.first / LEAF * 6u;
}

fn set_run(place: u32, run: Run) {
    if run.end - run.first <= LEAF {
        runs[place] = Run();
        return;
    }
    runs[place] = run;
    if place == run.first {
        for (var word = 0u; word < 6u; word++) {
            atomicStore(&extremes[extremes_of(run) + word], 0u);
        }
    }
}

fn in_run(place: u32) -> bool {
    return place < massive_count() && runs[place].end > 0u;
}

fn plant_root(thread: Thread) {
    if thread.index < massive_count() {
        keyed[thread.index] = vec2<u32>(0u, massive_at(thread.index));
        set_run(thread.index, Run(0u, massive_count(), 1u));
    }
    if thread.index == 0u {
        splits[0] = Split(0u, massive_count(), 0u, 0u, array(0u, 0u));
        nodes[ROOT].parent = 1u;
        atomicStore(&pyramid.cell_count, 2u);
        atomicStore(&pyramid.group_count, 0u);
    }
}

// Looking first spares most threads from contending for one word.
fn raise_extreme(word: u32, value: u32) {
    if value > atomicLoad(&extremes[word]) {
        atomicMax(&extremes[word], value);
    }
}

fn measure_runs(thread: Thread) {
    if in_run(thread.index) {
        let words = extremes_of(runs[thread.index]);
        let position = position_of(keyed[thread.index].y);
        for (var axis = 0u; axis < DIMENSIONS; axis++) {
            raise_extreme(words + axis, ordered(position[axis]));
            raise_extreme(words + 3u + axis, ~ordered(position[axis]));
        }
    }
}

fn morton_key(place: Vector) -> u32 {
    let whole = vec3<u32>(widen(place));
    var key = 0u;
    for (var bit = 0u; bit < KEY_BITS / DIMENSIONS; bit++) {
        let bits = (whole >> vec3<u32>(bit)) & vec3<u32>(1u);
        key |= (bits.x | (bits.y << 1u) | (bits.z << 2u)) << (bit * DIMENSIONS);
    }
    return key;
}

// Bodies at one point are halved again and again. A key that spells out the halves gives the same cells.
fn halving_key(run: Run, place: u32) -> u32 {
    var first = run.first;
    var end = run.end;
    var key = 0u;
    for (var bit = 1u << (KEY_BITS - 1u); end - first > LEAF; bit >>= 1u) {
        let middle = first + (end - first) / 2u;
        if place < middle {
            end = middle;
        } else {
            first = middle;
            key |= bit;
        }
    }
    return key;
}

fn key_runs(thread: Thread) {
    if !in_run(thread.index) {
        return;
    }
    let run = runs[thread.index];
    var bounds: Bounds;
    for (var axis = 0u; axis < DIMENSIONS; axis++) {
        bounds.max[axis] = unordered(atomicLoad(&extremes[extremes_of(run) + axis]));
        bounds.min[axis] = unordered(~atomicLoad(&extremes[extremes_of(run) + 3u + axis]));
    }
    let index = keyed[thread.index].y;
    var key = morton_key(key_place(bounds, position_of(index)));
    if is_point(bounds) {
        key = halving_key(run, thread.index);
    }
    keyed[sort_to() + thread.index] = vec2<u32>(key, index);
}

// How many of a sorted piece come before an item.
fn rank_in(first: u32, end: u32, item: vec2<u32>) -> u32 {
    var low = first;
    var high = end;
    while low < high {
        let middle = (low + high) / 2u;
        let other = keyed[sort_from() + middle];
        if other.x < item.x || (other.x == item.x && other.y < item.y) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low - first;
}

// One pass of a merge sort within each run. Every item finds its own place among the pieces that it joins.
fn merge_pieces(thread: Thread) {
    if !in_run(thread.index) {
        return;
    }
    let run = runs[thread.index];
    let item = keyed[sort_from() + thread.index];
    let start = thread.index - (thread.index - run.first) % merged_length();
    let end = min(start + merged_length(), run.end);
    var place = start;
    for (var first = start; first < end; first += piece_length()) {
        if thread.index - first < piece_length() {
            place += thread.index - first;
        } else {
            place += rank_in(first, min(first + piece_length(), end), item);
        }
    }
    keyed[sort_to() + place] = item;
}

// How many places, of `room` in a direction, have this place's key but for its lowest `shift` bits.
fn shared_places(place: u32, direction: i32, room: u32, shift: u32) -> u32 {
    let prefix = keyed[place].x >> shift;
    var found = 0u;
    var stride = 1u;
    var growing = true;
    while stride > 0u {
        let tried = found + stride;
        if tried <= room && keyed[i32(place) + direction * i32(tried)].x >> shift == prefix {
            found = tried;
        } else {
            growing = false;
        }
        stride = select(stride / 2u, stride * 2u, growing);
    }
    return found;
}

fn key_change(place: u32) -> u32 {
    return keyed[place - 1u].x ^ keyed[place].x;
}

// The cell of all in a run that have this place's key but for its lowest `shift` bits.
fn cell_around(run: Run, place: u32, shift: u32) -> Run {
    let first = place - shared_places(place, -1, place - run.first, shift);
    let end = place + 1u + shared_places(place, 1, run.end - place - 1u, shift);
    if first == run.first && end == run.end {
        return run;
    }
    // Its parent divides at whichever edge has the lesser change of key.
    let upper = end == run.end || (first != run.first && key_change(first) < key_change(end));
    return Run(first, end, select(2u * end, 2u * first + 1u, upper));
}

fn divide_runs(thread: Thread) {
    let place = thread.index;
    if !in_run(place) {
        return;
    }
    let run = runs[place];
    if place > run.first && key_change(place) != 0u {
        let cell = cell_around(run, place, firstLeadingBit(key_change(place)) + 1u);
        if cell.end - cell.first > LEAF {
            let lower = atomicAdd(&pyramid.cell_count, 2u);
            // Other threads write `below`.
            splits[place].first = cell.first;
            splits[place].end = cell.end;
            splits[place].handle = cell.handle;
            splits[place].lower = lower;
            splits[cell.handle / 2u].below[cell.handle % 2u] = place;
            if afford_cells(lower + 2u) {
                nodes[lower].parent = 2u * place;
                nodes[lower + 1u].parent = 2u * place + 1u;
            }
        }
    }
    let equal = cell_around(run, place, 0u);
    set_run(place, equal);
    if place == equal.first && equal.end - equal.first > LEAF {
        afford_key_rounds(key_round() + 2u);
        afford_run_length(equal.end - equal.first);
    }
}

fn link_cells(thread: Thread) {
    if !is_cell(thread.index) {
        return;
    }
    let place = nodes[thread.index].parent / 2u;
    let upper = nodes[thread.index].parent % 2u;
    let parent = splits[place];
    let first = select(parent.first, place, upper == 1u);
    let end = select(place, parent.end, upper == 1u);
    var node = Node(first, end - first, 0u, 0u, splits[parent.handle / 2u].lower + parent.handle % 2u);
    if node.count > LEAF {
        node.lower = splits[splits[place].below[upper]].lower;
    }
    if end < massive_count() {
        node.next = splits[end].lower + 1u;
    }
    nodes[thread.index] = node;
    if node.count <= GROUP && (thread.index == ROOT || parent.end - parent.first > GROUP) {
        let group = atomicAdd(&pyramid.group_count, 1u);
        if afford_groups(group + 1u) {
            pyramid.groups[group] = thread.index;
        }
    }
}
