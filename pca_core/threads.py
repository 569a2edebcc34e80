"""Work on a sequence in two threads. NumPy and Arrow let go of the interpreter as they run."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

WORKERS = 2
"""Each holds an item, and more would only wait for the caller."""
Item = TypeVar("Item")
Result = TypeVar("Result")


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield each item's result in order, while the next few are being worked on."""
    rest = iter(items)
    first = list(islice(rest, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    with ThreadPoolExecutor(WORKERS) as workers:
        started = (workers.submit(work, item) for item in chain(iter(first), rest))
        del first
        coming = deque(islice(started, WORKERS))
        while coming:
            coming.extend(islice(started, 1))
            yield coming.popleft().result()
