"""Rows of data, without the blank lines, notes and repeated headers among them."""

import re
from dataclasses import replace

import numpy as np

from pca_core.arrays import Mask
from pca_core.notices import N_, InputError, refusal
from pca_core.tables.layout import rules
from pca_core.tables.layout.finding import KEYS_KEPT
from pca_core.tables.layout.source import Layout
from pca_core.tables.numbers import (
    NOTE_LINES,
    PADDING,
    CellBlock,
    Kind,
    Record,
    is_number,
    is_text,
)
from pca_core.tables.rule import undoing
from pca_core.tables.vocabulary import folded

_NOTE = re.compile(
    r"[#*†(©`]|(sources?|notes?|nguon|ghi chu|chu thich|data from|last updated)\b|.*:( |$)"
    r"|(\S+ ){6}"
)
_RULE = re.compile(r"[-=+_:]{2,}")


def filter_records(records: list[Record], layout: Layout) -> CellBlock:
    """Return the records' rows of data."""
    width = len(layout.names)
    return filter_rows(CellBlock.from_records(_within(records, width), width), layout)


def filter_rows(cells: CellBlock, layout: Layout) -> CellBlock:
    """Return the block's rows of data, with the lines that were skipped or too short."""
    width = cells.width
    filled = (cells.kinds != Kind.BLANK.value).sum(axis=1, dtype=np.int32)
    repeated = _repeated_headings(cells, layout)
    skipped = repeated.copy()
    blank = filled == 0
    if layout.numeric.any():
        kinds = cells.kinds[:, layout.numeric]
        numbers, words = (test(kinds).sum(axis=1, dtype=np.int32) for test in (is_number, is_text))
        doubtful = (numbers == 0) | ((filled <= 2) & (width > 3)) | (cells.lengths < width)
        has_text = np.asarray(is_text(cells.kinds).any(axis=1))
        rows = np.flatnonzero(doubtful & ~blank & ~skipped)
        for row, texts in zip(rows.tolist(), cells.filled_cells(rows), strict=True):
            if all(map(_RULE.fullmatch, texts)) and "---" in "".join(texts).replace("=", "-"):
                blank[row] = True
            elif set(texts) == {"-"}:
                skipped[row] = True
            elif has_text[row] or cells.lengths[row] == 1:
                short = cells.lengths[row] * 2 <= width
                skipped[row] = _is_note(texts, numbers[row], words[row], short, width)
        gap = blank | skipped
        header_like = ~gap & (numbers == 0) & (words >= max(2, layout.numeric.sum() / 2))
        data = ~gap & (numbers > 0)
        if rules.STACKED_TABLES.is_on(layout.without_rules):
            gap |= (filled == 1) & (numbers == 0) & np.r_[True, blank[:-1]][: len(gap)]
            _refuse_stacked(cells, gap, repeated, layout)
        _refuse_second_table(cells, gap, header_like, data)
    skipped &= NOTE_LINES.is_on(layout.without_rules)
    kept = cells.keep(~blank & ~skipped)
    named = max((index + 1 for index, name in enumerate(layout.names) if name), default=width)
    short_lines = kept.lines[kept.lengths < named].tolist()
    return replace(kept, skipped=cells.lines[skipped].tolist(), short=short_lines)


def _within(records: list[Record], width: int) -> list[Record]:
    """Refuse a record with cells beyond the header, since its values may have shifted."""
    checked = []
    for record in records:
        line, row = record
        if len(row) > width and "".join(map(str, row[width:])).strip(PADDING + ",;"):
            numbers = is_number(CellBlock.from_records([record], len(row)).kinds).sum()
            first = folded(str(row[0]).strip())
            if not first.startswith("#") and numbers > (1 if _NOTE.match(first) else 0):
                raise refusal(
                    "surplus_values",
                    N_(
                        "Line {line} has {found} values, but the table has {expected} columns. "
                        "Remove the extra values, or put quotes around text with a separator in it."
                    ),
                    line=str(line),
                    found=len(row),
                    expected=width,
                )
            record = (line, ["# " + " ".join(map(str, row))])
        checked.append(record)
    return checked


def _is_note(texts: list[str], numbers: int, words: int, short: bool, width: int) -> bool:
    reads_as_note = _NOTE.match(folded(texts[0])) is not None
    if numbers:
        caption = texts[0].endswith(":") or texts[0].startswith("# ")
        return (reads_as_note and short) or (caption and len(texts) <= 2 < width - 1)
    sparse = len(texts) * 2 <= width
    return short or texts[0].startswith("#") or (sparse and (reads_as_note or words > 0))


def _repeated_headings(cells: CellBlock, layout: Layout) -> Mask:
    repeated = np.zeros(len(cells), bool)
    for heading in layout.headings:
        column = max(
            range(len(heading)), key=lambda index: (heading[index].isascii(), len(heading[index]))
        )
        for row in np.flatnonzero(cells.may_read(column, heading[column])).tolist():
            texts = cells.row(row)
            # Files joined end to end keep their byte-order marks and quotes in the first cell.
            repeated[row] |= texts == heading or (len(texts) > 2 and texts[1:] == heading[1:])
    return repeated


def _second_table(line: int) -> InputError:
    text = N_("A second table seems to start on line {line}. Keep one table in a file or sheet.")
    return refusal("second_table", text, line=str(line))


def _refuse_second_table(cells: CellBlock, gap: Mask, header_like: Mask, data: Mask) -> None:
    """Refuse a row of words after a gap, with numbers under it: it heads something else."""
    starts = np.flatnonzero(gap[:-2] & header_like[1:-1] & data[2:])
    if len(starts):
        raise _second_table(cells.lines[starts[0] + 1])


def _refuse_stacked(cells: CellBlock, gap: Mask, repeated: Mask, layout: Layout) -> None:
    """Refuse the same rows again under a header that is set apart: they are another table."""
    keys = list(layout.first_keys)
    if not repeated.any() or len(set(keys) - {""}) < KEYS_KEPT:
        return
    for row in np.flatnonzero(repeated[1:] & ~repeated[:-1]).tolist():
        corner = cells.row(row + 1)[0].strip('"')
        if not gap[row] and corner == layout.headings[0][0]:
            continue
        below = row + 1 + np.flatnonzero(~(gap | repeated)[row + 1 :])[: len(keys)]
        if [cells.row(later)[0] for later in below.tolist()] == keys:
            error = _second_table(cells.lines[row + 1])
            undo = undoing(N_("Read them as one table"), rules.STACKED_TABLES)
            raise InputError(replace(error.notice, remedy=undo))
