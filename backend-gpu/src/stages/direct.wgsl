// Every body's pull on every other. A workgroup loads sources a tile at a time, and all its threads read them.

// The sums so far, between the dispatches of a long sum.
var<storage, read_write> fields: array<vec4<f32>>;

var<workgroup> tile: array<vec4<f32>, LANES>;

fn field_so_far(index: u32) -> Vector {
    return select(Vector(), narrow(fields[min(index, status.count - 1u)].xyz), first_source() > 0u);
}

fn clamped_position(index: u32) -> Vector {
    return seen(position_of(min(index, status.count - 1u)));
}

fn put_field(index: u32, field: Vector) {
    if index >= status.count || (ONLY_TRACERS != 0u && !is_tracer(index)) {
        return;
    }
    if end_source() >= massive_count() {
        add_field_to_sum(index, field);
    } else {
        fields[index] = vec4<f32>(widen(field), 0.0);
    }
}

// A thread has TARGETS bodies, either one or four.
fn direct_sum(group: Workgroup, lane: u32) {
    let end = min(end_source(), group.massive);
    if first_source() >= max(end, 1u) || group.index * LANES * TARGETS >= group.count {
        return;
    }
    let index = group.index * LANES * TARGETS + lane + vec4<u32>(0u, 1u, 2u, 3u) * LANES;
    let at = array(
        clamped_position(index.x), clamped_position(index.y), clamped_position(index.z), clamped_position(index.w)
    );
    var field = array(field_so_far(index.x), field_so_far(index.y), field_so_far(index.z), field_so_far(index.w));
    for (var first = first_source(); first < end; first += LANES) {
        tile[lane] = source_of(massive_at(min(first + lane, end - 1u)));
        workgroupBarrier();
        let loaded = min(LANES, end - first);
        for (var place = 0u; place < loaded; place++) {
            let source = tile[place];
            field[0] = add_pull(field[0], at[0], narrow(source.xyz), source.w);
            if TARGETS == 4u {
                field[1] = add_pull(field[1], at[1], narrow(source.xyz), source.w);
                field[2] = add_pull(field[2], at[2], narrow(source.xyz), source.w);
                field[3] = add_pull(field[3], at[3], narrow(source.xyz), source.w);
            }
        }
        workgroupBarrier();
    }
    put_field(index.x, field[0]);
    if TARGETS == 4u {
        put_field(index.y, field[1]);
        put_field(index.z, field[2]);
        put_field(index.w, field[3]);
    }
}
