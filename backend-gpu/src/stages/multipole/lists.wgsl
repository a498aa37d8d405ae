// Each cell walks the tree for itself, and lists its far cells and its near leaves. A list is a chain of pages, each
// of which ends with where the next one starts. A zero ends the list.

struct Pages { used: atomic<u32>, words: array<u32> }

var<storage, read_write> pages: Pages;

fn clear_pages(thread: Thread) {
    if thread.index == 0u {
        atomicStore(&pages.used, 1u);
    }
}

// Once there are none left, all scribble on page 0, and the batch runs again with more.
fn new_page() -> u32 {
    let page = atomicAdd(&pages.used, 1u);
    return select(0u, page * PAGE, afford_pages(page + 1u));
}

// Returns where the next entry goes.
fn append(at: u32, cell: u32) -> u32 {
    pages.words[at] = cell;
    if (at + 2u) % PAGE != 0u {
        return at + 1u;
    }
    let page = new_page();
    pages.words[at + 1u] = page;
    return page;
}

fn entry_after(at: u32) -> u32 {
    return select(at + 1u, pages.words[at + 1u], (at + 2u) % PAGE == 0u);
}

// The half of a cell that holds a place.
fn half_with(cell: u32, place: u32) -> u32 {
    let lower = nodes[cell].lower;
    return lower + u32(place >= nodes[lower + 1u].first);
}

// Its twin is `walk` in the core's scalar solver.
fn list_partners(thread: Thread) {
    let own = thread.index;
    if !is_cell(own) {
        return;
    }
    if pass_number() == 0u {
        poles[own].far = new_page();
        poles[own].near = 0u;
        if nodes[own].lower == 0u {
            poles[own].near = new_page();
        }
        poles[own].progress = vec4<u32>(ROOT, ROOT, poles[own].far, poles[own].near);
    }
    var holder = poles[own].progress.x;
    var source = poles[own].progress.y;
    var far = poles[own].progress.z;
    var near = poles[own].progress.w;
    for (var iteration = 0u; source != 0u && iteration < walk_iterations(); iteration++) {
        let sizes = vec2<f32>(poles[holder].size, poles[source].size);
        let reaches = array(poles[holder].reach, poles[source].reach);
        let is_far = are_far(poles[holder].cell.center, poles[source].cell.center, reaches);
        let ends = is_far || (nodes[holder].lower == 0u && nodes[source].lower == 0u);
        let opens_holder = !ends && sizes.x >= sizes.y;
        if !ends && !(opens_holder && holder == own) {
            if sizes.y >= sizes.x {
                source = nodes[source].lower;
            }
            if opens_holder {
                holder = half_with(holder, nodes[own].first);
            }
            continue;
        }
        if holder == own && is_far {
            far = append(far, source);
        } else if holder == own && ends {
            near = append(near, source);
        }
        source = nodes[source].next;
        while source != 0u && holder != ROOT && poles[nodes[holder].parent].size < poles[nodes[source].parent].size {
            holder = nodes[holder].parent;
            iteration++;
        }
    }
    poles[own].progress = vec4<u32>(holder, source, far, near);
    pages.words[far] = 0u;
    pages.words[near] = 0u;
    if source != 0u {
        run_again();
    }
}
