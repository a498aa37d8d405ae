"""Times Motes beside its peers on the same inputs, in turns, and writes the table and its plots."""

import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import programs
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter
from programs import OUT, dump, in_python, motes

SOFTENING = {"ring": 0.004, "sphere": 0.01}
# Each peer's opening angles bracket the error that Motes has at its default.
THETAS = {
    "ring": {"Motes": [0.2, 0.26, 0.4, 0.5], "falcON": [0.06, 0.1, 0.2], "pytreegrav": [0.5, 0.7, 0.9]},
    "sphere": {"Motes": [0.35, 0.45, 0.75, 0.9], "falcON": [0.25, 0.32, 0.45], "pytreegrav": [0.7, 0.85, 1.0]},
}


@dataclass
class Row:
    workload: str
    ours: float
    peer: str
    theirs: float
    target: float

    def __str__(self) -> str:
        times = f"{milliseconds(self.ours)} | {self.peer} | {milliseconds(self.theirs)}"
        return f"| {self.workload} | {times} | {self.theirs / self.ours:.3g}× | {self.target:g}× |"


def milliseconds(seconds: float) -> str:
    return f"{float(f'{1000 * seconds:.3g}'):,g} ms"


def timed(name: str, count: int, *options: object) -> Callable[[], float]:
    return lambda: float(motes(name, count, *options)["seconds"])


def best_in_turns(*contenders: Callable[[], float], rounds: int) -> list[float]:
    return [min(times) for times in zip(*([time() for time in contenders] for _ in range(rounds)))]


def duel(
    workload: str, ours: Callable[[], float], peer: str, theirs: Callable[[], float], target: float, rounds: int = 3
) -> Row:
    our_best, their_best = best_in_turns(ours, theirs, rounds=rounds)
    return Row(workload, our_best, peer, their_best, target)


def direct_sum() -> Iterator[Row]:
    for suffix, masses in ("", "equal"), ("-mixed", "unequal"):
        for name, dimensions in ("ring", "2"), ("sphere", "3"):
            theirs = partial(programs.particular, dump(name + suffix, 16384), SOFTENING[name], dimensions)
            ours = timed(f"direct-{name}{suffix}", 16384, "--repeats", 10)
            yield duel(f"Direct sum, 16,384 {masses} masses, {dimensions}D", ours, "`particular`", theirs, 1.3, rounds=5)


def time_at(error: float, curve: list[Any]) -> float:
    """Interpolates a peer's time at a median error. Beyond its curve, it gets the nearest end's time."""
    points = np.log(sorted((point["errors"][0], point["seconds"]) for point in curve))
    return math.exp(np.interp(math.log(error), points[:, 0], points[:, 1]))


def far_field() -> Iterator[Row]:
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    cases = [(name, count) for count in (100_000, 1_000_000) for name in SOFTENING]
    for axes, (name, count) in zip(figure.subplots(2, 2).flat, cases):
        path, thetas = dump(name, count), THETAS[name]
        settings: list[list[object]] = [[], *(["--theta", theta] for theta in thetas["Motes"])]
        ours = [motes(name, count, "--errors", *options) for options in settings]
        default, peers = ours[0], {}
        for peer in "falcON", "pytreegrav":
            peers[peer] = in_python(peer, path, SOFTENING[name], *thetas[peer])
            for point, options in zip(ours, settings):
                point["seconds"] = min(point["seconds"], timed(name, count, *options)())
        for label, curve in {"Motes": ours, **peers}.items():
            points = sorted((point["errors"][0], point["seconds"]) for point in curve)
            axes.loglog(*zip(*points), "o-", label=label)
            listed = (f"{error:.1e}: {milliseconds(time)}" for error, time in points)
            print(name, count, label, *listed, sep="  ", file=sys.stderr)
        axes.loglog(default["errors"][0], default["seconds"], "k*", markersize=12, label="default theta")
        axes.set(title=f"{name}, {count:,} bodies", xlabel="median relative error", ylabel="seconds")
        axes.xaxis.set_minor_formatter(NullFormatter())
        median, tail = default["errors"]
        theirs, peer = min((time_at(median, curve), peer) for peer, curve in peers.items())
        workload = f"Pyramid, {name} of {count:,} (error {median:.1e}, 99th percentile {tail:.1e})"
        yield Row(workload, default["seconds"], peer, theirs, 3 if (name, count) == cases[-1] else 8)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.savefig(OUT / "time-against-error.png", dpi=90)


def ring_step() -> Iterator[Row]:
    # REBOUND takes seconds for each step of the last.
    for count, warm_up, steps in (20_000, 0, 50), (150_000, 0, 50), (20_000, 2000, 50), (150_000, 2000, 5):
        path = dump("dust-ring", count, warm_up)
        theirs = partial(in_python, "REBOUND", path, steps)
        ours = timed("dust-ring", count, "--from", path, "--steps", steps, "--repeats", 2)
        workload = f"Ring step, {count:,} grains" + (", in moonlets" if warm_up else "")
        yield duel(workload, ours, "REBOUND", theirs, 10, rounds=2)


def contacts() -> Iterator[Row]:
    stiffness, decay = 1e4, -math.log(0.9)
    damping = math.sqrt(2 * stiffness) * decay / math.hypot(math.pi, decay)
    theirs = partial(programs.lammps, dump("discs", 100_000), stiffness, damping, 200, 500)
    ours = timed("discs", 100_000, "--warm-up", 200, "--steps", 500)
    yield duel("Contacts, 100,000 discs", ours, "LAMMPS", theirs, 1.5)


def broadphase() -> Iterator[Row]:
    times = programs.broadphase()
    yield Row("All pairs, 100,000 moving boxes", times["motes_ms"] / 1000, "`parry3d`", times["parry3d_ms"] / 1000, 2)


def direct_sum_on_the_gpu() -> Iterator[Row]:
    device = motes("direct-sphere", 64, "--backend", "gpu")["device"]
    theirs = partial(programs.particular, dump("sphere", 16384), SOFTENING["sphere"], "gpu")
    ours = timed("direct-sphere", 16384, "--backend", "gpu")
    yield duel(f"Direct sum, 16,384 bodies, 3D, on {device}", ours, "`particular`", theirs, 0.8)


def threads() -> Iterator[Row]:
    two, one = (timed("dust-ring", 150_000, "--steps", 20, "--threads", count) for count in (2, 1))
    yield duel("Ring step, 150,000 grains, two threads", two, "Motes on one thread", one, 1.7)


def scaling() -> Iterator[Row]:
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    for axes, name in zip(figure.subplots(1, 3), ("dust-ring", "discs", "sphere")):
        for backend in "cpu", "gpu", "embedded":
            software = "software" in motes(name, 100, "--backend", backend)["device"]
            # A software GPU takes minutes for one step of a million.
            most = 8000 if backend == "embedded" else 100_000 if software else 1_000_000
            counts = [count for count in (100, 1000, 8000, 100_000, 1_000_000) if count <= most]
            options = ["--backend", backend, "--repeats", 1 if software else 3, "--steps"]
            budget = 100_000 if software or backend == "embedded" else 20_000_000
            runs = [motes(name, count, *options, max(1, min(50, budget // count))) for count in counts]
            label = backend + (" (software)" if software else "")
            axes.loglog(counts, [run["seconds"] for run in runs], "o-", label=label)
            print(name, backend, *(milliseconds(run["seconds"]) for run in runs), sep="  ", file=sys.stderr)
        axes.set(title=name, xlabel="bodies", ylabel="seconds a step")
        axes.legend()
    figure.savefig(OUT / "time-against-bodies.png", dpi=90)
    yield from ()


WORKLOADS = {
    "W1": direct_sum,
    "W2": far_field,
    "W3": ring_step,
    "W4": contacts,
    "W5": broadphase,
    "W6": direct_sum_on_the_gpu,
    "threads": threads,
    "scaling": scaling,
}


def main(names: list[str]) -> None:
    if not set(names) <= set(WORKLOADS):
        sys.exit(f"Choose from {', '.join(WORKLOADS)}.")
    lines = ["| | Workload | Motes | Fastest peer | Its time | Ratio | Target |", "| --- " * 7 + "|"]
    print(*lines, sep="\n")
    for name in names or WORKLOADS:
        for row in WORKLOADS[name]():
            lines.append(f"| {name} {row}")
            print(lines[-1], flush=True)
            (OUT / "table.md").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
