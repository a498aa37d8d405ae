// Half of a Wisdom-Holman drift. A thread sums each run of bodies, and then one thread sums the runs.

// The sums of some bodies, and the one among them that no other outranks.
struct Run { survey: Survey, recoil: Recoil, heaviest: u32 }
struct Orbits { all: Run, centre: Heliocentre, shift: Shift, runs: array<Run> }

var<storage, read_write> orbits: Orbits;
// By body.
var<storage, read_write> recoils: array<Recoil>;

fn run_count() -> u32 {
    return (massive_count() + RUN - 1u) / RUN;
}

fn empty_run() -> Run {
    let zero = literal(0u);
    return Run(Survey(Vector(zero), zero), Recoil(Vector(zero), Vector(zero)), NOBODY);
}

fn heavier(best: u32, index: u32) -> u32 {
    if best == NOBODY || outranks(bodies[index].mass, is_fixed(index), bodies[best].mass, is_fixed(best)) {
        return index;
    }
    return best;
}

fn survey_runs(thread: Thread) {
    if thread.index < run_count() {
        var run = empty_run();
        for (var place = thread.index * RUN; place < min((thread.index + 1u) * RUN, massive_count()); place++) {
            let index = massive_at(place);
            run.survey = join_surveys(run.survey, survey_of(bodies[index].mass, narrow(bodies[index].velocity)));
            run.heaviest = heavier(run.heaviest, index);
        }
        orbits.runs[thread.index] = run;
    }
}

fn find_centre(thread: Thread) {
    if thread.index > 0u {
        return;
    }
    var sum = empty_run();
    if first_run() > 0u {
        sum = orbits.all;
    }
    for (var run = first_run(); HAS_PRIMARY != 0u && run < min(end_run(), run_count()); run++) {
        sum.survey = join_surveys(sum.survey, orbits.runs[run].survey);
        sum.heaviest = heavier(sum.heaviest, orbits.runs[run].heaviest);
    }
    var primary = Particle();
    var fixed = false;
    if sum.heaviest != NOBODY {
        primary = particle_of(sum.heaviest);
        fixed = is_fixed(sum.heaviest);
    }
    orbits.all = sum;
    orbits.centre = heliocentre(sum.survey, primary, fixed);
    status.primary = sum.heaviest;
}

fn motion_of(index: u32) -> array<Vector, 2> {
    return array(position_of(index), narrow(bodies[index].velocity));
}

fn set_motion(index: u32, motion: array<Vector, 2>) {
    bodies[index].position = widen(motion[0]);
    bodies[index].velocity = widen(motion[1]);
}

fn follow_orbits(thread: Thread) {
    let index = thread.index;
    if index < status.count {
        let mass = select(bodies[index].mass, 0.0, is_tracer(index));
        let after = orbit(orbits.centre, motion_of(index), mass, is_fixed(index) || index == status.primary);
        set_motion(index, array(after[0], after[1]));
        recoils[index] = Recoil(after[2], after[3]);
    }
}

fn sum_recoils(thread: Thread) {
    if thread.index < run_count() {
        var sum = empty_run().recoil;
        for (var place = thread.index * RUN; place < min((thread.index + 1u) * RUN, massive_count()); place++) {
            sum = join_recoils(sum, recoils[massive_at(place)]);
        }
        orbits.runs[thread.index].recoil = sum;
    }
}

fn find_shift(thread: Thread) {
    if thread.index > 0u {
        return;
    }
    var sum = orbits.all.recoil;
    for (var run = first_run(); HAS_PRIMARY != 0u && run < min(end_run(), run_count()); run++) {
        sum = join_recoils(sum, orbits.runs[run].recoil);
    }
    orbits.all.recoil = sum;
    orbits.shift = shift_of(orbits.centre, sum);
}

fn finish_orbits(thread: Thread) {
    let index = thread.index;
    if index < status.count {
        let after = finish(orbits.shift, motion_of(index), index == status.primary, is_fixed(index));
        set_motion(index, after.motion);
        if after.blown {
            report_blow_up(index);
        }
    }
}
