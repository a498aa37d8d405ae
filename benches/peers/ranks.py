"""MPI ranks on one machine: their speed and memory beside one process, and what they send."""

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from programs import HERE, OUT, TARGET, dump, output, read
from table import Row, duel

GRAINS_A_RANK = 50_000


def ring(count: int, warm_up: int = 0) -> Path:
    """The scene of W3."""
    np.save(OUT / "ring.npy", read(dump("dust-ring", count, warm_up)).astype("<f4"))
    (OUT / "ring.toml").write_text("""
        dt = 0.002
        bodies = [{ file = "ring.npy", columns = ["x", "y", "z", "vx", "vy", "vz", "mass", "radius"] }]
        forces = [
            { type = "gravity", softening = { type = "plummer", length = 0.004 } },
            { type = "attractor", mass = 0.066 },
            { type = "contact", stiffness = 5000, damping = 30 },
        ]
    """)
    return OUT / "ring.toml"


def run(ranks: int | None, scene: Path, steps: int, *options: object) -> Any:
    """The summary of a run with one thread in each rank, and the peak of each rank's memory in MB."""
    peaks = OUT / "peaks.txt"
    peaks.unlink(missing_ok=True)
    launcher = [HERE.parent.parent / "scripts/mpirun", ranks] if ranks else []
    line = [TARGET / "release/motes", "run", scene, "--steps", steps, "--threads", 1, "--json", *options]
    summary = json.loads(output(*launcher, "time", "--format=%M", "--append", "--output", peaks, *line))
    return summary | {"peaks": [round(int(kibibytes) * 1.024e-3) for kibibytes in peaks.read_text().split()]}


def race(name: str, scene: Path, steps: int, target: float) -> Row:
    hashes = set()

    def seconds(ranks: int | None) -> float:
        summary = run(ranks, scene, steps)
        hashes.add(summary["hash"])
        return float(summary["seconds"]) / steps

    row = duel(name, partial(seconds, 2), "one process of one thread", partial(seconds, None), target, rounds=5)
    if len(hashes) > 1:
        sys.exit(f"The hashes differ: {hashes}")
    return row


def two_ranks() -> Iterator[Row]:
    yield race("Ring step, 1,000,000 grains, two ranks", ring(1_000_000), 30, 1.6)
    yield race("Ring step, 150,000 grains in moonlets, two ranks", ring(150_000, 2000), 50, 0)


def memory() -> Iterator[Row]:
    scene = ring(4_000_000)
    for ranks in None, 8:
        summary = run(ranks, scene, 20, "--checkpoint", OUT / "ring.checkpoint", "--final", OUT / "last.npy")
        print(f"{summary['device']}: hash {summary['hash']}, peaks of {summary['peaks']} MB", file=sys.stderr)
    yield from ()


def traffic() -> Iterator[Row]:
    """The difference of two runs leaves out the first dealing of the bodies."""
    for ranks in 2, 4, 8, 16, 32:
        scene = ring(GRAINS_A_RANK * ranks)
        short, long = (run(ranks, scene, steps)["traffic"] for steps in (2, 50))
        each = {kind: round((long[kind] - short[kind]) / 48) for kind in long}
        print(f"{ranks} ranks of {GRAINS_A_RANK:,} grains, a step: {each}", file=sys.stderr)
    yield from ()
