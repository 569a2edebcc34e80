"""Where the rows of delimited text end, as far as that shows without splitting its cells."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pca_core.notices import InputError
from pca_core.tables import limits
from pca_core.tables.layout import GAPS, SPACES, split_records
from pca_core.tables.numbers import Indices

_QUOTE, _FEED, _RETURN, _SPACE = b'"\n\r '


class WholeRows(NamedTuple):
    data: bytes
    lines: Indices
    """The line on which each row starts, from 0."""
    unfinished: bytes = b""
    """A further row, whose quote is still open."""


def count_line_ends(data: bytes) -> int:
    """Count line feeds, and the carriage returns that no line feed follows."""
    letters, has_returns, count = np.frombuffer(data, np.uint8), _RETURN in data, 0
    for start in range(0, len(letters), step := limits.MEGABYTE // 4):
        block = letters[start : start + step + 1]
        feeds = block == _FEED
        count += int(np.count_nonzero(feeds[:step]))
        if has_returns:
            count += int(np.count_nonzero((block[:-1] == _RETURN) > feeds[1:]))
    return count + data.endswith(b"\r")


def whole_rows(
    data: bytes, count: int, separator: str, without_rules: tuple[str, ...]
) -> WholeRows | None:
    """Return the rows in `count` whole lines; None if only `split_records` can tell them apart."""
    if separator in (SPACES, GAPS) or _QUOTE not in data:
        return WholeRows(data, np.arange(count))
    letters = np.frombuffer(data, np.uint8)
    quotes, ends = _places(letters, _QUOTE), _places(letters, _FEED, _RETURN)
    # The last letter is a line end, and so also serves as the one before the first.
    before, boundaries = letters[quotes - 1], (ord(separator), _FEED, _RETURN)
    is_regular = _are_among(before[::2], *boundaries, _QUOTE).all()
    if not is_regular:
        # In a line where no quote can open a cell, they are marks of inches or the like.
        line = np.searchsorted(ends, quotes)
        counted = np.isin(line, line[_are_among(before, *boundaries, _SPACE)])
        quotes, before = quotes[counted], before[counted]
        if not _are_among(before[::2], *boundaries, _QUOTE).all():
            return None
    if not (np.searchsorted(quotes, ends) % 2).any():
        return WholeRows(data, np.arange(count))
    return _over_several_lines(data, separator, without_rules) if is_regular else None


def _over_several_lines(
    data: bytes, separator: str, without_rules: tuple[str, ...]
) -> WholeRows | None:
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    letters = np.frombuffer(data, np.uint8)
    ends = _places(letters, _FEED)
    last = np.flatnonzero(np.searchsorted(_places(letters, _QUOTE), ends) % 2 == 0)
    if not len(last):
        return None
    first, starts = np.r_[0, last[:-1] + 1], np.r_[0, ends[last] + 1].tolist()
    long = [data[starts[row] : starts[row + 1]] for row in np.flatnonzero(last > first).tolist()]
    # Two stray quotes look like such a row too, and only its cells show the difference.
    try:
        records, _ = split_records(b"".join(long).decode(), separator, 1, without_rules)
    except (InputError, UnicodeError):
        return None
    if long and len(records) != len(long):
        return None
    return WholeRows(data[: starts[-1]], first, data[starts[-1] :])


def _are_among(letters: NDArray[np.uint8], *wanted: int) -> NDArray[np.bool_]:
    return np.asarray(np.logical_or.reduce([letters == letter for letter in wanted]))


def _places(letters: NDArray[np.uint8], *wanted: int) -> Indices:
    return np.flatnonzero(_are_among(letters, *wanted))
