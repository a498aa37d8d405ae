var<storage, read_write> questions: array<array<f32, 3>>;
var<storage, read_write> answers: array<array<f32, PROBES>>;

fn answer(thread: Thread) {
    if thread.index < status.count {
        answers[thread.index] = probe(questions[thread.index]);
    }
}
