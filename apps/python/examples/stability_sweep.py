"""How long three planets last, by their spacing. Steps release the GIL, so the runs share a pool of threads."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib.pyplot as plt
import numpy as np

import motes

MASS, MOST_ORBITS = 3e-5, 10_000
HILL_RADIUS = (2 * MASS / 3) ** (1 / 3)

# A close encounter is what each run waits for.
warnings.filterwarnings("ignore", ".*close encounter", motes.AccuracyWarning)


def lifetime(spacing: float) -> float:
    """The orbits of the innermost planet until any has moved by half the gap to the next."""
    ratio = (2 + spacing * HILL_RADIUS) / (2 - spacing * HILL_RADIUS)
    start = ratio ** np.arange(3)
    simulation = motes.Simulation(
        {
            "precision": "f64",
            "integrator": "wisdom-holman",
            "dt": 2 * np.pi / 30,
            "bodies": [{"mass": 1}, {"primary": 0, "mass": MASS, "a": start, "anomaly": [0, 2.4, 4.8]}],
            "forces": [{"type": "gravity"}],
        }
    )

    def has_scattered(world: motes.Simulation) -> bool:
        return bool(np.abs(world.elements()["a"][1:] / start - 1).max() > (ratio - 1) / 2)

    simulation.run(time=2 * np.pi * MOST_ORBITS, until=has_scattered, every=300)
    return simulation.time / (2 * np.pi)


spacings = np.linspace(2.5, 7, 60)
with ThreadPoolExecutor() as pool:
    lifetimes = np.array(list(pool.map(lifetime, spacings)))
print(
    f"The ten closest last {np.median(lifetimes[:10]):.0f} orbits, and the ten widest {np.median(lifetimes[-10:]):.0f}."
)

figure, axes = plt.subplots(layout="constrained")
axes.semilogy(spacings, lifetimes, "o")
axes.axhline(MOST_ORBITS, color="grey", linestyle=":", label="the end of a run")
axes.set(xlabel="spacing (mutual Hill radii)", ylabel="orbits until they scatter")
axes.legend()
figure.savefig("stability_sweep.png")
