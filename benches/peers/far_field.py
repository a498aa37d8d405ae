"""The tree solvers: the pyramid beside its peers, and the multipole solver beside the pyramid."""

import math
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from programs import OUT, dump, in_python, motes
from table import Row, duel, duration, timed

SOFTENING = {"ring": 0.004, "sphere": 0.01}
# Each peer's opening angles bracket the error that the pyramid has at its default.
THETAS = {
    "ring": {"falcON": [0.06, 0.1, 0.2], "pytreegrav": [0.5, 0.7, 0.9]},
    "sphere": {"falcON": [0.25, 0.32, 0.45], "pytreegrav": [0.7, 0.85, 1.0]},
}


def time_at(error: float, curve: list[Any]) -> float:
    """Interpolates a peer's time at a median error. Beyond its curve, it gets the nearest end's time."""
    points = np.log(sorted((point["errors"][0], point["seconds"]) for point in curve))
    return math.exp(np.interp(math.log(error), points[:, 0], points[:, 1]))


def errors(name: str, count: int, *options: object) -> str:
    median, tail = motes(name, count, "--errors", "--repeats", 1, *options)["errors"]
    return f"error {median:.1e}, 99th percentile {tail:.1e}"


def pyramid() -> Iterator[Row]:
    for name, count in [(name, count) for count in (100_000, 1_000_000) for name in SOFTENING]:
        path, ours = dump(name, count), motes(name, count, "--errors")
        curves = {peer: in_python(peer, path, SOFTENING[name], *thetas) for peer, thetas in THETAS[name].items()}
        theirs, peer = min((time_at(ours["errors"][0], curve), peer) for peer, curve in curves.items())
        target = 3 if (name, count) == ("sphere", 1_000_000) else 8
        yield Row(f"Pyramid, {name} of {count:,} ({errors(name, count)})", [ours["seconds"]], peer, [theirs], target)


def multipole() -> Iterator[Row]:
    cases: list[tuple[str, int, list[object], list[object], float]] = [
        ("sphere", 100_000, [], [], 2),
        ("sphere", 1_000_000, [], [], 2.5),
        ("sphere", 100_000, ["--tolerance", 1e-5], ["--theta", 0.178], 3.5),
        ("clumps", 200_000, [], [], 1.6),
        ("ring", 100_000, [], [], 1.1),
        ("ring", 1_000_000, [], [], 1.4),
    ]
    for name, count, our_options, their_options, target in cases:
        solver = f"multipole-{name}"
        workload = f"Multipole, {name} of {count:,} ({errors(solver, count, *our_options)})"
        peer = f"the pyramid ({errors(name, count, *their_options)})"
        ours, theirs = timed(solver, count, *our_options), timed(name, count, *their_options)
        yield duel(workload, ours, peer, theirs, target, rounds=5)
    path, sphere = dump("sphere", 100_000), timed("multipole-sphere", 100_000)
    yield duel("Multipole, sphere of 100,000", sphere, "falcON", lambda: in_python("falcON", path, 0.01, 0.3)[0]["seconds"], 20)


def multirate() -> Iterator[Row]:
    plain = timed("dust-ring", 150_000, "--steps", 48, "--repeats", 1)
    for name, solver in ("dust-ring", "the pyramid"), ("multipole-dust-ring", "the multipole solver"):
        paced = timed(name, 150_000, "--steps", 48, "--repeats", 1, "--every", 8)
        yield duel(f"Ring step, 150,000 grains, {solver} in one step of 8", paced, "W3", plain, 2.3, rounds=3)


def time_against_error() -> Iterator[Row]:
    count, softening = 100_000, SOFTENING["sphere"]
    path = dump("sphere", count)
    tolerances: list[list[object]] = [[1e-2], [3e-3], [1e-3], [3e-4], [1e-4], [3e-5], [1e-5], [1e-6, "--double"]]
    curves: dict[str, Callable[[], Any]] = {
        "multipole": lambda: [motes("multipole-sphere", count, "--errors", "--tolerance", *at) for at in tolerances],
        "pyramid": lambda: [motes("sphere", count, "--errors", "--theta", at) for at in (0.18, 0.35, 0.59, 1)],
        "falcON": lambda: in_python("falcON", path, softening, 0.15, 0.3, 0.5, 0.8),
        "pytreegrav": lambda: in_python("pytreegrav", path, softening, 0.35, 0.6, 1),
        "fmm3dpy": lambda: in_python("fmm3dpy", path, 1e-1, 1e-3),
    }
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.subplots()
    for label, measure in curves.items():
        points = sorted((point["errors"][0], point["seconds"]) for point in measure())
        axes.loglog(*zip(*points), "o-", label=label)
        print(label, *(f"{error:.1e}: {duration(time)}" for error, time in points), sep="  ", file=sys.stderr)
    axes.set(title=f"A sphere of {count:,} bodies", xlabel="median relative error", ylabel="seconds")
    axes.legend()
    figure.savefig(OUT / "time-against-error.png", dpi=90)
    yield from ()
