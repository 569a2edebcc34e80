"""Signs that the rows are not equal, independent draws: a sampling weight, or wandering series."""

import re

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.notices import N_, Notice, Remedy
from pca_core.preparation import find_timeline
from pca_core.settings import Settings
from pca_core.tables import NUMERIC_ROLES, Table, folded

MIN_ROWS = 100
MAX_COLUMNS = 2_000
"""A wider table comes from an instrument, and has neither."""
SAMPLE_ROWS = 5_000
MIN_VARIATION = 0.15
"""Standard deviation over mean. Weights that are more even change next to nothing."""
MIN_VARIATION_UNTIED = 0.55
"""Interquartile range over median. Calibrated weights vary more than bodies or wages do."""
MEAN_TOLERANCE = 2e-4
ROWS_PER_STRATUM = 5
MIN_STRATA = 4
STEPS_PER_VALUE = 100
"""A measurement fills the steps of its last digit; a quotient leaves nearly all of them empty."""
_WEIGHT_NAME = re.compile(
    r"weight|wei?ght|wgt|(\b|_)(p?wt|[pfs]w\b|w\b)|wt\b|ponder|gewicht|poids|peso|expan"
    r"|(trong|quyen) so"
)

MIN_CHANGES, MIN_CHANGES_PER_UNIT = 20, 7
MAX_STEP_RATIO = 0.2
"""Half the mean squared change, over the variance: 1 for noise, 3/n for a random walk."""
UNIT_ROOT = 14
"""n times that ratio stays below this in 95% of random walks (Dickey and Fuller)."""
MIN_SIZE_RATIO = 10
"""Series that differ so much in size are compared by their growth."""


def weights_offer(table: Table, settings: Settings) -> Notice | None:
    """Offer the column whose values are those of sampling weights."""
    names = table.columns_with(*NUMERIC_ROLES)
    if settings.weights or len(table.frame) < MIN_ROWS or not 2 < len(names) <= MAX_COLUMNS:
        return None
    frame = table.select(names)
    head = frame.iloc[:: 1 + len(frame) // SAMPLE_ROWS]
    values = head.to_numpy()
    if not (possible := ~(values < 0).any(axis=0) & ((values > 0).mean(axis=0) > 0.9)).any():
        return None
    possible &= head.std() > MIN_VARIATION * head.mean()
    means = frame.loc[:, possible].mean()
    # Weights are often scaled to a mean of 1, or of a million to do without decimals.
    scaled = means.index[np.minimum(abs(means - 1), abs(means / 1e6 - 1)) < MEAN_TOLERANCE]
    found = [
        name
        for name in means.index
        if list(scaled) == [name] or _are_weights(frame[name], head[name].dropna().to_numpy())
    ]
    if not 0 < len(found) <= len(names) / 2:
        return None
    text = N_("{column} looks like a sampling weight, and the rows are not weighted by it.")
    remedy = Remedy(N_("Weight the rows"), {"weights": found[0]})
    return Notice("looks_like_weights", text, {"column": found[0]}, remedy)


def changes_offer(table: Table, settings: Settings) -> Notice | None:
    """Offer changes where most columns wander in time, so that levels would show only the trend."""
    has_steps = settings.changes or settings.log or settings.normalize or settings.smooth
    if has_steps or len(table.measurements) > MAX_COLUMNS:
        return None
    timeline = find_timeline(table, settings)
    if timeline is None or len(timeline.repeats):
        return None
    columns = table.measurements
    names = columns.names_where(
        ~columns.is_named((*settings.left_out_columns, *settings.design_columns))
    )
    rows = timeline.order[: 10 * SAMPLE_ROWS]
    levels = table.frame[list(names)].iloc[rows]
    by_unit = levels.groupby(timeline.units[rows])
    length = len(rows) / by_unit.ngroups
    if len(rows) - by_unit.ngroups < MIN_CHANGES or length <= MIN_CHANGES_PER_UNIT:
        return None
    ratios = (by_unit.diff() ** 2).mean() / 2 / by_unit.var().mean()
    if not (ratios < min(MAX_STEP_RATIO, UNIT_ROOT / length)).mean() > 0.5:
        return None
    sizes = by_unit.median()
    is_growth = levels.min().min() > 0 and sizes.max().max() > MIN_SIZE_RATIO * sizes.min().min()
    kind = "log" if is_growth else "difference"
    text = N_("Most columns wander over time, so the axes may show little but their trends.")
    changes = {"changes": kind, **timeline.as_settings()}
    return Notice("looks_like_series", text, remedy=Remedy(N_("Analyse the changes"), changes))


def _are_weights(column: pd.Series, sample: Floats) -> bool:
    """Whether the values are quotients that prove to be N/n of strata, or are named as weights."""
    distinct = np.unique(sample[sample > 0])
    is_tied = ROWS_PER_STRATUM * len(distinct) <= len(sample)
    if not (len(distinct) > 1 and _are_quotients(distinct)):
        return False
    if _WEIGHT_NAME.search(folded(str(column.name))):
        low, middle, high = np.quantile(sample, [0.25, 0.5, 0.75])
        return is_tied or bool(high - low > MIN_VARIATION_UNTIED * middle)
    if not is_tied or distinct[0] < 1:
        return False
    # Each stratum's weights add up to its whole number of people.
    counts = column.value_counts()
    values = counts.index.to_numpy()
    totals = values * counts.to_numpy()
    unround = np.abs(values * 1000 - (values * 1000).round()) > 1e-3
    return bool(unround.sum() >= MIN_STRATA and np.abs(totals - totals.round()).max() < 0.02)


def _are_quotients(distinct: Floats) -> bool:
    """Whether these sorted values lie on no scale of even steps, as readings in any unit would."""
    gaps = np.diff(distinct)
    multiples = gaps / gaps.min()
    if len(gaps) > 1 and np.abs(multiples - multiples.round()).max() < 0.02:
        return bool(np.median(multiples) >= STEPS_PER_VALUE)
    coarse = 10 ** np.ceil(np.log10(np.median(gaps) / STEPS_PER_VALUE))
    return bool(np.abs(distinct / coarse - (distinct / coarse).round()).max() > 0.02)
