fn gather_sources(thread: Thread) {
    if thread.index < status.count {
        sources[thread.index] = source_of(keyed[thread.index].y);
    }
}

fn sum_leaves(thread: Thread) {
    if !is_cell(thread.index) || nodes[thread.index].lower != 0u {
        return;
    }
    let first = nodes[thread.index].first;
    let end = first + nodes[thread.index].count;
    var bounds = Bounds(narrow(sources[first].xyz), narrow(sources[first].xyz));
    var weight = 0.0;
    for (var place = first; place < end; place++) {
        let source = sources[place];
        bounds = join_bounds(bounds, Bounds(narrow(source.xyz), narrow(source.xyz)));
        weight = add_size(weight, source.w);
    }
    var sum = start_cell(bounds, weight);
    for (var place = first; place < end; place++) {
        let source = sources[place];
        sum = add_body(sum, narrow(source.xyz), source.w);
    }
    boxes[thread.index] = bounds;
    cells[thread.index] = finish_cell(sum);
}

// Cells of up to `summed_count` bodies are done, and this dispatch does those of up to `tier_count`. A thread
// takes a largest such cell and the few inside it, halves first, so it never waits on another workgroup.
fn sum_tier(thread: Thread) {
    let top = thread.index;
    if !is_cell(top) || nodes[top].count <= summed_count() || nodes[top].count > tier_count() {
        return;
    }
    if top != ROOT && nodes[nodes[top].parent].count <= tier_count() {
        return;
    }
    var at = top;
    var done = 0u;
    while done != top {
        let lower = nodes[at].lower;
        if done == 0u && nodes[lower].count > summed_count() {
            at = lower;
        } else if done != lower + 1u && nodes[lower + 1u].count > summed_count() {
            at = lower + 1u;
            done = 0u;
        } else {
            let bounds = join_bounds(boxes[lower], boxes[lower + 1u]);
            boxes[at] = bounds;
            cells[at] = join_cells(bounds, cells[lower], cells[lower + 1u]);
            done = at;
            at = nodes[at].parent;
        }
    }
}

// For inspection. Its twin is `Reported`.
struct Reported { min: vec3<f32>, weight: f32, max: vec3<f32>, half_trace: f32, center: vec3<f32> }

var<storage, read_write> reported: array<Reported>;

fn report_cells(thread: Thread) {
    if is_cell(thread.index) {
        let bounds = boxes[thread.index];
        let cell = cells[thread.index];
        reported[thread.index] =
            Reported(widen(bounds.min), cell.weight, widen(bounds.max), cell.half_trace, widen(cell.center));
    }
}
