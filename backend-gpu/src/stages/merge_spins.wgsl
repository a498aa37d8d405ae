// Gives each survivor its group's angular momentum. It is a pass of its own, as one kernel cannot bind all the buffers.

fn note_spins(thread: Thread) {
    if thread.index < status.count && !is_tracer(thread.index) {
        let spin = spin_of(thread.index);
        if is_rough() != 0u || spin.x != 0.0 || spin.y != 0.0 || spin.z != 0.0 {
            atomicStore(&members.spinning, 1u);
        }
    }
}

fn take_in(fusion: Fusion, index: u32, survivor: Particle, member: Particle) -> Axial {
    return add_angular_momentum(fusion.angular, fusion.totals, survivor, member, spin_of(index));
}

fn become_one(fusion: Fusion, merged: Particle) {
    if atomicLoad(&members.spinning) != 0u && !is_fixed(fusion.survivor) {
        set_spin(fusion.survivor, merged_spin(fusion.blend, fusion.angular, merged.radius));
    }
}
