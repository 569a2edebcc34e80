"""Files that look like one table of observations and are not. Each is refused by its name."""

import numpy as np

from pca_core.arrays import Floats
from pca_core.notices import N_
from pca_core.tables.layout import rules
from pca_core.tables.layout.source import TableSource
from pca_core.tables.numbers import CellBlock, Record, is_number, is_text

MIN_MATRIX_SIZE = 3
ROUNDING = 0.011
"""The two halves of a printed matrix may be rounded apart."""
LINES_COMPARED = 60
MAX_RECORD_LINES = 12
MIN_RECORDS = 5


def refuse_correlations(source: TableSource) -> None:
    """Refuse a square of numbers within ±1 with ones on its diagonal, mirrored or half empty.

    Or one that becomes so when it is scaled by its diagonal.
    """
    opening = source.opening
    if opening is None or not rules.CORRELATION_MATRIX.is_on(source.reading.without_rules):
        return
    width, height = len(source.names), len(opening.rows)
    if height < MIN_MATRIX_SIZE or width - 2 > max(height, source.max_rows):
        return
    # The names may take a column or two; of a large matrix, only the top has been read.
    for first in range(min(3, width - MIN_MATRIX_SIZE + 1)):
        if height > width - first:
            break
        square = opening.values(np.arange(first, first + height))
        if _are_correlations(square):
            text = N_(
                "This is a correlation matrix, not a table of observations, so its components "
                "would be wrong. Use the table from which it was calculated."
            )
            raise rules.refused("correlation_matrix", text, rules.CORRELATION_MATRIX)
        if height == width - first and _are_covariances(square):
            text = N_(
                "This is a covariance matrix, not a table of observations, so its components "
                "would be wrong. Use the table from which it was calculated."
            )
            raise rules.refused("covariance_matrix", text, rules.CORRELATION_MATRIX)


def _are_correlations(square: Floats) -> bool:
    others = square[~np.eye(len(square), dtype=bool)]
    covered = (~np.isnan(square) | ~np.isnan(square.T)).all()
    return bool(
        (np.abs(np.diag(square) - 1) < 1e-6).all()
        and covered
        and not (np.abs(others) > 1).any()
        and (others % 1 > 0).any()
        and not (np.abs(square - square.T) > ROUNDING).any()
    )


def _are_covariances(square: Floats) -> bool:
    """Whether the square is mirrored exactly: any three like rows are so within rounding."""
    variances = np.diag(square)
    if not (variances > 0).all() or (np.abs(square - square.T) > 1e-9 * np.abs(square)).any():
        return False
    spreads = np.sqrt(variances)
    return bool((square % 1 > 0).any()) and _are_correlations(square / np.outer(spreads, spreads))


def refuse_wrapped_records(records: list[Record], without_rules: tuple[str, ...]) -> None:
    """Refuse lines of numbers whose lengths go round in a cycle, as those of old printouts do."""
    lines = [record for record in records if any(record[1])][-LINES_COMPARED:]
    if all(len(row) == 1 for _, row in lines):
        # Such lines are too uneven for spaces to be taken as their separator.
        lines = [(line, row[0].split()) for line, row in lines]
    lengths = np.array([len(row) for _, row in lines])
    if not rules.WRAPPED_RECORDS.is_on(without_rules):
        return
    for period in range(2, MAX_RECORD_LINES + 1):
        tail = lengths[-period * MIN_RECORDS :]
        cycles = len(tail) == period * MIN_RECORDS and (tail[period:] == tail[:-period]).all()
        if cycles and len(set(tail)) > 1 and _all_numbers(lines[-len(tail) :]):
            text = N_(
                "Each record is wrapped over {count} lines, so the lines are not rows. "
                "Join them, so that each record stands on one line."
            )
            raise rules.refused("wrapped_records", text, rules.WRAPPED_RECORDS, count=period)


def _all_numbers(records: list[Record]) -> bool:
    """Whether nearly all cells are numbers. A record may have a name, but not each line."""
    cells = CellBlock.from_records(records, max(len(row) for _, row in records))
    numbers = is_number(cells.kinds).sum(axis=1)
    named = is_text(cells.kinds[:, 0])
    return bool((numbers >= np.maximum(1, cells.lengths - 1)).all() and not named.all())
