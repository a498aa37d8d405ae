// A mutual force in a box, one copy of it at a time. These replace functions of `sums.wgsl`.

// The sum over the copies so far.
var<storage, read_write> copy_fields: array<vec4<f32>>;

fn seen(point: Vector) -> Vector {
    return seen_from(slide(), narrow(bitcast<vec3<f32>>(vec3<u32>(steps_x(), steps_y(), steps_z()))), point);
}

fn add_field_to_sum(index: u32, field: Vector) {
    let total = add_copy_field(select(narrow(copy_fields[index].xyz), Vector(), is_first_copy() != 0u), field);
    copy_fields[index] = vec4<f32>(widen(total), 0.0);
    if is_last_copy() != 0u {
        set_sum(index, add_field(sum_of(index), total, acting_mass(index), traits[index].charge));
    }
}
