"""A body comes in pieces, which one thread cuts and others parse and work on."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import NamedTuple, TypeVar

import pyarrow as pa

from pca_core.tables.numbers import CellBlock, NumberFormat

WORKERS = 2
"""Each holds a block, and more would only wait for the thread that cuts."""
Result = TypeVar("Result")


class Piece(NamedTuple):
    """Some rows that have been found, and not yet parsed."""

    parse: Callable[[], CellBlock]
    done: float
    """The share of the source that ends with them."""
    parse_as: Callable[[NumberFormat], CellBlock] | None = None
    """A quicker way, for a block that will only be converted by this format."""

    def block(self, number_format: NumberFormat | None = None) -> CellBlock:
        return self.parse_as(number_format) if self.parse_as and number_format else self.parse()


def map_pieces(
    work: Callable[[Piece], Result], pieces: Iterator[Piece]
) -> Iterator[tuple[Result, float]]:
    """Yield the result for each piece in order, with the share done. Threads run a little ahead."""

    def run(piece: Piece) -> tuple[Result, float]:
        return work(piece), piece.done

    first = list(islice(pieces, 2))
    if len(first) < 2:
        yield from map(run, first)
        return
    with ThreadPoolExecutor(WORKERS) as workers:
        started = (workers.submit(run, piece) for piece in chain(iter(first), pieces))
        del first
        coming = deque(islice(started, WORKERS))
        while coming:
            coming.extend(islice(started, 1))
            yield coming.popleft().result()
    pa.default_memory_pool().release_unused()
