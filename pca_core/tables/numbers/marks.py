"""Whether 1.234 and 1,234 are fractions or thousands, column by column."""

from collections.abc import Mapping

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables.numbers.cells import Indices
from pca_core.tables.numbers.evidence import Evidence
from pca_core.tables.numbers.shapes import Kind
from pca_core.tables.options import ReadOptions
from pca_core.tables.schema import ColumnSchema

MIN_HUNDREDS = 2
MIN_GROUPED = 3
"""So many cells like 850, and so many like 1.234, before a point is taken to mark thousands."""
NEAR, FAR_OUTSIDE = 0.5, 1.0
"""In powers of ten. The two readings are three apart."""


def decimal_commas(counts: Indices, reading: ReadOptions) -> tuple[Mask, Mask]:
    """Mark the columns with a decimal comma, and those where the mark is only a guess.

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
        grouped = (hundreds >= MIN_HUNDREDS) & (unsure_points >= MIN_GROUPED)
        grouped &= for_comma or not for_point
        fraction = (hundreds == 0) & (reading.separator == ";" or for_comma)
        guess = np.where(
            unsure_commas > unsure_points, fraction, grouped if for_point else grouped.any()
        )
        doubtful &= (unsure_commas > 0) | guess | (reading.separator == ";") | for_comma
    return np.where(undecided, guess, commas > points), doubtful


def perhaps_money(evidence: Evidence, counts: Indices, comma: Mask, reading: ReadOptions) -> Mask:
    """Mark the columns in which a sum such as £1,500 is read as a fraction for want of a sure one.

    In a code page, which may be the wrong one, any sign beyond ASCII can be a currency.
    """
    is_unicode = (reading.encoding or "utf").lower().startswith("utf")
    signed = np.zeros_like(comma)
    for column, shapes in evidence.special.items():
        signs = "".join(shape.currency if is_unicode else shape.unit for shape in shapes)
        signed[column] = not (reading.decimal or signs.isascii())
    fractions = np.where(comma, counts[Kind.UNSURE_COMMA], counts[Kind.UNSURE_POINT])
    return np.asarray(signed & (fractions > 0) & (counts[Kind.POINT] == counts[Kind.COMMA]))


def as_stored(
    guess: tuple[Mask, Mask], counts: Indices, evidence: Evidence, known: Mapping[int, ColumnSchema]
) -> tuple[Mask, Mask]:
    """Take an earlier table's marks for the guess, unless this file plainly says otherwise."""
    stored = [known.get(column) for column in range(counts.shape[1])]
    marks = np.array([schema and schema.decimal for schema in stored])
    has_comma, has_point = marks == ",", marks == "."
    points, commas = counts[Kind.POINT], counts[Kind.COMMA]
    # One column that is plainly written the other way shows that the file was saved elsewhere.
    saved_elsewhere = (has_comma & (points > commas)).any() or (has_point & (commas > points)).any()
    undecided = points == commas
    settled = (has_comma | has_point) & undecided & (not saved_elsewhere)
    comma, doubtful = np.where(settled, has_comma, guess[0]), guess[1] & ~settled
    # So does a number that lands among the earlier ones only when it is read the other way.
    sizes = np.array([(schema and schema.sizes) or (np.nan, np.nan) for schema in stored]).T
    turned = undecided & _fit_only_the_other_way(comma, evidence, sizes)
    return comma ^ turned, doubtful | turned


@np.errstate(divide="ignore")
def as_other_files(comma: Mask, doubtful: Mask, own: Evidence, whole: Evidence) -> Mask:
    """Settle a file in doubt by the size of the sure numbers in the other files."""
    if not doubtful.any():
        return comma
    unsure = [Kind.UNSURE_POINT, Kind.UNSURE_COMMA]
    own_unsure = own.counts[unsure].sum(axis=0)
    others_unsure = whole.counts[unsure].sum(axis=0) - own_unsure
    # A few large counts among small ones are no sign of another mark.
    contrast = (own_unsure * 2 > own.numbers) & (others_unsure * 2 < whole.numbers - own.numbers)
    sizes = np.array([np.log10(whole.smallest[0]) - NEAR, np.log10(whole.largest[0]) + NEAR])
    turned: Mask = doubtful & contrast & _fit_only_the_other_way(comma, own, sizes)
    return comma ^ turned


@np.errstate(divide="ignore", invalid="ignore")
def _fit_only_the_other_way(comma: Mask, evidence: Evidence, sizes: Floats) -> Mask:
    """Mark the columns whose numbers have the right size only with the other mark.

    `sizes` has two rows: the powers of ten between which each column's numbers should lie.
    """
    written = np.log10(evidence.largest[1:])

    def outside(with_comma: Mask) -> Floats:
        read = written + 3 * np.array([with_comma, ~with_comma])
        beyond = np.maximum(sizes[0] - read, read - sizes[1])
        return np.asarray(beyond.max(0, where=np.isfinite(written), initial=0))

    return (outside(comma) > FAR_OUTSIDE) & (outside(~comma) <= 0)
