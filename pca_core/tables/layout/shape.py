"""The rules about a whole table's shape, in their order."""

from dataclasses import replace

from pca_core.notices import N_, refusal
from pca_core.tables.layout.long import find_long, is_named_as_long
from pca_core.tables.layout.orientation import oriented, recognise
from pca_core.tables.layout.refusals import refuse_correlations
from pca_core.tables.layout.source import Source
from pca_core.tables.layout.spreading import spread

LINES_TRIED = 200_000
"""Of a stream, to see whether it is a long table."""


def shaped(source: Source) -> Source:
    """Return the source with one observation in each row."""
    refuse_correlations(source)
    long = find_long(source)
    return oriented(spread(source, long) if long else source)


def shaped_as_it_is(source: Source, path: str) -> Source:
    """Return a stream's source, or refuse it if a table in memory would be reshaped."""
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
        raise refusal("cannot_stream_sideways", text, path=path, sign=found.program.sign)
    # The opening would be sent to a cluster with every pass.
    return replace(oriented(source), opening=None)
