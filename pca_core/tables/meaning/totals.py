"""Rows that sum up a whole table: its total, its mean, and the statistics at its foot."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.tables import vocabulary
from pca_core.tables.meaning.agreement import ROUNDING, close
from pca_core.tables.meaning.codes import Codes, blanked
from pca_core.tables.meaning.column_stats import EDGE_ROWS, LABEL_COLUMNS, ColumnStats, Row
from pca_core.tables.meaning.summaries import (
    FEWEST_PARTS,
    FEWEST_PARTS_OF_A_MEAN,
    STATISTICS,
    Parts,
    Proof,
    as_mean,
    as_statistic,
    as_sums_and_means,
    as_total,
    exceeds,
    is_the_median,
    sum_digits,
)
from pca_core.tables.numbers import Chunk
from pca_core.tables.vocabulary import is_called

COLUMNS_COMPARED = 200
NAMED_DIGITS, NAMELESS_DIGITS = 2, 4
"""For a total above other rows: each further place at which it is sought is one more chance."""


@dataclass(frozen=True, eq=False)
class Ends:
    """The rows of a table or a file where a total could be, in the columns that are compared."""

    rows: int
    notable: Sequence[Row]
    total: Floats
    count: Floats
    one_sign: Mask
    head: Floats

    @classmethod
    def of(
        cls, stats: ColumnStats, head: Chunk, measured: Mask, codes: Codes, files: int
    ) -> "Ends":
        total, count = stats.total.copy(), stats.count.astype(float)
        for (column, code), uses in codes.items():
            total[column] -= code * uses
            count[column] -= uses
        usable = np.flatnonzero(measured & (stats.nonzero > 2) & np.isfinite(total))
        columns = usable[:: 1 + len(usable) // COLUMNS_COMPARED]
        values = np.array([row.values[columns] for row in stats.notable]).T
        notable = [
            Row(row.position, its, tuple(it for it in row.texts if not _is_level(it, head, files)))
            for row, its in zip(stats.notable, blanked(values, columns, codes).T, strict=True)
        ]
        one_sign = ((stats.inner_low >= 0) | (stats.inner_high <= 0))[columns]
        first = blanked(head.numbers[columns], columns, codes)
        return cls(stats.rows, notable, total[columns], count[columns], one_sign, first)

    @cached_property
    def tail(self) -> list[Row]:
        return [row for row in self.notable if row.position >= max(1, self.rows - EDGE_ROWS)]

    def without(self, rows: Sequence[Row]) -> Parts:
        values = np.array([row.values for row in rows])
        seen = [row.position for row in rows if row.position < self.head.shape[1]]
        return Parts(
            self.rows - len(rows),
            self.total - np.nansum(values, axis=0),
            self.count - (~np.isnan(values)).sum(axis=0),
            self.one_sign,
            np.delete(self.head, seen, axis=1) if seen else self.head,
        )


def _is_level(text: str, head: Chunk, files: int) -> bool:
    """A word that many rows bear, such as an F for female or an "average" grade, names none."""
    if not is_called(vocabulary.STATISTIC, [text]):
        return False
    uses = (pc.sum(pc.equal(column, text)).as_py() or 0 for column in head.texts[:LABEL_COLUMNS])
    return max(uses, default=0) > files


def _has_a_name(row: Row) -> bool:
    return is_called(vocabulary.SUMMARY, row.texts)


def _feet(table: Ends) -> Iterator[list[Row]]:
    """The last row, the last two, and so on, while at most one of them is nameless."""
    for start in reversed(range(len(table.tail))):
        if sum(not _has_a_name(row) for row in table.tail[start:]) > 1:
            return
        yield table.tail[start:]


def statistics_at_the_foot(table: Ends) -> list[Row]:
    """The block of last rows whose numbers best describe all the rows above it.

    A row in it that proves nothing itself, such as an LSD, goes because the total or the mean
    beside it does not count it. Between blocks that fit equally well, the shortest wins.
    """
    best: tuple[int, list[Row]] = 0, []
    for foot in _feet(table):
        rows = _repeated_on_top(table, foot) + foot
        if (fit := _fit(foot, table.without(rows))) > best[0]:
            best = fit, rows
    # In a long table, a total that counts the last rows also roughly fits without them.
    if 0 < best[0] < Proof.EXACT_SUM and _first_that(table, best[1], _is_exact_total):
        return []
    return best[1]


def _is_exact_total(row: Row, parts: Parts) -> bool:
    return as_total(row, parts) == Proof.EXACT_SUM


def _fit(foot: list[Row], parts: Parts) -> int:
    sums = [max(as_total(row, parts), as_mean(row, parts)) for row in foot]
    if any(not (proof or _has_a_name(row)) for row, proof in zip(foot, sums, strict=True)):
        return 0
    others = {it: max(as_statistic(row, parts, it) for row in foot) for it in STATISTICS}
    has_range = others[vocabulary.LEAST] and others[vocabulary.MOST]
    unproven = len(foot) - np.count_nonzero([*sums, *others.values()])
    has_parts = parts.rows > max(1, 2 * int(unproven))
    return sum(sums) + sum(others.values()) if has_parts and (any(sums) or has_range) else 0


def _repeated_on_top(table: Ends, foot: list[Row]) -> list[Row]:
    """A total may be given both above and below its parts."""
    first = table.notable[0]
    again = any(np.array_equal(first.values, row.values, equal_nan=True) for row in foot)
    has_parts = table.rows > len(foot) + 1
    return [first] if again and has_parts and is_called(vocabulary.TOTAL, first.texts) else []


def _first_that(
    table: Ends, rows: Sequence[Row], proves: Callable[[Row, Parts], object]
) -> list[Row]:
    return next(([row] for row in rows if proves(row, table.without([row]))), [])


def total_anywhere(table: Ends) -> list[Row]:
    return _first_that(table, table.notable[::-1], as_total)


def mean_at_an_end(table: Ends) -> list[Row]:
    ends = [table.notable[-1], table.notable[0]] if table.rows > FEWEST_PARTS_OF_A_MEAN else []
    return _first_that(table, ends, as_mean)


def median_at_the_foot(table: Ends) -> list[Row]:
    return _first_that(table, table.tail[-1:], is_the_median)


def sums_and_means(table: Ends) -> list[Row]:
    return _first_that(table, [table.notable[-1], table.notable[0]], as_sums_and_means)


def total_of_a_longer_list(table: Ends) -> list[Row]:
    """Called a total, and larger than all the others together."""

    def may_be(row: Row) -> bool:
        # Amid the rows, "Total Energies" is a firm.
        placed = row.position in (0, table.rows - 1) or all(" " not in it for it in row.texts)
        return placed and is_called(vocabulary.TOTAL, row.texts)

    found = _first_that(table, list(filter(may_be, table.notable)), exceeds)
    beneath = [row for row in table.tail if found and row.position > found[0].position]
    return found + beneath if all(map(_has_a_name, beneath)) else found


def total_above_other_rows(table: Ends) -> list[Row]:
    """Of the rows beneath it, only statistics go with it: a row may have been added later."""
    for start, row in reversed(list(enumerate(table.tail[:-1]))):
        beneath, parts = table.tail[start + 1 :], table.without(table.tail[start:])
        if parts.rows <= max(FEWEST_PARTS, len(beneath)):
            break
        named = is_called(vocabulary.TOTAL, row.texts)
        if sum_digits(row, parts) < (NAMED_DIGITS if named else NAMELESS_DIGITS):
            continue
        if (as_total(row, parts) or as_sums_and_means(row, parts)) and not _has_a_sum(beneath):
            return [row, *(it for it in beneath if _is_statistic(it, parts))]
    return []


def _has_a_sum(rows: Sequence[Row]) -> bool:
    """Then these rows are one more group, and the sum above them is a subtotal."""
    values = np.nan_to_num([row.values for row in rows])
    return bool((close(values[2:], values.cumsum(axis=0)[1:-1], ROUNDING).sum(axis=1) > 1).any())


def _is_statistic(row: Row, parts: Parts) -> bool:
    return is_called(vocabulary.STATISTIC, row.texts) or bool(as_mean(row, parts))


class TotalRule(NamedTuple):
    name: str
    find: Callable[[Ends], list[Row]]


TOTAL_RULES = (
    TotalRule("statistics_rows", statistics_at_the_foot),
    TotalRule("total_row", total_anywhere),
    TotalRule("total_of_more", total_of_a_longer_list),
    TotalRule("mean_row", mean_at_an_end),
    TotalRule("sums_and_means", sums_and_means),
    TotalRule("total_above_rows", total_above_other_rows),
    TotalRule("median_row", median_at_the_foot),
)
"""The first rule that finds any row decides."""


class Summary(NamedTuple):
    """A row that sums up others."""

    position: int
    name: str
    rule: str

    @classmethod
    def of(cls, position: int, texts: Sequence[str], rule: str) -> "Summary":
        called = [text for text in texts if is_called(vocabulary.SUMMARY, [text])]
        return cls(position, next(iter([*called, *texts]), str(position + 1)), rule)


def find_totals(table: Ends, start: int = 0) -> list[Summary]:
    """`start` is the position of the first row, in a file that is one of several."""
    for rule in TOTAL_RULES if len(table.total) else ():
        if rows := rule.find(table):
            return [Summary.of(start + row.position, row.texts, rule.name) for row in rows]
    return []


def about_totals(rows: Sequence[Summary]) -> list[Notice]:
    text = Nn_(
        "The row {rows} sums up other rows, so it was left out.",
        "The rows {rows} sum up other rows, so they were left out.",
    )
    values: dict[str, Value] = {"count": len(rows), "rows": tuple(row.name for row in rows)}
    rules = tuple(sorted({row.rule for row in rows}))
    undo = Remedy(N_("Keep these rows"), reading={"without_rules": rules})
    return [Notice("total_rows", text, values, undo, "changed")] if rows else []
