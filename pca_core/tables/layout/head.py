"""Where the header and the body are, found from the head of a file or sheet."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from pca_core.arrays import Mask
from pca_core.notices import N_, Nn_, Notice, Remedy, refusal
from pca_core.tables.layout import rules
from pca_core.tables.layout.header import (
    describes_columns,
    is_like_rows_below,
    is_numeric_header,
    is_row_of_years,
    join_rows,
    names_all,
)
from pca_core.tables.layout.records import no_rows
from pca_core.tables.layout.source import Layout
from pca_core.tables.numbers import (
    CellBlock,
    Indices,
    Kind,
    Record,
    is_number,
    is_text,
    stands_for_a_number,
)
from pca_core.tables.rule import undoing
from pca_core.tables.vocabulary import names_annotation

MAX_PREAMBLE_LINES = 100


def _with_odd_unit(cells: CellBlock) -> Mask:
    """Mark the cells whose unit makes them names.

    Side by side above bare numbers, "13C" and "15N" are names, and "1000 ha" is a unit.
    """
    units = cells.units
    odd = units > 0
    odd &= odd.sum(axis=0) * 2 < is_number(cells.kinds).sum(axis=0)
    differ = (odd & (units < units.max(axis=1, where=odd, initial=0)[:, None])).any(axis=1)
    return np.asarray(odd & (differ | (cells.kinds[:, 0] == Kind.BLANK))[:, None])


class Head:
    def __init__(
        self, records: list[Record], width: int, spaced: bool, without_rules: tuple[str, ...]
    ) -> None:
        self.cells = CellBlock.from_records(records, width)
        kinds = self.cells.kinds
        self.filled = kinds != Kind.BLANK
        if not self.filled.any():
            raise no_rows()
        odd = _with_odd_unit(self.cells)
        numbers, words = is_number(kinds) & ~odd, is_text(kinds) | odd
        self.full = self._full_rows(numbers)
        self.length = Counter(self.cells.lengths[self.full].tolist() or [1]).most_common(1)[0][0]
        body = self.filled.sum(axis=1) > 2
        body[: self.full[0] + 1] = False
        body[self.full] = True
        self.numeric = numbers[body].sum(axis=0) > words[body].sum(axis=0)
        self.numeric[self.length :] &= numbers[self.full, self.length :].sum(axis=0) > 1
        also = stands_for_a_number(self.cells) & self.numeric
        numbers, words = numbers | also, words & ~also
        self.numbers = numbers[:, self.numeric].sum(axis=1)
        self.words = words[:, self.numeric].sum(axis=1)
        self.spaced = spaced
        self.without_rules = without_rules

    def _full_rows(self, numbers: Mask) -> Indices:
        """Mark rows that are surely of the table, however many "key, value" lines come first."""
        counts = self.filled.sum(axis=1)
        rows = np.flatnonzero(numbers.any(axis=1))
        if not len(rows):
            return np.flatnonzero(counts * 2 > counts.max())
        wider = rows[counts[rows] > 2]
        rows = wider if len(wider) > 1 and wider[-1] >= rows[-1] - 5 else rows
        return rows[1:] if len(rows) > 2 else rows

    def _wide_rows(self) -> Mask:
        """Mark rows that span the table, unlike titles and export details."""
        columns = self.numeric if self.numeric.any() else self.filled[self.full].any(axis=0)
        spanned = self.filled[:, columns].sum(axis=1)
        # A table with many holes asks less of a row.
        usual = min(columns.sum(), 1.5 * np.median(spanned[self.full]))
        wide = (spanned * 2 > usual) & (self.filled.sum(axis=1) >= min(2, self.length))
        if self.filled[self.full].sum(axis=1).min() > 3:
            wide &= (self.filled.sum(axis=1) > 2) | (self.numbers > 1) | (spanned == columns.sum())
        if self.length > 1:
            wide |= ~self.filled[:, 0] & self.filled[:, 1 : self.length].all(axis=1)
        if self.spaced:
            fits = np.isin(self.cells.lengths, (self.length - 1, self.length))
            wide &= fits | (self.numbers > self.words)
        return np.asarray(wide)

    def header_rows(self, header_line: int | None) -> list[int]:
        """Return the rows of words, or of numbers that name columns, above the data."""
        if header_line == 0:
            return []
        wide = self._wide_rows()
        rows = [self._row_at(header_line)] if header_line else []
        if not self.numeric.any():
            return rows or np.flatnonzero(wide)[:1].tolist()
        start = rows[0] + 1 if rows else self._start(wide)
        data = np.flatnonzero(self.numbers > self.words)
        row = start
        for row in range(start, len(self.cells)):
            if self.numbers[row] > self.words[row]:
                if header_line or not self._names_columns(row, data[data > row], rows):
                    break
                rows.append(row)
            elif rows and self._is_row_with_gaps(row, data[data > row]):
                break
            elif self.words[row] and (
                (wide[row] and (self.words[row] > self.numbers[row] or not rows))
                or self._beside(row, rows)
            ):
                rows.append(row)
        return rows or self._narrow_header(row)

    def _is_row_with_gaps(self, row: int, below: Indices) -> bool:
        return (
            bool(self.words[row])
            and rules.FIRST_ROW_GAPS.is_on(self.without_rules)
            and is_like_rows_below(self.cells, row, below, self.numeric)
        )

    def _start(self, wide: Mask) -> int:
        """Return where the header starts: after any wide export details, and a gap."""
        first = int(np.argmax(wide))
        data = self.numbers > self.words
        wordy = wide & (self.numbers == 0) & (self.words * 2 > self.numeric.sum())
        for row in np.flatnonzero(wordy[1:] & ~wide[:-1]).tolist():
            header, before = row + 1, data[first : row + 1].sum()
            if before * 2 > data[header:].sum() or header > MAX_PREAMBLE_LINES:
                break
            names = self.cells.row(header)
            if before and all(self.cells.row(other) != names for other in range(first, header)):
                return header
        return first

    def _beside(self, row: int, rows: list[int]) -> bool:
        """Whether this is a sparse second header row or row of units, not a stray word."""
        under_header = bool(rows) and rows[-1] == row - 1
        no_data = not (self.cells.kinds[row] == Kind.MISSING).any()
        # A unit may be written 1, but a row of data would have its name.
        no_data &= not (self.numbers[row] and self.numeric[0])
        return under_header and no_data and not self.filled[row, 0]

    def _narrow_header(self, first: int) -> list[int]:
        """Find a header that names empty columns, or has too few names for the body."""
        above = [row for row in range(first) if is_text(self.cells.kinds[row]).sum() > 2]
        return [] if self.spaced or first - 1 not in above else [first - 1]

    def _row_at(self, line: int) -> int:
        rows = np.flatnonzero((self.cells.lines == line) & self.filled.any(axis=1))
        if not len(rows):
            raise refusal(
                "bad_header_row",
                N_("Line {line} cannot be the header: it is empty or too far down."),
                line=str(line),
            )
        return int(rows[0])

    def _names_columns(self, row: int, below: Indices, above: list[int]) -> bool:
        texts = self.cells.row(row)[:200]
        # Official forms number their columns under the header: (1), (2), or A, B, 1, 2.
        if above and re.fullmatch(r"(A )?(B )?\(1\) \(2\).*|A (B )?1 2 3.*", " ".join(texts)):
            return True
        if above and self._describes(row):
            return True
        if above and not self.numeric[0]:
            counted = len(texts) > 2 and texts == [str(index + 1) for index in range(len(texts))]
            whole = (self.cells.kinds[row] < Kind.STORED).all()
            if counted or (whole and names_annotation(texts[0])):
                return True
            if not texts[0] and is_row_of_years(self.cells, row, below, self.numeric):
                return True
        if any(names_all(self.cells.row(other), self.numeric) for other in above):
            return False
        return is_numeric_header(self.cells, row, below, self.numeric, alone=not above)

    def _describes(self, row: int) -> bool:
        return rules.DESCRIBING_ROWS.is_on(self.without_rules) and describes_columns(
            self.cells, row
        )

    def naming_row(self, rows: list[int]) -> int:
        """Return the row that tells most columns apart; of equals, the first after any gap."""
        if len(rows) == 1:
            return rows[0]
        gaps = np.cumsum(~np.isin(np.arange(len(self.cells)), rows))

        def merit(row: int) -> tuple[bool, int, int, int]:
            names = np.array(self.cells.row(row), object)
            fits = not (self.filled[row, self.length :].any() or names[0].endswith(":"))
            return fits, len(set(names[self.numeric]) - {""}), self.filled[row].sum(), gaps[row]

        return max(rows, key=merit)

    def without_header(self, announce: bool) -> Layout:
        data = self._wide_rows() & ((self.numbers > 0) | (not announce))
        first = int(np.argmax(data))
        # Sparse rows of numbers right above belong to the body.
        while first and self.numbers[first - 1] > self.words[first - 1] and self._whole(first - 1):
            first -= 1
        notices, kept = self._titles(first)
        line = int(self.cells.lines[first])
        if announce:
            text = N_("The table has no header, so its columns are numbered.")
            remedy = Remedy(N_("Use the first row as the header"), reading={"header_row": line})
            notices.append(Notice("no_header", text, remedy=remedy))
        numeric = self.numeric[: self.length]
        return Layout([""] * self.length, 0, line, numeric, [], [], tuple(notices), kept_lines=kept)

    def _whole(self, row: int) -> bool:
        return bool(self.cells.lengths[row] == self.length)

    def with_header(self, main: int, rows: list[int], guessed: bool) -> Layout:
        names, used = self._names(main, rows, guessed)
        under = [row for row in rows if row > max(used)]
        notices, kept = self._titles(min(used) if guessed else 0)
        width = max(int(self.cells.lengths[row]) for row in used)
        shift = [""] if self._one_short(width, rows[-1]) else []
        if guessed and self.numbers[main] > self.words[main]:
            text = N_("The numbers on line {line} were read as the names of the columns.")
            remedy = Remedy(N_("Read them as data"), reading={"header_row": 0})
            line = str(self.cells.lines[main])
            notices.append(Notice("numeric_header", text, {"line": line}, remedy))

        def aligned(row: int) -> list[str]:
            texts = self.cells.row(row)
            return (shift + texts if self.cells.lengths[row] <= width else texts)[:full_width]

        full_width = width + len(shift)
        if not rules.WORDY_ROWS.is_on(self.without_rules):
            kept += tuple((int(self.cells.lines[row]), aligned(row)) for row in under)
            under = []
        about_annotations = (self._about_annotations(under),) if under else ()
        return Layout(
            shift + names[:width],
            int(self.cells.lines[main]),
            int(self.cells.lines[rows[-1] + 1]) if rows[-1] + 1 < len(self.cells) else 2**62,
            self.numeric[:full_width],
            [self.cells.row(row)[:full_width] for row in used + under],
            [aligned(row) for row in under],
            (*notices, *about_annotations),
            about_annotations,
            kept_lines=kept,
        )

    def _about_annotations(self, rows: list[int]) -> Notice:
        text = Nn_(
            "Line {lines} describes the columns, so it is not analysed.",
            "Lines {lines} describe the columns, so they are not analysed.",
        )
        notice = Notice("annotation_rows", text, self._listed(rows))
        if not any(self.numbers[row] > self.words[row] and self._describes(row) for row in rows):
            return replace(notice, remedy=undoing(N_("Read them as data"), rules.WORDY_ROWS))
        undo = undoing(N_("Read them as data"), rules.DESCRIBING_ROWS)
        return replace(notice, remedy=undo, level="changed")

    def _names(self, main: int, rows: list[int], guessed: bool) -> tuple[list[str], list[int]]:
        """Return the main row, joined with its neighbours where it leaves columns unnamed."""
        names, used = self._texts(main), [main]
        if not names_all(names, self.numeric) and main + 1 in rows:
            joined = join_rows(names, self._texts(main + 1))
            if "" in np.array(names, object)[self.numeric] or names_all(joined, self.numeric):
                names, used = joined, [main, main + 1]
        for row in range(main - 1, max(-1, main - 3), -1):
            if not guessed or self.spaced or not self.filled[row, 1:].any():
                break
            if self.cells.lengths[row] > self.cells.lengths[main]:
                break
            upper = self._texts(row)
            if not names_all(names, self.numeric) and (row in rows or self._whole(row)):
                names = join_rows(upper, names)
            elif row in rows or (self._whole(row) and not names[0]):
                names = [name or above for above, name in zip(upper, names, strict=True)]
            else:
                break
            used.insert(0, row)
        return names, used

    def _texts(self, row: int) -> list[str]:
        texts = self.cells.row(row)
        return [text if full else "" for text, full in zip(texts, self.filled[row], strict=True)]

    def _one_short(self, width: int, last_header_row: int) -> bool:
        """Whether the header lacks the cell above the row names, as R writes it."""
        body = self.full[self.full > last_header_row]
        if width != self.length - 1 or not len(body):
            return False
        return bool(self.filled[body, width].mean() > 0.5)

    def _titles(self, first: int) -> tuple[list[Notice], tuple[Record, ...]]:
        """Return the notice about the lines above this row, or the lines if they are kept."""
        rows = np.flatnonzero(self.filled[:first].any(axis=1)).tolist()
        if not rows or not rules.TITLE_LINES.is_on(self.without_rules):
            return [], tuple((int(self.cells.lines[row]), self.cells.row(row)) for row in rows)
        text = Nn_(
            "Line {lines} stands above the table and was skipped.",
            "Lines {lines} stand above the table and were skipped.",
        )
        undo = undoing(N_("Read them as data"), rules.TITLE_LINES)
        return [Notice("title_lines", text, self._listed(rows), undo)], ()

    def _listed(self, rows: list[int]) -> dict[str, int | tuple[str, ...]]:
        return {"count": len(rows), "lines": tuple(str(self.cells.lines[row]) for row in rows)}
