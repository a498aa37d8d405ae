// Why each body is to go at the end of the step. Until then all keep their places.
var<storage, read_write> fates: array<atomic<u32>>;

const STAYS = 0u;

// The fate that a tally counts. Recombination adds the index of the partner to its own, which is the last.
fn fate_for(which: u32) -> u32 {
    return which + 1u;
}

fn tally_of(fate: u32) -> u32 {
    return min(fate - 1u, RECOMBINED);
}

fn fate_of(index: u32) -> u32 {
    return atomicLoad(&fates[index]);
}

fn set_fate(index: u32, fate: u32) {
    atomicStore(&fates[index], fate);
}

fn stays(index: u32) -> bool {
    return fate_of(index) == STAYS;
}
