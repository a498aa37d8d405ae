"""From dicts, arrays and frames to the plain values that the scene reader takes."""

import os
import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np

from . import _arrays, _native
from .errors import InputError

SOURCES = ("shape", "file", "rows")
DEEPEST = 12


class Reader:
    """Makes values plain, and notes the columns of frames that it has to ignore."""

    def __init__(self, dimensions: object = None) -> None:
        """Those of a file are not known until it has been read."""
        self.dimensions = dimensions if isinstance(dimensions, int | np.integer) and dimensions in (2, 3) else None
        self.widths: dict[str, int] = {}
        self.warnings: list[str] = []

    def changes(self, changes: Mapping[str, object]) -> dict[str, object]:
        """Values by their dotted keys."""
        if not isinstance(changes, Mapping):
            raise InputError(f"changes: expected a dict such as {{'dt': 0.01}}, but found {type(changes).__name__}")
        plain: dict[str, object] = {}
        for key, value in changes.items():
            if value is None:
                plain[key] = None
            elif match := re.fullmatch(r"(bodies\.\d+)\.(\w+)", str(key)):
                group = self.group({"shape": None, match[2]: value}, match[1])
                plain |= {f"{match[1]}.{name}": part for name, part in group.items()}
            else:
                plain[key] = self.value(value, str(key))
        return plain

    def value(self, value: Any, path: str, depth: int = 0) -> object:
        """Whatever is at a dotted path."""
        if depth > DEEPEST:
            raise InputError(f"{path}: it is nested deeper than any scene")
        if path == "bodies" and (isinstance(value, Mapping) or is_frame(value)):
            return [self.group(value, "bodies.0")]
        if re.fullmatch(r"bodies\.\d+", path) and (isinstance(value, Mapping) or is_frame(value)):
            return self.group(value, path)
        if hasattr(value, "__array__"):
            value = np.asarray(value).tolist()
        if isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, Mapping):
            given = ((key, item) for key, item in value.items() if item is not None)
            return {key: self.value(item, f"{path}.{key}".removeprefix("."), depth + 1) for key, item in given}
        if isinstance(value, Sequence):
            return [self.value(item, f"{path}.{index}", depth + 1) for index, item in enumerate(value)]
        raise InputError(f"{path}: a scene cannot hold a {type(value).__name__}")

    def group(self, group: Any, path: str) -> dict[str, object]:
        """A group of bodies, whose columns, vectors and elements may be arrays."""
        keys: dict[str, Any] = dict(group) if isinstance(group, Mapping) else self.frame(group, path)
        plain: dict[str, object] = {}
        per_body: dict[str, Any] = {}
        for key, value in keys.items():
            if key in _arrays.ELEMENTS and value is not None:
                plain[key] = _arrays.split("x", value, 3, f"{path}.{key}")["x"]
            elif key == "velocity" and "shape" in keys and _arrays.floats(f"{path}.{key}", value).ndim == 1:
                # A shape adds this one to the velocities that it makes.
                plain[key] = self.value(value, f"{path}.{key}")
            elif value is not None and (key in _arrays.VECTORS or key in _arrays.COLUMNS[3]):
                per_body[key] = value
            elif value is not None:
                plain[key] = self.value(value, f"{path}.{key}", 2)
        vectors = {key: per_body.pop(key) for key in _arrays.VECTORS if key in per_body}
        columns, count = _arrays.same_count(vectors, self.dimensions_of(vectors, path), None, f"{path}.")
        scalars, count = _arrays.same_count(per_body, 3, count, f"{path}.")
        for column in columns.keys() & scalars.keys():
            raise InputError(f"{path}.{column}: it is also given as a part of a vector")
        plain |= columns | scalars
        numbers = {key: value for key, value in plain.items() if isinstance(value, np.ndarray | np.floating)}
        is_one_body = not any(source in keys for source in SOURCES) and not any(map(np.ndim, numbers.values()))
        return plain | {
            key: np.atleast_1d(value) if value.ndim or is_one_body else float(value) for key, value in numbers.items()
        }

    def dimensions_of(self, vectors: Mapping[str, Any], path: str) -> int:
        """The scene's, or else those that its vectors have."""
        for key, value in vectors.items():
            if self.dimensions is None and key != "angular_velocity":
                return self.widths.setdefault(f"{path}.{key}", _arrays.rows(f"{path}.{key}", value, 2, 3).shape[-1])
        return int(self.dimensions or (3 if np.ndim(vectors.get("angular_velocity", 0)) == 2 else 2))

    def check(self, dimensions: int) -> None:
        """Holds the vectors against the dimensions that a file turned out to have."""
        for path, width in self.widths.items():
            if width != dimensions:
                raise InputError(f"{path}: its rows have {width} numbers, and the scene has {dimensions} dimensions")

    def frame(self, frame: Any, path: str) -> dict[str, object]:
        """The columns of a data frame or a structured array, by the names that a table's headings may have."""
        given = {name: frame[name] for name in (frame.dtype.names if isinstance(frame, np.ndarray) else frame.columns)}
        if getattr(getattr(frame, "index", None), "name", None) == "id":
            given.setdefault("id", frame.index)
        columns: dict[str, object] = {}
        for heading, values in given.items():
            name = heading if heading in _arrays.VECTORS else _native.column_named(str(heading))
            if name is None:
                self.warnings.append(f"{path}: the column {heading!r} is unknown, and is ignored")
            elif columns.setdefault(name, values) is not values:
                raise InputError(f"{path}: two columns both give {name}")
        if not columns.keys() & {"position", "x", "y", "z"}:
            raise InputError(
                f"{path}: it has no column x, y or z; for orbital elements, give {{**frame, 'primary': 0}}"
            )
        return columns


def is_frame(value: object) -> bool:
    """Whether it is a data frame or a structured array."""
    return bool(value.dtype.names) if isinstance(value, np.ndarray) else hasattr(value, "columns")


def frozen(value: Any) -> Any:
    """The same, but that no part of it can be written to."""
    if isinstance(value, dict):
        return MappingProxyType({key: frozen(item) for key, item in value.items()})
    return tuple(map(frozen, value)) if isinstance(value, list) else value
