fn spin_of(index: u32) -> Axial {
    let words = vec3<u32>(extras[index][SPIN_WORD], extras[index][SPIN_WORD + 1u], extras[index][SPIN_WORD + 2u]);
    let spin = bitcast<vec3<f32>>(words);
    return Axial(spin.x, spin.y, spin.z);
}

fn set_spin(index: u32, spin: Axial) {
    extras[index][SPIN_WORD] = bitcast<u32>(spin.x);
    extras[index][SPIN_WORD + 1u] = bitcast<u32>(spin.y);
    extras[index][SPIN_WORD + 2u] = bitcast<u32>(spin.z);
}
