"""A scene in motion."""

# This keeps `ArrayLike` one word in `help`.
from __future__ import annotations

import os
import tomllib
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._arrays import Floats
from ._measures import Measures
from ._native import MOST_STEPS, Snapshot, World
from ._results import Picture
from ._scene import Reader, frozen
from .errors import AccuracyWarning, Error, InputError, SceneWarning

Path = str | os.PathLike[str]


class Labels(NamedTuple):
    """What a scene has that a checkpoint lacks."""

    name: str
    steps: int
    units: list[str] | None
    view: dict[str, Any]


def warn(messages: Iterable[str | None], category: type[Warning], depth: int = 1) -> None:
    """Blames the line that called into the package, so many frames above the caller."""
    for message in filter(None, messages):
        warnings.warn(message, category, stacklevel=depth + 2)


def file(path: Path) -> str:
    """A path as text."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a path, but found {type(path).__name__}")
    return os.fsdecode(path)


class Simulation(Measures):
    """A world in motion. Every backend gives it the same bits, and so does `motes run`.

    Args:
        scene: A built-in name, the path of a scene file, or a dict with a scene's keys. In a dict, a group of bodies may
            have arrays for `position`, `velocity`, any column or any orbital element, or may be a pandas frame.
        changes: Values by dotted keys, as `--set` takes them: `{"bodies.0.count": 500}`. None removes a key.
        backend: "cpu", "gpu" or "embedded".
        threads: For the CPU. By default there is one for each core.
        device: For the GPU: an adapter's number, or part of its name.
    """

    __slots__ = ("_choice", "_labels")
    _choice: _arrays.Choice
    _labels: Labels

    def __init__(
        self,
        scene: Path | Mapping[str, Any],
        changes: Mapping[str, Any] | None = None,
        *,
        backend: str = "cpu",
        threads: int | None = None,
        device: str | int | None = None,
    ) -> None:
        changes = {} if changes is None else changes
        is_dict = isinstance(scene, Mapping)
        own = scene.get("dimensions") or 2 if isinstance(scene, Mapping) else None
        reader = Reader(changes.get("dimensions", own) if isinstance(changes, Mapping) else own)
        source = reader.value(scene, "") if is_dict else file(scene)  # type: ignore[arg-type]
        choice = _arrays.choice(backend, threads, device)
        world, (name, steps, units, text), notes, doubts = World.open(source, reader.changes(changes), choice)
        self._adopt(world, choice, Labels(name, steps, units, tomllib.loads(text)["view"]))
        reader.check(self._dimensions)
        warn(reader.warnings + notes[: len(notes) - doubts], SceneWarning)
        warn(notes[len(notes) - doubts :], AccuracyWarning)

    def _adopt(self, world: World, choice: _arrays.Choice, labels: Labels) -> None:
        self._world, self._dimensions, self._choice, self._labels = world, world.kind()[0], choice, labels

    @classmethod
    def from_checkpoint(
        cls, path: Path, *, backend: str = "cpu", threads: int | None = None, device: str | int | None = None
    ) -> Self:
        """Carries on from a checkpoint of Python's or of the command line's, without its scene.

        A checkpoint has no view, units or last step. To keep those, start the scene and `resume`.
        """
        simulation, choice = cls.__new__(cls), _arrays.choice(backend, threads, device)
        world, warning = World.thaw(file(path), choice)
        simulation._adopt(world, choice, Labels(os.path.basename(path), world.progress()[0], None, {}))
        warn([warning], SceneWarning)
        return simulation

    def __getstate__(self) -> dict[str, Any]:
        return {"checkpoint": self._world.freeze(), "choice": self._choice, "labels": tuple(self._labels)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        world, warning = World.thaw(state["checkpoint"], state["choice"])
        self._adopt(world, state["choice"], Labels(*state["labels"]))
        warn([warning], SceneWarning)

    def __repr__(self) -> str:
        return f"<motes.Simulation {self._labels.name!r}: {len(self)} bodies at step {self.steps}, on the {self.backend} backend>"

    def _repr_png_(self) -> bytes | None:
        try:
            return (self.picture() if "height" in self._labels.view else self.picture(width=640)).png
        except Error:
            # After a blow-up there is nothing to draw, and the notebook shows the text.
            return None

    @property
    def steps(self) -> int:
        """How many steps it has taken."""
        return self._world.progress()[0]

    @property
    def time(self) -> float:
        """The steps taken times the present `dt`."""
        steps, _, dt = self._world.progress()
        return steps * dt

    @property
    def dt(self) -> float:
        """The length of a step. Assigning to it also moves `time`."""
        return self._world.progress()[2]

    @dt.setter
    def dt(self, dt: float) -> None:
        self._change({"dt": dt})

    @property
    def hash(self) -> str:
        """The hash of the state, as `motes run` prints it."""
        return self._world.hash()

    @property
    def precision(self) -> str:
        """Either "f32" or "f64". Arrays are float64 in both, which holds every value exactly."""
        return self._world.kind()[1]

    @property
    def backend(self) -> str:
        """One of "cpu", "gpu" and "embedded". `move_to` changes it."""
        return self._world.kind()[2]

    @property
    def device(self) -> str:
        """Names the hardware, for people."""
        return self._world.kind()[3]

    @property
    def tallies(self) -> Mapping[str, int]:
        """How many bodies have `escaped`, `recombined`, been `emitted` and `merged`, and how often solids `stalled`."""
        names = "escaped", "recombined", "emitted", "merged", "stalled"
        return MappingProxyType(dict(zip(names, self._world.tallies(), strict=True)))

    @property
    def settings(self) -> Mapping[str, Any]:
        """The present laws by their keys in a scene, read-only. Top-level keys at their defaults are left out."""
        return frozen(tomllib.loads(self._world.settings()))  # type: ignore[no-any-return]

    def step(self, count: int = 1) -> None:
        """Takes some steps and nothing more: unlike `run`, it does not watch the accuracy.

        Ctrl-C stops it between two steps. A blow-up raises `RunError`, after which only `restore` or `resume` goes on.
        """
        if type(count) is not int or not 0 <= count <= MOST_STEPS:
            count = _arrays.whole("count", count)
        while count:
            count -= self._world.step(count)

    def run(
        self,
        steps: int | None = None,
        *,
        time: float | None = None,
        until: Callable[[Self], object] | None = None,
        every: int = 1,
        progress: bool = False,
    ) -> bool:
        """Steps, and gives an `AccuracyWarning` if the energy goes wrong or an encounter is too close.

        With none of `steps`, `time` and `until`, it runs to the scene's last step.

        Args:
            steps: How many to take.
            time: Or the time at which to end. It ends on the nearest whole step.
            until: It stops as soon as this gives something true. It is called with the simulation at the start, after
                each `every` steps and at the end.
            progress: Whether to show a bar.

        Returns:
            Whether `until` stopped it.
        """
        end = MOST_STEPS if until is not None and steps is None and time is None else self._end(steps, time)
        with closing(self._stops(end, MOST_STEPS if until is None else every, progress)) as stops:
            for _ in stops:
                if until is not None and until(self):
                    return True
        return False

    def trajectory(
        self,
        steps: int | None = None,
        *,
        time: float | None = None,
        every: int | None = None,
        columns: Iterable[str] | str = ("position", "velocity"),
        ids: ArrayLike | None = None,
        primary: ArrayLike | None = None,
        progress: bool = False,
    ) -> dict[str, NDArray[Any]]:
        """Runs as `run` does, and samples it at the start, after each `every` steps and at the end.

        Args:
            every: By default, a hundredth of the run.
            columns: The vectors, columns and orbital elements to keep.
            ids: The bodies to follow. By default, all that are in any frame.
            primary: What any `elements` are about.

        Returns:
            `step` and `time` for each frame, `id` for each body, and each column with the shape (frames, bodies, ...).
            A body that is not there in a frame has NaN.
        """
        end, names = self._end(steps, time), [columns] if isinstance(columns, str) else list(columns)
        wanted = None if ids is None else _arrays.id_list(ids)
        names = [name for name in names if name != "id"]
        with closing(
            self._stops(end, max(1, (end - self.steps) // 100) if every is None else every, progress)
        ) as stops:
            frames = [
                (step, self.id if wanted is None else wanted, self._sample(names, wanted, primary)) for step in stops
            ]
        all_ids = (
            np.unique(np.concatenate([frame[1] for frame in frames])) if wanted is None else wanted.astype(np.int64)
        )
        taken = np.array([frame[0] for frame in frames])
        result: dict[str, NDArray[Any]] = {"step": taken, "time": taken * self.dt, "id": all_ids}
        for place, name in enumerate(names):
            result[name] = np.full((len(frames), len(all_ids), *frames[0][2][place].shape[1:]), np.nan)
            for row, (_, present, values) in zip(result[name], frames, strict=True):
                row[np.searchsorted(all_ids, present) if wanted is None else ...] = values[place]
        return result

    def _sample(self, names: list[str], ids: NDArray[np.uint32] | None, primary: ArrayLike | None) -> list[Floats]:
        """One frame of a trajectory. It has NaN for an id that is not there."""
        elements: dict[str, Floats] = {}
        if wanted := set(names).intersection(_arrays.ELEMENTS):
            orbits = self.elements(primary)
            rows = np.arange(len(orbits))
            if ids is not None:
                rows = np.where(np.isin(ids, orbits["id"]), np.searchsorted(orbits["id"], ids), len(orbits))
            elements = {name: np.append(orbits[name], np.nan)[rows] for name in wanted}
        return [elements[name] if name in elements else self._read(name, ids) for name in names]

    def _end(self, steps: int | None, time: float | None) -> int:
        """The step at which a run ends."""
        now, _, dt = self._world.progress()
        if steps is not None and time is not None:
            raise InputError("give either steps or time, not both")
        if steps is not None:
            return now + _arrays.whole("steps", steps)
        if time is None:
            if now >= self._labels.steps:
                warn([f"it is at step {now} and has no later one to run to; give steps or time"], SceneWarning, 2)
            return max(now, self._labels.steps)
        end = _arrays.number("time", time) / dt
        if end < now - 0.5:
            raise InputError(f"time: {time} is behind it, as it is at {now * dt} and goes in steps of {dt}")
        if end > MOST_STEPS:
            raise InputError(f"time: {time} is past the limit of {MOST_STEPS:.0e} steps of {dt}")
        return max(now, round(end))

    def _stops(self, end: int, every: int, progress: bool) -> Generator[int, None, None]:
        """Runs under the watch, and gives the step at each stop."""
        every, now, bar = _arrays.whole("every", every, 1), self.steps, None
        if progress:
            # It takes longer to import than the rest of the package.
            from tqdm.auto import tqdm

            bar = tqdm(total=None if end == MOST_STEPS else end - now, unit="step", desc=self._labels.name)
        try:
            yield now
            while (now := self.steps) < end:
                stop = min(now + every, end)
                while now < stop:
                    before, (now, notes) = now, self._world.run(stop, end)
                    if bar is not None:
                        bar.update(now - before)
                    warn(notes, AccuracyWarning, 2)
                yield now
        finally:
            if bar is not None:
                bar.close()

    def change(self, changes: Mapping[str, Any]) -> None:
        """Changes the laws from the next step on, by their dotted keys in `settings`. None removes a key.

        If any is refused, nothing changes. It takes a pass over the bodies, to warn of a `dt` that no longer suits them.

        >>> simulation.change({"forces.0.mass": 2.0, "forces.1": {"type": "drag", "rate": 0.1}})
        """
        self._change(changes)

    def _change(self, changes: Mapping[str, Any]) -> None:
        left, time = max(self._labels.steps - self.steps, 1), self.time
        doubts = self._world.change(Reader(self._dimensions).changes(changes), self._labels.units, left)
        if self.time != time:
            moved = f"dt: time is steps × dt, so it has moved from {time} to {self.time}; count on from there"
            warn([moved], SceneWarning, 2)
        warn(doubts, AccuracyWarning, 2)

    def set_parameter(self, force: int, name: str, value: float) -> None:
        """Changes one parameter of the formula at an index among the forces. It is quick enough for every step."""
        self._world.set_parameter(_arrays.whole("force", force), str(name), _arrays.number("value", value))

    def move_to(self, backend: str, *, threads: int | None = None, device: str | int | None = None) -> None:
        """Carries on on another backend, with the same bits."""
        choice = _arrays.choice(backend, threads, device)
        self._world.move_to(choice)
        self._choice = choice

    def save(self) -> Snapshot:
        """Keeps the state and the settings in memory. To keep them elsewhere, pickle the simulation."""
        return self._world.save()

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back, or forward, to a saved moment. The steps that follow have the same bits as before."""
        if not isinstance(snapshot, Snapshot):
            raise InputError(f"snapshot: expected what `save` gave, but found {type(snapshot).__name__}")
        self._world.restore(snapshot)

    def write_checkpoint(self, path: Path) -> None:
        """Writes a checkpoint, which `motes run SCENE --resume` takes too."""
        self._world.write_file(file(path), True)

    def resume(self, path: Path) -> None:
        """Carries on from a checkpoint of the same scene."""
        warn([self._world.resume(file(path))], SceneWarning)

    def write(self, path: Path) -> None:
        """Writes the bodies as .csv, .npy, .xyz or .vtk."""
        self._world.write_file(file(path), False)

    def picture(self, path: Path | None = None, **view: Any) -> Picture:
        """Draws the world, and writes that to any path. Keywords replace those of the scene's `view`.

        >>> picture = simulation.picture(color="speed", width=400)
        """
        scene = {"dt": 1, "dimensions": self._dimensions, "view": self._labels.view | view}
        return Picture(self._world.picture(Reader().value(scene, ""), None if path is None else file(path)))
