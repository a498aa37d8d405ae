// What the stages of both tree solvers share. Cell 0 means none, cell 1 is the root, and the halves of a cell are
// neighbours. The numbering depends on the order of atomics, but no result depends on the numbering.

// `next` is where a walk goes once it is done with this cell.
struct Node { first: u32, count: u32, lower: u32, next: u32, parent: u32 }

struct Pyramid { cell_count: atomic<u32>, group_count: atomic<u32>, groups: array<u32> }

const ROOT = 1u;

var<storage, read_write> pyramid: Pyramid;
var<storage, read_write> nodes: array<Node>;
// The key and the index of the body at each place. A second copy follows, for the sort.
var<storage, read_write> keyed: array<vec2<u32>>;
// The position and the weight of the body at each place.
var<storage, read_write> sources: array<vec4<f32>>;

fn is_cell(index: u32) -> bool {
    return index >= ROOT && index < atomicLoad(&pyramid.cell_count) && massive_count() > 0u;
}
