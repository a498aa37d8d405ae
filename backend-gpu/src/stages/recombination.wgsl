// A body's best partner among those that stay. `taken` says that another is known to have gone with it.
struct Best { partner: u32, apart: f32, taken: bool }
struct Choice { partner: u32, apart: f32 }

// Each body's best partner when the round began.
var<storage, read_write> choices: array<Choice>;

fn fate_with(partner: u32) -> u32 {
    return fate_for(RECOMBINED) + partner;
}

// Candidates ascend, so the lowest wins a tie.
fn best_among(index: u32, some: Candidates, so_far: Choice) -> Best {
    var best = Best(so_far.partner, so_far.apart, false);
    let position = position_of(index);
    let charge = traits[index].charge;
    for (var place = some.first; place < some.end; place++) {
        let other = candidate(some, place);
        if can_meet(index, other) && recombines(slide(), position, charge, position_of(other), traits[other].charge) {
            let fate = fate_of(other);
            let apart = pairing_distance(slide(), position, position_of(other));
            best.taken = best.taken || fate == fate_with(index);
            if fate == STAYS && (best.partner == NOBODY || apart < best.apart) {
                best = Best(other, apart, best.taken);
            }
        }
    }
    return best;
}

fn choose_partners(thread: Thread) {
    let index = thread.index;
    if index >= status.count {
        return;
    }
    let had_none = first_round() == 0u && pass_number() == 0u && choices[index].partner == NOBODY;
    if had_none || !stays(index) || traits[index].charge == 0.0 {
        choices[index].partner = NOBODY;
        return;
    }
    let some = candidates(index);
    var so_far = choices[index];
    if some.opens {
        so_far.partner = NOBODY;
    }
    let best = best_among(index, some, so_far);
    choices[index] = Choice(best.partner, best.apart);
    if best.partner != NOBODY {
        needs_another_round();
    }
}

fn best_now(index: u32) -> Best {
    let some = all_candidates(index);
    if some.end >= iterations_left {
        return Best(NOBODY, 0.0, false);
    }
    iterations_left -= some.end + 1u;
    return best_among(index, some, Choice(NOBODY, 0.0));
}

fn remove_pair(one: u32, other: u32) {
    set_fate(one, fate_with(other));
    set_fate(other, fate_with(one));
}

// A thread that has removed a pair follows choices from there to the next, so a long row takes few rounds.
// It may not see what other threads remove meanwhile. But two bodies whose better partners have all gone with
// others are a pair of the serial result, so it can only miss pairs, or remove the same ones again.
fn pair_off(thread: Thread) {
    if thread.index >= status.count {
        return;
    }
    var at = choices[thread.index].partner;
    if at == NOBODY || at < thread.index || choices[at].partner != thread.index {
        return;
    }
    remove_pair(thread.index, at);
    // The body that chose `at`, and one to go on from if this way leads nowhere.
    var chooser = NOBODY;
    var spare = thread.index;
    iterations_left = chain_iterations();
    while at != NOBODY {
        let best = best_now(at);
        if best.partner == NOBODY {
            at = spare;
            spare = NOBODY;
            chooser = NOBODY;
        } else if best.partner == chooser && !best.taken {
            remove_pair(at, chooser);
            spare = chooser;
            chooser = NOBODY;
        } else {
            chooser = select(at, NOBODY, best.taken);
            at = best.partner;
        }
    }
}
