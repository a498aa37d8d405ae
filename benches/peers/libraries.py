"""Times one of the peers that are Python libraries, and prints JSON: libraries.py PEER FILE ARGUMENT..."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from programs import read

Array = NDArray[np.float64]


def sample(count: int) -> NDArray[np.int_]:
    return np.arange(1000) * (count - 1) // 999


def score(evaluate: Callable[[], Array], exact: Array) -> dict[str, Any]:
    """The best time, and the median and 99th percentile of the relative error."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 3:
        start = time.perf_counter()
        found = evaluate()
        times.append(time.perf_counter() - start)
    errors = np.linalg.norm(found[sample(len(found))] - exact, axis=1) / np.linalg.norm(exact, axis=1)
    return {"seconds": min(times), "errors": np.percentile(errors, [50, 99]).tolist()}


def direct(positions: Array, masses: Array, softening: float) -> Array:
    def field(target: Array) -> Array:
        offsets = positions - target
        squared = np.einsum("ij,ij->i", offsets, offsets) + softening**2
        return np.asarray((masses / np.where(squared > 0, squared * np.sqrt(squared), 1)) @ offsets)

    return np.array([field(target) for target in positions[sample(len(positions))]])


def fmm3d(rows: Array, *precisions: float) -> list[dict[str, Any]]:
    from fmm3dpy import lfmm3d

    # It cannot soften, so it is scored against a direct sum that does not.
    sources, masses = np.asfortranarray(rows[:, :3].T), rows[:, 6].copy()

    def evaluate(precision: float) -> Any:
        return 4 * np.pi * lfmm3d(eps=precision, sources=sources, charges=masses, pg=2).grad.T

    exact = direct(rows[:, :3].copy(), masses, 0)
    return [score(partial(evaluate, precision), exact) for precision in precisions]


def falcon(rows: Array, softening: float, *thetas: float) -> list[dict[str, Any]]:
    from tambora.dynamics.forces.self_gravity.falcON._falcon import gravity

    positions, masses = rows[:, :3].copy(), rows[:, 6].copy()

    def evaluate(theta: float) -> Any:
        return gravity(positions, masses, softening, theta=theta, kernel=0)[0]

    exact = direct(positions, masses, softening)
    return [score(partial(evaluate, theta), exact) for theta in thetas]


def pytreegrav(rows: Array, softening: float, *thetas: float) -> list[dict[str, Any]]:
    from pytreegrav import Accel, AccelTarget

    # It softens with a spline, so it is scored against a direct sum with the same.
    positions, masses, lengths = rows[:, :3].copy(), rows[:, 6].copy(), np.full(len(rows), 2.8 * softening)
    chosen = sample(len(rows))
    exact = AccelTarget(positions[chosen], positions, masses, lengths[chosen], lengths, method="bruteforce")
    evaluate = partial(Accel, quadrupole=True, parallel=True, method="tree")
    evaluate(positions[:5000], masses[:5000], lengths[:5000])
    return [score(partial(evaluate, positions, masses, lengths, theta=theta), exact) for theta in thetas]


def rebound(rows: Array, steps: float) -> float:
    from rebound import Simulation

    simulation = Simulation()
    simulation.integrator, simulation.dt = "leapfrog", 0.002
    simulation.root_size = 2.5 * np.abs(rows[:, :3]).max()
    simulation.boundary, simulation.gravity, simulation.collision = "open", "tree", "tree"
    simulation.collision_resolve, simulation.opening_angle2, simulation.softening = "hardsphere", 0.25, 0.004
    simulation.add(m=0.066)
    # REBOUND keeps the order that it is given, and is up to three times as fast if neighbours come together.
    for x, y, _, vx, vy, _, mass, radius in rows[np.lexsort((rows[:, 0], np.floor(50 * rows[:, 1])))]:
        simulation.add(m=mass, r=radius, x=x, y=y, vx=vx, vy=vy)
    start = time.perf_counter()
    simulation.steps(int(steps))
    return (time.perf_counter() - start) / steps


def rebound_patch(rows: Array, side: float, g: float, steps: float) -> float:
    from rebound import Simulation

    simulation = Simulation()
    simulation.integrator, simulation.dt, simulation.G, simulation.OMEGA = "sei", 0.004, g, 1
    simulation.root_size, simulation.N_ghost_x, simulation.N_ghost_y = side, 1, 1
    simulation.boundary, simulation.gravity, simulation.collision = "shear", "tree", "tree"
    simulation.collision_resolve, simulation.opening_angle2 = "hardsphere", 0.59**2
    for x, y, z, vx, vy, vz, mass, radius in rows[np.lexsort((rows[:, 0], np.floor(rows[:, 1] / 4)))]:
        simulation.add(m=mass, r=radius, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
    start = time.perf_counter()
    simulation.steps(int(steps))
    return (time.perf_counter() - start) / steps


if __name__ == "__main__":
    peers: dict[str, Callable[..., Any]] = {
        "falcON": falcon,
        "pytreegrav": pytreegrav,
        "fmm3dpy": fmm3d,
        "REBOUND": rebound,
        "REBOUND-patch": rebound_patch,
    }
    print(json.dumps(peers[sys.argv[1]](read(Path(sys.argv[2])), *map(float, sys.argv[3:]))))
