"""The rows that meet `Settings.where`. How to read each condition is decided on all the rows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, InputError, Notice, Value
from pca_core.preparation.block import Block
from pca_core.preparation.conditions import REMOVE_FILTER, Comparison, Condition, filter_refusal
from pca_core.preparation.rows import RowSource
from pca_core.tables import Schema, Table

MIN_ROWS = 3


@dataclass(frozen=True)
class RowFilter:
    comparisons: tuple[Comparison, ...] = ()
    doubts: tuple[Notice, ...] = ()

    @classmethod
    def of(
        cls,
        where: tuple[str, ...],
        schema: Schema,
        rows_of: Callable[[Callable[[Table], Block]], RowSource],
    ) -> "RowFilter":
        """Return the filter, with each condition read in the way that suits its column."""
        conditions = [Condition.parse(text, schema) for text in where]
        ways = [list(condition.comparisons()) for condition in conditions]
        for condition, its_ways in zip(conditions, ways, strict=True):
            if not its_ways:
                raise _unreadable(condition)
        if not ways:
            return cls()
        every = [way for its_ways in ways for way in its_ways]
        sums = rows_of(partial(_evidence, every)).gather(_EvidenceSums.of).values.reshape(-1, 3)
        parts = np.split(sums, np.cumsum([len(its_ways) for its_ways in ways]))
        chosen, doubts = zip(*map(_best, ways, parts), strict=True)
        return cls(chosen, tuple(dict(filter(None, doubts)).values()))

    def described(self, shareable: bool = False) -> tuple[str, ...]:
        """Return the clauses as text. A `shareable` one has … for a value that names a row."""
        texts = []
        for clause in self._clauses():
            first = clause[0].condition
            values = " | ".join(comparison.condition.value for comparison in clause)
            shown = "…" if shareable and first.names_rows else values
            texts.append(f"{first.column.name} {first.operator} {shown}")
        return tuple(texts)

    def passes(self, table: Table) -> Mask:
        masks = [
            np.any([way.holds(way.cells(table.frame)) for way in clause], axis=0)
            for clause in self._clauses()
        ]
        return np.asarray(np.all(masks, axis=0))

    def _clauses(self) -> list[list[Comparison]]:
        """Return what must all hold. Several `=` on one column are one clause: any of them."""
        clauses: dict[object, list[Comparison]] = defaultdict(list)
        for index, comparison in enumerate(self.comparisons):
            condition = comparison.condition
            clauses[condition.column.name if condition.operator == "=" else index].append(
                comparison
            )
        return list(clauses.values())

    def block(self, to_block: Callable[[Table], Block], table: Table) -> Block:
        return to_block(table).take(self.passes(table)) if self.comparisons else to_block(table)

    def require_rows(self, rows: RowSource) -> None:
        if self.comparisons and (count := rows.counts.rows) < MIN_ROWS:
            text = N_(
                "The filter ({conditions}) leaves too few rows to analyse: {count}. "
                "Widen it to three or more, or remove it."
            )
            raise filter_refusal("too_few_filtered", text, conditions=self.described(), count=count)

    def notices(self, rows: RowSource, total: int) -> tuple[Notice, ...]:
        if not self.comparisons:
            return ()
        text = N_("A filter ({conditions}) kept {count} of the {total} rows.")
        values: dict[str, Value] = {
            "conditions": self.described(),
            "count": rows.counts.rows,
            "total": total,
        }
        return (Notice("rows_filtered", text, values, REMOVE_FILTER, "changed"), *self.doubts)


def earlier_filter_notices(schema: Schema) -> tuple[Notice, ...]:
    text = N_("The rows had been chosen by a filter ({conditions}).")
    notice = Notice("rows_filtered_earlier", text, {"conditions": schema.where}, level="changed")
    return (notice,) if schema.where else ()


@dataclass(frozen=True, eq=False)
class _EvidenceSums:
    values: Floats

    @classmethod
    def of(cls, block: Block) -> "_EvidenceSums":
        return cls(block.values.sum(axis=0))

    def merge(self, later: "_EvidenceSums") -> "_EvidenceSums":
        return _EvidenceSums(self.values + later.values)


def _evidence(ways: Sequence[Comparison], table: Table) -> Block:
    marks = np.array([mask for way in ways for mask in way.evidence(table.frame)], float)
    return Block(marks.T, ("",) * len(marks), table.frame.index.to_numpy(np.intp))


def _best(ways: Sequence[Comparison], sums: Floats) -> tuple[Comparison, tuple[str, Notice] | None]:
    """Return the reading that the cells bear out and, by column, any doubt about it."""
    condition, (support, starts, passing) = ways[0].condition, sums.T
    if not support.any():
        raise _unreadable(condition)
    if condition.names_group:
        return ways[int(np.argmax(support > 0))], None
    # Where both orders read every date, the one that makes them all a month's first day wins.
    scores = 2 * support + ((starts == support) & (support > 0))
    best, column = ways[int(scores.argmax())], condition.column.name
    if np.isnan(best.low):
        raise _unreadable(condition)
    if best.day_first and scores[0] == scores[1] and passing[0] != passing[1]:
        text = N_("The dates in {column} were read with the day first, but the month may be first.")
        return best, (column, Notice("date_order", text, {"column": column}, level="doubt"))
    return best, None


def _unreadable(condition: Condition) -> InputError:
    column, value = condition.column, condition.value
    if condition.names_group:
        text = N_("No row has “{value}” in {column}. Correct the filter, or remove it.")
        return filter_refusal("unknown_group", text, column=column.name, value=value)
    text = N_(
        "The filter cannot compare “{value}” with {column}. Give a number for numbers, a date such "
        "as 2024-03-15 for dates, and use = or != for text."
    )
    return filter_refusal("bad_filter_value", text, column=column.name, value=value)
