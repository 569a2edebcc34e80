"""Which character parts the cells."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pca_core.tables.layout.records import GAPS, SPACES, not_a_table, split_line
from pca_core.tables.numbers import TEXT, is_number, shapes_of

LINES_TRIED = 200
LETTERS_TRIED = 60_000


class _Trial(NamedTuple):
    separator: str
    regular: float
    """The share of lines with the commonest number of cells, if that is two or more."""
    numeric: float
    numbers_per_line: float

    @property
    def score(self) -> float:
        # Commas also stand inside numbers and sentences; the other marks seldom do.
        rarity = 1.5 if self.separator != "," and self.numeric else 1.0
        return self.regular * (self.numeric + 0.05) * rarity


def guess_separator(head: list[str]) -> str:
    """Return the separator that gives the most regular and most numeric rows."""
    lines = _sample(head)
    *others, comma = (_try(lines, mark) for mark in "\t;|,")
    best = max(others, key=lambda trial: trial.score)
    if comma.score > best.score and (best.regular < 0.9 or comma.regular >= best.regular):
        best = comma
    spaces = _by_spaces(lines)
    if spaces.numeric and spaces.regular > 0.5 and _spaces_win(spaces, best, lines):
        return SPACES
    if not best.numeric and 0 < best.regular < 0.5:
        raise not_a_table()
    return best.separator if best.regular else ","


def spacing(head: list[str]) -> str:
    """Whether one space parts two cells, or only a wider gap."""
    return _by_spaces(_sample(head)).separator


def _by_spaces(lines: list[str]) -> _Trial:
    spaces, gaps = _try(lines, SPACES), _try(lines, GAPS)
    loses_no_numbers = gaps.numbers_per_line >= 0.9 * spaces.numbers_per_line
    fits = loses_no_numbers or (gaps.regular == 1 and spaces.regular < 0.9)
    return gaps if gaps.regular > spaces.regular and fits else spaces


def _spaces_win(spaces: _Trial, best: _Trial, lines: list[str]) -> bool:
    if best.score == 0 or (best.numeric == 0 and spaces.numeric >= 0.3):
        return True
    if best.separator == "\t":
        return spaces.regular > best.regular and spaces.numeric >= best.numeric
    only_inside_numbers = not any(re.search(r"\D,|,\D", line) for line in lines[1:])
    return (
        best.separator == ","
        and (only_inside_numbers or best.regular < 0.5)
        and spaces.numbers_per_line >= 1.5
        and spaces.numeric > best.numeric
    )


def _sample(head: list[str]) -> list[str]:
    """Return lines from all over the head, those with digits if there are any."""
    lines = [line for line in head if line.strip() and not line.startswith("# ")]
    lines = list(filter(re.compile(r"\d").search, lines)) or lines or head
    count = min(LINES_TRIED, max(2, LETTERS_TRIED // max(1, *map(len, lines))))
    return lines[:: -max(1, len(lines) // count)][::-1]


def _try(lines: list[str], separator: str) -> _Trial:
    rows = [split_line(line, separator) for line in lines if separator in line or separator == " "]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return _Trial(separator, 0, 0, 0)
    cells = [cell for row in rows if len(row) > 1 for cell in row[:500] if cell]
    numbers = int(np.sum(is_number(shapes_of(pa.array(cells, TEXT)).kinds)))
    regular = max(widths.values()) / len(lines)
    return _Trial(separator, regular, numbers / max(1, len(cells)), numbers / len(lines))
