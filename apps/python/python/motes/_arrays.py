"""From whatever NumPy can read to checked arrays of float64."""

import operator
from collections.abc import Mapping
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .errors import InputError

Floats = NDArray[np.float64]
Array = TypeVar("Array", bound=NDArray[Any])
Choice = tuple[str, int | None, str | None]

#: The columns that each vector stands for.
VECTORS = {
    "position": ("x", "y", "z"),
    "velocity": ("vx", "vy", "vz"),
    "half": ("hx", "hy", "hz"),
    "push": ("push_x", "push_y", "push_z"),
    "angular_velocity": ("wx", "wy", "wz"),
}
COLUMNS = {dimensions: tuple(_native.columns(dimensions)) for dimensions in (2, 3)}
ELEMENTS = ("a", "e", "inc", "node", "peri", "anomaly")
DTYPES: dict[str, type] = {"id": np.int64, "kind": np.int64, "fixed": np.bool_, "tracer": np.bool_}
GREATEST_ID = 2**32 - 2


def parts(name: str, dimensions: int) -> list[str]:
    """The columns of a vector, or the column itself."""
    found = [column for column in VECTORS.get(name, (name,)) if column in COLUMNS[dimensions]]
    if name in (*ELEMENTS, "primary"):
        raise InputError(f"{name}: a scene gives orbits, and `elements()` reads them; here, use position and velocity")
    if not found:
        known = ", ".join([*VECTORS, *COLUMNS[dimensions]])
        raise InputError(f"{name}: a world of {dimensions} dimensions has no such column; choose from {known}")
    return found


def floats(name: str, value: ArrayLike) -> Floats:
    """Finite numbers in C order. It copies them only if it must."""
    try:
        given = np.asarray(np.ma.filled(value.astype(float), np.nan) if np.ma.isMaskedArray(value) else value)
        if given.dtype.kind not in "biufO":
            raise TypeError(f"its dtype is {given.dtype}")
        with np.errstate(over="ignore"):
            array: Floats = np.require(given, np.float64, ["C", "A"])
    except (TypeError, ValueError, OverflowError) as why:
        raise InputError(f"{name}: expected real numbers, but {why}") from None
    require(name, array, np.isfinite(array), "must be finite")
    return array


def require(name: str, array: NDArray[Any], holds: NDArray[np.bool_] | np.bool_, rule: str) -> None:
    """Refuses the first row of an array where something does not hold."""
    if not holds.all():
        first = np.argwhere(~np.atleast_1d(holds))[0]
        place = f"{name}, row {first[0]}" if array.ndim else name
        raise InputError(f"{place}: {rule}, not {np.atleast_1d(array)[tuple(first)]}")


def rows(name: str, value: ArrayLike, *widths: int) -> Floats:
    """An array with a row for each body, or one row, which has one of some widths."""
    array = floats(name, value)
    if array.ndim not in (1, 2) or array.shape[-1] not in widths:
        wanted = " or ".join(f"(n, {width})" for width in widths)
        raise InputError(f"{name}: expected the shape {wanted}, but found {array.shape}")
    return array


def split(name: str, value: ArrayLike, dimensions: int, label: str) -> dict[str, Floats]:
    """The columns of a vector, or one column. Each has a value for each body, or one for all."""
    columns = parts(name, dimensions)
    if len(columns) > 1:
        return {column: part.copy() for column, part in zip(columns, rows(label, value, dimensions).T, strict=True)}
    array = floats(label, value)
    if array.ndim > 1:
        raise InputError(f"{label}: expected one number or the shape (n,), but found {array.shape}")
    return {columns[0]: array}


def same_count(
    given: Mapping[str, ArrayLike], dimensions: int, count: int | None, prefix: str = ""
) -> tuple[dict[str, Floats], int | None]:
    """Splits some arguments into columns, and finds how many bodies those are for, if any has a value for each."""
    columns: dict[str, Floats] = {}
    for name, value in given.items():
        for column, values in split(name, value, dimensions, prefix + name).items():
            if column in columns:
                raise InputError(f"{prefix}{name}: the column {column} is given twice")
            if values.ndim:
                count = len(values) if count is None else count
                if len(values) != count:
                    raise InputError(f"{prefix}{name}: it has {len(values)} rows, and there are {count} bodies")
            columns[column] = values
    return columns, count


def filled(columns: Mapping[str, Floats], count: int) -> list[tuple[str, Floats]]:
    """Columns with a value for each body."""
    if "id" in columns:
        raise InputError("id: a body gets its id from the simulation, and keeps it")
    return [(name, values if values.ndim else np.full(count, values)) for name, values in columns.items()]


def id_list(value: ArrayLike) -> NDArray[np.uint32]:
    """One id or many."""
    array = floats("ids", value)
    if array.ndim > 1 or np.asarray(value).dtype == bool:
        raise InputError("ids: expected one id or a list of them; for a mask, give simulation.id[mask]")
    require(
        "ids",
        array,
        (array == np.clip(array, 0, GREATEST_ID).round()),
        f"must be a whole number from 0 to {GREATEST_ID}",
    )
    return np.atleast_1d(array).astype(np.uint32)


def whole(name: str, value: SupportsIndex | float, least: int = 0) -> int:
    """A count. A float such as 1e6 will do."""
    try:
        count = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        count = least - 1
    if not least <= count <= _native.MOST_STEPS:
        raise InputError(
            f"{name}: expected a whole number from {least} to {_native.MOST_STEPS:.0e}, but found {value!r}"
        )
    return count


def number(name: str, value: float) -> float:
    """One finite number."""
    array = floats(name, value)
    if array.ndim:
        raise InputError(f"{name}: expected one number, but found the shape {array.shape}")
    return float(array)


def choice(backend: str, threads: int | None, device: str | int | None) -> Choice:
    """Where to run."""
    return (
        str(backend),
        None if threads is None else whole("threads", threads, 1),
        None if device is None else str(device),
    )


def read_only(array: Array) -> Array:
    """A copy of the state that could be written to would lose what was written."""
    array.flags.writeable = False
    return array
