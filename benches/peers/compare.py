"""Times Motes beside its peers on the same inputs, in turns, and writes the table and its plots."""

import math
import sys
from collections.abc import Iterator
from functools import partial

import binding
import far_field
import formulas
import grains
import orbits
import programs
import ranks
import rings
from far_field import SOFTENING
from matplotlib.figure import Figure
from programs import OUT, dump, in_python, motes
from table import Row, duel, duration, timed


def direct_sum() -> Iterator[Row]:
    for suffix, masses in ("", "equal"), ("-mixed", "unequal"):
        for name, dimensions in ("ring", "2"), ("sphere", "3"):
            theirs = partial(programs.particular, dump(name + suffix, 16384), SOFTENING[name], dimensions)
            ours = timed(f"direct-{name}{suffix}", 16384, "--repeats", 10)
            yield duel(f"Direct sum, 16,384 {masses} masses, {dimensions}D", ours, "`particular`", theirs, 1.3, rounds=5)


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
    runs = [programs.broadphase() for _ in range(5)]
    ours, theirs = ([run[name] / 1000 for run in runs] for name in ("motes_ms", "parry3d_ms"))
    yield Row("All pairs, 100,000 moving boxes", ours, "`parry3d`", theirs, 2)


def direct_sum_on_the_gpu() -> Iterator[Row]:
    device = motes("direct-sphere", 64, "--backend", "gpu")["device"]
    theirs = partial(programs.particular, dump("sphere", 16384), SOFTENING["sphere"], "gpu")
    ours = timed("direct-sphere", 16384, "--backend", "gpu")
    yield duel(f"Direct sum, 16,384 bodies, 3D, on {device}", ours, "`particular`", theirs, 0.8)


def threads() -> Iterator[Row]:
    two, one = (timed("dust-ring", 150_000, "--steps", 20, "--threads", count) for count in (2, 1))
    yield duel("Ring step, 150,000 grains, two threads", two, "Motes on one thread", one, 1.7)


def release_1() -> Iterator[Row]:
    """So small a change is under the noise of one pair, so there are many."""
    cases: list[tuple[str, str, int, list[object]]] = [
        ("W1", "direct-ring", 16384, []),
        ("W1", "direct-sphere-mixed", 16384, []),
        ("W2", "ring", 100_000, []),
        ("W2", "sphere", 100_000, []),
        ("W3", "dust-ring", 20_000, ["--steps", 20]),
        ("W4", "discs", 100_000, ["--warm-up", 50, "--steps", 100, "--repeats", 1]),
        ("W6", "direct-sphere", 8192, ["--backend", "gpu", "--repeats", 1]),
    ]
    for label, name, count, options in cases:
        theirs = partial(programs.release_1, name, count, *options)
        yield duel(f"{label}, `{name}` of {count:,}", timed(name, count, *options), "release 1", theirs, 0.95, rounds=11)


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
            print(name, backend, *(duration(run["seconds"]) for run in runs), sep="  ", file=sys.stderr)
        axes.set(title=name, xlabel="bodies", ylabel="seconds a step")
        axes.legend()
    figure.savefig(OUT / "time-against-bodies.png", dpi=90)
    yield from ()


WORKLOADS = {
    "W1": direct_sum,
    "W2": far_field.pyramid,
    "W3": ring_step,
    "W4": contacts,
    "W5": broadphase,
    "W6": direct_sum_on_the_gpu,
    "W7": far_field.multipole,
    "W8": far_field.multirate,
    "W9": orbits.planets,
    "W10": orbits.asteroids,
    "W11": grains.rough_spheres,
    "W12": formulas.melt,
    "W13": rings.patch,
    "W14": ranks.two_ranks,
    "rank-memory": ranks.memory,
    "traffic": ranks.traffic,
    "attractor": formulas.attractor,
    "python": binding.overhead,
    "orbits": orbits.expected,
    "grains": grains.classics,
    "wakes": rings.wakes,
    "errors": far_field.time_against_error,
    "release-1": release_1,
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
