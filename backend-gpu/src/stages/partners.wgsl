// Each body's possible partners in ascending order, for the stages that use them:
//
//     let some = candidates(index);
//     for (var place = some.first; place < some.end; place++) {
//         let other = candidate(some, place);
//         if are_partners(index, other) { ... }
//     }

// A body's part of `partner_lists`. One with no list takes all bodies as candidates, which are in order too.
// During the search, `start` is one more than its latest link.
struct List { count: atomic<u32>, start: atomic<u32> }
const UNLISTED = 0xffffffffu;

struct Lists {
    // How many links, and how many places of `partner_lists`, have been asked for.
    linked: atomic<u32>,
    listed: atomic<u32>,
    // Set when a search was too long for one dispatch, so that no list can be trusted.
    abandoned: atomic<u32>,
    of_body: array<List>,
}

var<storage, read_write> lists: Lists;
var<storage, read_write> partner_lists: array<u32>;

// The candidates that one pass looks at. `opens` marks a body's first pass, and `closes` its last.
struct Candidates { start: u32, first: u32, end: u32, opens: bool, closes: bool }

// For a kernel that takes all candidates at once: the iterations of loops that its thread may still take.
var<private> iterations_left: u32;

fn all_candidates(index: u32) -> Candidates {
    if has_lists() != 0u {
        let start = atomicLoad(&lists.of_body[index].start);
        if start != UNLISTED {
            return Candidates(start, 0u, atomicLoad(&lists.of_body[index].count), true, true);
        }
    }
    return Candidates(UNLISTED, 0u, status.count, true, true);
}

fn candidates(index: u32) -> Candidates {
    let whole = all_candidates(index);
    let passes = max(1u, (whole.end + partner_iterations() - 1u) / partner_iterations());
    let number = pass_number();
    if number + 1u < passes {
        run_again();
    }
    let first = number * partner_iterations();
    return Candidates(whole.start, first, min(first + partner_iterations(), whole.end), number == 0u, number + 1u == passes);
}

fn candidate(some: Candidates, place: u32) -> u32 {
    if some.start == UNLISTED {
        return place;
    }
    return partner_lists[some.start + place];
}

fn reach_of(index: u32) -> f32 {
    return body_reach(bodies[index].radius);
}

// A tracer is in no list, but a body with no list meets it among the rest.
fn can_meet(index: u32, other: u32) -> bool {
    return index != other && !is_tracer(index) && !is_tracer(other);
}

fn are_partners(index: u32, other: u32) -> bool {
    return can_meet(index, other) && touches(slide(), position_of(index), reach_of(index), position_of(other), reach_of(other));
}
