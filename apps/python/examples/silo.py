"""Grains leave a silo at a steady rate, however few are left above them."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import EllipseCollection

import motes

simulation = motes.Simulation("silo")
# Stripes by height show how the grains flow.
simulation.kind = np.clip(simulation.position[:, 1], 0, None) // 10 % 2
frames = simulation.trajectory(time=20, columns="position", progress=True)
gone = (frames["position"][:, :, 1] < 0).sum(axis=1)
steady = frames["time"] > 6
rate, offset = np.polyfit(frames["time"][steady], gone[steady], 1)
print(f"{rate:.1f} grains leave in each unit of time.")

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 5), layout="constrained")
sizes = 2 * simulation.radius
grains = EllipseCollection(sizes, sizes, 0, units="xy", offsets=simulation.position, offset_transform=left.transData)
grains.set(array=simulation.kind, cmap="copper", clim=(-1, 1))
left.add_collection(grains)
for wall in simulation.settings["walls"]:
    left.plot(*np.transpose(wall["points"]), color="black")
left.set(xlim=(-40, 40), ylim=(-38, 45), aspect="equal")
right.plot(frames["time"], gone, label="grains below the outlet")
right.plot(frames["time"][steady], rate * frames["time"][steady] + offset, "k:", label=f"{rate:.1f} a unit of time")
right.set(xlabel="time")
right.legend()
figure.savefig("silo.png")
