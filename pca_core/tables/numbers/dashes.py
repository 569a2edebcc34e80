"""A dash among numbers: a missing value, or the zero of printed tables."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, Nn_, Notice, Remedy, Template, Value
from pca_core.tables.numbers.evidence import Evidence
from pca_core.tables.numbers.notations import NO_NOTATION, Notations
from pca_core.tables.numbers.rules import DASHES, SCALES
from pca_core.tables.options import ReadOptions

MAX_SCALE_POINTS = 10
MANY_SHARE, MANY_CELLS = 0.05, 3
"""Of the cells in their columns. Fewer dashes are gaps like any other."""


def with_dashes(
    notations: Notations,
    evidence: Evidence,
    numeric: Mask,
    sizes: tuple[Floats, Floats],
    names: Sequence[str],
    reading: ReadOptions,
    stored: Collection[int],
) -> tuple[Notations, list[Notice]]:
    """Mark the columns whose dashes are zeros, and say how dashes were read.

    The few rows of a later file decide nothing about the `stored` columns.
    """
    dashed = numeric & (evidence.dashes > 0) & (evidence.numbers > 0)
    dashed[notations.by_rule(SCALES)] = False
    zero, open_ = dashed & reading.dash_is_zero, dashed.copy()
    open_[list(stored)] = False
    if not reading.dash_is_zero and DASHES.is_on(reading.without_rules):
        smallest, largest = (size[open_] for size in sizes)
        zero[open_] = _run_down_to_zero(smallest, largest, evidence.positive[open_])
    found = dict(notations.of)
    for column in np.flatnonzero(zero).tolist():
        found[column] = msgspec.structs.replace(found.get(column, NO_NOTATION), dash_is_zero=True)

    def notice(code: str, text: Template, columns: Mask, remedy: Remedy) -> Notice:
        listed = tuple(names[column] for column in np.flatnonzero(columns).tolist())
        values: dict[str, Value] = {"count": int(evidence.dashes[columns].sum()), "columns": listed}
        return Notice(code, text, values, remedy, "changed")

    notices, gaps = [], open_ & ~zero
    if zero.any():
        text = Nn_(
            "One dash (-) in {columns} was read as zero.",
            "{count} dashes (-) in {columns} were read as zero.",
        )
        undo = {"dash_is_zero": False} if reading.dash_is_zero else {}
        remedy = Remedy(N_("Count as missing"), reading={**undo, "without_rules": (DASHES.name,)})
        notices.append(notice("dashes_zero", text, zero, remedy))
    cells = (evidence.dashes + evidence.filled)[gaps].sum()
    if evidence.dashes[gaps].sum() >= max(MANY_CELLS, MANY_SHARE * cells):
        text = Nn_(
            "One dash (-) in {columns} counts as missing.",
            "{count} dashes (-) in {columns} count as missing.",
        )
        remedy = Remedy(N_("Read dashes as zero"), reading={"dash_is_zero": True})
        notices.append(notice("dashes_missing", text, gaps, remedy))
    return replace(notations, of=found), notices


def _run_down_to_zero(smallest: Floats, largest: Floats, positive: Mask) -> Mask:
    """Return which columns with dashes come within a step of zero, and yet never hold it.

    A table writes its zeros in one way, so half of its columns must show it plainly.
    """
    if not len(smallest):
        return positive
    with np.errstate(divide="ignore", invalid="ignore"):
        step = 10 ** np.floor(np.log10(smallest) + 1e-9)
        steps = smallest / step
    one_digit = positive & (step <= 1) & np.isclose(steps, steps.round())
    lowest = one_digit & (largest >= np.where(steps < 2.5, 2, 30) * smallest)
    short = (step == 1) & (largest <= MAX_SCALE_POINTS)
    plain = lowest & ~(short & _are_ratings(largest[short]))
    # A lone column of whole numbers from 1 may be ages.
    if plain.sum() * 2 < len(plain) or (len(plain) == 1 and step[0] == 1):
        return np.zeros(len(plain), bool)
    return np.asarray(plain | (positive & (largest > MAX_SCALE_POINTS * smallest)))


def _are_ratings(tops: Floats) -> bool:
    """Return whether columns from 1 to these tops may be ratings: counts end each on their own."""
    uses = np.unique(tops, return_counts=True)[1]
    return bool(len(tops) < 3 or np.ptp(tops) <= 1 or uses[uses > 1].sum() >= 0.75 * len(tops))
