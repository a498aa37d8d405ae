// An exclusive prefix sum in place, by reducing and then scanning. A workgroup has one block of the values, and
// the blocks' totals lie after them.

var<storage, read_write> values: array<u32>;

var<workgroup> partial: array<u32, LANES>;

// The sum of the values of this lane and those before it.
fn sum_through(lane: u32, value: u32) -> u32 {
    var through = value;
    for (var stride = 1u; stride < LANES; stride *= 2u) {
        partial[lane] = through;
        workgroupBarrier();
        if lane >= stride {
            through += partial[lane - stride];
        }
        workgroupBarrier();
    }
    return through;
}

fn first_of(group: Workgroup, lane: u32) -> u32 {
    return scan_start() + (group.index * LANES + lane) * PER_THREAD;
}

fn sum_from(first: u32) -> u32 {
    var sum = 0u;
    for (var place = first; place < min(first + PER_THREAD, scan_end()); place++) {
        sum += values[place];
    }
    return sum;
}

fn total_blocks(group: Workgroup, lane: u32) {
    let through = sum_through(lane, sum_from(first_of(group, lane)));
    if lane == LANES - 1u {
        values[scan_end() + group.index] = through;
    }
}

var<workgroup> block_start: u32;

fn scan_blocks(group: Workgroup, lane: u32) {
    var earlier = 0u;
    if totals_scanned() == 0u {
        for (var block = lane; block < group.index; block += LANES) {
            earlier += values[scan_end() + block];
        }
    } else if lane == 0u {
        earlier = values[scan_end() + group.index];
    }
    earlier = sum_through(lane, earlier);
    if lane == LANES - 1u {
        block_start = earlier;
    }
    let first = first_of(group, lane);
    let own = sum_from(first);
    let through = sum_through(lane, own);
    var before = block_start + through - own;
    for (var place = first; place < min(first + PER_THREAD, scan_end()); place++) {
        let value = values[place];
        values[place] = before;
        before += value;
    }
}
