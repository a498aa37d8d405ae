"""Saves two bodies with ASE and with OVITO. ASE's file has an earlier frame as well."""

import ase.io
from ovito.data import DataCollection
from ovito.io import export_file

POSITIONS = [[1, 2, 3], [-4, 5.5, 6]]
VELOCITIES = [[0.5, 0, -1], [0, 3, 0.25]]
MASSES = [2.0, 4.0]
CHARGES = [1.0, -1.0]

atoms = ase.Atoms("HO", positions=POSITIONS, masses=MASSES, charges=CHARGES, velocities=VELOCITIES, cell=[9, 9, 9])
ase.io.write("ase.xyz", [ase.Atoms("C"), atoms])

data = DataCollection()
data.create_cell([[9, 0, 0, 0], [0, 9, 0, 0], [0, 0, 9, 0]])
particles = data.create_particles(count=2)
for name, values in [("Position", POSITIONS), ("Velocity", VELOCITIES), ("Mass", MASSES), ("Charge", CHARGES)]:
    particles.create_property(name, data=values)
columns = [f"{vector}.{axis}" for vector in ["Position", "Velocity"] for axis in "XYZ"] + ["Mass", "Charge"]
export_file(data, "ovito.xyz", "xyz", columns=columns)
export_file(data, "ovito.dump", "lammps/dump", columns=columns)
