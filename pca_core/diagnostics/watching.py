"""The rows outside a filter, watched against those inside it: T² and Q over time, and an alarm."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats, Mask
from pca_core.diagnostics.limits import new_row_t2_limit
from pca_core.diagnostics.outlier_rows import distance_parts
from pca_core.fitted import Folds, Limits, distances, new_row_limits
from pca_core.notices import N_, refusal
from pca_core.preparation import Timeline, refit

WATCH_LEVEL = 0.99
FALSE_ALARM = 0.05
"""At most this is the chance of a lasting alarm anywhere, if nothing has changed."""
MIN_RUN = 3
MAX_STEP = 2
"""One row that dips under the limits does not end an alarm."""
MIN_ROWS = 20
MAX_CARRY_OVER = 0.95
HIGH_QUANTILE = 0.85
"""Whether a high distance is followed by another is counted above this, where rows are many."""
WIDENING = 20
"""Set by simulation, on references of 60 to 300 rows with lag correlations up to 0.95."""
STRETCHES = 10
ROWS_PER_STRETCH = 200
ROWS_PER_COLUMN_UNFITTED = 200
"""With so many, the axes no longer lean towards their own rows."""
MIN_PERIOD_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class Watch:
    """The reference rows and the watched ones, by unit and then by time."""

    timeline: Timeline
    distances: pd.DataFrame
    """t2, q and whether the row is a `reference`, indexed by position in the table."""
    limits: Limits
    min_run: int
    """So many rows beyond a limit, with never two between them, make a lasting alarm."""
    alarm: NDArray[np.intp]
    """The positions of the rows of the first lasting alarm; empty if there is none."""
    causes: pd.Series
    """Each column's share in the start of that alarm, largest first. It is named t2 or q."""


def watch(analysis: Analysis) -> Watch:
    """Judge the rows that the filter leaves out by the axes of those that it keeps.

    Parameters
    ----------
    analysis : Analysis
        With `Settings.where`. Rows are taken in the order of its times, or else of the file.

    Raises
    ------
    InputError
        If there is no row to watch, or the reference cannot give limits.
    """
    matrix, model, kept = analysis.matrix, analysis.model, analysis.kept
    block = analysis.placed(_is_watched(analysis))
    if not (analysis.settings.where and len(block)):
        text = N_("There is no row to watch. Filter the rows down to a period that was normal.")
        raise refusal("nothing_to_watch", text)
    if matrix.preparation.categories or model.effective_rows or model.rows < MIN_ROWS:
        text = N_("Limits for watching need {least} or more unweighted rows of measurements.")
        raise refusal("cannot_watch", text, least=MIN_ROWS)
    rows = np.concatenate([matrix.rows, block.rows])
    found = [distances(model, part.values, kept, part.filled) for part in (matrix.block, block)]
    frame = pd.DataFrame(np.hstack(found).T, rows, ["t2", "q"])
    frame["reference"] = np.arange(len(rows)) < model.rows
    order, timeline = np.argsort(rows, kind="stable"), _timeline(analysis)
    if timeline.time or timeline.within:
        order = order[timeline.take(rows[order]).order]
    frame, timeline = frame.iloc[order], timeline.take(rows[order])

    is_reference = frame["reference"].to_numpy()
    limits = _limits(analysis, order[is_reference], frame[is_reference])
    multiples = frame[["t2", "q"]] / [limits.t2, limits.q or np.inf]
    largest = np.maximum(multiples["t2"].to_numpy(), multiples["q"].to_numpy())
    min_run = _min_run(largest[is_reference], len(block))
    run = _first_run(np.flatnonzero((largest > 1) & ~is_reference), timeline, min_run)
    causes = pd.Series(dtype=np.float64)
    if len(run):
        start, leading = run[:min_run], str(multiples.iloc[run[:min_run]].sum().idxmax())
        parts = distance_parts(model, kept, block.values[order[start] - model.rows])[leading]
        causes = pd.Series(parts / parts.sum(), matrix.columns, name=leading)
    causes = causes.sort_values(ascending=False, kind="stable")
    return Watch(timeline, frame, limits, min_run, rows[order[run]], causes)


def has_reference_period(analysis: Analysis) -> bool:
    """Whether the filter keeps one stretch of time or of the file, and not scattered rows."""
    if not analysis.settings.where:
        return False
    times = _timeline(analysis).times
    own = times[analysis.matrix.rows]
    between = (times >= np.fmin.reduce(own)) & (times <= np.fmax.reduce(own))
    return bool(_is_watched(analysis)[between].sum() < (1 - MIN_PERIOD_SHARE) * between.sum())


def _timeline(analysis: Analysis) -> Timeline:
    # Rows that share their times have no order but the file's.
    if analysis.timeline and not len(analysis.timeline.repeats):
        return analysis.timeline
    in_file = Timeline.of(analysis.table, None, analysis.settings.within)
    return replace(in_file, times=in_file.times + 1)


def _is_watched(analysis: Analysis) -> Mask:
    watched = np.ones(len(analysis.table.frame), bool)
    watched[analysis.matrix.wanted_rows] = watched[list(analysis.settings.left_out_rows)] = False
    return watched


def _limits(analysis: Analysis, order: NDArray[np.intp], reference: pd.DataFrame) -> Limits:
    """Return the limits for new rows, wider where a slow drift makes the reference worth less."""
    model, kept = analysis.model, analysis.kept
    found = new_row_limits(model, kept, _stretches(analysis, order), WATCH_LEVEL)

    def widened(name: str, limit: float) -> float:
        centred = reference[name].to_numpy() - reference[name].mean()
        lag = np.clip(centred[1:] @ centred[:-1] / (centred @ centred or 1), 0, MAX_CARRY_OVER)
        return float(limit * (1 + WIDENING * lag / (1 - lag) / model.rows))

    t2 = max(found.t2 or 0, new_row_t2_limit(model.rows, kept, WATCH_LEVEL))
    return Limits(widened("t2", t2), found.q and widened("q", found.q))


def _stretches(analysis: Analysis, order: NDArray[np.intp]) -> Folds:
    """Hold out whole stretches of time: a row's neighbours would give it away."""
    matrix, model = analysis.matrix, analysis.model
    for stretch in filter(len, np.array_split(order, STRETCHES)):
        sample = stretch[:: 1 + len(stretch) // ROWS_PER_STRETCH]
        if model.rows >= ROWS_PER_COLUMN_UNFITTED * len(model.mean):
            yield model, matrix.block.take(sample)
        elif found := refit(matrix.preparation, matrix.source.take(np.setdiff1d(order, stretch))):
            rows = found[0].apply(matrix.source.take(sample))
            yield found[1], rows.take(np.isnan(rows.values).sum(axis=1) == 0)


def _min_run(reference: Floats, watched: int) -> int:
    """Return the run that chance seldom makes, given how the reference's high rows cluster."""
    high = np.flatnonzero(reference > np.quantile(reference, HIGH_QUANTILE))
    carry_over = min(((np.diff(high) <= MAX_STEP).sum() + 1) / (len(high) + 1), MAX_CARRY_OVER)
    starts = 2 * (1 - WATCH_LEVEL) * watched
    return max(MIN_RUN, 1 + int(np.ceil(np.log(FALSE_ALARM / starts) / np.log(carry_over))))


def _first_run(beyond: NDArray[np.intp], timeline: Timeline, length: int) -> NDArray[np.intp]:
    """Return the earliest run of at least this many of the indices `beyond`, within one unit."""
    breaks = (np.diff(beyond) > MAX_STEP) | (np.diff(timeline.units[beyond]) != 0)
    edges = np.concatenate([[0], np.flatnonzero(breaks) + 1, [len(beyond)]])
    lasting = np.flatnonzero(np.diff(edges) >= length)
    if not len(lasting):
        return lasting
    first = lasting[timeline.times[beyond[edges[lasting]]].argmin()]
    return beyond[edges[first] : edges[first + 1]]
