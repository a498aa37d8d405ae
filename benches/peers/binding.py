"""What Python adds to the engine's own time."""

import json
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from programs import OUT, TARGET, output
from table import Row, best_of, duel, duration


def overhead() -> Iterator[Row]:
    import motes

    def seconds(work: Callable[[], object], number: int = 1) -> float:
        return timeit.timeit(work, number=number) / number

    swarm = motes.Simulation("swarm", {"dt": 0.25})
    singly = best_of(5, lambda: timeit.timeit("swarm.step(1)", number=100_000, globals={"swarm": swarm}) / 100_000)
    # Against steps in one batch, so Rust's own cost of a call counts as Python's.
    yield duel(
        "`step(1)` of `swarm`",
        singly,
        "a step among many",
        best_of(5, lambda: seconds(partial(swarm.step, 100_000)) / 100_000),
        0,
        5,
    )

    for dimensions in 2, 3:
        ball = motes.Simulation({"dt": 1, "dimensions": dimensions, "bodies": {"shape": "ball", "count": 1_000_000}})
        times = [seconds(partial(getattr, ball, "position")) for _ in range(21)]
        print(f"A million positions in {dimensions}D: {duration(float(np.median(times)))}", file=sys.stderr)

    (OUT / "sphere.toml").write_text("""
        dimensions = 3
        dt = 0.01
        bodies = [{ shape = "plummer", count = 100_000, total_mass = 1 }]
        forces = [{ type = "gravity", solver = "multipole", softening = { type = "plummer", length = 0.01 } }]
    """)
    sphere = motes.Simulation(OUT / "sphere.toml")
    position, mass = sphere.position, sphere.mass
    ours = best_of(3, partial(seconds, partial(motes.accelerations, position, mass, 0.01)))

    def command() -> float:
        line = TARGET / "release/motes", "forces", OUT / "sphere.toml", "--out", OUT / "sphere.npy", "--json"
        return float(json.loads(output(*line))["seconds"])

    name = "`accelerations` of 100,000"
    yield duel(name, ours, "`motes forces`", best_of(3, command), 0.87, 11)
    yield duel(name, ours, "a loaded simulation, again", best_of(3, partial(seconds, sphere.accelerations)), 0, 11)
    yield duel(
        "`potentials` of 100,000", partial(seconds, partial(motes.potentials, position, mass, 0.01)), name, ours, 0
    )
