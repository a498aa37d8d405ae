// The spatial hash in a box. A body near a face also searches from its copies, of which 27 surround it.

const ITSELF = 13u;

fn steps_to(copy: u32) -> vec3<i32> {
    return vec3<i32>(vec3<u32>(copy % 3u, copy / 3u % 3u, copy / 9u)) - vec3<i32>(1);
}

fn copies_near(position: Vector, reach: f32, level: u32) -> u32 {
    var near = 0u;
    for (var copy = 0u; copy < 27u; copy++) {
        let steps = steps_to(copy);
        let axes = u32(steps.x != 0) | (u32(steps.y != 0) << 1u) | (u32(steps.z != 0) << 2u);
        if copy != ITSELF && (axes & ~wrapped_axes()) == 0u {
            near |= u32(copy_is_near(slide(), narrow(vec3<f32>(steps)), position, reach, level_reach(level))) << copy;
        }
    }
    return near;
}

fn span_of_copy(copy: u32, position: Vector, reach: f32, level: u32) -> array<Vector, 2> {
    return copy_span(slide(), narrow(vec3<f32>(steps_to(copy))), position, reach, level_reach(level));
}

// In a box only a few cells wide, two copies can find the same partner.
fn drop_repeats(index: u32, start: u32, count: u32) {
    var kept = min(count, 1u);
    for (var place = 1u; place < count; place++) {
        if partner_lists[start + place] != partner_lists[start + kept - 1u] {
            partner_lists[start + kept] = partner_lists[start + place];
            kept++;
        }
    }
    atomicStore(&lists.of_body[index].count, kept);
}
