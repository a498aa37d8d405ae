// Friction between round bodies and solids. These replace functions of `grains.wgsl`, for a second run of its sum.

fn total_so_far(index: u32) -> Vector {
    return load_of(most_bodies() + index).force;
}

fn put_total(index: u32, total: Vector, is_whole: bool) {
    set_load(most_bodies() + index, Load(total, no_spin(0.0)));
}

fn force_from(index: u32, solid: u32, on_solid: bool) -> Vector {
    if is_tracer(index) {
        return Vector();
    }
    let grain = grain_of(index);
    if grain.holder != NOBODY || !is_touched(index, grain, solid) || is_hidden(index, grain, solid) {
        return Vector();
    }
    let own = recall(traits[index].id, SOLID, traits[solid].id);
    let answer = on_solid_face(ball_of(index), ball_of(solid), half_of(solid), own);
    if !on_solid {
        set_load(index, with_answer(load_of(index), answer));
        keep_spring(traits[index].id, SOLID, traits[solid].id, answer.springs);
    }
    return answer.force;
}
