// Each body's sum of forces. The first force of a step starts from zero, so nothing has to clear it.

var<storage, read_write> sums: array<vec4<f32>>;

fn force_time() -> f32 {
    return frame.times[kick_index() / 4u][kick_index() % 4u];
}

fn sum_of(index: u32) -> Vector {
    return select(Vector(), narrow(sums[index].xyz), sums_begun() != 0u);
}

fn set_sum(index: u32, sum: Vector) {
    sums[index] = vec4<f32>(widen(sum), 0.0);
}

// For mutual forces. The kick of a Wisdom-Holman step leaves the primary's gravity to the drifts.
fn acting_mass(index: u32) -> f32 {
    return select(bodies[index].mass, 0.0, WITHOUT_PRIMARY != 0u && index == status.primary);
}

// A body's position, and its weight as a source.
fn source_of(index: u32) -> vec4<f32> {
    return vec4<f32>(bodies[index].position, source_weight(acting_mass(index), traits[index].charge));
}

// Where a target is, as the sources see it. In a box, `images.wgsl` replaces this and the next.
fn seen(point: Vector) -> Vector {
    return point;
}

fn add_field_to_sum(index: u32, field: Vector) {
    set_sum(index, add_field(sum_of(index), field, acting_mass(index), traits[index].charge));
}

fn local_forces(thread: Thread) {
    if thread.index < status.count {
        set_sum(thread.index, add_local(sum_of(thread.index), particle_of(thread.index), force_time()));
    }
}

fn net_force(index: u32, body: Particle) -> Vector {
    return add_custom(add_local(sum_of(index), body, force_time()), body, force_time());
}

fn keep_sums(thread: Thread) {
    if thread.index < status.count {
        set_sum(thread.index, net_force(thread.index, particle_of(thread.index)));
    }
}

fn spend_sums(thread: Thread) {
    if thread.index < status.count {
        let body = particle_of(thread.index);
        bodies[thread.index].velocity = widen(kick(body, net_force(thread.index, body), is_fixed(thread.index), force_time()));
    }
}
