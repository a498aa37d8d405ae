// The pass up the tree. The solver defines `sum_branch`, which joins the halves of a cell.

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
            sum_branch(at, lower);
            done = at;
            at = nodes[at].parent;
        }
    }
}
