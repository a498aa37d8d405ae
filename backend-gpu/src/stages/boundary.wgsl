fn travel(thread: Thread) {
    let index = thread.index;
    if index >= status.count {
        return;
    }
    let moved = travelled(array(position_of(index), narrow(bodies[index].velocity)));
    if blown_up(moved[0], moved[1]) {
        report_blow_up(index);
    }
    let inside = wrapped(slide(), moved);
    bodies[index].position = widen(inside[0]);
    bodies[index].velocity = widen(inside[1]);
}
