"""The rules about a whole table's shape, in their order."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from pca_core.notices import N_, refusal
from pca_core.tables.layout.long import find_long, is_named_as_long
from pca_core.tables.layout.orientation import oriented, recognise
from pca_core.tables.layout.pieces import Piece
from pca_core.tables.layout.refusals import refuse_correlations
from pca_core.tables.layout.source import TableSource
from pca_core.tables.layout.spreading import spread
from pca_core.tables.numbers import CellBlock

LINES_TRIED = 200_000
"""Of a stream, to see whether it is a long table."""


def shaped(source: TableSource) -> TableSource:
    """Return the source with one observation in each row."""
    source = _with_kept_lines(source)
    refuse_correlations(source)
    long = find_long(source)
    return oriented(spread(source, long) if long else source)


def shaped_as_it_is(source: TableSource, path: str) -> TableSource:
    """Return a stream's source, or refuse it if a table in memory would be reshaped."""
    source = _with_kept_lines(source)
    refuse_correlations(source)
    if source.reading.long or (is_named_as_long(source) and find_long(source, LINES_TRIED)):
        text = N_(
            "{path} is a long table, and a stream cannot be spread. Read it without --stream."
        )
        raise refusal("cannot_stream_long", text, path=path)
    if source.reading.transpose is None and (found := recognise(source)):
        text = N_(
            "{path} has its samples in columns, because {sign}, and a stream cannot be turned. "
            "Read it without --stream, or add --no-transpose to compare its rows."
        )
        raise refusal("cannot_stream_sideways", text, path=path, sign=found.known.sign)
    # The opening would be sent to a cluster with every pass.
    return replace(oriented(source), opening=None)


def _with_kept_lines(source: TableSource) -> TableSource:
    if not source.layout or not source.layout.kept_lines:
        return source
    kept = source.layout.kept_lines
    first = Piece(partial(CellBlock.from_records, kept, len(source.names)), 0.0)
    max_rows = source.max_rows and source.max_rows + len(kept)
    return replace(source, pieces=partial(_after, first, source.pieces), max_rows=max_rows)


def _after(first: Piece, pieces: Callable[[], Iterator[Piece]]) -> Iterator[Piece]:
    yield first
    yield from pieces()
