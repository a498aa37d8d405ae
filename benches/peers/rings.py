"""A shearing patch beside REBOUND, and the spacing of its wakes."""

import sys
from collections.abc import Iterator
from functools import partial
from math import pi, sqrt

import numpy as np
from programs import OUT, command, in_python
from table import Row, best_of, duel


def patch() -> Iterator[Row]:
    count, steps = 20_000, 100
    side = sqrt(count * pi / 4 / 0.5)
    # Toomre's critical wavelength, 4π² g Σ / omega², is a quarter of the side.
    g = side / 4 / (4 * pi**2 * count / side**2)
    half = side / 2
    keys = [f"bodies.0.count={count}", f"forces.0.g={g}", f"boundary.min=[{-half},{-half},0]", f"boundary.max=[{half},{half},0]"]
    keys += [f"bodies.0.min=[{-half},{-half},-0.6]", f"bodies.0.max=[{half},{half},0.6]"]
    sets = [word for key in keys for word in ("--set", key)]
    command("saturn-wakes", *sets, "--steps", 1500, "--final", OUT / "patch.npy")
    table = np.load(OUT / "patch.npy")
    np.stack([table[name] for name in ("x", "y", "z", "vx", "vy", "vz", "mass", "radius")], axis=1).astype("<f8").tofile(OUT / "patch.f64")
    # By then the copies have slid nine whole boxes, so they are in line as at time 0.
    resumed = ["--set", f"bodies=[{{ file = '{OUT / 'patch.npy'}' }}]", "--steps", steps]

    def ours() -> float:
        return float(command("saturn-wakes", *sets, *resumed)["seconds"]) / steps

    theirs = partial(in_python, "REBOUND-patch", OUT / "patch.f64", side, g, 20)
    yield duel("Shearing patch, 20,000 grains, in wakes", best_of(3, ours), "REBOUND", best_of(3, theirs), 15, rounds=5)


def wakes() -> Iterator[Row]:
    """The peak of the power spectrum of the density, averaged over the second to the sixth orbit."""
    side, count, cells = 125, 10_000, 64
    for g in 0.6, 0.83:
        command("saturn-wakes", "--set", f"forces.0.g={g}", "--steps", 9400, "--trajectory", OUT / "wakes.npy", "--every", 100)
        table = np.load(OUT / "wakes.npy").reshape(-1, count)[16:]
        maps = [np.histogram2d(frame["x"], frame["y"], cells, [[-side / 2, side / 2]] * 2)[0] for frame in table]
        power = np.mean([np.abs(np.fft.fft2(density - density.mean())) ** 2 for density in maps], axis=0)
        kx, ky = np.meshgrid(*[np.fft.fftfreq(cells, side / cells)] * 2, indexing="ij")
        peak = power > 0.5 * power.max()
        radial, along = (np.average(np.abs(k[peak]), weights=power[peak]) for k in (kx, ky))
        critical = 4 * pi**2 * g * count / side**2
        print(f"g {g}: radial spacing {1 / radial:.1f}, critical {critical:.1f}, pitch {np.degrees(np.arctan2(along, radial)):.0f}", file=sys.stderr)
    yield from ()
