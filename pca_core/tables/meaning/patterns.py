"""What a column of whole numbers looks like, whatever its name: a numbering or a measurement."""

import numpy as np

from pca_core.arrays import Floats
from pca_core.tables.meaning.known_codes import is_code
from pca_core.tables.meaning.numeric_columns import NumericColumns
from pca_core.tables.numbers import Indices
from pca_core.tables.vocabulary import TELEPHONE

MIN_ROWS = 12
"""In fewer, any pattern may be chance."""
ROWS_COMPARED, COLUMNS_COMPARED = 2_000, 50
MOSTLY = 0.7
MIN_ALIKE = 2
"""So many other columns with its range make a column one of a set of items."""
MIN_SCALE_POINTS, MIN_LEVELS = 4, 6
MIN_TELEPHONE = 1_000
MAX_SPAN = 1_000_000
MAX_MIDDLE_HALF = 0.42
"""Of the range. Evenly spread numbers have 0.5, and normal ones about 0.3."""
MIN_TAIL = 4
"""Times the median. Evenly spread numbers reach twice it."""
MAX_ROUGHNESS = 2.5
MIN_CORRELATION, CHANCE_SPREADS = 0.3, 3


def looks_measured(table: NumericColumns, column: int) -> bool:
    """Whether the values are those of a count or a score, and so contradict a code's name."""
    if table.name_matches(TELEPHONE, column):
        return bool(table.stats.inner_high[column] < MIN_TELEPHONE)
    values = table.values(column)
    values = values[~is_code(values)]
    levels, uses = np.unique(values, return_counts=True)
    if len(values) < MIN_ROWS or len(levels) < MIN_SCALE_POINTS or np.ptp(levels) > MAX_SPAN:
        return False
    if counts_up(values) or repeats_in_cycles(values) or is_balanced(uses):
        return False
    # A region from 1 to 5 has the range of the answers beside it, but does not go with them.
    items = alike_columns(table, column)
    on_scale = len(levels) <= len(values) / 2 and len(items) >= MIN_ALIKE
    if on_scale and count_correlated(table, column, items) >= min(len(items) / 2, MIN_ALIKE):
        return not is_in_runs(values) or uses.min() < MIN_SCALE_POINTS
    # Identifiers have a fixed number of digits.
    is_long = levels[0] >= 100 and len(str(int(levels[0]))) == len(str(int(levels[-1])))
    is_sorted = np.mean(np.diff(values) >= 0) > 0.9
    if len(levels) < MIN_LEVELS or is_sorted or (is_long and levels[0] >= MIN_TELEPHONE):
        return False
    if is_in_runs(values) or not _is_smooth(values):
        return False
    low, high = np.quantile(values, [0.25, 0.75])
    signs = (
        high - low < MAX_MIDDLE_HALF * np.ptp(levels),
        levels[0] > max(1, levels[-1] / 20) and not is_long and len(levels) < 0.9 * len(values),
        goes_with_another(table, column),
        # Sizes thin out in a long tail, whereas numbers that were given out lie close together.
        levels[-1] > MIN_TAIL * np.median(values) and np.mean(np.diff(levels) == 1) < 0.5,
    )
    return sum(map(bool, signs)) >= 2


def run_starts(values: Floats) -> Floats:
    """The value of each run of equal values."""
    return np.asarray(values[np.diff(values, prepend=np.nan) != 0])


def is_in_runs(values: Floats) -> bool:
    """Whether neighbouring rows are equal far more often than they would be in a random order."""
    uses = np.unique(values, return_counts=True)[1]
    expected = uses @ (uses - 1) / len(values)
    return bool(np.sum(np.diff(values) == 0) > 1.5 * expected + 4 * np.sqrt(expected + 1))


def counts_up(values: Floats) -> bool:
    """Whether most rows hold one more than the row before, as a counter that restarts or skips."""
    return bool(np.mean(np.diff(values) == 1) >= 0.6 and np.ptp(values) > 1)


def repeats_in_cycles(values: Floats) -> bool:
    """Whether a stretch of rows repeats exactly to the end, as 1, 1, 2, 2, 1, 1, 2, 2."""
    returns = np.flatnonzero((values[1:] == values[0]) & (values[:-1] != values[0])) + 1
    period = int(returns[0]) if len(returns) else len(values)
    return 2 * period <= len(values) and bool((values[period:] == values[:-period]).all())


def is_balanced(uses: Indices) -> bool:
    """Whether several values each occur exactly as often, as the levels of a design do."""
    return bool(len(uses) > 2 and uses.min() == uses.max() > 1)


def is_item(table: NumericColumns, column: int) -> bool:
    """Whether other columns of whole numbers have about its range, as answers on one scale have."""
    return len(alike_columns(table, column)) >= MIN_ALIKE


def alike_columns(table: NumericColumns, column: int) -> Indices:
    low, high = table.stats.inner_low, table.stats.inner_high
    reach = (high[column] - low[column] + 1) // 4
    alike = (np.abs(low - low[column]) <= reach) & (np.abs(high - high[column]) <= reach)
    alike[column] = False
    return np.flatnonzero(alike & table.stats.whole)


def goes_with_another(table: NumericColumns, column: int) -> bool:
    """Whether it correlates beyond chance with one of the first columns."""
    others = np.arange(min(len(table.head), COLUMNS_COMPARED))
    return count_correlated(table, column, others[others != column]) > 0


def count_correlated(table: NumericColumns, column: int, others: Indices) -> int:
    both = table.head[[column, *others[:COLUMNS_COMPARED]], :ROWS_COMPARED]
    present = ~np.isnan(both)
    means = np.nansum(both, axis=1, keepdims=True) / present.sum(axis=1, keepdims=True)
    centred = np.where(present, both - means, 0)
    lengths = np.linalg.norm(centred, axis=1)
    correlations = np.abs(centred[1:] @ centred[0]) / (lengths[1:] * lengths[0])
    chance = CHANCE_SPREADS / np.sqrt(present[0].sum() + CHANCE_SPREADS**2)
    return int((correlations > max(MIN_CORRELATION, chance)).sum())


def _is_smooth(values: Floats) -> bool:
    """Whether each number occurs about as often as its two neighbours, which codes need not."""
    uses = np.bincount((values - values.min()).astype(np.intp))
    around = (uses[:-2] + uses[2:]) / 2
    local = (uses[1:-1] + 2 * around) / 3
    expected = 1.5 * local + (local / 4) ** 2
    return bool(((uses[1:-1] - around) ** 2).sum() <= MAX_ROUGHNESS * expected.sum())
