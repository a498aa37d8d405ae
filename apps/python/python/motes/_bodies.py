"""The part of a simulation that reads and changes bodies."""

from __future__ import annotations

from typing import Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._results import Records, records
from .errors import InputError

Scalar = TypeVar("Scalar", bound=np.generic)


class Column(Generic[Scalar]):
    """An attribute that reads one value or vector for each body, and replaces them when it is assigned to."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = f"{doc} It is a read-only copy in id order: assign to it, or use `set`."

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, bodies: None, owner: type) -> Self: ...
    @overload
    def __get__(self, bodies: Bodies, owner: type) -> NDArray[Scalar]: ...
    def __get__(self, bodies: Bodies | None, owner: type) -> Self | NDArray[Scalar]:
        return self if bodies is None else bodies.get(self.name)

    def __set__(self, bodies: Bodies, value: ArrayLike) -> None:
        bodies.set(None, **{self.name: value})


class Bodies:
    """The bodies of a simulation."""

    __slots__ = ("__weakref__", "_dimensions", "_world")
    _world: _native.World
    _dimensions: int

    id = Column[np.int64]("The number that stays with each body.")
    position = Column[np.float64]("The shape (bodies, dimensions).")
    velocity = Column[np.float64]("The shape (bodies, dimensions).")
    mass = Column[np.float64]("A tracer's is only its inertia.")
    radius = Column[np.float64]("Zero for a point.")
    charge = Column[np.float64]("Of either sign.")
    angular_velocity = Column[np.float64]("The spin: the shape (bodies, 3), or in a flat world (bodies,).")
    turn = Column[np.float64]("A curvy puck's turn rate.")
    half = Column[np.float64]("Half the sides of a solid box, with the shape (bodies, dimensions).")
    push = Column[np.float64]("The force that waits for the next step, with the shape (bodies, dimensions).")
    kind = Column[np.int64]("A label of your own, from 0 to 255.")
    fixed = Column[np.bool_]("Whether nothing changes a body's velocity.")
    tracer = Column[np.bool_]("Whether a body feels forces but exerts none.")

    def __len__(self) -> int:
        return self._world.progress()[1]

    @property
    def dimensions(self) -> int:
        """2 or 3."""
        return self._dimensions

    def get(self, name: str, ids: ArrayLike | None = None) -> NDArray[Any]:
        """A read-only copy of a vector such as "position" or a column such as "vx", for all bodies or for some ids.

        A few ids cost the same in a world of any size. One id, in no list, gives that body's value alone.
        """
        wanted = None if ids is None else _arrays.id_list(ids)
        values = self._read(name, wanted)
        if wanted is not None:
            _arrays.require(
                "ids", wanted, ~np.isnan(values).any(axis=tuple(range(1, values.ndim))), "must be a body's id"
            )
        array: NDArray[Any] = _arrays.read_only(values.astype(_arrays.DTYPES.get(name, float), copy=False))
        return array[0] if ids is not None and np.ndim(ids) == 0 else array

    def _read(self, name: str, ids: NDArray[np.uint32] | None) -> _arrays.Floats:
        """It gives NaN for an id that is not there."""
        rows = _arrays.read_only(self._world.read(_arrays.parts(name, self._dimensions), ids))
        return rows if rows.shape[1] > 1 else rows[:, 0]

    def table(self) -> Records:
        """Every column, as a read-only structured array. `pandas.DataFrame` takes it, and so do a scene's `bodies`."""
        names = _arrays.COLUMNS[self._dimensions]
        columns = zip(names, self._world.read(list(names), None).T, strict=True)
        return records({name: values.astype(_arrays.DTYPES.get(name, float), copy=False) for name, values in columns})

    def set(self, ids: ArrayLike | None = None, **columns: ArrayLike) -> None:
        """Replaces vectors or columns of all bodies, or of some ids, each with a value for every one or one for all.

        If any value is refused, nothing changes.

        >>> simulation.set([3, 5], velocity=[0, 0], fixed=True)
        """
        wanted = None if ids is None else _arrays.id_list(ids)
        count = len(self) if wanted is None else len(wanted)
        self._world.write(_arrays.filled(_arrays.same_count(columns, self._dimensions, count)[0], count), wanted)

    def add(self, **columns: ArrayLike) -> NDArray[np.int64]:
        """Adds one body, or as many as its arrays have rows, and returns their new ids.

        >>> ids = simulation.add(position=[[0, 1], [0, 2]], mass=0.5)
        """
        found, count = _arrays.same_count(columns, self._dimensions, None)
        count = 1 if count is None else count
        return self._world.add(_arrays.filled(found, count), count) + np.arange(count, dtype=np.int64)

    def remove(self, ids: ArrayLike) -> None:
        """Removes the bodies with these ids. The others keep theirs."""
        self._world.remove(_arrays.id_list(ids))

    def apply_force(self, ids: ArrayLike, force: ArrayLike) -> None:
        """Adds to the force on some bodies, for the next step only. Give one vector for all, or one for each."""
        self._push(ids, "force", force)

    def apply_impulse(self, ids: ArrayLike, impulse: ArrayLike) -> None:
        """Changes the momentum of some bodies at once, unless they are fixed. Give one vector, or one for each."""
        self._push(ids, "impulse", impulse)

    def _push(self, ids: ArrayLike, name: str, value: ArrayLike) -> None:
        wanted, rows = _arrays.id_list(ids), _arrays.rows(name, value, self._dimensions)
        if rows.ndim == 2 and len(rows) != len(wanted):
            raise InputError(f"{name}: it has {len(rows)} rows, and there are {len(wanted)} ids")
        self._world.push(wanted, np.broadcast_to(rows, (len(wanted), self._dimensions)).flatten(), name == "impulse")
