// Lists the bodies that are no tracers.

// Whether each body is one of them and then, once scanned, how many before it are.
var<storage, read_write> massive_before: array<u32>;

fn mark_massive(thread: Thread) {
    if thread.index <= most_bodies() {
        massive_before[thread.index] = u32(thread.index < status.count && !is_tracer(thread.index));
    }
}

fn list_massive(thread: Thread) {
    if thread.index == 0u {
        status.tracers = status.count - massive_before[most_bodies()];
        afford_sources(massive_before[most_bodies()]);
    }
    if thread.index < status.count && !is_tracer(thread.index) {
        massive[massive_before[thread.index]] = thread.index;
    }
}
