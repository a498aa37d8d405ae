"""Rough grains beside LAMMPS on the same input, and the classic results of granular physics."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from programs import OUT, command, run_lammps
from table import Row, best_of, duel

Array = NDArray[np.float64]

COLUMNS = ["x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz", "radius", "fixed"]
STIFFNESS, DAMPING, FRICTION, ROLLING = 4e4, 80.0, 0.5, 0.2
FALLING = f"""
    dt = 0.001
    forces = [
        {{ type = "weight", acceleration = [0, -10] }},
        {{ type = "contact", stiffness = {STIFFNESS}, damping = {DAMPING}, sticky = false, friction = {FRICTION}, rolling = {ROLLING} }},
    ]
"""
# The silo's outlet is this far above the floor.
OUTLET = 50


def grains(positions: Array, radius: Array | float = 0.5, fixed: bool = False) -> Array:
    """Rows of `COLUMNS`. Every mass is 1, which makes the two programs' contact laws the same."""
    rows = np.zeros((len(positions), len(COLUMNS)))
    rows[:, : positions.shape[1]], rows[:, 9], rows[:, 10] = positions, radius, fixed
    return rows


def column_of(count: int, width: float, bottom: float, seed: int) -> Array:
    """Loose discs with diameters from 0.8 to 1.2."""
    random, across = np.random.default_rng(seed), int(width / 1.25)
    cells = np.stack([np.arange(count) % across - (across - 1) / 2, np.arange(count) // across + 0.5], axis=1)
    return grains(1.25 * cells + [0, bottom] + random.uniform(-0.02, 0.02, (count, 2)), random.uniform(0.4, 0.6, count))


def read(path: Path) -> Array:
    table = np.genfromtxt(path, delimiter=",", names=True)
    names = table.dtype.names or ()
    return np.stack([table[name] if name in names else np.zeros(len(table)) for name in COLUMNS], axis=1)


def scene(rows: Array, laws: str, steps: int) -> Path:
    np.savetxt(OUT / "grains.csv", rows, delimiter=",", header=",".join(COLUMNS), comments="")
    (OUT / "grains.toml").write_text(f'steps = {steps}\nbodies = [{{ file = "grains.csv" }}]\n{laws}')
    return OUT / "grains.toml"


def seconds(rows: Array, laws: str, steps: int) -> float:
    return float(command(scene(rows, laws, steps))["seconds"]) / steps


def lammps(rows: Array, box: list[tuple[float, float]], before: str, after: str, steps: int) -> float:
    """The seconds of a step. Fixed grains have type 2."""
    atoms = [f"{n} {1 + row[10]:.0f} {2 * row[9]} 1 {row[0]} {row[1]} {row[2]}" for n, row in enumerate(rows, 1)]
    motions = [f"{n} {' '.join(map(str, row[3:9]))}" for n, row in enumerate(rows, 1)]
    sides = [f"{low} {high} {axis}lo {axis}hi" for axis, (low, high) in zip("xyz", box)]
    lines = ["grains", "", f"{len(rows)} atoms", "2 atom types", *sides, "", "Atoms", "", *atoms, "", "Velocities", "", *motions, ""]
    (OUT / "grains.data").write_text("\n".join(lines))
    (OUT / "grains.in").write_text(f"""
        {before}
        atom_style sphere
        newton off
        comm_modify vel yes
        read_data "{OUT / "grains.data"}"
        set type * mass 1
        neighbor 0.2 bin
        neigh_modify delay 0
        timestep 0.001
        {after}
        run {steps}
    """)
    return run_lammps(OUT / "grains.in") / steps


def rough_spheres() -> Iterator[Row]:
    spacing = 0.999 * 2**0.5
    cells = np.indices((20, 20, 20)).reshape(3, -1).T[:, None] + np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]) / 2
    rows, side = grains((cells.reshape(-1, 3) + 0.25) * spacing), 20 * spacing
    rows[:, 3:6] = np.random.default_rng(1).normal(0, 0.1, (len(rows), 3))
    contact = '{ type = "contact", stiffness = 1e4, damping = 30, friction = 0.5 }'
    laws = f"""
        dimensions = 3
        dt = 0.001
        forces = [{contact}]
        boundary = {{ type = "periodic", min = [0, 0, 0], max = {[side] * 3} }}
    """
    # LAMMPS damps with the reduced mass, and Motes with twice that.
    pairs = "pair_style gran/hooke/history 1e4 NULL 60 NULL 0.5 1\npair_coeff * *\nfix move all nve/sphere"
    theirs = partial(lammps, rows, [(0, side)] * 3, "", pairs, 300)
    ours = partial(seconds, rows, laws, 300)
    yield duel("32,000 rough spheres, packed", best_of(3, ours), "LAMMPS", best_of(3, theirs), 2, rounds=7)

    # The same grains, loosened, fall on a floor that is tilted by 27 degrees.
    laws = f"""
        dimensions = 3
        dt = 0.001
        forces = [{{ type = "weight", acceleration = [0.454, 0, -0.891] }}, {contact}]
        boundary = {{ type = "periodic", axes = ["x", "y"], min = [0, 0, 0], max = {[1.1 * side] * 3} }}
        walls = [{{ normal = [0, 0, 1] }}]
    """
    rows[:, :3] = 1.1 * rows[:, :3] + [0, 0, 0.2]
    rows[:, 3:6] *= 10
    command(scene(rows, laws, 20_000), "--final", OUT / "flowing.csv")
    rows = read(OUT / "flowing.csv")
    floor = "fix fall all gravity 1 vector 0.454 0 -0.891\nfix floor all wall/gran hooke/history 2e4 NULL 60 NULL 0.5 1 zplane 0 NULL"
    box = [(0.0, 1.1 * side), (0.0, 1.1 * side), (0.0, 2 * side)]
    theirs = partial(lammps, rows, box, "boundary p p f\nprocessors * * 1", f"{pairs}\n{floor}", 500)
    ours = partial(seconds, rows, laws, 500)
    yield duel("The same, flowing down a slope", best_of(3, ours), "LAMMPS", best_of(3, theirs), 2, rounds=5)


def hopper(seed: int) -> Array:
    """4,000 discs in a silo of fixed ones, 40 wide, with an outlet of 10."""
    heights, across = np.arange(OUTLET, OUTLET + 165.0), np.arange(5.5, 20)
    side = np.concatenate([np.stack([np.full_like(heights, 20.5), heights], axis=1), np.stack([across, np.full_like(across, OUTLET)], axis=1)])
    return np.concatenate([column_of(4000, 40, OUTLET + 0.6, seed), grains(np.concatenate([side, side * [-1, 1]]), fixed=True)])


def pour_in_motes(rows: Array, steps: int) -> Array:
    path = scene(rows, FALLING + "walls = [{ normal = [0, 1] }]", steps)
    command(path, "--trajectory", OUT / "pour.npy", "--every", 2000)
    table = np.load(OUT / "pour.npy")
    return np.stack([table["x"], table["y"]], axis=1).reshape(-1, len(rows), 2)[:, rows[:, 10] == 0]


def pour_in_lammps(rows: Array, steps: int) -> Array:
    def law(share: float) -> str:
        """Against a wall the reduced mass is twice that of a pair."""
        spring = 2 / 7 * share * STIFFNESS
        return (
            f"hooke {share * STIFFNESS} {2 * DAMPING} tangential linear_history {spring} 0.5 {FRICTION} "
            f"rolling sds {spring} {share * DAMPING / 2} {ROLLING} damping mass_velocity limit_damping"
        )

    after = f"""
        group free type 1
        group walls type 2
        neigh_modify exclude type 2 2
        pair_style granular
        pair_coeff * * {law(1)}
        pair_coeff 1 2 {law(2)}
        fix fall free gravity 10 vector 0 -1 0
        fix floor free wall/gran granular {law(2)} yplane 0 NULL
        fix still walls freeze
        fix move free nve/sphere disc
        fix flat all enforce2d
        dump frames free custom 2000 "{OUT / "pour.dump"}" x y
    """
    lammps(rows, [(-300, 300), (-1, 230), (-0.5, 0.5)], "dimension 2\nboundary p f p\nprocessors * 1 1", after, steps)
    frames = (OUT / "pour.dump").read_text().split("ITEM: TIMESTEP")[1:]
    return np.array([np.loadtxt(frame.splitlines()[9:]) for frame in frames])


def steady_rate(times: Array, left: Array) -> float:
    """Grains a unit of time, while the silo is between 80% and 30% full."""
    steady = (left < 0.8 * left[0]) & (left > 0.3 * left[0])
    return float(-np.polyfit(times[steady], left[steady], 1)[0])


def angle_of_repose(positions: Array) -> float:
    """In degrees: the slope of the surface between a fifth and four fifths of the heap's height."""
    heap = positions[positions[:, 1] < OUTLET - 1]
    strips = np.floor(heap[:, 0] / 2)
    surface = np.array([(abs(2 * strip + 1), heap[strips == strip, 1].max()) for strip in np.unique(strips)])
    flank = surface[np.abs(surface[:, 1] / surface[:, 1].max() - 0.5) < 0.3]
    return float(np.degrees(np.arctan(-np.polyfit(flank[:, 0], flank[:, 1], 1)[0])))


def beverloo() -> None:
    """Fits C (outlet - k)^n. An outlet of 8 jams."""
    outlets, rates = np.array([11.0, 14, 17, 21, 26]), []
    for outlet in outlets:
        walls = [f"{{ points = [[{side * 40}, 300], [{side * 40}, 0], [{side * outlet / 2}, 0]] }}" for side in (-1, 1)]
        laws = FALLING + f"walls = [{', '.join(walls)}]\nescape = {{ radius = 320 }}"
        path = scene(column_of(14_000, 80, 0, 1), laws, int(1000 * (10 + 3300 / (outlet - 3) ** 1.5)))
        command(path, "--series", OUT / "series.csv", "--series-every", 500)
        series = np.genfromtxt(OUT / "series.csv", delimiter=",", names=True)
        rates.append(steady_rate(series["time"], series["bodies"]))
    fits = {k: np.polyfit(np.log(outlets - k), np.log(rates), 1, full=True) for k in np.arange(0, 8, 0.1)}
    k = min(fits, key=lambda k: float(fits[k][1][0]))
    print(f"outlets {outlets}: rates {np.round(rates, 1)}, k {k:.1f}, exponent {fits[k][0][0]:.2f}", file=sys.stderr)


def janssen() -> None:
    """The floor sinks slowly, so that the walls' friction points upwards."""
    walls = "walls = [{ normal = [0, 1], velocity = [0, -0.05] }, { normal = [1, 0], at = [-6, 0] }, { normal = [-1, 0], at = [6, 0] }]"
    for count in 100, 200, 400, 800, 1600:
        command(scene(column_of(count, 12, 0, 1), FALLING + walls, 60_000), "--series", OUT / "series.csv", "--series-every", 100)
        series = np.genfromtxt(OUT / "series.csv", delimiter=",", names=True)
        print(f"the floor carries {-series['wall0_fy'][300:].mean() / 10:.0f} of {count} grains", file=sys.stderr)


def classics() -> Iterator[Row]:
    for name, pour in ("Motes", pour_in_motes), ("LAMMPS", pour_in_lammps):
        runs = [pour(hopper(seed), 70_000) for seed in range(4)]
        angles = [angle_of_repose(frames[-1]) for frames in runs]
        rates = [steady_rate(2 * np.arange(len(frames), dtype=np.float64), (frames[:, :, 1] > OUTLET).sum(axis=1)) for frames in runs]
        print(f"{name}: angles {np.round(angles, 1)}, mean {np.mean(angles):.1f}; rates {np.round(rates, 1)}, mean {np.mean(rates):.1f}", file=sys.stderr)
    beverloo()
    janssen()
    yield from ()
