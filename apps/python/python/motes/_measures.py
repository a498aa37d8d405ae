"""The part of a simulation that measures it."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native, _results
from ._arrays import Floats, read_only
from ._bodies import Bodies
from ._results import Energy, Records


class Measures(Bodies):
    """Measurements of the present state, in f64. None changes a run, and every array is read-only."""

    __slots__ = ()

    def _vectors(self, what: str) -> Floats:
        return read_only(self._world.measure(what, [])).reshape(-1, 3)[:, : self._dimensions]

    def _table(self, what: str, points: ArrayLike = ()) -> Records:
        return _results.table(what, self._world.measure(what, np.ravel(points).tolist()), self._dimensions)

    def energy(self) -> Energy:
        """The kinetic, potential and elastic energy, with their `total`.

        Gravity and Coulomb's law are summed over all pairs up to 4,096 bodies, and beyond that to about 1e-3.
        """
        return Energy(*self._world.measure("energy", []).tolist())

    def momentum(self) -> Floats:
        """The sum of m v."""
        return self._vectors("momentum")[0]  # type: ignore[no-any-return]

    def angular_momentum(self) -> Floats:
        """The angular momentum about the origin, spins included. It has three components, even in a flat world."""
        return read_only(self._world.measure("angular_momentum", []))

    def center_of_mass(self) -> Floats:
        """The centre of mass, in which tracers do not count."""
        return self._vectors("center_of_mass")[0]  # type: ignore[no-any-return]

    def accelerations(self) -> Floats:
        """Each body's acceleration where it is now, from all of the scene's forces. That of a fixed body is zero."""
        return self._vectors("accelerations")

    def wall_forces(self) -> Floats:
        """The force of the bodies on each of the scene's `walls`, at this moment."""
        return self._vectors("wall_forces")

    def arena_force(self) -> Floats | None:
        """The force of the bodies on the `arena`, at this moment. It is None unless a `contact` pushes from one."""
        return next(iter(self._vectors("arena_force")), None)

    def contacts(self) -> NDArray[np.int64]:
        """The ids of each two round bodies that overlap, with the shape (pairs, 2)."""
        return read_only(self._world.measure("contacts", []).reshape(-1, 2).astype(np.int64))

    def elements(self, primary: ArrayLike | None = None) -> Records:
        """Each body's orbit, as `id`, `a`, `e`, `inc`, `node`, `peri` and the mean `anomaly`, in radians.

        With its `mass`, `radius` and `tracer`, that is what a group with a `primary` takes.

        Args:
            primary: A body's id, or several for their centre of mass. By default it is the strongest attractor or the
                heaviest body. The primary's own elements are NaN.
        """
        return self._table("elements", () if primary is None else _arrays.id_list(primary))

    def clumps(self) -> Records:
        """The groups of bodies that touch, heaviest first.

        The fields are the lowest `id`, `bodies`, `mass`, `radius`, `position`, `velocity`, and `a`, `e` and `inc` of any orbit.
        """
        return self._table("clumps")

    def electric_field(self, points: ArrayLike) -> Records:
        """The electric `potential` and `field` at each point, by a direct sum."""
        rows = np.atleast_2d(_arrays.rows("points", points, self._dimensions))
        return self._table("probes", np.pad(rows, ((0, 0), (0, 3 - self._dimensions))))

    def field(self, points: ArrayLike, **columns: ArrayLike) -> Floats:
        """The acceleration that a tracer would have at each point, from all of the scene's forces.

        It is at rest, with no charge and a mass of 1, unless `columns` say otherwise.
        """
        rows, trial = _arrays.rows("points", points, self._dimensions), Measures()
        trial._world, trial._dimensions = (
            _native.World.thaw(self._world.freeze(), ("cpu", None, None))[0],
            self._dimensions,
        )
        first = len(trial)
        trial.add(position=rows, tracer=True, **columns)
        return trial.accelerations()[first:] if rows.ndim == 2 else trial.accelerations()[first]

    def keep_events(self, keep: bool = True) -> None:
        """Starts or stops keeping merges and impacts, for `take_events`."""
        self._world.keep(False, bool(keep))

    def take_events(self) -> Records:
        """The merges and impacts since the last call: `step`, `kind`, `id`, `other` and `speed`.

        Of a merge, `id` is the survivor. Going back to a snapshot or a checkpoint drops those that were not taken.
        """
        return self._table("events")

    def keep_touches(self, keep: bool = True) -> None:
        """Starts or stops keeping the start and the end of each contact, for `take_touches`. That slows each step."""
        self._world.keep(True, bool(keep))

    def take_touches(self) -> Records:
        """The contacts that began or ended since the last call.

        The fields are `step`, `begins`, `id`, what it `touched` ("body", "wall" or "arena"), the number of that
        `other`, the closing `speed`, the `point`, and the `normal` along which `id` is pushed.
        """
        return self._table("touches")
