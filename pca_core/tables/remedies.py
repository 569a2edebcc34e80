"""Tries a remedy that would make another table of a file, so that it leads to no refusal."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pca_core.notices import InputError, Notice, Remedy
from pca_core.progress import Progress
from pca_core.tables.options import ReadOptions
from pca_core.tables.table import Table

MAX_BYTES_TRIED = 500_000
"""A trial would be felt in reading a larger file."""
MAX_SHEETS_TRIED = 5
RESHAPING = frozenset({"sheet", "long", "transpose", "header_row"})


def with_working_remedies(
    read: Callable[..., Table], options: ReadOptions, progress: Progress | None
) -> Table:
    """Read a table, and try the remedies of its notices or of its refusal."""
    try:
        table = read(options, progress=progress)
    except InputError as error:
        raise InputError(_tried(error.notice, read, options)) from error.__cause__
    notices = (
        _tried(notice, read, options)
        if notice.remedy and RESHAPING.intersection(notice.remedy.reading)
        else notice
        for notice in table.notices
    )
    return replace(table, notices=tuple(notices))


def _tried(notice: Notice, read: Callable[..., Table], options: ReadOptions) -> Notice:
    """Return the notice with a remedy that gives a table to analyse, or with none."""
    remedy = notice.remedy
    if not (remedy and remedy.reading):
        return notice
    # Choices for one sheet say nothing of another.
    base = ReadOptions() if "sheet" in remedy.reading else options
    for candidate in _candidates(notice, remedy):
        with suppress(InputError):
            changes: dict[str, Any] = dict(candidate.reading)
            table = read(base.amended(**changes))
            if min(len(table.frame), len(table.columns_with("measurement", "category"))) > 1:
                return replace(notice, remedy=candidate)
    return replace(notice, remedy=None)


def _candidates(notice: Notice, remedy: Remedy) -> Iterator[Remedy]:
    """Yield the remedy and, if it picks one of several sheets, the same for those after it."""
    yield remedy
    if "sheet" in remedy.reading and isinstance(sheets := notice.values.get("others"), tuple):
        for sheet in sheets[sheets.index(remedy.reading["sheet"]) + 1 :][:MAX_SHEETS_TRIED]:
            yield replace(remedy, reading={"sheet": sheet})
