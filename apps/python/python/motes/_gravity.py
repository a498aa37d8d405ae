"""Gravity for plain arrays."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arrays import Floats
from .errors import InputError, RunError


def accelerations(
    position: ArrayLike,
    mass: ArrayLike,
    softening: float = 0.0,
    tolerance: float = 1e-3,
    *,
    targets: ArrayLike | None = None,
    g: float = 1.0,
    precision: Literal["f32", "f64"] | None = None,
    backend: str = "cpu",
    threads: int | None = None,
    device: str | int | None = None,
) -> Floats:
    """The gravitational acceleration of each body, from all the others, by the multipole solver.

    Args:
        position: The shape (n, 2) or (n, 3), in any units. The force goes as 1/r² in both.
        mass: The shape (n,), or one for all. A body of mass 0 feels the others, and does not pull.
        softening: Plummer's length.
        tolerance: The median relative error to aim at, from 1e-2 to 1e-6. Up to 2,048 bodies are summed directly.
        targets: Points at which to find the acceleration, in place of the bodies.
        g: The constant of gravity.
        precision: By default "f32", unless the tolerance or the range of masses or distances needs more. Choose
            "f64" if neighbours are nearer than about 1e-4 of the whole's size, and their own pulls matter.
        backend, threads, device: As for a `Simulation`. None of them changes a bit.
    """
    return _field(
        position, mass, targets, (g, softening, tolerance), precision, _arrays.choice(backend, threads, device), True
    )


def potentials(
    position: ArrayLike,
    mass: ArrayLike,
    softening: float = 0.0,
    tolerance: float = 1e-3,
    *,
    targets: ArrayLike | None = None,
    g: float = 1.0,
    threads: int | None = None,
) -> Floats:
    """The gravitational energy of a unit mass at each body, from all the others, or at each target.

    The arguments are those of `accelerations`. It is summed by a tree in f64, on the CPU.
    """
    return _field(position, mass, targets, (g, softening, tolerance), None, _arrays.choice("cpu", threads, None), False)


def _field(
    position: ArrayLike,
    mass: ArrayLike,
    targets: ArrayLike | None,
    law: tuple[float, float, float],
    precision: str | None,
    choice: _arrays.Choice,
    vectors: bool,
) -> Floats:
    sources = np.atleast_2d(_arrays.rows("position", position, 2, 3))
    count, dimensions = sources.shape
    masses = _arrays.same_count({"mass": mass}, dimensions, count)[0]["mass"]
    _arrays.require("mass", masses, masses >= 0, "must be zero or more")
    points = None if targets is None else _arrays.rows("targets", targets, dimensions)
    if not isinstance(precision, str | None):
        raise InputError(f'precision: must be "f32" or "f64", not {precision!r}')
    g, softening, tolerance = map(_arrays.number, ("g", "softening", "tolerance"), law)
    arrays = sources, _arrays.filled({"mass": masses}, count)[0][1], None if points is None else np.atleast_2d(points)
    shape = (sources if arrays[2] is None else arrays[2]).shape
    out = np.empty(shape if vectors else shape[:1])
    _native.gravity(arrays, (g, softening, tolerance), precision, choice, out)
    if not np.isfinite(out).all():
        raise RunError("the field is too great to hold; give it a softening, or choose other units")
    return out if points is None or points.ndim == 2 else out[0]
