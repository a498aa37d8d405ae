// The sums so far, between the passes over a crowded body's partners.
var<storage, read_write> fields: array<vec4<f32>>;

fn sum_contacts(thread: Thread) {
    let index = thread.index;
    if index >= status.count {
        return;
    }
    let some = candidates(index);
    if !some.opens && some.first >= some.end {
        return;
    }
    let body = particle_of(index);
    let mobility = mobility_of(body.mass, is_fixed(index));
    var total = select(narrow(fields[index].xyz), Vector(), some.opens);
    for (var place = some.first; place < some.end; place++) {
        let other = candidate(some, place);
        if can_meet(index, other) && touches(slide(), body.position, body.radius, position_of(other), bodies[other].radius) {
            total = add_contact(total, body, mobility, particle_of(other), is_fixed(other));
        }
    }
    if some.closes {
        set_sum(index, add_contacts_and_walls(sum_of(index), total, body));
    } else {
        fields[index] = vec4<f32>(widen(total), 0.0);
    }
}

// For inspection: how many pairs touch, and their ids in any order.
var<storage, read_write> pair_count: atomic<u32>;
var<storage, read_write> pair_ids: array<vec2<u32>>;

fn clear_pairs(thread: Thread) {
    atomicStore(&pair_count, 0u);
}

fn report_pairs(thread: Thread) {
    if thread.index >= status.count {
        return;
    }
    let some = candidates(thread.index);
    for (var place = some.first; place < some.end; place++) {
        let other = candidate(some, place);
        if other > thread.index && are_partners(thread.index, other) {
            let slot = atomicAdd(&pair_count, 1u);
            if afford_reported_pairs(slot + 1u) {
                pair_ids[slot] = vec2<u32>(traits[thread.index].id, traits[other].id);
            }
        }
    }
}
