var<storage, read_write> boxes: array<Bounds>;
var<storage, read_write> cells: array<Cell>;

fn gather_sources(thread: Thread) {
    if thread.index < massive_count() {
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

fn sum_branch(at: u32, lower: u32) {
    let bounds = join_bounds(boxes[lower], boxes[lower + 1u]);
    boxes[at] = bounds;
    cells[at] = join_cells(bounds, cells[lower], cells[lower + 1u]);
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
