"""Lines and cells of the body that a person should hear about."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pca_core.notices import N_, NAMES_LISTED, Level, Nn_, Notice, Phrase, Template, Value, listing
from pca_core.tables.numbers.cells import CellBlock
from pca_core.tables.rule import Rule, undoing

NOTE_LINES = Rule(
    "note lines", None, None, "0.1.0", "Footnotes, captions and repeated headers are no rows."
)


class Stray(NamedTuple):
    """A cell of a numeric column that is not a number."""

    row: int
    line: int
    column: int
    text: str


@dataclass(frozen=True)
class ParseIssues:
    """Counts, with the first few examples of each."""

    rows: int = 0
    skipped: tuple[int, ...] = ()
    skipped_count: int = 0
    short: tuple[int, ...] = ()
    short_count: int = 0
    strays: tuple[Stray, ...] = ()
    stray_count: int = 0
    first_strays: Mapping[int, int] = field(default_factory=dict)
    """By column, the row of its first stray."""

    @classmethod
    def of(
        cls, block: CellBlock, strays: Sequence[Stray] = (), stray_count: int = 0
    ) -> "ParseIssues":
        return cls(
            len(block),
            tuple(block.skipped[:NAMES_LISTED]),
            len(block.skipped),
            tuple(block.short[:NAMES_LISTED]),
            len(block.short),
            tuple(strays),
            stray_count,
        )

    def merge(self, later: "ParseIssues") -> "ParseIssues":
        moved = tuple(stray._replace(row=stray.row + self.rows) for stray in later.strays)
        return ParseIssues(
            self.rows + later.rows,
            (self.skipped + later.skipped)[:NAMES_LISTED],
            self.skipped_count + later.skipped_count,
            (self.short + later.short)[:NAMES_LISTED],
            self.short_count + later.short_count,
            (self.strays + moved)[:NAMES_LISTED],
            self.stray_count + later.stray_count,
            {column: row + self.rows for column, row in later.first_strays.items()}
            | dict(self.first_strays),
        )

    def without_rows(self, rows: Collection[int]) -> "ParseIssues":
        strays = tuple(stray for stray in self.strays if stray.row not in rows)
        count = self.stray_count - len(self.strays) + len(strays)
        return replace(self, strays=strays, stray_count=count)

    def about_lines(self) -> list[Notice]:
        skipped = Nn_(
            "Line {lines} is a note or a repeated header, and was skipped.",
            "{count} lines are notes or repeated headers, and were skipped: {lines}.",
        )
        short = Nn_(
            "Line {lines} has too few values, so its last cells count as missing.",
            "{count} lines have too few values, so their last cells count as missing: {lines}.",
        )
        undo = undoing(N_("Read them as data"), NOTE_LINES)
        notes = _about("skipped_lines", skipped, self.skipped, self.skipped_count, "decided")
        return [
            *(replace(notice, remedy=undo) for notice in notes),
            *_about("short_lines", short, self.short, self.short_count, "changed"),
        ]

    def about_strays(self, columns: Sequence[str], row_name: Callable[[int], str]) -> list[Notice]:
        if not self.stray_count:
            return []
        # A word is shown once for each row, or only once if the list would not be whole.
        whole, alike = self.stray_count == len(self.strays), defaultdict(list)
        for stray in self.strays:
            alike[stray.text, whole and stray.row].append(stray)
        cells = tuple(
            Phrase(
                N_("“{text}” in row {row} (line {line}), column {column}")
                if stray.line
                else N_("“{text}” in row {row}, column {column}"),
                {
                    "text": stray.text,
                    "row": row_name(stray.row),
                    "line": str(stray.line),
                    "column": tuple(
                        columns[one.column] for one in (stray, *more) if one.row == stray.row
                    ),
                },
            )
            for stray, *more in alike.values()
        )
        text = Nn_(
            "One cell is not a number and counts as missing: {cells}.",
            "{count} cells are not numbers and count as missing, among them {cells}.",
        )
        return [
            Notice(
                "stray_words", text, {"count": self.stray_count, "cells": cells}, level="changed"
            )
        ]


def _about(
    code: str, text: Template, lines: tuple[int, ...], count: int, level: Level
) -> list[Notice]:
    values: dict[str, Value] = {"count": count, "lines": listing(tuple(map(str, lines)), count)}
    return [Notice(code, text, values, level=level)] if count else []
