struct Logged { frame_index: u32, kind: u32, first_id: u32, second_id: u32, speed: f32 }

var<storage, read_write> events: array<Logged>;

// A full log does not stop the batch, so that one attempt finds how much room all of it needs.
fn log_event(kind: u32, first_id: u32, second_id: u32, speed: f32) {
    let place = atomicAdd(&status.events, 1u);
    if place < events_budget() {
        events[place] = Logged(frame.index, kind, first_id, second_id, speed);
    } else {
        atomicMax(&status.needs[events_slot()], place + 1u);
    }
}
