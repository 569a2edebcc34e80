"""A body comes in pieces, which one thread cuts and others parse and work on."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import pyarrow as pa

from pca_core.tables.numbers import CellBlock, NumberFormat
from pca_core.threads import map_ahead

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
    """Yield the result for each piece in order, with the share done."""
    yield from map_ahead(lambda piece: (work(piece), piece.done), pieces)
    pa.default_memory_pool().release_unused()
