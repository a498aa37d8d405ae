// The spatial hash that fills the partner lists.
//
// Bodies are sorted into levels by reach, each with cells to fit. A body searches its own level and the
// coarser ones, which takes a few cells each, and tells a coarser partner about itself.

const LEVELS = 128u;
const NO_LEVEL = 0xffffffffu;

struct Grid {
    // A bit for each level in use, and the bits of its greatest reach.
    used: array<atomic<u32>, LEVELS / 32u>,
    reach: array<atomic<u32>, LEVELS>,
}

struct Entry { position: vec3<f32>, reach: f32, cell: vec3<i32>, index: u32 }

var<storage, read_write> grid: Grid;
// The count of each bucket and then, once scanned, its start.
var<storage, read_write> buckets: array<atomic<u32>>;
var<storage, read_write> bucket_starts: array<u32>;
// Each body's place within its bucket.
var<storage, read_write> ranks: array<u32>;
var<storage, read_write> entries: array<Entry>;
// A partner, and one more than the same body's link before it.
var<storage, read_write> links: array<vec2<u32>>;

// Reaches rise by a factor of four from each level to the next. Points have level 0, and are not stored.
fn level_of(reach: f32) -> u32 {
    return (bitcast<u32>(reach) >> 24u) % LEVELS;
}

fn level_reach(level: u32) -> f32 {
    return bitcast<f32>(atomicLoad(&grid.reach[level]));
}

fn level_from(lowest: u32) -> u32 {
    for (var word = lowest / 32u; word < LEVELS / 32u; word++) {
        let bits = atomicLoad(&grid.used[word]) & (0xffffffffu << (max(lowest, word * 32u) % 32u));
        if bits != 0u {
            return word * 32u + firstTrailingBit(bits);
        }
    }
    return NO_LEVEL;
}

fn cell_of(index: u32) -> vec3<i32> {
    return vec3<i32>(widen(grid_cell(position_of(index), level_reach(level_of(reach_of(index))))));
}

fn bucket_of(cell: vec3<i32>, level: u32) -> u32 {
    let bits = bitcast<vec3<u32>>(cell);
    let row = level * 0x6a09e667u + bits.y * 0x9e3779b9u + bits.z * 0xc13fa9a9u;
    return ((row >> (32u - bucket_bits())) + bits.x) & ((1u << bucket_bits()) - 1u);
}

fn is_stored(index: u32) -> bool {
    return index < status.count && level_of(reach_of(index)) > 0u && !is_tracer(index);
}

fn clear_grid(thread: Thread) {
    if thread.index <= 1u << bucket_bits() {
        atomicStore(&buckets[thread.index], 0u);
    }
    if thread.index < LEVELS {
        atomicStore(&grid.reach[thread.index], 0u);
        atomicStore(&grid.used[thread.index / 32u], 0u);
        atomicStore(&lists.linked, 0u);
        atomicStore(&lists.listed, 0u);
        atomicStore(&lists.abandoned, 0u);
    }
    if thread.index < status.count {
        atomicStore(&lists.of_body[thread.index].count, 0u);
        atomicStore(&lists.of_body[thread.index].start, 0u);
    }
}

fn survey_levels(thread: Thread) {
    if !is_stored(thread.index) {
        return;
    }
    let reach = reach_of(thread.index);
    let level = level_of(reach);
    // Looking first spares most threads from contending for one word.
    if reach > level_reach(level) {
        atomicMax(&grid.reach[level], bitcast<u32>(reach));
        atomicOr(&grid.used[level / 32u], 1u << (level % 32u));
    }
}

fn count_buckets(thread: Thread) {
    if is_stored(thread.index) {
        let bucket = bucket_of(cell_of(thread.index), level_of(reach_of(thread.index)));
        ranks[thread.index] = atomicAdd(&buckets[bucket], 1u);
    }
}

fn scatter_entries(thread: Thread) {
    if is_stored(thread.index) {
        let reach = reach_of(thread.index);
        let cell = cell_of(thread.index);
        let place = bucket_starts[bucket_of(cell, level_of(reach))] + ranks[thread.index];
        entries[place] = Entry(bodies[thread.index].position, reach, cell, thread.index);
    }
}

// Adds to a body's linked list. One that gets no link is counted past the longest list, and so has none.
fn note_partner(index: u32, partner: u32) {
    if atomicAdd(&lists.of_body[index].count, 1u) >= longest_list() {
        return;
    }
    var link = most_listed();
    if atomicLoad(&lists.linked) < most_listed() {
        link = atomicAdd(&lists.linked, 1u);
    }
    if link < most_listed() && afford_listed_partners(link + 1u) {
        links[link] = vec2<u32>(partner, atomicExchange(&lists.of_body[index].start, link + 1u));
    } else {
        atomicMax(&lists.of_body[index].count, longest_list() + 1u);
    }
}

// In a box, `copies.wgsl` replaces these three. A bit for each copy of a body that has to search a level too.
fn copies_near(position: Vector, reach: f32, level: u32) -> u32 {
    return 0u;
}

fn span_of_copy(copy: u32, position: Vector, reach: f32, level: u32) -> array<Vector, 2> {
    return array(position, position);
}

fn drop_repeats(index: u32, start: u32, count: u32) {}

// One flat loop, because Mesa counts the iterations of nested ones over all the threads of a vector.
fn search(thread: Thread) {
    if thread.index >= status.count || atomicLoad(&lists.abandoned) != 0u || is_tracer(thread.index) {
        return;
    }
    let position = position_of(thread.index);
    let reach = reach_of(thread.index);
    var level = max(level_of(reach), 1u) - 1u;
    var low = vec3<i32>();
    var high = vec3<i32>();
    var cell = vec3<i32>();
    var place = 0u;
    var end = 0u;
    var copies = 0u;
    for (var iteration = 0u; iteration < search_iterations(); iteration++) {
        if place == end {
            // The next row of cells along x, whose buckets are neighbours.
            if cell.y < high.y {
                cell.y++;
            } else if cell.z < high.z {
                cell = vec3<i32>(low.xy, cell.z + 1);
            } else {
                var span = array(position, position);
                if copies != 0u {
                    span = span_of_copy(firstTrailingBit(copies), position, reach, level);
                    copies &= copies - 1u;
                } else {
                    level = level_from(level + 1u);
                    if level == NO_LEVEL {
                        return;
                    }
                    span = grid_span(position, reach, level_reach(level));
                    copies = copies_near(position, reach, level);
                }
                low = vec3<i32>(widen(span[0]));
                high = vec3<i32>(widen(span[1]));
                cell = low;
            }
            let bucket = bucket_of(cell, level);
            let after = bucket + min(u32(high.x - low.x) + 1u, 1u << bucket_bits());
            place = bucket_starts[bucket];
            end = bucket_starts[min(after, 1u << bucket_bits())];
            if after > 1u << bucket_bits() {
                end += bucket_starts[after - (1u << bucket_bits())];
            }
        }
        if place < end {
            let stored = bucket_starts[1u << bucket_bits()];
            let entry = entries[select(place, place - stored, place >= stored)];
            place++;
            // Other rows and levels share these buckets, and are met when their own row is searched.
            let belongs = all(entry.cell.yz == cell.yz) && level_of(entry.reach) == level;
            if belongs && entry.index != thread.index && touches(slide(), position, reach, narrow(entry.position), entry.reach) {
                note_partner(thread.index, entry.index);
                if level != level_of(reach) {
                    note_partner(entry.index, thread.index);
                }
            }
        }
    }
    if search_iterations() < longest_search() {
        afford_search_length(3u * search_iterations());
    }
    atomicStore(&lists.abandoned, 1u);
}

fn sift_down(start: u32, top: u32, count: u32, value: u32) {
    var hole = top;
    while 2u * hole + 1u < count {
        var child = 2u * hole + 1u;
        if child + 1u < count && partner_lists[start + child] < partner_lists[start + child + 1u] {
            child++;
        }
        if partner_lists[start + child] < value {
            break;
        }
        partner_lists[start + hole] = partner_lists[start + child];
        hole = child;
    }
    partner_lists[start + hole] = value;
}

// Heapsort, whose worst case fits in one dispatch.
fn sort_list(start: u32, count: u32) {
    for (var top = count / 2u; top > 0u; top--) {
        sift_down(start, top - 1u, count, partner_lists[start + top - 1u]);
    }
    for (var left = count; left > 1u; left--) {
        let value = partner_lists[start + left - 1u];
        partner_lists[start + left - 1u] = partner_lists[start];
        sift_down(start, 0u, left - 1u, value);
    }
}

// Copies a body's linked list to a stretch of its own, and sorts it. Where that lies depends on the order of
// atomics, but no result does.
fn list_partners(thread: Thread) {
    if thread.index >= status.count {
        return;
    }
    let count = atomicLoad(&lists.of_body[thread.index].count);
    var start = UNLISTED;
    if count <= longest_list() && atomicLoad(&lists.abandoned) == 0u {
        if count > list_length_budget() {
            afford_list_length(2u * count);
        }
        start = atomicAdd(&lists.listed, count);
        var link = atomicLoad(&lists.of_body[thread.index].start);
        for (var place = 0u; place < count; place++) {
            partner_lists[start + place] = links[link - 1u].x;
            link = links[link - 1u].y;
        }
        sort_list(start, count);
        drop_repeats(thread.index, start, count);
    }
    atomicStore(&lists.of_body[thread.index].start, start);
}
