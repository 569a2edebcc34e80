"""Sniffing: passes over a table's files until the schema agrees with everything in them."""

from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Protocol

import msgspec
import numpy as np

from pca_core.notices import Notice
from pca_core.tables.layout import Piece, TableSource, no_rows
from pca_core.tables.meaning import ColumnStats, Interpretation, KnownColumns, TableRows, interpret
from pca_core.tables.numbers import (
    Chunk,
    Evidence,
    NumberFormat,
    ParseIssues,
    convert,
    decide,
)
from pca_core.tables.schema import ColumnSchema, Schema

MAX_PASSES = 3
"""A guess from the first rows, the one that all rows give, and one to spare."""


@dataclass(frozen=True, eq=False)
class ScanResult:
    """What one pass saw."""

    evidence: Evidence
    issues: ParseIssues
    stats: ColumnStats

    def merge(self, later: "ScanResult") -> "ScanResult":
        return ScanResult(
            self.evidence.merge(later.evidence),
            self.issues.merge(later.issues),
            self.stats.merge(later.stats),
        )


class RowStore(TableRows, Protocol):
    """Where a table's rows are: in memory, or still in its files."""

    def first_evidence(self) -> list[Evidence | None]:
        """Return what each file's first rows show; None for a file without rows."""

    def read(self, formats: Sequence[NumberFormat]) -> Sequence[ScanResult | None]:
        """Go through each file by its own format; None for a file without rows."""


@dataclass(frozen=True, eq=False)
class Sniffed:
    columns: KnownColumns
    number_format: NumberFormat
    """Of the first file. All agree on which columns are numeric."""
    schema: Schema
    issues: ParseIssues
    interpretation: Interpretation
    early_notices: tuple[Notice, ...]

    def notices(self, row_names: Callable[[list[int]], list[str]]) -> tuple[Notice, ...]:
        """Return what was decided. Rows can be named only once the schema has been applied."""
        left_out = self.interpretation.left_out
        issues = self.issues.without_rows(set(left_out))
        read_as = [stray.row for stray in issues.strays]
        names = row_names([row - int(np.searchsorted(left_out, row)) for row in read_as])
        name_of = dict(zip(read_as, names, strict=True))
        strays = issues.about_strays(self.columns.names, name_of.__getitem__)
        notices = (*self.early_notices, *strays, *self.interpretation.notices)
        return tuple({notice.text: notice for notice in notices}.values())


def scan_piece(
    number_format: NumberFormat, piece: Piece, evidence: Evidence | None = None
) -> tuple[Chunk, ScanResult]:
    """Convert a piece, and gather all that the rules ask of it while it is in the cache."""
    block = piece.block(number_format)
    chunk, issues = convert(block, number_format)
    return chunk, ScanResult(evidence or Evidence.of(block), issues, ColumnStats.of(chunk))


def sniff(sources: Sequence[TableSource], store: RowStore, stored: Schema | None = None) -> Sniffed:
    """Find the number formats and the schema of files with the same columns."""
    columns = KnownColumns.of(sources[0], stored)
    if stored:
        undone = stored.reading.without_rules
        sources = [
            replace(source, reading=source.reading.amended(without_rules=undone))
            for source in sources
        ]
    formats, scan = _settle(sources, columns, store)
    found = interpret(store, columns, formats[0], scan.evidence)
    notices = (
        *(notice for source in sources for notice in source.notices),
        *columns.notices,
        *scan.issues.about_lines(),
        *(notice for number_format in formats for notice in number_format.notices),
    )
    weights = sources[0].weights if sources[0].weights in columns.names else None
    schema = msgspec.structs.replace(
        found.schema,
        columns=_with_stray_rows(found, columns.names, scan.issues),
        content=sources[0].content,
        weights=weights,
    )
    return Sniffed(columns, formats[0], schema, scan.issues, found, notices)


def _with_stray_rows(
    found: Interpretation, names: Sequence[str], issues: ParseIssues
) -> tuple[ColumnSchema, ...]:
    """Return the schema's columns, each with the first row in which it holds a stray word."""
    numbers = {
        names[column]: row + 1 - bisect(found.left_out, row)
        for column, row in issues.first_strays.items()
        if row not in found.left_out
    }
    if not numbers:
        return found.schema.columns
    return tuple(
        msgspec.structs.replace(column, stray_row=numbers[column.name])
        if column.name in numbers
        else column
        for column in found.schema.columns
    )


def _settle(
    sources: Sequence[TableSource], columns: KnownColumns, store: RowStore
) -> tuple[list[NumberFormat], ScanResult]:
    """Read by formats made from the first rows, and again if later rows overturn them."""
    first = store.first_evidence()
    formats = _formats(sources, columns, first)
    for passes in range(1, MAX_PASSES + 1):
        scans = store.read(formats)
        if not any(scan and scan.stats.rows for scan in scans):
            raise no_rows()
        evidence = [scan.evidence if scan else None for scan in scans]
        if evidence == first:  # The first rows were all.
            break
        final = _formats(sources, columns, evidence)
        trials = zip(final, formats, evidence, strict=True)
        agree = all(seen is None or new.reads_like(old, seen) for new, old, seen in trials)
        if agree or passes < MAX_PASSES:
            formats = final
        if agree:
            break
    return formats, reduce(ScanResult.merge, filter(None, scans))


def _formats(
    sources: Sequence[TableSource], columns: KnownColumns, evidence: Sequence[Evidence | None]
) -> list[NumberFormat]:
    """Decide each file's number format.

    A file that shows no decimal mark of its own goes by those with the same separator.
    """
    if not any(evidence):
        raise no_rows()
    whole = reduce(Evidence.merge, filter(None, evidence))
    alike: dict[str | None, Evidence] = {}
    for source, seen in zip(sources, evidence, strict=True):
        if seen is not None:
            earlier = alike.get(source.reading.separator)
            alike[source.reading.separator] = earlier.merge(seen) if earlier else seen

    def own(source: TableSource, seen: Evidence | None) -> Evidence | None:
        if seen is None or seen.shows_a_mark:
            return seen
        return alike[source.reading.separator]

    return [
        decide(
            whole, columns.names, columns.roles, source.reading, own(source, seen), columns.stored
        )
        for source, seen in zip(sources, evidence, strict=True)
    ]
