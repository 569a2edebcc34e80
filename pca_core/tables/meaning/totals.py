"""Rows that sum up a whole table: its total, its mean, and the statistics at its foot."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, Nn_, Notice, Value
from pca_core.tables import vocabulary
from pca_core.tables.meaning.codes import CodeCounts, without_codes
from pca_core.tables.meaning.column_stats import EDGE_ROWS, LABEL_COLUMNS, CandidateRow, ColumnStats
from pca_core.tables.meaning.independence import is_a_centre_point
from pca_core.tables.meaning.rows import TableRows, slice_rows
from pca_core.tables.meaning.total_evidence import (
    MIN_PARTS,
    MIN_PARTS_OF_A_MEAN,
    ROUNDING,
    STATISTICS,
    Agreement,
    OtherRows,
    agreement_as_mean,
    agreement_as_statistic,
    agreement_as_sums_and_means,
    agreement_as_total,
    continue_a_series,
    exceeds,
    is_close,
    is_the_median,
    sum_digits,
)
from pca_core.tables.numbers import Chunk
from pca_core.tables.rule import Message, Rule, report
from pca_core.tables.table import numbered_name
from pca_core.tables.vocabulary import is_called

COLUMNS_COMPARED = 200
MAX_NAMESAKES = 20
"""A text that more rows bear is a group, and no name."""
NAMED_DIGITS, NAMELESS_DIGITS = 2, 4
"""For a total above other rows: each further place at which it is sought is one more chance."""


@dataclass(frozen=True, eq=False)
class TotalCandidates:
    """The rows of a table or a file where a total could be, in the columns that are compared."""

    rows: int
    candidates: Sequence[CandidateRow]
    total: Floats
    count: Floats
    one_sign: Mask
    head: Floats

    @classmethod
    def of(
        cls, stats: ColumnStats, head: Chunk, measured: Mask, codes: CodeCounts, files: int
    ) -> "TotalCandidates":
        total, count = stats.total.copy(), stats.count.astype(float)
        for (column, code), uses in codes.items():
            total[column] -= code * uses
            count[column] -= uses
        usable = np.flatnonzero(measured & (stats.nonzero > 2) & np.isfinite(total))
        columns = usable[:: 1 + len(usable) // COLUMNS_COMPARED]
        values = np.array([row.values[columns] for row in stats.candidates]).T
        candidates = [
            CandidateRow(
                row.position,
                own,
                tuple(text for text in row.texts if not _is_level(text, head, files)),
            )
            for row, own in zip(
                stats.candidates, without_codes(values, columns, codes).T, strict=True
            )
        ]
        one_sign = ((stats.inner_low >= 0) | (stats.inner_high <= 0))[columns]
        first = without_codes(head.numbers[columns], columns, codes)
        return cls(stats.rows, candidates, total[columns], count[columns], one_sign, first)

    @cached_property
    def tail(self) -> list[CandidateRow]:
        return [row for row in self.candidates if row.position >= max(1, self.rows - EDGE_ROWS)]

    def without(self, rows: Sequence[CandidateRow]) -> OtherRows:
        values = np.array([row.values for row in rows])
        seen = [row.position for row in rows if row.position < self.head.shape[1]]
        return OtherRows(
            self.rows - len(rows),
            self.total - np.nansum(values, axis=0),
            self.count - (~np.isnan(values)).sum(axis=0),
            self.one_sign,
            np.delete(self.head, seen, axis=1) if seen else self.head,
        )


def _is_level(text: str, head: Chunk, files: int) -> bool:
    """Whether a statistic's name is only a group here, such as F for female or an average grade."""
    if not is_called(vocabulary.STATISTIC, [text]):
        return False
    uses = (pc.sum(pc.equal(column, text)).as_py() or 0 for column in head.texts[:LABEL_COLUMNS])
    return max(uses, default=0) > files


def _has_a_name(row: CandidateRow) -> bool:
    return is_called(vocabulary.SUMMARY, row.texts)


def _last_blocks(table: TotalCandidates) -> Iterator[list[CandidateRow]]:
    """The last row, the last two, and so on, while at most one of them is nameless."""
    for start in reversed(range(len(table.tail))):
        if sum(not _has_a_name(row) for row in table.tail[start:]) > 1:
            return
        yield table.tail[start:]


def statistics_at_the_foot(table: TotalCandidates) -> list[CandidateRow]:
    """Last rows that state the total, the mean or the range of the rest, with other statistics.

    A row in it that proves nothing itself, such as an LSD, goes because the total or the mean
    beside it does not count it. Between blocks that fit equally well, the shortest wins.
    """
    best: tuple[int, list[CandidateRow]] = 0, []
    for foot in _last_blocks(table):
        rows = _repeated_on_top(table, foot) + foot
        if (fit := _block_score(foot, table.without(rows))) > best[0]:
            best = fit, rows
    # In a long table, a total that counts the last rows also roughly fits without them.
    if 0 < best[0] < Agreement.EXACT_SUM and _first_proven(table, best[1], _is_exact_total):
        return []
    return best[1]


def _is_exact_total(row: CandidateRow, parts: OtherRows) -> bool:
    return agreement_as_total(row, parts) == Agreement.EXACT_SUM


def _block_score(foot: list[CandidateRow], parts: OtherRows) -> int:
    """How well these last rows describe the others; 0 if they are no statistics."""
    sums = [max(agreement_as_total(row, parts), agreement_as_mean(row, parts)) for row in foot]
    if any(not (proof or _has_a_name(row)) for row, proof in zip(foot, sums, strict=True)):
        return 0
    others = {
        statistic: max(agreement_as_statistic(row, parts, statistic) for row in foot)
        for statistic in STATISTICS
    }
    has_range = others[vocabulary.MINIMUM] and others[vocabulary.MAXIMUM]
    unproven = len(foot) - np.count_nonzero([*sums, *others.values()])
    has_parts = parts.rows > max(1, 2 * int(unproven))
    return sum(sums) + sum(others.values()) if has_parts and (any(sums) or has_range) else 0


def _repeated_on_top(table: TotalCandidates, foot: list[CandidateRow]) -> list[CandidateRow]:
    """The first row, if it repeats a total that stands at the foot."""
    first = table.candidates[0]
    again = any(np.array_equal(first.values, row.values, equal_nan=True) for row in foot)
    has_parts = table.rows > len(foot) + 1
    return [first] if again and has_parts and is_called(vocabulary.TOTAL, first.texts) else []


def _first_proven(
    table: TotalCandidates,
    rows: Sequence[CandidateRow],
    proves: Callable[[CandidateRow, OtherRows], object],
) -> list[CandidateRow]:
    return next(([row] for row in rows if proves(row, table.without([row]))), [])


def total_anywhere(table: TotalCandidates) -> list[CandidateRow]:
    """A row anywhere that is the sum of all others."""
    return _first_proven(table, table.candidates[::-1], agreement_as_total)


def mean_at_an_end(table: TotalCandidates) -> list[CandidateRow]:
    """A first or last row that is the mean; if not called so, to more digits than chance gives."""
    ends = [table.candidates[-1], table.candidates[0]] if table.rows > MIN_PARTS_OF_A_MEAN else []
    return _first_proven(table, ends, agreement_as_mean)


def median_at_the_foot(table: TotalCandidates) -> list[CandidateRow]:
    """A last row that is called the median, and is."""
    return _first_proven(table, table.tail[-1:], is_the_median)


def sums_and_means(table: TotalCandidates) -> list[CandidateRow]:
    """A first or last row with sums in some columns and means or rates in the others."""
    return _first_proven(
        table, [table.candidates[-1], table.candidates[0]], agreement_as_sums_and_means
    )


def total_of_a_longer_list(table: TotalCandidates) -> list[CandidateRow]:
    """A row that is called a total, and is larger than all the others together."""

    def may_be(row: CandidateRow) -> bool:
        # Amid the rows, "Total Energies" is a firm.
        placed = row.position in (0, table.rows - 1) or all(" " not in text for text in row.texts)
        return placed and is_called(vocabulary.TOTAL, row.texts)

    found = _first_proven(table, list(filter(may_be, table.candidates)), exceeds)
    beneath = [row for row in table.tail if found and row.position > found[0].position]
    return found + beneath if all(map(_has_a_name, beneath)) else found


def total_above_other_rows(table: TotalCandidates) -> list[CandidateRow]:
    """A total among the last twelve rows that sums only those above it.

    Of the rows beneath it, only statistics go with it: a row may have been added later.
    """
    for start, row in reversed(list(enumerate(table.tail[:-1]))):
        beneath, parts = table.tail[start + 1 :], table.without(table.tail[start:])
        if parts.rows <= max(MIN_PARTS, len(beneath)):
            break
        named = is_called(vocabulary.TOTAL, row.texts)
        if sum_digits(row, parts) < (NAMED_DIGITS if named else NAMELESS_DIGITS):
            continue
        if (
            agreement_as_total(row, parts) or agreement_as_sums_and_means(row, parts)
        ) and not _has_a_sum(beneath):
            return [row, *(other for other in beneath if _is_statistic(other, parts))]
    return []


def _has_a_sum(rows: Sequence[CandidateRow]) -> bool:
    """Whether one of these rows sums those before it, which makes them one more group."""
    values = np.nan_to_num([row.values for row in rows])
    return bool((is_close(values[2:], values.cumsum(axis=0)[1:-1], ROUNDING).sum(axis=1) > 1).any())


def _is_statistic(row: CandidateRow, parts: OtherRows) -> bool:
    return is_called(vocabulary.STATISTIC, row.texts) or bool(agreement_as_mean(row, parts))


TOTALS_MESSAGE = Message(
    "total_rows",
    Nn_(
        "The row {rows} sums up other rows, so it was left out.",
        "The rows {rows} sum up other rows, so they were left out.",
    ),
    N_("Keep these rows"),
)
TOTAL_RULES: tuple[Rule[Callable[[TotalCandidates], list[CandidateRow]]], ...] = (
    Rule("statistics_rows", statistics_at_the_foot, TOTALS_MESSAGE, "0.1.0"),
    Rule("total_row", total_anywhere, TOTALS_MESSAGE, "0.1.0"),
    Rule("total_of_more", total_of_a_longer_list, TOTALS_MESSAGE, "0.1.0"),
    Rule("mean_row", mean_at_an_end, TOTALS_MESSAGE, "0.1.0"),
    Rule("sums_and_means", sums_and_means, TOTALS_MESSAGE, "0.2.0"),
    Rule("total_above_rows", total_above_other_rows, TOTALS_MESSAGE, "0.2.0"),
    Rule("median_row", median_at_the_foot, TOTALS_MESSAGE, "0.2.0"),
)
"""The first rule that finds any row decides."""
CHANCE_SUMS = Rule(
    "chance_sums",
    None,
    None,
    "0.3.0",
    "A step of a doubling series, or a near copy of one other row, is no sum unless called so. "
    "Nor is a design's centre point a mean. A column that others determine is no further proof.",
)


class SummaryRow(NamedTuple):
    """A row that sums up others."""

    position: int
    texts: tuple[str, ...]


def row_names(rows: Collection[SummaryRow], head: Chunk) -> dict[SummaryRow, str]:
    """Return for each row the text that tells it from the ordinary rows, or else its number."""
    if not rows:
        return {}
    ordinary = ~np.isin(np.arange(len(head)), [row.position for row in rows])
    borne = [Counter(text.filter(ordinary).to_pylist()) for text in head.texts[:LABEL_COLUMNS]]

    def name(position: int, texts: tuple[str, ...]) -> str:
        ranked = sorted(texts, key=lambda text: not is_called(vocabulary.SUMMARY, [text]))
        # A region's sum may bear its name twice, once where its districts do not.
        own = (text for text in ranked if sum(text in cells for cells in borne) < texts.count(text))
        rare = (text for text in ranked if all(cells[text] <= MAX_NAMESAKES for cells in borne))
        shared = (numbered_name(text, position) for text in rare)
        return next(own, next(shared, str(position + 1)))

    return {row: name(*row) for row in rows}


def find_totals(
    rows: TableRows,
    stats: ColumnStats,
    head: Chunk,
    measured: Mask,
    codes: CodeCounts,
    wary: bool,
) -> dict[SummaryRow, Rule[object]]:
    """The totals of the whole table and of each of its files, with the rule that takes each.

    `wary` says that the rule against chance sums is on.
    """
    files, start = len(rows.files), 0
    found = _first_found(TotalCandidates.of(stats, head, measured, codes, files), start)
    for own in rows.files if files > 1 else ():
        own_codes = {key: own.outer[key] for key in codes}
        edges = TotalCandidates.of(
            own, slice_rows(head, slice(own.rows)), measured, own_codes, files
        )
        found |= _first_found(edges, start)
        start += own.rows
    compared = np.flatnonzero(measured)[:COLUMNS_COMPARED]

    def is_chance(row: SummaryRow) -> bool:
        if not wary or row.position >= len(head) or is_called(vocabulary.SUMMARY, row.texts):
            return False
        values, at = head.numbers[compared], row.position
        centre = is_a_centre_point(values[:, at], np.delete(values, at, axis=1))
        return centre or bool(continue_a_series(values, np.array([at]))[0])

    return {row: rule for _, (row, rule) in sorted(found.items()) if not is_chance(row)}


def _first_found(table: TotalCandidates, start: int) -> dict[int, tuple[SummaryRow, Rule[object]]]:
    """The rows of the first rule that finds any, by position; the first row is number `start`."""
    for rule in TOTAL_RULES if len(table.total) else ():
        if found := [SummaryRow(start + row.position, row.texts) for row in rule.find(table)]:
            return {row.position: (row, rule) for row in found}
    return {}


def about_totals(
    taken: Mapping[SummaryRow, Rule[object]], names: Mapping[SummaryRow, str]
) -> list[Notice]:
    def values_of(rows: list[SummaryRow]) -> dict[str, Value]:
        return {"count": len(rows), "rows": tuple(names[row] for row in sorted(rows))}

    return report(TOTAL_RULES, taken, values_of)
