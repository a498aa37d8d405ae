// The contact force between round bodies and solids. An item is a body, then a partner of the other kind.

// The totals so far, between the passes over a crowded solid's grains.
var<storage, read_write> fields: array<vec4<f32>>;

fn outline_solids(thread: Thread) {
    if thread.index < sweep.solids {
        let index = sweep.body_in[thread.index];
        rooms[thread.index] = outline(position_of(index), half_of(index));
    }
}

fn reaches_into(grain: u32, solid: u32) -> bool {
    return grain_touches(position_of(grain), bodies[grain].radius, position_of(solid), half_of(solid));
}

fn find_solids(thread: Thread) {
    if thread.index < status.count && !is_solid(thread.index) {
        search_rooms(thread.index, outline(position_of(thread.index), Vector(bodies[thread.index].radius)), 0u);
    }
}

fn note_meeting(grain: u32, slot: u32) {
    let solid = sweep.body_in[slot];
    if reaches_into(grain, solid) {
        let before = atomicAdd(&sweep.found[0], 1u);
        if afford_grain_pairs(before + 1u) {
            items[unsorted() + 2u * before] = vec4<u32>(grain, solid, 0u, 0u);
            items[unsorted() + 2u * before + 1u] = vec4<u32>(solid, grain, 0u, 0u);
        }
    }
}

fn item_count() -> u32 {
    return 2u * atomicLoad(&sweep.found[0]);
}

fn sum_grain_forces(thread: Thread) {
    let index = thread.index;
    if index >= status.count {
        return;
    }
    var first = 0u;
    var end = status.count;
    if has_items() != 0u {
        first = first_with(index);
        end = first_with(index + 1u);
    }
    let passes = max(1u, (end - first + grain_iterations() - 1u) / grain_iterations());
    if pass_number() >= passes {
        return;
    }
    first += pass_number() * grain_iterations();
    let on_solid = is_solid(index);
    var total = select(narrow(fields[index].xyz), Vector(), pass_number() == 0u);
    for (var place = first; place < min(first + grain_iterations(), end); place++) {
        var other = place;
        if has_items() != 0u {
            other = items[place].y;
        }
        let grain = select(index, other, on_solid);
        let solid = select(other, index, on_solid);
        if is_solid(other) != on_solid && reaches_into(grain, solid) {
            let held = array(is_fixed(grain), is_fixed(solid));
            total = add_grain_force(total, particle_of(grain), particle_of(solid), half_of(solid), held, on_solid);
        }
    }
    if pass_number() + 1u == passes {
        set_sum(index, add_total(sum_of(index), total));
    } else {
        fields[index] = vec4<f32>(widen(total), 0.0);
        run_again();
    }
}
