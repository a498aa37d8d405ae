"""Two disc galaxies pass each other, throw out tidal tails, and fall back together."""

import matplotlib.pyplot as plt

import motes

STARS = 10_000

# The first two groups are the discs, and the others their haloes.
counts = {f"bodies.{group}.count": count for group, count in enumerate([STARS, STARS, STARS // 2, STARS // 2])}
simulation = motes.Simulation("galaxy-merger", counts | {"dt": 0.15})
before = simulation.energy().total
frames = simulation.trajectory(time=90, every=120, columns="position", ids=range(2 * STARS), progress=True)
print(f"The energy changed by {simulation.energy().total / before - 1:.2%}.")

figure, panels = plt.subplots(2, 3, figsize=(11, 7), sharex=True, sharey=True, layout="constrained")
for panel, time, position in zip(panels.flat, frames["time"], frames["position"], strict=True):
    for disc in position[:STARS], position[STARS:]:
        panel.plot(disc[:, 0], disc[:, 1], ".", markersize=0.7, alpha=0.4)
    panel.set(title=f"t = {time:g}", xlim=(-36, 36), ylim=(-33, 33), aspect="equal")
figure.savefig("galaxy_merger.png")
