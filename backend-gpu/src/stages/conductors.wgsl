// The least and greatest corner, the same before the step, and the velocity.
struct Placed { vectors: array<vec4<f32>, 5>, radius: f32, inner: f32 }

// What earlier passes found. Conductors are counted from 1, as parents are.
struct Search { earliest: f32, met: u32, admitting: u32 }

var<storage, read_write> metals: array<Placed>;
var<storage, read_write> searches: array<Search>;

fn metal_at(index: u32) -> Metal {
    let placed = metals[frame.first_metal + index];
    return Metal(
        narrow(placed.vectors[0].xyz), narrow(placed.vectors[1].xyz),
        narrow(placed.vectors[2].xyz), narrow(placed.vectors[3].xyz),
        narrow(placed.vectors[4].xyz), placed.radius, placed.inner,
    );
}

fn part_end(part: u32) -> u32 {
    return min((part + 1u) * metal_iterations(), metal_count());
}

fn hold(index: u32, position: Vector, velocity: Vector) -> Held {
    let ended = metal_pass() + 2u == 2u * metal_parts();
    var held = Held(position, velocity, 0u, ended);
    if !trappable(traits[index].charge, is_fixed(index)) {
        return held;
    }
    var found = Search(bitcast<f32>(MISS_BITS), 0u, 0u);
    if metal_pass() > 0u {
        found = searches[index];
    }
    held.parent = traits[index].parent;
    if held.parent == 0u || held.parent > metal_count() {
        for (var place = metal_pass() * metal_iterations(); place < part_end(metal_pass()); place++) {
            let share = metal_entry(metal_at(place), origin_of(index), position);
            if share < found.earliest {
                found = Search(share, place + 1u, 0u);
            }
        }
        held.parent = found.met;
    }
    if held.parent != 0u && metal_pass() + 1u >= metal_parts() {
        let confined = metal_confine(metal_at(held.parent - 1u), position, velocity);
        let part = metal_pass() + 1u - metal_parts();
        let end = part_end(part) * frame.ends_slice;
        for (var ahead = max(part * metal_iterations(), 1u); ahead < end && found.admitting == 0u; ahead++) {
            let other = (held.parent - 1u + ahead) % metal_count();
            if metal_admits(metal_at(other), confined[0]) {
                found.admitting = other + 1u;
            }
        }
        held = Held(confined[0], confined[1], select(found.admitting, held.parent, found.admitting == 0u), ended);
    }
    if !ended {
        searches[index] = found;
    }
    return held;
}
