// A stable compaction of the bodies that stay.

// Whether each body stays and then, once scanned, how many before it do.
var<storage, read_write> staying: array<u32>;
var<storage, read_write> spare_bodies: array<Body>;
var<storage, read_write> spare_traits: array<Traits>;

fn mark_staying(thread: Thread) {
    if thread.index <= most_bodies() {
        staying[thread.index] = u32(thread.index < status.count && stays(thread.index));
    }
}

fn gather_staying(thread: Thread) {
    let removed = status.count - staying[most_bodies()];
    if thread.index == 0u {
        status.removed = removed;
    }
    if removed == 0u || thread.index >= status.count {
        return;
    }
    let place = staying[thread.index];
    if staying[thread.index + 1u] > place {
        spare_bodies[place] = bodies[thread.index];
        spare_traits[place] = traits[thread.index];
        set_extras_aside(thread.index, place);
    } else {
        tally(tally_of(fate_of(thread.index)), 1u);
    }
}

fn restore_staying(thread: Thread) {
    let count = staying[most_bodies()];
    if status.removed == 0u {
        return;
    }
    if thread.index == 0u {
        status.count = count;
    }
    if thread.index < count {
        bodies[thread.index] = spare_bodies[thread.index];
        traits[thread.index] = spare_traits[thread.index];
        restore_extras(thread.index);
    }
}
