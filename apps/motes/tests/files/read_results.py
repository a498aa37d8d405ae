"""Reads the sample state's files with NumPy, ASE, OVITO, VTK and Pillow, and checks every value."""

import json
from pathlib import Path
from typing import Any

import ase.io
import numpy as np
from ovito.io import import_file
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOLegacy import vtkPolyDataReader

IDS = [0, 5, 4_000_000_000]
NAMES = ["x", "y", "z", "vx", "vy", "vz", "mass", "radius", "charge", "turn", "hx", "hy", "hz", "fixed"]
VALUES = np.array(
    [
        [0.1, 1, 4, -1, 7, 10, 1, 0.5, 1, 0, 0, 0, 0, 0],
        [-2, 2, 5, 0, 8, 11, 2, 0, 0, 2, 0, 0, 0, 1],
        [3e9, 3, 6, 1e-9, 9, 12, 0.3, 1, -1, 0, 1, 2, 3, 0],
    ],
    dtype=np.float32,
)
# The step of each frame of the trajectories, and how many of the bodies are left in it.
FRAMES = [(0, 3), (2, 2), (4, 1)]


def check(ids: Any, columns: list[Any], count: int) -> None:
    np.testing.assert_array_equal(ids, IDS[:count])
    np.testing.assert_array_equal(np.column_stack(columns).astype(np.float32), VALUES[:count])


def check_table(table: Any, count: int) -> None:
    check(table["id"], [table[name] for name in NAMES], count)


def check_atoms(atoms: Any, count: int) -> None:
    arrays = atoms.arrays
    known = [atoms.positions, arrays["velo"], atoms.get_masses(), arrays["radius"], atoms.get_initial_charges()]
    check(arrays["id"], known + [arrays[name] for name in ["turn", "half", "fixed"]], count)
    np.testing.assert_allclose(atoms.get_velocities(), VALUES[:count, 3:6], rtol=2e-7)


def check_ovito(name: str, frame: int, count: int) -> None:
    particles = import_file(name).compute(frame).particles
    names = ["Position", "Velocity", "Mass", "Radius", "Charge", "turn", "half", "fixed"]
    check(particles.identifiers, [particles[name] for name in names], count)


def check_vtk(name: str, count: int) -> None:
    reader = vtkPolyDataReader()
    reader.SetFileName(name)
    reader.Update()
    data = reader.GetOutput()
    assert data.GetNumberOfVerts() == count
    names = ["id", "velocity", "mass", "radius", "charge", "turn", "half", "fixed"]
    ids, *rest = (vtk_to_numpy(data.GetPointData().GetArray(name)) for name in names)
    check(ids, [vtk_to_numpy(data.GetPoints().GetData()), *rest], count)


check_table(np.genfromtxt("last.csv", delimiter=",", names=True), 3)
check_table(np.load("last.npy"), 3)
check_atoms(ase.io.read("last.xyz"), 3)
check_ovito("last.xyz", 0, 3)
check_vtk("last.vtk", 3)

tables = [np.genfromtxt("run.csv", delimiter=",", names=True), np.load("run.npy")]
series = json.loads(Path('r"un.vtk.series').read_text())["files"]
for (step, count), atoms, entry in zip(FRAMES, ase.io.read("run.xyz", ":"), series, strict=True):
    for table in tables:
        check_table(table[(table["step"] == step) & (table["time"] == step / 4)], count)
    check_atoms(atoms, count)
    check_ovito("run.xyz", step // 2, count)
    check_vtk(entry["name"], count)
    assert atoms.info["Time"] == entry["time"] == step / 4

with Image.open("run.gif") as film:
    assert getattr(film, "n_frames", 1) == len(FRAMES)
    film.seek(len(FRAMES) - 1)
    assert np.asarray(film.convert("L")).max() > 100
