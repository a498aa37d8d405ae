"""A row of the table, and timing two contenders in turns to make one."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from programs import motes


@dataclass
class Row:
    workload: str
    ours: list[float]
    peer: str
    theirs: list[float]
    target: float

    def __str__(self) -> str:
        ratios = [theirs / ours for ours, theirs in zip(self.ours, self.theirs)]
        spread = f" ({min(ratios):.3g} to {max(ratios):.3g})" if len(ratios) > 1 else ""
        times = f"{duration(median(self.ours))} | {self.peer} | {duration(median(self.theirs))}"
        return f"| {self.workload} | {times} | {median(ratios):.3g}×{spread} | {f'{self.target:g}×' if self.target else 'none'} |"


def duration(seconds: float) -> str:
    scale, unit = (1e3, "ms") if seconds >= 1e-5 else (1e6, "µs")
    return f"{float(f'{scale * seconds:.3g}'):,g} {unit}"


def timed(name: str, count: int, *options: object) -> Callable[[], float]:
    return lambda: float(motes(name, count, *options)["seconds"])


def best_of(count: int, time: Callable[[], float]) -> Callable[[], float]:
    return lambda: min(time() for _ in range(count))


def duel(
    workload: str, ours: Callable[[], float], peer: str, theirs: Callable[[], float], target: float, rounds: int = 3
) -> Row:
    our_times, their_times = zip(*((ours(), theirs()) for _ in range(rounds)))
    return Row(workload, list(our_times), peer, list(their_times), target)
