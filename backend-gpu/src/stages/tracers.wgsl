// What every kernel has in a world with tracers.

// The indices of the other bodies, in order.
var<storage, read_write> massive: array<u32>;

fn is_tracer(index: u32) -> bool {
    return (traits[index].flags & 2u) != 0u;
}

fn massive_at(place: u32) -> u32 {
    return massive[place];
}
