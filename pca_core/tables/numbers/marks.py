"""Whether 1.234 and 1,234 are fractions or thousands, column by column."""

from collections.abc import Mapping

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables.numbers.cells import Indices
from pca_core.tables.numbers.evidence import Evidence
from pca_core.tables.numbers.shapes import Kind
from pca_core.tables.options import ReadOptions
from pca_core.tables.schema import ColumnSchema

FEWEST_HUNDREDS = 2
FEWEST_GROUPED = 3
"""So many cells like 850, and so many like 1.234, before a point is taken to mark thousands."""
FAR_OUTSIDE = 1.0
"""In powers of ten. The two readings are three apart."""


def decimal_commas(counts: Indices, reading: ReadOptions) -> tuple[Mask, Mask]:
    """The columns with a decimal comma, and those where the mark is only a guess.

    A column's own cells decide, then the other columns.
    """
    width = counts.shape[1]
    if reading.decimal:
        return np.full(width, reading.decimal == ","), np.zeros(width, bool)
    points, commas = counts[Kind.POINT], counts[Kind.COMMA]
    unsure_points, unsure_commas = counts[Kind.UNSURE_POINT], counts[Kind.UNSURE_COMMA]
    undecided = points == commas
    doubtful = undecided & (unsure_points + unsure_commas > 0)
    for_point, for_comma = (points > commas).any(), (commas > points).any()
    if for_point != for_comma and (for_point or commas.sum() > 1):
        guess = np.full(width, for_comma)
        doubtful[:] = False
    else:
        # 850 beside 1.234 is a count in the thousands; fractions would show as 1.25 somewhere.
        hundreds = counts[Kind.HUNDREDS]
        grouped = (hundreds >= FEWEST_HUNDREDS) & (unsure_points >= FEWEST_GROUPED)
        grouped &= for_comma or not for_point
        fraction = (hundreds == 0) & (reading.separator == ";" or for_comma)
        guess = np.where(
            unsure_commas > unsure_points, fraction, grouped if for_point else grouped.any()
        )
        doubtful &= (unsure_commas > 0) | guess | (reading.separator == ";") | for_comma
    return np.where(undecided, guess, commas > points), doubtful


def as_stored(
    guess: tuple[Mask, Mask], counts: Indices, evidence: Evidence, known: Mapping[int, ColumnSchema]
) -> tuple[Mask, Mask]:
    """An earlier table's marks replace the guess, unless this file plainly says otherwise."""
    stored = [known.get(at) for at in range(counts.shape[1])]
    marks = np.array([it and it.decimal for it in stored])
    has_comma, has_point = marks == ",", marks == "."
    points, commas = counts[Kind.POINT], counts[Kind.COMMA]
    # One column that is plainly written the other way shows that the file was saved elsewhere.
    saved_elsewhere = (has_comma & (points > commas)).any() or (has_point & (commas > points)).any()
    undecided = points == commas
    settled = (has_comma | has_point) & undecided & (not saved_elsewhere)
    comma, doubtful = np.where(settled, has_comma, guess[0]), guess[1] & ~settled
    # So does a number that lands among the earlier ones only when it is read the other way.
    sizes = np.array([(it and it.sizes) or (np.nan, np.nan) for it in stored]).T
    with np.errstate(divide="ignore", invalid="ignore"):
        written = np.log10(evidence.largest[1:])
        shown = np.isfinite(written)

        def outside(with_comma: Mask) -> Floats:
            read = written + 3 * np.array([with_comma, ~with_comma])
            return np.asarray(
                np.maximum(sizes[0] - read, read - sizes[1]).max(0, where=shown, initial=0)
            )

        turned = undecided & (outside(comma) > FAR_OUTSIDE) & (outside(~comma) <= 0)
    return comma ^ turned, doubtful | turned
