// The totals so far, between the passes over a crowded body's partners.
var<storage, read_write> fields: array<vec4<f32>>;

fn sum_pairs(thread: Thread) {
    let index = thread.index;
    if index >= status.count {
        return;
    }
    let some = candidates(index);
    if !some.opens && some.first >= some.end {
        return;
    }
    let body = particle_of(index);
    var total = select(narrow(fields[index].xyz), Vector(), some.opens);
    for (var place = some.first; place < some.end; place++) {
        let other = candidate(some, place);
        if are_partners(index, other) {
            let offset = pair_offset(slide(), body.position, position_of(other));
            let squared = pair_squared(offset);
            let factor = pair_factor(squared, array(body, particle_of(other)), index < other, force_time());
            total = add_pair_pull(total, offset, squared, factor);
        }
    }
    if some.closes {
        set_sum(index, add_forces(sum_of(index), total));
    } else {
        fields[index] = vec4<f32>(widen(total), 0.0);
    }
}
