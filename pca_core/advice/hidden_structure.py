"""Signs that the axes show a nuisance: a batch, or odd rows that mask each other."""

import re

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.fitted import distances, fitted_t2_limit
from pca_core.fitting import oddness
from pca_core.notices import N_, Notice, Remedy, Share, Value
from pca_core.preparation import Matrix
from pca_core.settings import Settings
from pca_core.tables import Table, folded

SAMPLE_ROWS = 500
SAMPLE_COLUMNS = 40
MAX_GROUPINGS = 12
MAX_BATCHES = 50
MIN_SHARE = 0.3
"""Of a leading component, beyond chance and beyond what any other grouping explains."""
CHANCE = 0.01
_BATCH_NAME = re.compile(
    r"(?<![a-z])(batch|run|plate|lot|lote|lane|chip|slide|flowcell|operator|instrument|scanner"
    r"|charge|lo|me|dot)(?![a-z])"
)

MIN_ROWS = 20
MIN_ODD_ROWS, MAX_ODD_SHARE = 3, 0.25
MIN_GAP = 2.5
"""The nearest odd row lies this many times as far out as the next. A skewed tail has no gap."""
MIN_PULL = 0.4
"""Their part in the variance of the first component."""
SAME_GROUP = 0.7


def batch_offer(table: Table, settings: Settings, matrix: Matrix, axes: Axes) -> Notice | None:
    """Offer to remove a grouping that explains a leading axis, and looks like a batch."""
    if settings.remove_effect or matrix.preparation.categories:
        return None
    rows = _sample(len(matrix.rows), SAMPLE_ROWS)
    groups = _groupings(table, settings, matrix.rows[rows])
    for name in groups:
        others = [other for other in groups if other != name and not _is_serial(groups[other])]
        crossed = [other for other in others if _are_crossed(groups[name], groups[other])]
        # A treatment is numbered too, but then it does not come in runs that repeat a design.
        in_runs = (groups[name] != groups[name].shift()).sum() == groups[name].nunique()
        has_layout = _is_serial(groups[name]) and crossed and in_runs
        if not (
            _BATCH_NAME.search(folded(_spaced(name)))
            or (has_layout and _repeats(groups, name, crossed))
        ):
            continue
        if any(_is_nested(groups[name], groups[other]) for other in others):
            continue  # That grouping's effect would go with the batch's.
        scores = pd.DataFrame(axes.scores(min(2, axes.total), matrix.values[rows]))
        is_clear = _explained(scores, groups[name], scores.var())[1]
        for other in others:
            rest = scores - scores.groupby(groups[other]).transform("mean")
            is_clear &= _explained(rest, groups[name], scores.var())[1]
        if is_clear.any():
            axis = int(is_clear.argmax())
            text = N_("{column} explains {share} of {axis}. If it is a batch, its effect can go.")
            every = pd.DataFrame(axes.scores(axis + 1)[:, axis])
            cells = table.frame[name].iloc[matrix.rows].reset_index(drop=True)
            share = Share(_explained(every, cells, every.var())[0][0])
            values: dict[str, Value] = {"column": name, "share": share, "axis": axes.names[axis]}
            protect = {"protect": tuple(crossed[:2])} if crossed else {}
            changes = {"remove_effect": (name,), **protect}
            return Notice(
                "looks_like_batch", text, values, Remedy(N_("Remove the effect"), changes)
            )
    return None


def robust_offer(table: Table, settings: Settings, matrix: Matrix, axes: Axes) -> Notice | None:
    """Offer a robust fit where a few far rows make the first axis, and so pass its limit."""
    if settings.robust or matrix.preparation.categories or len(matrix.rows) < MIN_ROWS:
        return None
    rows = _sample(len(matrix.rows), SAMPLE_ROWS)
    values, model = matrix.values[rows], axes.model
    first = model.scores_of(values, 1)[:, 0]
    # Far rows leave a hole along the axis that they make, and most tables need no closer look.
    away = np.sort(np.abs(first - np.median(first)))[int((1 - MAX_ODD_SHARE) * len(rows)) - 1 :]
    if not (away[1:] > (1 + MIN_GAP) / 2 * away[:-1])[: 1 - MIN_ODD_ROWS].any():
        return None
    multiples = oddness(values[:, _sample(values.shape[1], SAMPLE_COLUMNS)])
    ranked = np.sort(multiples)[::-1][: int(MAX_ODD_SHARE * len(rows)) + 1]
    gaps = np.flatnonzero(ranked[:-1] > MIN_GAP * np.maximum(ranked[1:], 1))
    if not len(gaps) or gaps[-1] + 1 < MIN_ODD_ROWS:
        return None
    odd, kept = multiples >= ranked[gaps[-1]], min(2, axes.total)
    hidden = distances(model, values[odd], kept)[0] <= fitted_t2_limit(model.rows, kept, 0.99)
    if hidden.mean() < 0.5 or first[odd] @ first[odd] < MIN_PULL * first @ first:
        return None
    # Rows that make up a known group are that group, and no accident.
    for cells in _groupings(table, settings, matrix.rows[rows]).values():
        inside = pd.Series(odd).groupby(cells).transform("mean") > SAME_GROUP
        if inside[odd].mean() > SAME_GROUP:
            return None
    text = N_("A few far rows pull the first axis towards them, and so hide each other.")
    return Notice("looks_masked", text, remedy=Remedy(N_("Use a robust fit"), {"robust": True}))


def _sample(count: int, most: int) -> np.ndarray:
    """Return seeded places in order. Even steps could fall in with the layout of a design."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))


def _groupings(table: Table, settings: Settings, rows: np.ndarray) -> dict[str, pd.Series]:
    names = table.columns_with("group", "date")
    names = [name for name in names if name not in settings.design_columns][:MAX_GROUPINGS]
    columns = (table.frame[name].iloc[rows].reset_index(drop=True) for name in names)
    most = min(MAX_BATCHES, len(rows) // 2)
    return {str(cells.name): cells for cells in columns if 2 <= cells.nunique() <= most}


def _spaced(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", name)


def _is_serial(cells: pd.Series) -> bool:
    """Whether the labels differ only in their digits, as B1 and B2 do, or dates. 1 and 2 do not."""
    stems = {re.sub(r"\d+(\.\d+)?", "0", str(label)) for label in cells.dropna().unique()}
    return len(stems) == 1 and stems != {"0"}


def _are_crossed(batches: pd.Series, groups: pd.Series) -> bool:
    """Whether every batch holds most of the groups."""
    return bool(groups.groupby(batches).nunique().min() > groups.nunique() / 2)


def _is_nested(batches: pd.Series, groups: pd.Series) -> bool:
    """Whether no batch holds two of the groups."""
    return bool(groups.groupby(batches).nunique().max() < 2)


def _repeats(groups: dict[str, pd.Series], name: str, crossed: list[str]) -> bool:
    """Whether each batch holds a group several times. A panel holds each unit once at each time."""
    sizes = groups[name].groupby([groups[other] for other in (name, *crossed)]).size()
    return bool(sizes.mean() >= 2)


def _explained(
    scores: pd.DataFrame, cells: pd.Series, whole: pd.Series
) -> tuple[Floats, np.ndarray]:
    """Return the share of each `whole` variance between the groups, and whether it is notable."""
    from scipy.special import betaincc

    between, count = scores.groupby(cells).transform("mean").var(), cells.nunique()
    own = (between / scores.var()).clip(0, 1).to_numpy()
    p = betaincc((count - 1) / 2, (cells.count() - count) / 2, own)
    return (between / whole).to_numpy(), (between / whole >= MIN_SHARE).to_numpy() & (p < CHANCE)
