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
        times = f"{milliseconds(median(self.ours))} | {self.peer} | {milliseconds(median(self.theirs))}"
        return f"| {self.workload} | {times} | {median(ratios):.3g}×{spread} | {self.target:g}× |"


def milliseconds(seconds: float) -> str:
    return f"{float(f'{1000 * seconds:.3g}'):,g} ms"


def timed(name: str, count: int, *options: object) -> Callable[[], float]:
    return lambda: float(motes(name, count, *options)["seconds"])


def duel(
    workload: str, ours: Callable[[], float], peer: str, theirs: Callable[[], float], target: float, rounds: int = 3
) -> Row:
    our_times, their_times = zip(*((ours(), theirs()) for _ in range(rounds)))
    return Row(workload, list(our_times), peer, list(their_times), target)
