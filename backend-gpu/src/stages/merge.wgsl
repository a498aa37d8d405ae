// `link` is a body's parent in the union-find: a lower body of its group. The root is the lowest, and has the `count` of
// members and their `start` in `members`. `rank` is a body's place among them before they are sorted, or
// NOBODY if it touches nothing.
struct Tie { link: atomic<u32>, count: atomic<u32>, start: u32, rank: u32 }
// `spinning` says whether any body spins.
struct Members { used: atomic<u32>, spinning: atomic<u32>, places: array<u32> }
struct Fusion { blend: Blend, totals: array<f32, 3>, survivor: u32, angular: Axial }

var<storage, read_write> ties: array<Tie>;
var<storage, read_write> members: Members;
// Between the dispatches of a large group, at half its `start`.
var<storage, read_write> fusions: array<Fusion>;

// Each round divides the length of a chain of links by this or more.
const MOST_HOPS = 256u;

fn link_of(index: u32) -> u32 {
    return atomicLoad(&ties[index].link);
}

fn untie(thread: Thread) {
    let index = thread.index;
    if index == 0u {
        atomicStore(&members.used, 0u);
        atomicStore(&members.spinning, 0u);
    }
    if index < status.count {
        atomicStore(&ties[index].link, index);
        atomicStore(&ties[index].count, 0u);
        ties[index].rank = NOBODY;
        set_fate(index, STAYS);
    }
}

// A range of the other bodies to each dispatch, in order, so the first that touches a tracer takes it.
fn absorb_tracers(thread: Thread) {
    let index = thread.index;
    if index >= status.count || !is_tracer(index) || !stays(index) {
        return;
    }
    for (var place = first_source(); place < min(end_source(), massive_count()); place++) {
        let other = massive_at(place);
        if touches(slide(), position_of(index), bodies[index].radius, position_of(other), bodies[other].radius) {
            set_fate(index, fate_for(MERGED));
            if LOGGING {
                let speed = speed_across(slide(), particle_of(index), particle_of(other));
                log_event(MERGE_EVENT, traits[other].id, traits[index].id, speed);
            }
            return;
        }
    }
}

// Links only fall, and stay within a group. So once all partners have equal links, those lead to the lowest.
fn tie_partners(thread: Thread) {
    let index = thread.index;
    if index >= status.count || (first_round() == 0u && ties[index].rank == NOBODY) {
        return;
    }
    let some = candidates(index);
    var touching = false;
    var tied = false;
    for (var place = some.first; place < some.end; place++) {
        let other = candidate(some, place);
        if are_partners(index, other) {
            let own = link_of(index);
            let theirs = link_of(other);
            touching = true;
            if own != theirs {
                atomicMin(&ties[max(own, theirs)].link, min(own, theirs));
                tied = true;
            }
        }
    }
    if tied {
        needs_another_round();
    }
    if touching && first_round() != 0u {
        ties[index].rank = 0u;
    }
    if some.closes && last_round() != 0u {
        ties[index].rank = atomicAdd(&ties[link_of(index)].count, 1u);
    }
}

fn shorten_ties(thread: Thread) {
    if thread.index >= status.count {
        return;
    }
    var at = link_of(thread.index);
    for (var hops = 0u; hops < MOST_HOPS && link_of(at) != at; hops++) {
        at = link_of(at);
        atomicMin(&ties[thread.index].link, at);
    }
}

// The size of the group whose lowest member this is, or zero.
fn size_led_by(index: u32) -> u32 {
    if index < status.count {
        return atomicLoad(&ties[index].count);
    }
    return 0u;
}

fn allot_members(thread: Thread) {
    let count = size_led_by(thread.index);
    if count > 0u && afford_group_size(count) {
        ties[thread.index].start = atomicAdd(&members.used, count);
    }
}

fn scatter_members(thread: Thread) {
    if thread.index < status.count && ties[thread.index].rank != NOBODY {
        members.places[ties[link_of(thread.index)].start + ties[thread.index].rank] = thread.index;
    }
}

fn member_at(place: u32) -> u32 {
    return members.places[members_from() + place];
}

// How many in a sorted piece are lower than a body.
fn count_below(index: u32, first: u32, end: u32) -> u32 {
    var low = first;
    var high = end;
    while low < high {
        let middle = (low + high) / 2u;
        if member_at(middle) < index {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low - first;
}

fn sort_members(thread: Thread) {
    if thread.index >= atomicLoad(&members.used) {
        return;
    }
    let index = member_at(thread.index);
    let lowest = link_of(index);
    let start = ties[lowest].start;
    let joined = WAYS * piece_length();
    let first = thread.index - (thread.index - start) % joined;
    let end = min(first + joined, start + size_led_by(lowest));
    var place = first;
    for (var piece = first; piece < end; piece += piece_length()) {
        place += count_below(index, piece, min(piece + piece_length(), end));
    }
    members.places[members_to() + place] = index;
}

// Each member is visited twice: once for the totals, and then for the blend.
fn fuse(thread: Thread) {
    let count = size_led_by(thread.index);
    if first_visit() >= 2u * count {
        return;
    }
    let start = ties[thread.index].start;
    let zero = literal(0u);
    var fusion = Fusion(Blend(Vector(zero), Vector(zero), zero), array(zero, zero, zero), thread.index, Axial(zero, zero, zero));
    if first_visit() > 0u {
        fusion = fusions[start / 2u];
    }
    for (var visit = first_visit(); visit < min(end_visit(), count); visit++) {
        let index = member_at(start + visit);
        let member = particle_of(index);
        fusion.totals = add_to_totals(fusion.totals, member);
        if outranks(member.mass, is_fixed(index), bodies[fusion.survivor].mass, is_fixed(fusion.survivor)) {
            fusion.survivor = index;
        }
    }
    let kept = fusion.survivor;
    let survivor = particle_of(kept);
    for (var visit = max(first_visit(), count); visit < min(end_visit(), 2u * count); visit++) {
        let index = member_at(start + visit - count);
        let member = beside(slide(), survivor.position, particle_of(index));
        fusion.blend = add_to_blend(fusion.blend, fusion.totals, survivor, member);
        fusion.angular = take_in(fusion, index, survivor, member);
    }
    if end_visit() < 2u * count {
        fusions[start / 2u] = fusion;
        return;
    }
    become_one(fusion, finish_blend(fusion.blend, fusion.totals, survivor, is_fixed(kept)));
}

// In a world with spin, `fuse` first runs with the versions of these two in `merge_spins.wgsl`.
fn take_in(fusion: Fusion, index: u32, survivor: Particle, member: Particle) -> Axial {
    if index != fusion.survivor {
        set_fate(index, fate_for(MERGED));
        if LOGGING {
            let speed = speed_between(survivor.velocity, member.velocity);
            log_event(MERGE_EVENT, traits[fusion.survivor].id, traits[index].id, speed);
        }
    }
    return fusion.angular;
}

fn become_one(fusion: Fusion, merged: Particle) {
    let kept = fusion.survivor;
    bodies[kept] = Body(widen(merged.position), merged.radius, widen(merged.velocity), merged.mass);
    traits[kept].charge = merged.charge;
}
