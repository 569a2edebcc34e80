"""Columns that stay measurements although their values suggest something else."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables import vocabulary
from pca_core.tables.meaning import patterns
from pca_core.tables.meaning.code_evidence import CodeKey
from pca_core.tables.meaning.codes import blank_codes
from pca_core.tables.meaning.numeric_columns import NumericColumns
from pca_core.tables.meaning.patterns import MIN_ROWS, MOSTLY
from pca_core.tables.meaning.redundancy import redundant_columns
from pca_core.tables.schema import Doubt, DoubtKind

MAX_COLUMNS = 150
COLUMNS_AT_EACH_END = 10
"""A wider table keeps what describes its rows before or after the measurements."""
MIN_BLOCK = 3
"""A sorted count ends in rarer values than this."""
MAX_DIGIT, MAX_BLOCKS = 9, 50
CODE_STEPS = (10, 100, 1000)
MIN_MIDDLE_HALF = 0.36
"""The share of the levels that the middle half of the rows has. Sorted measurements have less."""
MAX_SKIP = 3
"""Sorted measurements that lie so close would have ties."""
MIN_SERIAL = 1e7
MAX_STEADY_SPREAD, MIN_SPREAD_RATIO = 0.02, 10
"""The middle half of a column as a share of its median, and how much wider the others are."""
MIN_FRACTIONAL_COLUMNS = 8
MIN_PAIRS = 3
MIN_UNCERTAINTY, MAX_UNCERTAINTY = 0.001, 0.25
"""As a share of the value beside it."""
MIN_METRES, MAX_METRES = 1e4, 1.1e7
MAX_AREA = 0.2
"""A survey's extent, as a share of its distance from the map's origin."""
DEGREE_STEP = 1e-3
"""A position in degrees is given more finely than this."""
REDUNDANT = ("copy", "total", "mean")

Finding = tuple[int, DoubtKind, tuple[int, ...]]
"""A column, what it may be, and the columns that show it."""


def find_doubts(
    table: NumericColumns, measured: Mask, assumed: Mask, codes: list[CodeKey], names: list[str]
) -> tuple[Doubt, ...]:
    """The doubt about each column that nobody has decided, in the table's order.

    Those that only the format has `assumed` to be measurements, as in an array, may still repeat
    others.
    """
    columns = np.flatnonzero(measured & (table.stats.inner_high > table.stats.inner_low))
    is_wide, is_open = len(columns) > MAX_COLUMNS, table.undecided[columns].any()
    if not is_open and (is_wide or not assumed[columns].any()):
        return ()
    if codes:
        table = replace(table, head=table.head.copy())
        blank_codes(table.head, codes)
    if is_wide:
        columns = np.r_[columns[:COLUMNS_AT_EACH_END], columns[-COLUMNS_AT_EACH_END:]]
    seen = {column: table.values(column) for column in columns.tolist() if is_open}
    seen = {column: values for column, values in seen.items() if len(values) >= MIN_ROWS}
    found: dict[int, Doubt] = {}
    for column, kind, others in (
        *_coordinates(table, seen),
        *_numberings(table, seen),
        *_uncertainties(table, seen),
        *(() if is_wide else redundant_columns(table.head, columns)),
        *_settings(table, seen),
    ):
        if table.undecided[column] or (assumed[column] and kind in REDUNDANT):
            doubt = Doubt(names[column], kind, tuple(names[other] for other in others))
            found.setdefault(column, doubt)
    return tuple(doubt for _, doubt in sorted(found.items()))


def _numberings(table: NumericColumns, seen: dict[int, Floats]) -> Iterator[Finding]:
    for column, values in seen.items():
        is_natural, leads = table.stats.whole[column] and values.min() >= 0, column == min(seen)
        if is_natural and (kind := _numbering(table, column, values, leads)):
            yield column, kind, ()


def _numbering(table: NumericColumns, column: int, values: Floats, leads: bool) -> DoubtKind | None:
    """What whole numbers are, if their order or their digits show that they were given out."""
    stats, is_item = table.stats, patterns.is_item(table, column)
    if not is_item and _is_serial(values) and not patterns.goes_with_another(table, column):
        return "serial"
    # A dose is given in blocks too, and an indicator among its like is one by design.
    if vocabulary.names_quantity(table.names[column]) or (is_item and values.max() == 1):
        return None
    if _is_counter(values):
        return "counter"
    if not is_item and _is_ranking(values, stats.count[column] / len(values)):
        return "rank"
    # The first rows of a long table may all lie in its first block.
    span = stats.high[column] - stats.low[column]
    is_unseen = len(values) < stats.count[column] and stats.low[column] > 0
    if is_unseen and stats.runs[column] <= span + 1 <= MAX_BLOCKS and not is_item:
        return "code"
    # Codes may go in tens. So may doses, but these are given equally often, and have an effect.
    if values.min() in CODE_STEPS and not (values % values.min()).any():
        levels, uses = np.unique(values, return_counts=True)
        is_dose = np.ptp(uses) == 0 and patterns.goes_with_another(table, column)
        if (np.diff(levels) == levels[0]).all() and not is_dose:
            values = values / values.min()
    return "code" if _is_code(values, leads, is_item) else None


def _is_counter(values: Floats) -> bool:
    """Whether they count up, with small skips or afresh. Years of service start anywhere."""
    steps = np.diff(values)
    if (steps > 0).all():
        is_even = np.corrcoef(values, np.arange(len(values)))[0, 1] > 0.99 and np.ptp(steps) > 0
        return bool(np.median(steps) <= MAX_SKIP or (is_even and values[0] > np.ptp(values) * 10))
    restarts = values[1:][steps < 0]
    is_afresh = len(restarts) <= len(values) / 50 or np.mean(restarts == values.min()) > 0.5
    return patterns.counts_up(values) and bool(is_afresh)


def _is_code(values: Floats, leads: bool, is_item: bool) -> bool:
    """Whether they come in cycles, equally often, or in one block each. Sorted counts tail off."""
    levels, uses = np.unique(values, return_counts=True)
    if len(levels) < 2:
        return False
    consecutive = np.mean(np.diff(levels) == 1) >= 0.6
    is_balanced = patterns.is_balanced(uses) and levels[0] <= 1 and not is_item
    if consecutive and (is_balanced or patterns.repeats_in_cycles(values)):
        return True
    starts = patterns.run_starts(values)
    # Doses are round numbers, and what is measured once in each block comes in no order.
    is_key = leads and (np.diff(starts) > 0).all() and (levels % 5).any() and levels[0] > 0
    if len(starts) > len(levels) or not (consecutive or is_key):
        return False
    # The table may end in the middle of a block.
    if np.ptp(uses[:-1] if len(uses) > MIN_BLOCK else uses) == 0:
        return bool(uses[0] > 1)
    if is_item or levels[0] == 0:
        return False
    if len(levels) <= MAX_DIGIT:
        is_hump = len(uses) > MIN_BLOCK and max(uses[0], uses[-1]) < MOSTLY * uses.max()
        return bool(uses.min() >= MIN_BLOCK and (is_key or levels[0] == 1) and not is_hump)
    # Ages that were sorted start anywhere, and their blocks vary as chance has it.
    if 1 < levels[0] < 100 and uses.var() > uses.mean() / 2:
        return False
    middle = np.ptp(np.searchsorted(levels, np.quantile(values, [0.25, 0.75]))) / len(levels)
    return bool(np.median(uses) > 1 and starts[0] < starts[-1] and middle > MIN_MIDDLE_HALF)


def _is_serial(values: Floats) -> bool:
    """Whether they are long, of about one length and unrounded, as telephone numbers are."""
    levels = np.unique(values)
    low, high = np.quantile(levels, [0.1, 0.9], method="nearest")
    one_length = low >= MIN_SERIAL and np.floor(np.log10(low)) == np.floor(np.log10(high))
    return bool(one_length and len(levels) > len(values) / 2 and np.mean(levels % 10 == 0) < 0.5)


def _is_ranking(values: Floats, rows_to_each: float) -> bool:
    """Whether they are 1 to n in some order, but for a few ties and gaps."""
    distinct = len(np.unique(values))
    if distinct >= MIN_ROWS and (np.searchsorted(np.sort(values), values) + 1 == values).all():
        return True
    fills = values.max() <= 1.15 * len(values) * rows_to_each and values.min() <= 2 * rows_to_each
    return bool(fills and distinct >= 0.9 * len(values) and distinct >= MIN_ROWS)


def _coordinates(table: NumericColumns, seen: dict[int, Floats]) -> Iterator[Finding]:
    """Two neighbours that cover a small area far from the origin, or large ones called X and Y."""
    size = {column: np.abs(values).max() for column, values in seen.items()}
    fine = {column for column, values in seen.items() if _is_finer(values, DEGREE_STEP)}
    for pair in ([column, column + 1] for column in seen if column + 1 in seen):
        sizes = np.array([size[column] for column in pair])
        spans = np.array([np.ptp(seen[column]) for column in pair])
        in_metres = sizes.min() >= MIN_METRES and sizes.max() <= MAX_METRES
        in_degrees = 1 < sizes.min() <= 90 and sizes.max() <= 180 and fine >= set(pair)
        in_degrees &= (spans < sizes).all()
        initials = sorted(vocabulary.axis_letter(table.names[column]) for column in pair)
        is_area = (spans < MAX_AREA * sizes).all() and 0 < spans.max() < 10 * spans.min()
        is_apart = abs(sizes[0] - sizes[1]) > spans.max() and (in_metres or len(fine) == 2)
        is_pair = initials == ["x", "y"] or (is_area and is_apart)
        on_plot = initials == ["x", "y"] and _cover_a_plot(table, pair)
        if (in_metres or in_degrees or on_plot) and is_pair and len(seen) > len(pair):
            yield from ((column, "coordinate", ()) for column in pair)


def _cover_a_plot(table: NumericColumns, pair: list[int]) -> bool:
    """Whether two columns are unrelated and spread evenly, as positions in a field are."""
    quarters = np.array([np.quantile(table.values(each), [0, 0.25, 0.75, 1]) for each in pair])
    low, first, third, high = quarters.T
    is_even = (low >= 0) & (high > 2 * MAX_DIGIT) & (third - first > MIN_MIDDLE_HALF * (high - low))
    return bool(is_even.all()) and not patterns.count_correlated(table, pair[0], np.array(pair[1:]))


def _is_finer(values: Floats, step: float) -> bool:
    steps = values[: patterns.ROWS_COMPARED] / step
    return bool(np.mean(np.abs(steps - np.rint(steps)) > 1e-6) > MOSTLY)


def _uncertainties(table: NumericColumns, seen: dict[int, Floats]) -> Iterator[Finding]:
    """Small numbers after larger ones, called an error or named alike after several columns."""
    series: dict[str, list[int]] = {}
    for column in (column for column in seen if column - 1 in seen and seen[column].min() >= 0):
        before, name = table.names[column - 1], table.names[column]
        stem, is_named = (
            before.partition("(")[0].strip(),
            vocabulary.names_uncertainty(name, before),
        )
        if not is_named and stem not in name:
            continue
        own, value = (np.abs(seen[each][: patterns.ROWS_COMPARED]) for each in (column, column - 1))
        share = np.median(own) / np.median(value)
        if share < 1 and is_named:
            yield column, "uncertainty", (column - 1,)
        elif MIN_UNCERTAINTY < share < MAX_UNCERTAINTY and stem in name:
            series.setdefault(name.replace(stem, "", 1), []).append(column)
    for affix, columns in series.items():
        if len(columns) >= max(MIN_PAIRS, len(seen) / 3) and sum(map(str.isalpha, affix)) > 2:
            yield from ((column, "uncertainty", (column - 1,)) for column in columns)


def _settings(table: NumericColumns, seen: dict[int, Floats]) -> Iterator[Finding]:
    """An instrument's record: all but constant, or one usual whole number among fractions.

    Body temperature is steady too, so the column must go with no other, and come before them all
    or be named as a setting.
    """
    spreads = {column: _relative_spread(values) for column, values in seen.items()}
    usual = np.median(list(spreads.values()) or [0])
    wholes = [column for column in seen if table.stats.whole[column]]
    leads = True
    for column, values in seen.items():
        is_steady = spreads[column] < min(MAX_STEADY_SPREAD, usual / MIN_SPREAD_RATIO)
        is_named = table.name_matches(vocabulary.SETTING, column)
        is_first = leads and values.max() > MAX_DIGIT
        is_first = is_first and not vocabulary.names_quantity(table.names[column].partition("(")[0])
        if is_steady and (is_named or (is_first and not patterns.goes_with_another(table, column))):
            yield column, "setting", ()
        elif wholes == [column] and len(seen) > MIN_FRACTIONAL_COLUMNS and values.max() > 1:
            typical = np.median(given := values[values > 0])
            if typical > 1 and np.mean(given == typical) > 0.5:
                yield column, "setting", ()
        leads &= bool(is_steady or patterns.counts_up(values) or table.stats.rising[column])


def _relative_spread(values: Floats) -> float:
    low, middle, high = np.quantile(values[: patterns.ROWS_COMPARED], [0.1, 0.5, 0.9])
    return float((high - low) / 2 / abs(middle)) if middle else np.inf
