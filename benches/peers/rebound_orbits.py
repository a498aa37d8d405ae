"""Runs REBOUND on planetary systems, and prints JSON: rebound_orbits.py TASK ARGUMENT..."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from rebound import Simulation

COLUMNS = ("mass", "x", "y", "z", "vx", "vy", "vz", "tracer")


def write(system: str, tracers: str, path: str) -> None:
    """One of REBOUND's own systems about its centre of mass, with asteroids."""
    simulation, random = Simulation(), np.random.default_rng(1)
    simulation.add(system)
    simulation.move_to_com()
    massive = simulation.N
    for _ in range(int(tracers)):
        a, e, inc, node, peri, anomaly = random.uniform([2.1, 0, 0, 0, 0, 0], [3.3, 0.2, 0.2, *[2 * np.pi] * 3])
        simulation.add(primary=simulation.particles[0], a=a, e=e, inc=inc, Omega=node, omega=peri, M=anomaly)
    rows = [[body.m, *body.xyz, *body.vxyz, index >= massive] for index, body in enumerate(simulation.particles)]
    np.savetxt(path, rows, fmt="%.17g", delimiter=",", header=",".join(COLUMNS), comments="")


def read(path: str) -> Any:
    simulation, table = Simulation(), np.genfromtxt(path, delimiter=",", names=True)
    for row in table:
        simulation.add(m=row["mass"], **{column: row[column] for column in COLUMNS[1:-1]})
    if "tracer" in (table.dtype.names or ()) and table["tracer"].any():
        simulation.N_active = int((table["tracer"] == 0).sum())
    return simulation


def seconds(path: str, integrator: str, dt: str, steps: str) -> float:
    """For each `dt` of simulated time."""
    simulation = read(path)
    simulation.integrator = integrator
    if integrator == "whfast":
        simulation.integrator.safe_mode = 0
    if integrator != "ias15":
        simulation.dt = float(dt)
    start = time.perf_counter()
    if integrator == "ias15":
        simulation.integrate(float(dt) * int(steps))
    elif integrator == "whfast512":
        simulation.integrate(float(dt) * int(steps), exact_finish_time=0)
    else:
        simulation.steps(int(steps))
    return float((time.perf_counter() - start) * float(dt) / simulation.t)


def follow(path: str, g: str, interval: str, samples: str) -> dict[str, Any]:
    """By IAS15: the last positions, and the greatest eccentricity of body 1 about body 0."""
    simulation = read(path)
    simulation.G, greatest = float(g), 0.0
    for sample in range(1, int(samples) + 1):
        simulation.integrate(sample * float(interval))
        greatest = max(greatest, simulation.particles[1].orbit(primary=simulation.particles[0]).e)
    return {"positions": [body.xyz for body in simulation.particles], "greatest e": greatest}


if __name__ == "__main__":
    tasks: dict[str, Callable[..., Any]] = {"write": write, "seconds": seconds, "follow": follow}
    print(json.dumps(tasks[sys.argv[1]](*sys.argv[2:])))
