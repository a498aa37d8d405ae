// The bodies of a group take one path, so the threads of a workgroup read the same cells together.

// A body's two sums, and the cell at which its walk goes on in the next pass.
struct Walk { far: vec3<f32>, at: u32, near: vec3<f32> }

var<storage, read_write> walks: array<Walk>;

fn walk_groups(thread: Thread) {
    let group = thread.index / GROUP_THREADS;
    let member = thread.index % GROUP_THREADS;
    if group >= atomicLoad(&pyramid.group_count) || member >= nodes[pyramid.groups[group]].count {
        return;
    }
    let place = nodes[pyramid.groups[group]].first + member;
    let bounds = boxes[pyramid.groups[group]];
    let position = narrow(sources[place].xyz);
    var far = Vector();
    var near = Vector();
    var at = ROOT;
    if walk_pass() > 0u {
        far = narrow(walks[place].far);
        near = narrow(walks[place].near);
        at = walks[place].at;
    }
    for (var turn = 0u; at != 0u && turn < walk_turns(); turn++) {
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
            turn += leaf.count;
            at = leaf.next;
        }
    }
    walks[place] = Walk(widen(far), at, widen(near));
    if at != 0u && walk_pass() + 1u == walk_passes_budget() {
        afford_walk_passes(2u * walk_passes_budget());
    }
}

fn add_walks(thread: Thread) {
    if thread.index < status.count {
        let walk = walks[thread.index];
        add_field_to_sum(keyed[thread.index].y, add_vectors(narrow(walk.far), narrow(walk.near)));
    }
}
