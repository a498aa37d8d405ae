"""A particle-physics engine whose trajectories are the same to the last bit on a CPU, a GPU and a microcontroller.

>>> import motes
>>> simulation = motes.Simulation("swarm")
>>> simulation.step(100)
>>> simulation.position.shape
(24, 2)
"""

import os as _os

from . import _native
from ._gravity import accelerations, potentials
from ._native import Snapshot
from ._results import Energy, Picture
from ._simulation import Simulation
from .errors import AccuracyWarning, Error, InputError, RunError, SceneWarning

__all__ = [
    "AccuracyWarning",
    "Energy",
    "Error",
    "InputError",
    "Picture",
    "RunError",
    "SceneWarning",
    "Simulation",
    "Snapshot",
    "accelerations",
    "potentials",
    "scenes",
]
__version__: str = _native.VERSION

# Pickles name the module, and must outlast the private ones.
Energy.__module__ = Picture.__module__ = Simulation.__module__ = __name__

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_native.forked)


def scenes() -> dict[str, str]:
    """The name of each built-in scene, with a line about it."""
    return dict(_native.scenes())
