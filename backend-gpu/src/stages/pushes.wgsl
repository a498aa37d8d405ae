fn start_from_pushes(thread: Thread) {
    if thread.index < status.count {
        let row = extras[thread.index];
        set_sum(thread.index, narrow(bitcast<vec3<f32>>(vec3<u32>(row[PUSH_WORD], row[PUSH_WORD + 1u], row[PUSH_WORD + 2u]))));
    }
}

fn clear_pushes(thread: Thread) {
    if thread.index < status.count {
        extras[thread.index][PUSH_WORD] = 0u;
        extras[thread.index][PUSH_WORD + 1u] = 0u;
        extras[thread.index][PUSH_WORD + 2u] = 0u;
    }
}
