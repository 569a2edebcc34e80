"""Numbers such as -999 that stand for a missing value: which cells, and what is said of them."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, Nn_, Notice, Remedy, Template, Value
from pca_core.tables.meaning import code_rules
from pca_core.tables.meaning.candidates import Candidates
from pca_core.tables.meaning.code_rules import Key, Suspect, Suspects, could_be_code
from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.meaning.known_codes import PLAIN_CODES, is_code
from pca_core.tables.meaning.rows import Rows
from pca_core.tables.numbers import Indices
from pca_core.tables.schema import ColumnSchema

Codes: TypeAlias = Mapping[Key, int]
"""How many cells of a numeric column hold a code."""

_FAR = Nn_(
    "{codes} stands far from the other values in {columns}, so that cell counts as missing.",
    "{count} cells that hold {codes} stand far from the other values in {columns}, so they count "
    "as missing.",
)
_NEGATIVE = Nn_(
    "{codes} stands among amounts that are never negative in {columns}, so that cell counts as "
    "missing.",
    "{codes} stands among amounts that are never negative in {columns}, so {count} cells count as "
    "missing.",
)
_OFF_SCALE = Nn_(
    "The scale of answers in {columns} stops short of {codes}, so that cell counts as missing.",
    "The scale of answers in {columns} stops short of {codes}, so {count} cells count as missing.",
)


class CodeRule(NamedTuple):
    name: str
    find: Callable[[Suspects], Iterable[Key]]
    notice: str
    """Rules with one notice make one decision, and are undone together."""
    wording: Template


FAR_CODES = CodeRule("far_codes", code_rules.far_codes, "missing_codes", _FAR)
CODE_RULES = (
    FAR_CODES,
    CodeRule("code_families", code_rules.families, "missing_codes", _FAR),
    CodeRule("code_behind_glitch", code_rules.behind_a_glitch, "missing_codes", _FAR),
    CodeRule("minus_one", code_rules.minus_one, "minus_one", _NEGATIVE),
    CodeRule("short_scale_codes", code_rules.nines_on_a_short_scale, "scale_codes", _OFF_SCALE),
    CodeRule("below_scale_codes", code_rules.negatives_below_a_scale, "scale_codes", _OFF_SCALE),
)


def find_codes(
    table: Candidates, measured: Mask, stored: Mapping[int, ColumnSchema]
) -> dict[Key, CodeRule]:
    """Those that an earlier file settled, and new ones only where no value of it came near."""

    def is_new(column: int, code: float) -> bool:
        bounds = stored[column].bounds if column in stored else None
        return bounds is None or not bounds[0] <= code <= bounds[1]

    suspects, found = Suspects(table, measured), dict[Key, CodeRule]()
    for rule in CODE_RULES:
        found = {key: rule for key in rule.find(suspects) if is_new(*key)} | found
    low, high = table.stats.low, table.stats.high
    settled = [
        (at, code) for at, it in stored.items() for code in it.codes if low[at] <= code <= high[at]
    ]
    # One row has no other values for a code to stand apart from, but the earlier file had.
    alone = [
        it[:2]
        for it in suspects.outside
        if it.code in PLAIN_CODES and math.isnan(it.span)
        if it.column in stored and stored[it.column].bounds and is_new(*it[:2])
    ]
    return dict.fromkeys([*settled, *alone], FAR_CODES) | found


def count_cells(keys: Collection[Key], table: Candidates, rows: Rows) -> Codes:
    """The table is read again only for codes that neither its statistics nor its head count."""
    stats = table.stats
    outside = {
        (at, code): stats.outer[at, code]
        for at, code in keys
        if (at, code) in stats.outer and not stats.inner_low[at] <= code <= stats.inner_high[at]
    }
    counts = Counter(outside)
    if inside := [key for key in keys if key not in outside]:
        seen_whole = table.head.shape[1] == stats.rows
        for numbers in [table.head] if seen_whole else (it.numbers for it in rows.chunks()):
            counts.update({(at, code): int((numbers[at] == code).sum()) for at, code in inside})
    return +counts


def codes_by_column(codes: Codes, table: Candidates) -> dict[int, tuple[float, ...]]:
    """For later rows, a code of the file also holds in the columns where it could be one."""
    stats, found = table.stats, dict[int, tuple[float, ...]]()
    for code in sorted({code for _, code in codes}):
        outside = ((code < stats.low) | (code > stats.high)) & is_code(np.array([code]))
        suspects = (
            Suspect(at, code, 0, stats.inner_low[at], stats.inner_high[at])
            for at in np.flatnonzero(outside).tolist()
        )
        possible = {it.column for it in suspects if could_be_code(table, it)}
        for column in possible | {at for at, its in codes if its == code}:
            found[column] = (*found.get(column, ()), code)
    return found


def round_bounds(stats: ColumnStats, codes: Codes) -> list[tuple[float, float] | None]:
    """Around each column's real values: powers of ten, or zero, so that they give no cell away."""
    low, high = stats.inner_low.copy(), stats.inner_high.copy()
    for column, value in stats.outer.keys() - codes.keys():
        low[column], high[column] = np.fmin(low[column], value), np.fmax(high[column], value)
    size = np.clip(3 * np.fmax(np.abs(low), np.abs(high)), 1e-300, 1e300)
    reach = (10.0 ** np.ceil(np.log10(size))).tolist()
    return [
        None if math.isnan(far) else (-far if negative else 0.0, far)
        for far, negative in zip(reach, (low < 0).tolist(), strict=True)
    ]


def blank_codes(numbers: Floats, codes: Iterable[Key]) -> None:
    """In place, in an array with a column of the table in each row."""
    for column, code in codes:
        numbers[column, numbers[column] == code] = np.nan


def blanked(numbers: Floats, columns: Indices, codes: Iterable[Key]) -> Floats:
    """A copy without the codes, of an array that holds only these columns."""
    places, numbers = {column: at for at, column in enumerate(columns.tolist())}, numbers.copy()
    blank_codes(numbers, [(places[column], code) for column, code in codes if column in places])
    return numbers


def about_codes(codes: Codes, rules: Mapping[Key, CodeRule], names: Sequence[str]) -> list[Notice]:
    notices = []
    for notice, wording in {rule.notice: rule.wording for rule in CODE_RULES}.items():
        if keys := [key for key in codes if rules[key].notice == notice]:
            values: dict[str, Value] = {
                "count": sum(codes[key] for key in keys),
                "codes": tuple(f"{code:.10g}" for code in sorted({code for _, code in keys})),
                "columns": tuple(names[column] for column in sorted({at for at, _ in keys})),
            }
            undone = tuple(sorted({rules[key].name for key in keys}))
            undo = Remedy(N_("Keep these values"), reading={"without_rules": undone})
            notices.append(Notice(notice, wording, values, undo, "changed"))
    return notices
