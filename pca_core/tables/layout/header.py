"""Column names from the rows above the numbers."""

import re
from collections.abc import Sequence

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables.numbers import CellBlock, Indices, Kind, is_number, is_text, tidy
from pca_core.tables.vocabulary import words

ROWS_COMPARED = 30
_HEADING = re.compile(
    r"((name|samples?|country|id|label|wavelength|wavenumber|nm|year|gene|date|time|site|station"
    r"|file|person|patient|subject|group|class|type|species|sex|ten|mau|tinh) ?)+"
)
_LIMITS = re.compile(
    r"(lo[dq]|mdl|(detection|reporting) limits?|limit of (detection|quanti\w+)|multiplier|t ?code"
    r"|transform(ation)?( code)?|gioi han phat hien|qcvn)( \(?\d.*)?"
)
_DIGITS = re.compile(r"\d+")
_SETTINGS = re.compile(r"factors?|units?|scale|weights?|decimals|code|lags?|frequency")


def is_numeric_header(
    head: CellBlock, row: int, below: Indices, numeric: Mask, alone: bool
) -> bool:
    """Whether a row of numbers names its columns, as years and wavelengths do.

    `alone` says that nothing above could name them, so that weaker signs count.
    """
    columns = np.flatnonzero(numeric & is_number(head.kinds[row]))[:200]
    below = below[:ROWS_COMPARED]
    if len(columns) < 2 or len(below) < 2:
        return False
    values = head.rough_values(np.r_[row, below], columns)
    names, body = values[0], values[1:]
    steps = np.diff(names)
    ordered = bool((steps > 0).all() or (steps < 0).all())
    distinct = len(set(names)) == len(names)
    low, high = np.fmin.reduce(body), np.fmax.reduce(body)
    reach = (high - low) * (2 if len(body) > 4 else 10)
    apart = np.mean((names < low - reach) | (names > high + reach)) >= 0.8
    if are_years(names) and (apart or (ordered and not any(map(are_years, body[:3])))):
        return True
    if not alone or not distinct:
        return False
    headings = _headings(head, row, below)
    if headings or _has_corner(head, row, below, numeric):
        return ordered or bool(apart) or headings > 1 or head.kinds[row, 0] == Kind.BLANK
    # Masses or wavenumbers in order, above rows that go up and down.
    if ordered and len(names) >= 12 and 0.25 < np.mean(np.diff(body) > 0) < 0.75:
        return True
    even = _evenly_spaced(names) and not any(map(_evenly_spaced, body[:3]))
    counts = names[0] == steps[0] == 1 and (len(names) > 3 or not numeric[0])
    if even and (len(names) > 4 or names[0] == 0 or counts):
        return True
    if head.units[row, columns].all() and not head.units[below][:, columns].any():
        return True
    # Behind a row's name, big whole numbers are only a big row.
    whole = bool(numeric[0] and (names % 1 == 0).all())
    return bool(apart) and len(names) > 2 and (ordered or whole)


def describes_columns(head: CellBlock, row: int) -> bool:
    """Whether a row of numbers is called like "Transform:" or "LOD", unlike the rows below."""
    name, *below = map(tidy, head.column(0)[row : row + ROWS_COMPARED].to_pylist())
    if name.endswith(":"):
        return sum(other.endswith(":") for other in below) * 2 < len(below)
    if _LIMITS.fullmatch(words(name)):
        return name not in below
    # A row may well be called "weight" or "scale", but not among dates.
    dated = head.kinds[row + 1 : row + ROWS_COMPARED, 0] >= Kind.DATE
    return bool(_SETTINGS.fullmatch(words(name)) and dated.sum() * 2 > len(dated))


def is_like_rows_below(head: CellBlock, row: int, below: Indices, numeric: Mask) -> bool:
    """Return whether a row with one or two words for its numbers is data, and not units.

    It is if another of its cells could stand in the rows below, or if its word does.
    """
    cells, below = np.array(head.row(row), object), below[:ROWS_COMPARED]
    wordy = numeric & is_text(head.kinds[row])
    if not 0 < len(set(cells[wordy])) <= 2 or len(below) < 2 or not cells[0]:
        return False
    numbers = np.flatnonzero(numeric & is_number(head.kinds[row]))
    values = head.rough_values(np.r_[row, below], numbers)
    low, high = np.fmin.reduce(values[1:]), np.fmax.reduce(values[1:])
    # A unit may be written 1, but so may the first row's number.
    within = (2 * low - high <= values[0]) & (values[0] <= 2 * high - low)
    if (within & ((values[0] != 1) | (numbers == 0))).any():
        return True
    for column in np.flatnonzero(~numeric & (cells != ""))[:4].tolist():
        others = [tidy(text) for text in head.column(column).take(below).to_pylist()]
        outlines = [_DIGITS.sub("9", text) for text in others]
        if cells[column] in others or _DIGITS.sub("9", cells[column]) in outlines:
            return True
    later = head.places(below, np.flatnonzero(numeric)[:200]).ravel()
    return not set(cells[wordy]).isdisjoint(head.text.take(later).to_pylist())


def is_row_of_years(head: CellBlock, row: int, below: Indices, numeric: Mask) -> bool:
    values = head.rough_values(np.r_[row, below[:3]], np.flatnonzero(numeric)[:200])
    return are_years(values[0]) and not any(map(are_years, values[1:]))


def are_years(values: Floats) -> bool:
    return bool(((values >= 1800) & (values <= 2100) & (values % 1 == 0)).all())


def _evenly_spaced(values: Floats) -> bool:
    steps = np.diff(values)
    return len(steps) > 1 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.02, atol=0)


def _has_corner(head: CellBlock, row: int, below: Indices, numeric: Mask) -> bool:
    """Whether the first cell is unlike those under it."""
    corner = head.kinds[row, :1]
    if head.lengths[row] == head.lengths[below].min() - 1:
        return True
    if corner[0] == Kind.BLANK:
        if numeric[0]:
            return len(below) > 4 and _evenly_spaced(head.rough_values(below, np.array([0]))[:, 0])
        return bool((head.kinds[below, 0] != Kind.BLANK).all())
    return bool(numeric[0] and is_text(corner)[0])


def _headings(head: CellBlock, row: int, below: Indices) -> int:
    """Count the row's first cells that are words such as "Sample" and that no row repeats."""
    return sum(
        _HEADING.fullmatch(words(text)) is not None
        and text not in head.column(column).take(below).to_pylist()
        for column, text in enumerate(head.row(row)[:4])
    )


def names_all(names: Sequence[str], columns: Mask) -> bool:
    """Whether each of these columns has a name of its own."""
    wanted = [name for name, counts in zip(names, columns, strict=False) if counts]
    return "" not in wanted and len(set(wanted)) == len(wanted)


def join_rows(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Join two header rows. A merged upper cell is saved as its text and then blanks."""
    joined, spanning = [], ""
    for above, below in zip(upper, lower, strict=True):
        spanning = above or (spanning if below else "")
        joined.append(below if spanning == below else f"{spanning} {below}".strip())
    return joined


def unique_names(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return a name for every column, and the names that had to be told apart."""
    taken = set(names)
    if len(taken) == len(names) and "" not in taken:
        return list(names), []
    copies: dict[str, int] = {}
    unique = []
    for place, given in enumerate(names, 1):
        name = stem = given or f"column {place}"
        if given in copies or (not given and name in taken):
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem} ({copies[stem]})"
        elif given:
            copies.setdefault(given, 1)
        taken.add(name)
        unique.append(name)
    return unique, [name for name, count in copies.items() if count > 1]
