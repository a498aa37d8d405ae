// The pass up the tree, and each cell's reach.

// `far` and `near` are where the cell's lists start. The rest is how far its walk, and then its sum, have come.
struct Pole {
    cell: Cell,
    bounds: Bounds,
    size: f32,
    reach: f32,
    net_field: f32,
    far: u32,
    near: u32,
    progress: vec4<u32>,
}

var<storage, read_write> poles: array<Pole>;
var<storage, read_write> moments: array<array<f32, MOMENTS>>;

fn measured(cell: Cell, bounds: Bounds, node: Node) -> Cell {
    if node.count > MEASURED_UP_TO {
        return with_radius(cell, corner_squared(cell, bounds));
    }
    var farthest = 0.0;
    for (var place = node.first; place < node.first + node.count; place++) {
        farthest = farther(farthest, cell, narrow(sources[place].xyz));
    }
    return with_radius(cell, farthest);
}

fn keep_pole(index: u32, cell: Cell, bounds: Bounds, size: f32) {
    poles[index].cell = cell;
    poles[index].bounds = bounds;
    poles[index].size = size;
    poles[index].net_field = net_field(cell, moments[index][0]);
}

fn sum_leaves(thread: Thread) {
    if !is_cell(thread.index) || nodes[thread.index].lower != 0u {
        return;
    }
    let node = nodes[thread.index];
    let end = node.first + node.count;
    var bounds = Bounds(narrow(sources[node.first].xyz), narrow(sources[node.first].xyz));
    var weight = 0.0;
    for (var place = node.first; place < end; place++) {
        let source = sources[place];
        bounds = join_bounds(bounds, Bounds(narrow(source.xyz), narrow(source.xyz)));
        weight = add_size(weight, source.w);
    }
    var centering = start_centering(bounds, weight);
    for (var place = node.first; place < end; place++) {
        centering = center_body(centering, narrow(sources[place].xyz), sources[place].w);
    }
    let cell = measured(finish_centering(centering), bounds, node);
    var sum = array<f32, MOMENTS>();
    for (var place = node.first; place < end; place++) {
        sum = add_body(sum, cell, narrow(sources[place].xyz), sources[place].w);
    }
    moments[thread.index] = sum;
    keep_pole(thread.index, cell, bounds, 0.0);
}

fn sum_branch(at: u32, lower: u32) {
    let bounds = join_bounds(poles[lower].bounds, poles[lower + 1u].bounds);
    let cell = measured(center_halves(bounds, array(poles[lower].cell, poles[lower + 1u].cell)), bounds, nodes[at]);
    var sum = array<f32, MOMENTS>();
    for (var half = lower; half < lower + 2u; half++) {
        sum = add_half(sum, cell, poles[half].cell, moments[half]);
    }
    moments[at] = sum;
    keep_pole(at, cell, bounds, branch_size(cell.radius, array(poles[lower].size, poles[lower + 1u].size)));
}

fn find_reaches(thread: Thread) {
    if !is_cell(thread.index) {
        return;
    }
    var ambient = 0.0;
    for (var at = thread.index; at != ROOT; at = nodes[at].parent) {
        ambient = larger(ambient, poles[nodes[at].parent].net_field);
    }
    let count = f32(min(nodes[thread.index].count, MOST_CROWD));
    poles[thread.index].reach = reach_of(poles[thread.index].cell, moments[thread.index], count, ambient);
}
