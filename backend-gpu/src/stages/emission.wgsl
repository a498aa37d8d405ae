struct Newcomer { moving: Body, rest: Traits }

var<storage, read_write> newcomers: array<Newcomer>;

fn place_newcomers(thread: Thread) {
    if thread.index < frame.emitted {
        let newcomer = newcomers[frame.first_emitted + thread.index];
        bodies[status.count + thread.index] = newcomer.moving;
        traits[status.count + thread.index] = newcomer.rest;
        place_extras(frame.first_emitted + thread.index, status.count + thread.index);
    }
}

fn count_newcomers(thread: Thread) {
    if thread.index == 0u {
        status.count += frame.emitted;
    }
}
