"""Numbers such as -999 that stand for a missing value: which cells, and what is said of them."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, Nn_, Notice, Value
from pca_core.tables.meaning import code_evidence as find
from pca_core.tables.meaning.code_evidence import CodeEvidence, CodeKey, PossibleCode, could_be_code
from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.meaning.known_codes import PLAIN_CODES, SINGLE_PRECISION_CODES, is_code
from pca_core.tables.meaning.numeric_columns import NumericColumns
from pca_core.tables.meaning.rows import TableRows
from pca_core.tables.numbers import Indices
from pca_core.tables.rule import Message, Rule, report
from pca_core.tables.schema import ColumnSchema

CodeCounts: TypeAlias = Mapping[CodeKey, int]
"""How many cells of a numeric column hold a code."""

_UNDO = N_("Keep these values")
_FAR = Message(
    "missing_codes",
    Nn_(
        "{codes} stands far from the other values in {columns}, so that cell counts as missing.",
        "{count} cells that hold {codes} stand far from the other values in {columns}, so they "
        "count as missing.",
    ),
    _UNDO,
)
_NEGATIVE = Message(
    "minus_one",
    Nn_(
        "{codes} stands among amounts that are never negative in {columns}, so that cell counts as"
        " missing.",
        "{codes} stands among amounts that are never negative in {columns}, so {count} cells count"
        " as missing.",
    ),
    _UNDO,
)
_OFF_SCALE = Message(
    "scale_codes",
    Nn_(
        "The scale of answers in {columns} stops short of {codes}, so that cell counts as missing.",
        "The scale of answers in {columns} stops short of {codes}, so {count} cells count as "
        "missing.",
    ),
    _UNDO,
)


def _single_precision_codes(evidence: CodeEvidence) -> list[CodeKey]:
    """-999.900024, as single precision holds -999.9, is a code where that would be."""
    return [key for key in find.far_codes(evidence) if key[1] in SINGLE_PRECISION_CODES]


CodeRule: TypeAlias = Rule[Callable[[CodeEvidence], Iterable[CodeKey]]]
CODE_RULES: tuple[CodeRule, ...] = (
    FAR_CODES := Rule("far_codes", find.far_codes, _FAR, "0.1.0"),
    Rule("code_families", find.code_families, _FAR, "0.2.0"),
    Rule("code_behind_glitch", find.codes_behind_faulty_readings, _FAR, "0.2.0"),
    Rule("minus_one", find.minus_one, _NEGATIVE, "0.2.0"),
    Rule("short_scale_codes", find.nines_on_a_short_scale, _OFF_SCALE, "0.2.0"),
    Rule("below_scale_codes", find.negatives_below_a_scale, _OFF_SCALE, "0.2.0"),
    Rule("no_calls", find.no_calls, _NEGATIVE, "0.3.0"),
    SINGLE_PRECISION := Rule("single_precision_codes", _single_precision_codes, _FAR, "0.3.0"),
)
"""The first rule that takes a code in a column decides it."""


def find_codes(
    table: NumericColumns, measured: Mask, stored: Mapping[int, ColumnSchema]
) -> dict[CodeKey, CodeRule]:
    """The rule that takes each code in each column.

    An earlier file's codes hold, and new ones count only where no value of it came near.
    """

    def is_new(column: int, code: float) -> bool:
        bounds = stored[column].bounds if column in stored else None
        return bounds is None or not bounds[0] <= code <= bounds[1]

    evidence, found = CodeEvidence(table, measured), dict[CodeKey, CodeRule]()
    for rule in CODE_RULES:
        keys = (key for key in rule.find(evidence) if is_new(*key))
        own = (
            key for key in keys if rule is SINGLE_PRECISION or key[1] not in SINGLE_PRECISION_CODES
        )
        found = dict.fromkeys(own, rule) | found
    low, high = table.stats.low, table.stats.high
    settled = [
        (column, code)
        for column, earlier in stored.items()
        for code in earlier.codes
        if low[column] <= code <= high[column]
    ]
    # One row has no other values for a code to stand apart from, but the earlier file had.
    alone = [
        suspect.key
        for suspect in evidence.outside
        if suspect.code in PLAIN_CODES and math.isnan(suspect.span)
        if suspect.column in stored and stored[suspect.column].bounds and is_new(*suspect.key)
    ]
    return dict.fromkeys([*settled, *alone], FAR_CODES) | found


def count_cells(keys: Collection[CodeKey], table: NumericColumns, rows: TableRows) -> CodeCounts:
    """How many cells hold each code. The table is read again only if nothing else tells."""
    stats = table.stats
    outside = {
        (column, code): stats.outer[column, code]
        for column, code in keys
        if (column, code) in stats.outer
        and not stats.inner_low[column] <= code <= stats.inner_high[column]
    }
    counts = Counter(outside)
    if inside := [key for key in keys if key not in outside]:
        seen_whole = table.head.shape[1] == stats.rows
        for numbers in [table.head] if seen_whole else (chunk.numbers for chunk in rows.chunks()):
            counts.update(
                {(column, code): int((numbers[column] == code).sum()) for column, code in inside}
            )
    return +counts


def codes_by_column(codes: CodeCounts, table: NumericColumns) -> dict[int, tuple[float, ...]]:
    """The codes to store for later rows: in each column, those of the file that it could hold."""
    stats, found = table.stats, dict[int, tuple[float, ...]]()
    for code in sorted({code for _, code in codes}):
        outside = ((code < stats.low) | (code > stats.high)) & is_code(np.array([code]))
        suspects = (
            PossibleCode(column, code, 0, stats.inner_low[column], stats.inner_high[column])
            for column in np.flatnonzero(outside).tolist()
        )
        possible = {suspect.column for suspect in suspects if could_be_code(table, suspect)}
        for column in possible | {column for column, own in codes if own == code}:
            found[column] = (*found.get(column, ()), code)
    return found


def round_bounds(stats: ColumnStats, codes: CodeCounts) -> Floats:
    """Bounds around each column's real values: powers of ten or zero, which give no cell away."""
    low, high = stats.inner_low.copy(), stats.inner_high.copy()
    for column, value in stats.outer.keys() - codes.keys():
        low[column], high[column] = np.fmin(low[column], value), np.fmax(high[column], value)
    size = np.clip(3 * np.fmax(np.abs(low), np.abs(high)), 1e-300, 1e300)
    reach = 10.0 ** np.ceil(np.log10(size))
    return np.array([np.where(low < 0, -reach, 0.0), reach])


def blank_codes(numbers: Floats, codes: Iterable[CodeKey]) -> None:
    """Turn the codes into NaN in place, in an array with a column of the table in each row."""
    for column, code in codes:
        numbers[column, numbers[column] == code] = np.nan


def without_codes(numbers: Floats, columns: Indices, codes: Iterable[CodeKey]) -> Floats:
    """A copy without the codes, of an array that holds only these columns."""
    places, numbers = (
        {column: place for place, column in enumerate(columns.tolist())},
        numbers.copy(),
    )
    blank_codes(numbers, [(places[column], code) for column, code in codes if column in places])
    return numbers


def about_codes(
    codes: CodeCounts, taken: Mapping[CodeKey, CodeRule], names: Sequence[str]
) -> list[Notice]:
    def values_of(keys: list[CodeKey]) -> dict[str, Value]:
        columns, numbers = (sorted(set(part)) for part in zip(*keys, strict=True))
        return {
            "count": sum(codes[key] for key in keys),
            "codes": tuple(
                f"{code:.{7 if code in SINGLE_PRECISION_CODES else 10}g}" for code in numbers
            ),
            "columns": tuple(names[column] for column in columns),
        }

    return report(CODE_RULES, {key: taken[key] for key in codes}, values_of)
