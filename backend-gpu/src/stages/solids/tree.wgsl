// The list of solids, and a bounding volume hierarchy over their swept AABBs, or *rooms*. A solid's *slot* is its place in that list.
//
// A node on level n holds 8^n leaves in a row, so the tree needs no links and a search no stack.

const SLOT_BITS = 26u;

struct Sweep {
    solids: u32,
    // The last attempt that has been asked for.
    wanted: atomic<u32>,
    teams: atomic<u32>,
    // The pairs of even and of odd attempts. Each attempt clears the other's count.
    found: array<atomic<u32>, 2>,
    body_in: array<u32>,
}

var<storage, read_write> sweep: Sweep;
// Whether each body is a solid and then, once scanned, how many before it are.
var<storage, read_write> solid_slots: array<u32>;
// The rooms by slot, then each level of nodes.
var<storage, read_write> rooms: array<Room>;
var<storage, read_write> leaves: array<vec4<u32>>;
// Where each search has got to: a place among the leaves, above a level.
var<storage, read_write> searches: array<u32>;

fn half_of(index: u32) -> Vector {
    return narrow(traits[index].half);
}

fn mark_solids(thread: Thread) {
    if thread.index <= most_bodies() {
        solid_slots[thread.index] = u32(thread.index < status.count && is_solid(thread.index));
    }
}

fn list_solids(thread: Thread) {
    let count = solid_slots[most_bodies()];
    if thread.index == 0u {
        afford_solids(count);
        sweep.solids = count;
        atomicStore(&sweep.wanted, 0u);
        atomicStore(&sweep.found[0], 0u);
    }
    if thread.index < status.count && is_solid(thread.index) && count <= solids_budget() {
        sweep.body_in[solid_slots[thread.index]] = thread.index;
    }
}

fn is_wanted() -> bool {
    return attempt() <= atomicLoad(&sweep.wanted);
}

fn slot_at(place: u32) -> u32 {
    if top_level() == 0u {
        return place;
    }
    return leaves[place].w & ((1u << SLOT_BITS) - 1u);
}

// The index in `rooms` of what holds a place on a level.
fn node_at(place: u32, level: u32) -> u32 {
    if level == 0u {
        return slot_at(place);
    }
    return (leaf_room() - (leaf_room() >> (3u * level))) / 7u * 8u + (place >> (3u * level));
}

fn fit_nodes(thread: Thread) {
    let below = fitted_level() - 1u;
    let stride = 1u << (3u * below);
    if !is_wanted() || thread.index >= (sweep.solids + 8u * stride - 1u) / (8u * stride) {
        return;
    }
    let first = thread.index * 8u * stride;
    var whole = rooms[node_at(first, below)];
    for (var place = first + stride; place < min(first + 8u * stride, sweep.solids); place += stride) {
        let part = rooms[node_at(place, below)];
        whole = Room(min(whole.min, part.min), max(whole.max, part.max));
    }
    rooms[node_at(first, below + 1u)] = whole;
}

// The highest level on which a node starts at this place.
fn level_starting(place: u32) -> u32 {
    return firstTrailingBit(place | (1u << (3u * top_level()))) / 3u;
}

// Calls `note_meeting(asker, slot)` for each leaf from `first` on that meets a room. It takes as many passes
// as it needs.
fn search_rooms(asker: u32, room: Room, first: u32) {
    let count = sweep.solids;
    var place = first;
    var level = level_starting(first);
    if pass_number() > 0u {
        place = searches[asker] >> 4u;
        level = searches[asker] & 15u;
    }
    for (var iteration = 0u; iteration < search_iterations() && place < count; iteration++) {
        let node = node_at(place, level);
        let meets = rooms_meet(room, rooms[node]);
        if meets && level > 0u {
            level--;
        } else {
            if meets {
                note_meeting(asker, node);
            }
            place += 1u << (3u * level);
            level = level_starting(place);
        }
    }
    searches[asker] = (place << 4u) | level;
    if place < count {
        run_again();
    }
}
