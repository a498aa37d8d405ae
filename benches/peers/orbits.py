"""Planetary systems beside REBOUND: their speed, and the numbers that the tests expect."""

import json
import sys
import tomllib
from collections.abc import Iterator
from functools import partial
from math import tau
from pathlib import Path
from typing import Any

from programs import HERE, OUT, command, output
from table import Row, duel


def rebound(*arguments: object) -> Any:
    """Its wheel, since the build with OpenMP takes many times as long for a few bodies."""
    wheel = f"PYTHONPATH={OUT / 'rebound-wheel'}"
    return json.loads(output("env", wheel, sys.executable, HERE / "rebound_orbits.py", *arguments))


def system(name: str, tracers: int) -> Path:
    path = OUT / f"{name.replace(' ', '-')}.csv"
    rebound("write", name, tracers, path)
    return path


def seconds(table: Path, integrator: str, dt: float, steps: int) -> float:
    scene = table.with_suffix(".toml")
    scene.write_text(f"""
        dimensions = 3
        precision = "f64"
        integrator = "{integrator}"
        dt = {dt}
        steps = {steps}
        bodies = [{{ file = "{table.name}" }}]
        forces = [{{ type = "gravity" }}]
    """)
    return float(command(scene)["seconds"]) / steps


def race(workload: str, table: Path, integrators: tuple[str, str], dt: float, steps: int, target: float) -> Row:
    ours = partial(seconds, table, integrators[0], dt, steps)
    theirs = partial(rebound, "seconds", table, integrators[1].lower(), dt, steps)
    return duel(f"{workload}, `{integrators[0]}`", ours, f"REBOUND's {integrators[1]}", theirs, target, rounds=7)


def planets() -> Iterator[Row]:
    table, workload = system("solar system", 0), "Sun and 8 planets"
    yield race(workload, table, ("leapfrog", "leapfrog"), 0.05, 2_000_000, 1.5)
    yield race(workload, table, ("wisdom-holman", "WHFast"), 0.05, 1_000_000, 1.5)
    yield race(workload + ", a year", table, ("radau", "IAS15"), tau, 100, 1.5)
    if "avx512" in Path("/proc/cpuinfo").read_text():
        yield race(workload, table, ("wisdom-holman", "WHFast512"), 0.05, 2_000_000, 0)


def asteroids() -> Iterator[Row]:
    table = system("outer solar system", 10_000)
    yield race("Sun, 4 giants and 10,000 tracers", table, ("wisdom-holman", "WHFast"), 0.5, 1000, 6)


def expected() -> Iterator[Row]:
    for name in "outer-planets", "kozai":
        scene, table = HERE.parent.parent / f"apps/motes/tests/scenes/{name}.toml", OUT / f"{name}.csv"
        keys = tomllib.loads(scene.read_text())
        command(scene, "--set", "steps=0", "--final", table)
        samples = min(keys["steps"], 10_000)
        found = rebound("follow", table, keys["forces"][0]["g"], keys["dt"] * keys["steps"] / samples, samples)
        print(name, found, file=sys.stderr)
    yield from ()
