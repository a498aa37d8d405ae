// The order of the tree's leaves: by size, then along a Z-curve. It decides only how fast a search is.
//
// An item is the bits of a room's centre, then its size above its slot. Comparing floats by their highest
// differing bit (Connor and Kumar 2010) needs no bounds, so no stray solid can use up a key's bits.

fn key_rooms(thread: Thread) {
    if thread.index < sweep.solids {
        let room = rooms[thread.index];
        let sides = widen(room.max - room.min);
        let size = (bitcast<u32>(max(sides.x, max(sides.y, sides.z))) >> 25u) & 63u;
        let center = bitcast<vec3<u32>>(widen(room.min + room.max));
        items[unsorted() + thread.index] = vec4<u32>(center, (size << SLOT_BITS) | thread.index);
    }
}

fn item_count() -> u32 {
    return sweep.solids;
}

// Rises with the weight of the highest bit in which two floats differ. Zero if they are the same.
fn parting_bit(one: u32, other: u32) -> u32 {
    let change = one ^ other;
    let exponent = max(one << 1u, other << 1u) >> 24u;
    let within_sign = exponent + 1u + min(firstLeadingBit(change), 23u);
    return select(select(within_sign, 512u, change >= 0x80000000u), 0u, change == 0u);
}

fn precedes(one: vec4<u32>, other: vec4<u32>) -> bool {
    let x = parting_bit(one.x, other.x);
    let y = parting_bit(one.y, other.y);
    let z = parting_bit(one.z, other.z);
    if one.w >> SLOT_BITS != other.w >> SLOT_BITS || (x | y | z) == 0u {
        return one.w < other.w;
    }
    let less = one < other;
    return select(select(less.z, less.y, y >= z), less.x, x >= max(y, z));
}
