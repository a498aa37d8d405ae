"""Runs Motes and the peers that are programs of their own. Times are in seconds."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
TARGET = HERE.parent.parent / "target"
OUT = TARGET / "peers"


def output(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def motes(name: str, count: int, *options: object) -> Any:
    return json.loads(output(TARGET / "release/workload", name, count, *options))


def command(*arguments: object) -> Any:
    """The summary of `motes run`."""
    return json.loads(output(TARGET / "release/motes", "run", "--json", *arguments))


def release_1(name: str, count: int, *options: object) -> float:
    return float(json.loads(output(OUT / "release-1/bin/workload", name, count, *options))["seconds"])


def dump(name: str, count: int, warm_up: int = 0) -> Path:
    """Writes the bodies that Motes is timed on, so that a peer gets the same."""
    path = OUT / f"{name}-{count}-{warm_up}.f64"
    output(TARGET / "release/workload", name, count, "--warm-up", warm_up, "--dump", path)
    return path


def read(path: Path) -> NDArray[np.float64]:
    """Rows of x y z vx vy vz mass radius."""
    return np.fromfile(path, "<f8").reshape(-1, 8)


def particular(path: Path, softening: float, mode: str) -> float:
    return float(output(OUT / "particular/release/motes-peer-particular", path, softening, mode))


def broadphase() -> dict[str, float]:
    return dict(json.loads(output(OUT / "broadphase/release/motes-peer-broadphase")))


def in_python(peer: str, *arguments: object) -> Any:
    """Each has a process to itself: their thread pools would compete, and falcON is under the GPL."""
    return json.loads(output(sys.executable, HERE / "libraries.py", peer, *arguments).splitlines()[-1])


def lammps(path: Path, stiffness: float, damping: float, warm_up: int, steps: int) -> float:
    rows = read(path)
    low, high = rows[:, :2].min() - 10, rows[:, :2].max() + 10
    atoms = [f"{n} 1 1 1 {row[0]} {row[1]} 0" for n, row in enumerate(rows, 1)]
    velocities = [f"{n} {row[3]} {row[4]} 0 0 0 0" for n, row in enumerate(rows, 1)]
    header = ["discs", "", f"{len(rows)} atoms", "1 atom types", f"{low} {high} xlo xhi", f"{low} {high} ylo yhi"]
    sections = ["-0.5 0.5 zlo zhi", "", "Atoms", "", *atoms, "", "Velocities", "", *velocities, ""]
    (OUT / "discs.data").write_text("\n".join(header + sections))
    # LAMMPS damps with the reduced mass, and Motes with twice that.
    (OUT / "discs.in").write_text(f"""
        dimension 2
        atom_style sphere
        newton off
        comm_modify vel yes
        read_data "{OUT / "discs.data"}"
        set type 1 mass 1
        pair_style gran/hooke {stiffness} 0 {2 * damping} 0 0 0
        pair_coeff * *
        neighbor 0.5 bin
        neigh_modify delay 0
        fix move all nve
        timestep 0.001
        run {warm_up}
        run {steps}
    """)
    return run_lammps(OUT / "discs.in") / steps


def run_lammps(script: Path) -> float:
    """With a rank for each core. Returns the time of its last run."""
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    loopback = ["--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]
    ranks = ["-n", len(os.sched_getaffinity(0)), "--use-hwthread-cpus"]
    log = output("mpirun", *as_root, *loopback, *ranks, "lmp", "-log", "none", "-in", script)
    return float(re.findall(r"Loop time of (\S+)", log)[-1])
