"""Tests for numbers that describe a row without measuring it: its class, place or rank."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask
from pca_core.tables import vocabulary
from pca_core.tables.meaning.candidates import Candidates
from pca_core.tables.meaning.known_codes import is_code

MOST_CLASSES = 50
HIGHEST_OUTCOME = 9
FEWEST_ROWS_FOR_A_TWIN = 8
"""In fewer, two columns may pair off by chance."""
MOST_ALIKE = 2
"""More columns with one range are answers, genotypes or presences, whatever they line up with."""
LEVELS_IN_USE = 0.7
"""The share of its range that a numbering fills, with a few numbers given up."""
BALANCE = 2.5
"""A design uses its levels about equally often, whereas counts of runs or visits tail off."""
COLUMNS_COMPARED = 50
FEWEST_STEPS = 7
"""So many go one way by chance less than once in fifty times."""
FOLLOWS = 0.9
"""The share of steps down a ranking at which the column that it ranks moves one way."""


def classes(table: Candidates) -> Mask:
    """Under a bare name such as class, outcome or batch."""
    stats = table.stats
    low, high, span = stats.low, stats.high, stats.high - stats.low
    few = table.whole & (span > 0) & (span < np.minimum(MOST_CLASSES, stats.count))
    digits = table.whole & (np.abs(low) <= 1) & (span > 0) & (high <= HIGHEST_OUTCOME)
    repeated = table.whole & (low == 1) & (span > 0) & (high <= stats.count / 2)
    return (
        table.called(vocabulary.CLASS, few)
        | table.called(vocabulary.OUTCOME, digits)
        | table.called(vocabulary.UNIT_OF_STUDY, repeated)
    )


def class_codes(table: Candidates) -> Mask:
    """A few small numbers, each used again and again, under a name such as labels or region."""
    stats = table.stats
    low = np.fmin(stats.inner_low, np.fmax(stats.low, 0))
    small = table.whole & (low <= 1) & (low >= 0) & (stats.inner_high <= MOST_CLASSES)
    named = table.called(vocabulary.KIND, small & (stats.high > stats.low))
    # Among their like, "blood type" and "working class" are items or shares.
    return table.where(partial(_numbers_levels, table), named) & _are_few(table, named)


def _numbers_levels(table: Candidates, column: int) -> bool:
    """Most numbers of the range occur, and each twice on average."""
    values = table.values(column)
    levels = np.unique(values[~is_code(values) | (values == -1)])
    return len(levels) <= len(values) / 2 and _are_consecutive(levels)


def _are_consecutive(levels: Floats) -> bool:
    return len(levels) > 1 and bool(len(levels) > LEVELS_IN_USE * np.ptp(levels))


def _are_few(table: Candidates, columns: Mask) -> bool:
    return bool(columns.sum() * 2 <= np.count_nonzero(table.stats.count))


def design(table: Candidates) -> Mask:
    """Who judged, in which session and in what order."""
    stats = table.stats
    from_one = table.whole & (stats.low >= 0) & (stats.low <= 1) & (stats.high > stats.low)

    def is_numbering(column: int) -> bool:
        levels, uses = np.unique(table.values(column), return_counts=True)
        return _are_consecutive(levels) and uses.max() <= BALANCE * np.median(uses)

    numbered = table.where(is_numbering, table.called(vocabulary.DESIGN, from_one))
    return numbered | table.called(vocabulary.ASSESSOR, table.whole & (stats.low >= 0))


def twins(table: Candidates) -> Mask:
    """Numbers that pair off one to one with the words of a text column."""
    stats, found = table.stats, np.zeros_like(table.whole)
    span = stats.high - stats.low
    possible = table.whole & (span > 0) & (stats.count >= FEWEST_ROWS_FOR_A_TWIN)
    if not (table.texts and possible.any()):
        return found
    _, kind, alike = np.unique(stats.low + 1j * stats.high, return_inverse=True, return_counts=True)
    numbering = possible & (stats.low >= 0) & (stats.low <= 1) & (alike[kind] <= MOST_ALIKE)
    numbering &= ~table.named(vocabulary.names_quantity, numbering)
    coded = table.called(vocabulary.CODED, possible)
    for name, text in list(table.texts.items())[:COLUMNS_COMPARED]:
        levels = pc.count_distinct(text).as_py()
        if not 1 < levels <= len(text) / 2:
            continue
        # A dose of 10, 20 or 50 also pairs off with low, medium and high, but is no numbering.
        asked = numbering & (span <= levels) & (span >= levels - 2)
        asked |= table.worded(_starts_with(name), coded)
        if asked.any():
            places = pc.index_in(text, pc.unique(text).drop_null()).cast(pa.float64())
            words = places.to_numpy(zero_copy_only=False)
            found |= table.where(partial(_pairs_off, table, words), asked)
    return found


def _starts_with(name: str) -> Callable[[str], object]:
    return re.compile(re.escape(vocabulary.words(name) or name)).match


def _pairs_off(table: Candidates, words: Floats, column: int) -> bool:
    both = ~np.isnan(words + table.head[column])
    numbers, words = table.head[column][both], words[both]
    pairs = len(np.unique(words + 1j * numbers))
    enough = pairs > 1 and len(numbers) >= max(FEWEST_ROWS_FOR_A_TWIN, 2 * pairs)
    return enough and pairs == len(np.unique(words)) == len(np.unique(numbers))


def ranks(table: Candidates) -> Mask:
    """Places from 1, unless ranks are what the table is made of."""
    stats = table.stats
    places = (stats.low >= 1) & (stats.high > 2) & (stats.low * 2 % 1 == 0)
    places &= stats.high * 2 % 1 == 0
    named = table.called(vocabulary.RANK, places)
    named = table.where(lambda at: not (table.values(at) * 2 % 1).any(), named)
    perhaps = table.called(vocabulary.PLACE, places & table.whole & (stats.low == 1))
    found = named | table.where(partial(_follows_another, table), perhaps)
    return found & _are_few(table, found)


def _follows_another(table: Candidates, column: int) -> bool:
    """Whether another column steadily rises or falls as this one counts up."""
    others = np.delete(table.head[:COLUMNS_COMPARED], np.s_[column : column + 1], axis=0)
    # Rankings may follow one another down the file, or one may be in any order.
    for order in (np.arange(table.head.shape[1]), np.argsort(table.head[column], kind="stable")):
        steps = np.diff(others[:, order], axis=1)[:, np.diff(table.head[column, order]) == 1]
        moves = np.array([(steps > 0).sum(axis=1), (steps < 0).sum(axis=1)])
        if (moves.max(axis=0) >= np.maximum(FOLLOWS * moves.sum(axis=0), FEWEST_STEPS)).any():
            return True
    return False


def coordinates(table: Candidates) -> Mask:
    """Only in pairs: a latitude alone is a gradient, and "long" may be a jump."""
    size = np.fmax(-table.stats.inner_low, table.stats.inner_high)
    found = np.zeros_like(table.whole)
    for north, east in (
        (
            table.called(vocabulary.LATITUDE, size <= 90),
            table.called(vocabulary.LONGITUDE, size <= 360),
        ),
        (table.called(vocabulary.NORTHING, size > 0), table.called(vocabulary.EASTING, size > 0)),
    ):
        if north.any() and east.any():
            found |= north | east
    # The landmarks of a shape are its measurements.
    return found & _are_few(table, found)
