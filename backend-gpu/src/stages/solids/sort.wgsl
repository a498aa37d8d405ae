// A merge sort of `item_count()` distinct items by `precedes`, to and fro between the halves of a buffer.

var<storage, read_write> items: array<vec4<u32>>;

// The first place in a sorted piece whose item does not precede this one.
fn place_for(item: vec4<u32>, first: u32, end: u32) -> u32 {
    var low = first;
    var high = end;
    while low < high {
        let middle = (low + high) / 2u;
        if precedes(items[middle], item) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

fn precedes(one: vec4<u32>, other: vec4<u32>) -> bool {
    let less = one < other;
    return select(less.x, select(less.y, less.z, one.y == other.y), one.x == other.x);
}

// The first sorted item whose first word is at least this.
fn first_with(key: u32) -> u32 {
    return place_for(vec4<u32>(key, 0u, 0u, 0u), 0u, item_count());
}

// Every item finds its own place among the pieces that it joins.
fn merge_items(thread: Thread) {
    if thread.index >= item_count() {
        return;
    }
    let item = items[read_half() + thread.index];
    let start = thread.index - thread.index % (WAYS * sorted_length());
    let end = read_half() + min(start + WAYS * sorted_length(), item_count());
    var place = start;
    for (var first = read_half() + start; first < end; first += sorted_length()) {
        place += place_for(item, first, min(first + sorted_length(), end)) - first;
    }
    items[written_half() + place] = item;
}
