// An exclusive prefix sum in place. A workgroup scans one block, and the blocks' totals, which lie after the
// values, are scanned in the same way.

var<storage, read_write> values: array<u32>;

var<workgroup> partial: array<u32, LANES>;

fn scan_blocks(thread: Thread) {
    let first = scan_start() + thread.index * PER_THREAD;
    let end = min(first + PER_THREAD, scan_end());
    var own = 0u;
    for (var place = first; place < end; place++) {
        own += values[place];
    }
    var through = own;
    for (var stride = 1u; stride < LANES; stride *= 2u) {
        partial[thread.lane] = through;
        workgroupBarrier();
        if thread.lane >= stride {
            through += partial[thread.lane - stride];
        }
        workgroupBarrier();
    }
    var before = through - own;
    for (var place = first; place < end; place++) {
        let value = values[place];
        values[place] = before;
        before += value;
    }
    if thread.lane == LANES - 1u {
        values[scan_end() + thread.group] = through;
    }
}

fn add_block_starts(thread: Thread) {
    let place = scan_start() + thread.index;
    if place < scan_end() {
        values[place] += values[scan_end() + thread.index / (LANES * PER_THREAD)];
    }
}
