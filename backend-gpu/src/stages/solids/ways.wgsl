// How each round body stands to the solids: the twin of `motes_core::solids::Grain`.

// `holder` is NOBODY unless the centre has sunk into a solid. With no items, `first` to `end` spans the solids that
// it touches.
struct Grain { way: Way, holder: u32, is_detour: bool, first: u32, end: u32 }

// They are kept behind the tree's searches, since the kernels that read them have no room for another buffer.
fn grain_word(index: u32, word: u32) -> u32 {
    return most_bodies() + GRAIN_WORDS * index + word;
}

fn vector_at(at: u32) -> Vector {
    return narrow(bitcast<vec3<f32>>(vec3<u32>(searches[at], searches[at + 1u], searches[at + 2u])));
}

fn keep_vector(at: u32, vector: Vector) {
    let bits = bitcast<vec3<u32>>(widen(vector));
    searches[at] = bits.x;
    searches[at + 1u] = bits.y;
    searches[at + 2u] = bits.z;
}

fn grain_of(index: u32) -> Grain {
    let at = grain_word(index, 0u);
    let way = Way(vector_at(at), vector_at(at + 3u), vector_at(at + 6u), 0.0);
    return Grain(way, searches[at + 9u], searches[at + 10u] != 0u, searches[at + 11u], searches[at + 12u]);
}

fn keep_grain(index: u32, grain: Grain) {
    let at = grain_word(index, 0u);
    keep_vector(at, grain.way.signs);
    keep_vector(at + 3u, grain.way.depths);
    keep_vector(at + 6u, grain.way.end);
    searches[at + 9u] = grain.holder;
    searches[at + 10u] = u32(grain.is_detour);
    searches[at + 11u] = grain.first;
    searches[at + 12u] = grain.end;
}

fn tile_of(index: u32) -> Tile {
    return Tile(position_of(index), half_of(index));
}

fn first_holder_of_all(point: Vector) -> u32 {
    for (var index = 0u; index < status.count; index++) {
        if is_solid(index) && holds(tile_of(index), point) {
            return index;
        }
    }
    return NOBODY;
}

fn first_holder_in_tree(point: Vector) -> u32 {
    let room = outline(point, Vector());
    var first = NOBODY;
    var place = 0u;
    var level = level_starting(0u);
    while place < sweep.solids {
        let node = node_at(place, level);
        let meets = rooms_meet(room, rooms[node]);
        if meets && level > 0u {
            level--;
        } else {
            if meets && holds(tile_of(sweep.body_in[node]), point) {
                first = min(first, sweep.body_in[node]);
            }
            place += 1u << (3u * level);
            level = level_starting(place);
        }
    }
    return first;
}

fn normal_of(face: u32) -> Vector {
    let along = vec3<u32>(face / 2u) == vec3<u32>(0u, 1u, 2u);
    return narrow(select(vec3<f32>(), vec3<f32>(select(1.0, -1.0, face % 2u == 1u)), along));
}

var<private> open_ways: array<Way, MOST_WAYS>;
var<private> last_faces: array<u32, MOST_WAYS>;

// The first of the cheapest ways, or of the costliest.
fn extreme_way(costliest: bool) -> u32 {
    var best = 0u;
    for (var at = 1u; at < MOST_WAYS; at++) {
        let cost = open_ways[at].cost;
        if select(cost < open_ways[best].cost, open_ways[best].cost < cost, costliest) {
            best = at;
        }
    }
    return best;
}

fn way_out(center: Vector, holder: u32) -> Grain {
    for (var face = 0u; face < MOST_WAYS; face++) {
        open_ways[face] = unused_way(center);
        last_faces[face] = face;
        if face < 2u * DIMENSIONS {
            open_ways[face] = through(open_ways[face], center, tile_of(holder), normal_of(face));
        }
    }
    let nearest_face = open_ways[extreme_way(false)];
    for (var hop = 0u; hop < MOST_HOPS; hop++) {
        let cheapest = extreme_way(false);
        let way = open_ways[cheapest];
        let cover = first_holder(way.end);
        if cover == NOBODY {
            return Grain(way, holder, hop > 0u, 0u, 0u);
        }
        open_ways[cheapest] = through(way, center, tile_of(cover), normal_of(last_faces[cheapest]));
        for (var face = 0u; face < 2u * DIMENSIONS; face++) {
            if may_turn(way, normal_of(face)) {
                let next = through(way, center, tile_of(cover), normal_of(face));
                let costliest = extreme_way(true);
                if next.cost < open_ways[costliest].cost {
                    open_ways[costliest] = next;
                    last_faces[costliest] = face;
                }
            }
        }
    }
    return Grain(nearest_face, holder, false, 0u, 0u);
}

// Whether a solid other than its holder touches the round body at an index.
fn is_touched(index: u32, grain: Grain, solid: u32) -> bool {
    return solid != grain.holder && touches_above(grain.way, bodies[index].radius, tile_of(solid));
}

fn find_ways(thread: Thread) {
    let index = thread.index;
    if index >= status.count || is_solid(index) {
        return;
    }
    let center = position_of(index);
    let holder = first_holder(center);
    var grain = Grain(unused_way(center), NOBODY, false, 0u, 0u);
    if holder != NOBODY {
        grain = way_out(center, holder);
    }
    for (var solid = 0u; solid < select(status.count, 0u, has_items() != 0u); solid++) {
        if is_solid(solid) && is_touched(index, grain, solid) {
            grain.first = select(grain.first, solid, grain.end == 0u);
            grain.end = solid + 1u;
        }
    }
    keep_grain(index, grain);
}
