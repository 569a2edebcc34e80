"""Tests for numbers that say which row this is, or when it was."""

from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np

from pca_core.arrays import Mask
from pca_core.tables import vocabulary
from pca_core.tables.meaning.candidates import Candidates

SHORTEST_COUNTER = 8
"""Fewer numbers in a row may well be doses or sizes."""
SHORTEST_SHUFFLE = 30
"""Fewer whole numbers may all differ by chance."""
FEWEST_BESIDE_A_COUNTER = 2

RECENT_YEARS, ANY_YEARS, COUNTED_YEARS = (1600, 2100), (1000, 2200), (1800, 2100)
PACKED_YEARS = (1900, 2099)
EPOCH_SECONDS = (6e8, 2.2e9)
"""1989 to 2039."""
SPREADSHEET_DAYS = (20_000, 60_000)
"""1954 to 2064."""

# Without a header, only long numbers that dwarf a fair number of other cells are serials.
SERIAL_COLUMNS, SERIAL_ROWS, LEAST_SERIAL, SERIAL_TIMES = 6, 20, 1000, 1000
MOSTLY_ROUND = 0.6


def _within(table: Candidates, span: tuple[float, float], unit: float = 1) -> Mask:
    return (table.stats.low >= span[0] * unit) & (table.stats.high <= span[1] * unit)


def dates(table: Candidates) -> Mask:
    """Years, epoch times, 20240315 and a spreadsheet's days, each under a fitting name."""
    stats = table.stats
    years = _within(table, ANY_YEARS) & (stats.whole | (stats.low >= PACKED_YEARS[0]))
    recent = _within(table, RECENT_YEARS)
    moments = [_within(table, EPOCH_SECONDS, unit) for unit in (1, 1e3, 1e6, 1e9)]
    ends = np.array([stats.low, stats.high])
    for unit in (1, 1e2, 1e4, 1e6, 1e8):
        year, week_or_month = np.divmod(ends // unit, 100)
        packed = (year >= PACKED_YEARS[0]) & (year <= PACKED_YEARS[1]) & (week_or_month <= 53)
        moments.append(stats.whole & packed.all(axis=0))
    return (
        table.named(partial(vocabulary.names_year, recent=True), years & recent)
        | table.named(partial(vocabulary.names_year, recent=False), years & ~recent)
        | table.named(vocabulary.names_moment, np.logical_or.reduce(moments))
        | table.called(vocabulary.DATE, _within(table, SPREADSHEET_DAYS))
    )


def calendar_parts(table: Candidates) -> Mask:
    """Month, day and hour, where they stand together or beside a year."""
    # Alone, mm is millimetres.
    longest = vocabulary.CALENDAR | ({"mm": 60} if {"DD", "dd"} & set(table.names) else {})
    small = table.whole & _within(table, (0, max(longest.values())))
    parts = table.where(
        lambda at: table.stats.high[at] <= longest[vocabulary.words(table.names[at])],
        table.worded(longest.__contains__, small),
    )
    alone = parts.sum() == 1 and not (dates(table) | counted_years(table)).any()
    return parts & (not alone)


def named_identifiers(table: Candidates) -> Mask:
    """A `phone` of 0 or 1 says who owns one."""
    yes_or_no = (table.stats.low == 0) & (table.stats.high == 1) & (table.stats.count > 2)
    return table.named(vocabulary.names_identifier, table.whole & ~yes_or_no)


def counters(table: Candidates) -> Mask:
    """1, 2, 3 and so on, through the table or afresh in each of its files."""
    found = _counters(table)
    if len(table.files) > 1:
        afresh = [_counters(replace(table, stats=own)) for own in table.files]
        # A last part may be too short to prove anything.
        rising = [own.rising for own in table.files]
        found |= np.any(afresh, axis=0) & np.all(rising, axis=0)
    return found


def _counters(table: Candidates) -> Mask:
    """Unless the name is that of a quantity."""
    stats = table.stats
    possible = table.whole & (stats.rising | (stats.high - stats.low + 1 == stats.count))
    possible &= ~table.named(vocabulary.names_quantity, possible)
    return table.where(partial(_numbers_rows, table), possible)


def counted_years(table: Candidates) -> Mask:
    stats = table.stats
    gapless = stats.rising & (stats.high - stats.low + 1 == stats.count)
    years: Mask = gapless & _within(table, COUNTED_YEARS)
    return years & counters(table) if years.any() else years


def _numbers_rows(table: Candidates, column: int) -> bool:
    stats, leads = table.stats, table.first_leads and column == 0
    count, low, high = stats.count[column], stats.low[column], stats.high[column]
    gapless = high - low + 1 == count
    shuffled = gapless and stats.total[column] == count * (low + high) / 2
    if vocabulary.names_numbering(table.names[column]) and count > 2:
        numbered = stats.rising[column] and (gapless or (leads and count >= SHORTEST_COUNTER))
        return bool(numbered or (shuffled and count >= SHORTEST_COUNTER))
    # With no other evidence, a counter must be long and leave something to analyse.
    if not gapless or count < SHORTEST_COUNTER or _low_on_columns(table):
        return False
    if stats.rising[column]:
        return bool(leads or (low in (0, 1) and count >= 2 * SHORTEST_COUNTER))
    if not (leads and shuffled and low in (0, 1) and count >= SHORTEST_SHUFFLE):
        return False
    # Several columns that each hold 1 to n are rankings.
    return bool(np.count_nonzero((stats.low == low) & (stats.high == high)) == 1)


def _low_on_columns(table: Candidates) -> bool:
    return bool(np.count_nonzero(table.stats.count) <= FEWEST_BESIDE_A_COUNTER)


def _first(table: Candidates) -> Mask:
    return np.asarray(table.undecided & (np.arange(len(table.names)) == 0) & table.first_leads)


def blank_corner(table: Candidates) -> Mask:
    """R and pandas leave the cell above their row names blank."""
    return _first(table) & (any(table.names) and not table.names[0])


def saved_row_names(table: Candidates) -> Mask:
    """The X or "Unnamed: 0.1" at the front of a file that was read back and saved again."""
    names = set(takewhile(vocabulary.SAVED_ROW_NAMES.fullmatch, table.header)) - {""}
    # Beside a Y, X is a position.
    if "Y" in table.names:
        names.discard("X")

    def all_differ(column: int) -> bool:
        values = table.values(column)
        shuffled = len(values) >= SHORTEST_SHUFFLE and len(np.unique(values)) == len(values)
        return bool(table.stats.rising[column] or shuffled)

    full = table.whole & (table.stats.count == table.stats.rows) & (table.stats.low >= 0)
    long = table.stats.rows >= SHORTEST_COUNTER
    return table.where(all_differ, table.named(names.__contains__, full & long))


def serials(table: Candidates) -> Mask:
    """Without a header: long whole numbers, not rounded as prices are, that dwarf all else."""
    stats, first = table.stats, _first(table) & table.whole
    if any(table.header) or not first.any():
        return np.zeros_like(first)
    if len(first) < SERIAL_COLUMNS or stats.count[0] < max(stats.rows, SERIAL_ROWS):
        return np.zeros_like(first)
    others = np.fmax.reduce(np.fmax(stats.high[1:], -stats.low[1:]))
    long = stats.low[0] >= LEAST_SERIAL and stats.high[0] > SERIAL_TIMES * max(others, 100)
    return first & bool(long and np.mean(table.head[0] % 10 == 0) < MOSTLY_ROUND)


def stray_cells(table: Candidates) -> Mask:
    """A mostly empty column without a name holds someone's side calculation."""
    sparse = (table.stats.count * 2 < table.stats.rows) & any(table.header)
    return table.named(lambda name: not name, sparse)
