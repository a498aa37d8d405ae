"""The forms that results take."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import ELEMENTS, Floats, read_only

Records = NDArray[np.void]


@dataclass(frozen=True)
class Energy:
    """The energy of a world, in its parts. Tracers have none."""

    kinetic: float
    #: Of forces that have a potential.
    potential: float
    #: Of squeezed contacts.
    elastic: float

    @property
    def total(self) -> float:
        """The sum of all three, which stays where nothing dissipates or drives."""
        return self.kinetic + self.potential + self.elastic


@dataclass(frozen=True)
class Picture:
    """A picture of a world, which a notebook shows."""

    #: The contents of a PNG file.
    png: bytes = field(repr=False)

    def _repr_png_(self) -> bytes:
        return self.png


VECTOR = "vector"
#: The fields of each table, in the order of the native rows. Each is a dtype, a vector, or an index into some words.
TABLES: dict[str, dict[str, Any]] = {
    "elements": {"id": np.int64} | dict.fromkeys([*ELEMENTS, "mass", "radius"], float) | {"tracer": bool},
    "clumps": {
        "id": np.int64,
        "bodies": np.int64,
        "mass": float,
        "radius": float,
        "position": VECTOR,
        "velocity": VECTOR,
    }
    | dict.fromkeys(["a", "e", "inc"], float),
    "events": {"step": np.int64, "kind": ("impact", "merge"), "id": np.int64, "other": np.int64, "speed": float},
    "touches": {"step": np.int64, "begins": bool, "id": np.int64, "touched": ("body", "wall", "arena")}
    | {"other": np.int64, "speed": float, "point": VECTOR, "normal": VECTOR},
    "probes": {"potential": float, "field": VECTOR},
}


def table(name: str, values: Floats, dimensions: int) -> Records:
    """Names the fields of native rows."""
    widths = [3 if form is VECTOR else 1 for form in TABLES[name].values()]
    columns = np.split(values.reshape(-1, sum(widths)), np.cumsum(widths[:-1]), axis=1)
    fields = {}
    for (key, form), column in zip(TABLES[name].items(), columns, strict=True):
        if isinstance(form, tuple):
            fields[key] = np.array(form)[column[:, 0].astype(int)]
        else:
            fields[key] = column[:, :dimensions] if form is VECTOR else column[:, 0].astype(form)
    return records(fields)


def records(fields: dict[str, NDArray[Any]]) -> Records:
    """One structured array from its fields."""
    dtype = [(key, values.dtype, values.shape[1:]) for key, values in fields.items()]
    array = np.empty(len(next(iter(fields.values()))), dtype)
    for key, values in fields.items():
        array[key] = values
    return read_only(array)
