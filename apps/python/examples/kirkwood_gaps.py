"""Jupiter clears asteroids from the orbits that resonate with its own. Here it is five times as heavy, to be quick."""

import matplotlib.pyplot as plt
import numpy as np

import motes

COUNT, JUPITER = 4000, 5.2

random = np.random.default_rng(1)
asteroids = {
    "primary": 0,
    "tracer": True,
    "a": np.linspace(2.2, 3.8, COUNT),
    "e": random.rayleigh(0.07, COUNT),
    "peri": random.uniform(0, 2 * np.pi, COUNT),
    "anomaly": random.uniform(0, 2 * np.pi, COUNT),
}
simulation = motes.Simulation(
    {
        "units": {"length": "au", "mass": "msun", "time": "yr"},
        "precision": "f64",
        "integrator": "wisdom-holman",
        "dt": 0.1,
        "barycentric": True,
        # Their radii take away what comes too near for this step.
        "bodies": [
            {"mass": 1, "radius": 0.25},
            {"primary": 0, "mass": 0.005, "radius": 0.5, "a": JUPITER, "e": 0.048},
            asteroids,
        ],
        "forces": [{"type": "gravity"}],
        "collisions": {"type": "merge"},
        "escape": {"radius": 20},
    }
)
simulation.run(time=6000, progress=True)
orbits = simulation.elements()[2:]
print(f"{len(orbits)} of {COUNT} asteroids are left.")

figure, (above, below) = plt.subplots(2, figsize=(9, 6), sharex=True, layout="constrained")
above.plot(orbits["a"], orbits["e"], ".", markersize=2)
below.hist(orbits["a"], bins=100, range=(2.2, 3.8))
for inner, outer in (3, 1), (5, 2), (2, 1):
    resonance = JUPITER * (outer / inner) ** (2 / 3)
    below.axvline(resonance, color="black", linestyle=":")
    above.annotate(f"{inner}:{outer}", (resonance, 0.55), ha="center")
above.set(ylabel="eccentricity", ylim=(0, 0.6))
below.set(xlabel="semi-major axis (au)", ylabel="asteroids", xlim=(2.2, 3.8))
figure.savefig("kirkwood_gaps.png")
