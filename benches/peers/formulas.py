"""Forces written as formulas, beside LAMMPS and beside the built-in law."""

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
from programs import OUT, command, run_lammps
from table import Row, best_of, duel

STEPS = 200


def seconds(name: str, steps: int, *options: object) -> float:
    return float(command(OUT / name, "--steps", steps, *options)["seconds"]) / steps


def melt() -> Iterator[Row]:
    spacing = (4 / 0.8442) ** (1 / 3)
    cells = np.indices((20, 20, 20)).reshape(3, -1).T[:, None] + np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]) / 2
    positions, side = (cells.reshape(-1, 3) + 0.25) * spacing, 20 * spacing
    velocities = np.random.default_rng(1).normal(0, 1.2, positions.shape)
    np.savetxt(OUT / "melt.csv", np.hstack([positions, velocities]), delimiter=",", header="x,y,z,vx,vy,vz", comments="")
    (OUT / "melt.toml").write_text(f"""
        dimensions = 3
        integrator = "leapfrog"
        dt = 0.005
        bodies = [{{ file = "melt.csv" }}]
        forces = [{{ type = "pair", potential = "4 * (r^-12 - r^-6)", cutoff = 2.5 }}]
        boundary = {{ type = "periodic", min = [0, 0, 0], max = {[side] * 3} }}
    """)
    atoms = [f"{n} 1 {x} {y} {z}" for n, (x, y, z) in enumerate(positions, 1)]
    motions = [f"{n} {x} {y} {z}" for n, (x, y, z) in enumerate(velocities, 1)]
    sides = [f"0 {side} {axis}lo {axis}hi" for axis in "xyz"]
    lines = ["melt", "", f"{len(atoms)} atoms", "1 atom types", *sides, "", "Atoms", "", *atoms, "", "Velocities", "", *motions, ""]
    (OUT / "melt.data").write_text("\n".join(lines))

    def lammps(style: str) -> float:
        (OUT / "melt.in").write_text(f"""
            units lj
            read_data "{OUT / "melt.data"}"
            mass 1 1
            pair_style {style} 2.5
            pair_coeff 1 1 1 1
            neighbor 0.3 bin
            neigh_modify delay 0 every 1 check yes
            timestep 0.005
            fix move all nve
            run {STEPS}
            print "$(temp)" file "{OUT / "melt.temperature"}"
        """)
        return run_lammps(OUT / "melt.in") / STEPS

    ours = best_of(3, partial(seconds, "melt.toml", STEPS))
    yield duel("Lennard-Jones melt of 32,000", ours, "LAMMPS", best_of(2, partial(lammps, "lj/cut")), 2, rounds=5)
    command(OUT / "melt.toml", "--steps", STEPS, "--final", OUT / "melted.csv")
    end = np.genfromtxt(OUT / "melted.csv", delimiter=",", names=True)
    temperature = sum((end[axis] ** 2).sum() for axis in ("vx", "vy", "vz")) / (3 * len(end) - 3)
    print(f"temperature: Motes {temperature:.5f}, LAMMPS {float((OUT / 'melt.temperature').read_text()):.5f}", file=sys.stderr)


def attractor() -> Iterator[Row]:
    for dimensions, squares in (2, "x^2 + y^2"), (3, "x^2 + y^2 + z^2"):
        for name, force in ("built-in", '"attractor", mass = 1'), ("formula", f'"formula", potential = "-mass / sqrt({squares})"'):
            (OUT / f"{name}.toml").write_text(f"""
                dimensions = {dimensions}
                dt = 0.001
                bodies = [{{ shape = "ring", count = 100_000, orbit = 1 }}]
                forces = [{{ type = {force} }}]
            """)
        ours, theirs = (best_of(3, partial(seconds, f"{name}.toml", 2000)) for name in ("formula", "built-in"))
        yield duel(f"An attractor as a formula, 100,000 bodies, {dimensions}D", ours, "the built-in one", theirs, 0.5, rounds=5)
