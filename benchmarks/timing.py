"""Timing beside a peer, and Markdown tables of the results."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from time import perf_counter

MIN_ROUNDS = 5


@dataclass(frozen=True)
class Comparison:
    """Median seconds of each side, and the median of the round-by-round ratios."""

    ours: float
    peer: float
    ratio: float


def compare(
    ours: Callable[[], object],
    peer: Callable[[], object],
    seconds: float = 2.0,
    clock: Callable[[], float] = perf_counter,
) -> Comparison:
    """Warm both up, then alternate them for about this long, so that noise hits both alike."""
    ours()
    peer()
    rounds: list[tuple[float, float]] = []
    deadline = perf_counter() + seconds
    while len(rounds) < MIN_ROUNDS or perf_counter() < deadline:
        rounds.append((elapsed(ours, clock), elapsed(peer, clock)))
    return Comparison(
        ours=median(mine for mine, _ in rounds),
        peer=median(theirs for _, theirs in rounds),
        ratio=median(mine / theirs for mine, theirs in rounds),
    )


def elapsed(work: Callable[[], object], clock: Callable[[], float] = perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def verdict(figure: float, target: float) -> str:
    return f"{target:g}, {'met' if figure <= target else 'MISSED'}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it has been measured."""
    print(f"\n### {title}\n")
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
