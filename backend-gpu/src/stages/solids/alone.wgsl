// A team of one thread, which needs no barrier.

fn team_max(value: u32) -> u32 {
    return value;
}

fn next_phase() -> u32 {
    return select(DONE, job.phase, fuel > 0u);
}

fn resolve_alone(thread: Thread) {
    if thread.index < sweep.solids {
        job = jobs[thread.index];
        if job.phase != DONE && !needs_team(job) {
            work_on_job();
            jobs[thread.index] = job;
        }
    }
}
