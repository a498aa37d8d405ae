// The bodies of a group take one path, so the threads of a workgroup read the same cells together.

// A body's two sums, and the cell at which its walk goes on in the next pass.
struct Walk { far: vec3<f32>, at: u32, near: vec3<f32> }

// By body.
var<storage, read_write> walks: array<Walk>;

fn walk_groups(thread: Thread) {
    let group = thread.index / GROUP_THREADS;
    let member = thread.index % GROUP_THREADS;
    if group >= atomicLoad(&pyramid.group_count) || member >= nodes[pyramid.groups[group]].count {
        return;
    }
    let place = nodes[pyramid.groups[group]].first + member;
    let index = keyed[place].y;
    let bounds = Bounds(seen(boxes[pyramid.groups[group]].min), seen(boxes[pyramid.groups[group]].max));
    let position = seen(narrow(sources[place].xyz));
    var far = Vector();
    var near = Vector();
    var at = ROOT;
    if pass_number() > 0u {
        far = narrow(walks[index].far);
        near = narrow(walks[index].near);
        at = walks[index].at;
    }
    for (var iteration = 0u; at != 0u && iteration < walk_iterations(); iteration++) {
        if is_far(cells[at].center, cells[at].far_squared, bounds) {
            far = add_cell_pull(far, cells[at], position);
            at = nodes[at].next;
        } else if nodes[at].lower != 0u {
            at = nodes[at].lower;
        } else {
            let leaf = nodes[at];
            for (var other = leaf.first; other < leaf.first + leaf.count; other++) {
                let source = sources[other];
                near = add_pull(near, position, narrow(source.xyz), source.w);
            }
            iteration += leaf.count;
            at = leaf.next;
        }
    }
    walks[index] = Walk(widen(far), at, widen(near));
    if at != 0u {
        run_again();
    }
}

fn add_walks(thread: Thread) {
    if thread.index < status.count && !is_tracer(thread.index) {
        let walk = walks[thread.index];
        add_field_to_sum(thread.index, add_vectors(narrow(walk.far), narrow(walk.near)));
    }
}
