// The contact force between round bodies and solids. An item is a body, then a partner of the other kind.

// The totals so far, between the passes over a crowded solid's grains.
var<storage, read_write> fields: array<vec4<f32>>;

fn outline_solids(thread: Thread) {
    if thread.index < sweep.solids {
        let index = sweep.body_in[thread.index];
        rooms[thread.index] = outline(position_of(index), half_of(index));
    }
}

fn find_solids(thread: Thread) {
    if thread.index < status.count && !is_solid(thread.index) && !is_tracer(thread.index) {
        let grain = grain_of(thread.index);
        if grain.holder != NOBODY && pass_number() == 0u {
            list_pair(thread.index, grain.holder);
        }
        search_rooms(thread.index, outline(grain.way.end, Vector(bodies[thread.index].radius)), 0u);
    }
}

fn note_meeting(index: u32, slot: u32) {
    if is_touched(index, grain_of(index), sweep.body_in[slot]) {
        list_pair(index, sweep.body_in[slot]);
    }
}

fn list_pair(grain: u32, solid: u32) {
    let before = atomicAdd(&sweep.found[0], 1u);
    if afford_grain_pairs(before + 1u) {
        items[unsorted() + 2u * before] = vec4<u32>(grain, solid, 0u, 0u);
        items[unsorted() + 2u * before + 1u] = vec4<u32>(solid, grain, 0u, 0u);
    }
}

fn item_count() -> u32 {
    return 2u * atomicLoad(&sweep.found[0]);
}

fn partner_at(place: u32) -> u32 {
    if has_items() != 0u {
        return items[place].y;
    }
    return place;
}

// The iterations that this thread has taken in this pass.
var<private> spent: u32;

// Whether another solid's contact with a round body stands in for this one's.
fn is_hidden(index: u32, grain: Grain, solid: u32) -> bool {
    var first = grain.first;
    var end = grain.end;
    if has_items() != 0u {
        first = first_with(index);
        end = first_with(index + 1u);
        spent += 2u * firstLeadingBit(item_count());
    }
    spent += end - first;
    for (var place = first; place < end; place++) {
        let other = partner_at(place);
        if other != solid && is_solid(other) && is_touched(index, grain, other) {
            if hides(tile_of(other), tile_of(solid), grain.way.end, other < solid) {
                return true;
            }
        }
    }
    return false;
}

// The force on the round body at an index.
fn force_from(index: u32, solid: u32, on_solid: bool) -> Vector {
    if is_tracer(index) {
        return Vector();
    }
    let grain = grain_of(index);
    var center = position_of(index);
    if solid != grain.holder {
        if !is_touched(index, grain, solid) || is_hidden(index, grain, solid) {
            return Vector();
        }
        center = grain.way.end;
    }
    let fixed = array(is_fixed(index), is_fixed(solid));
    if solid == grain.holder && grain.is_detour {
        return way_force(grain.way, particle_of(index), particle_of(solid), fixed);
    }
    return grain_force(center, particle_of(index), particle_of(solid), half_of(solid), fixed);
}

fn total_so_far(index: u32) -> Vector {
    return narrow(fields[index].xyz);
}

fn put_total(index: u32, total: Vector, is_whole: bool) {
    if is_whole {
        set_sum(index, add_either_way(sum_of(index), total, false));
    } else {
        fields[index] = vec4<f32>(widen(total), 0.0);
    }
}

fn sum_grain_forces(thread: Thread) {
    let index = thread.index;
    if index >= status.count {
        return;
    }
    var place = 0u;
    var end = status.count;
    if has_items() != 0u {
        place = first_with(index);
        end = first_with(index + 1u);
    }
    let resume = grain_word(index, GRAIN_WORDS - 1u);
    var total = Vector();
    if pass_number() > 0u {
        place = searches[resume];
        total = total_so_far(index);
        if place == NOBODY {
            return;
        }
    }
    let on_solid = is_solid(index);
    for (spent = 0u; place < end && spent < grain_iterations(); place++) {
        let other = partner_at(place);
        if is_solid(other) != on_solid {
            let force = force_from(select(index, other, on_solid), select(other, index, on_solid), on_solid);
            total = add_either_way(total, force, on_solid);
        }
        spent++;
    }
    searches[resume] = select(place, NOBODY, place == end);
    put_total(index, total, place == end);
    if place != end {
        run_again();
    }
}
