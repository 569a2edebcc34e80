"""Which columns hold numbers and how they are written, decided from all their cells."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_core.arrays import Mask
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.tables.numbers.cells import Batch, Indices
from pca_core.tables.numbers.shapes import Kind
from pca_core.tables.options import NUMERIC_ROLES, ReadOptions, Role
from pca_core.tables.schema import ColumnSchema
from pca_core.tables.vocabulary import names_identifier, names_quantity


@dataclass(frozen=True, eq=False)
class Evidence:
    """How many cells of each kind each column has. It adds up over batches."""

    counts: Indices
    """Kinds by columns."""
    with_unit: Indices
    units: Counter[tuple[int, str]]
    """Each batch's commonest unit in each column."""

    @classmethod
    def of(cls, batch: Batch) -> "Evidence":
        width = len(batch.typed)
        columns = np.flatnonzero(~batch.typed)
        places = batch.cells.kinds * np.intp(width) + columns
        counts = np.bincount(places.ravel(), minlength=len(Kind) * width).reshape(-1, width)
        counts[Kind.STORED, batch.typed] = np.isfinite(batch.values).sum(axis=1)
        with_unit, units = np.zeros(width, np.intp), Counter[tuple[int, str]]()
        names = batch.cells.unit_names
        if len(names) > 1:
            cells = batch.cells.units
            with_unit[columns] = np.count_nonzero(cells, axis=0)
            for place in np.flatnonzero(with_unit[columns]):
                tally = np.bincount(cells[:, place])[1:]
                units[int(columns[place]), names[tally.argmax() + 1]] = int(tally.max())
        return cls(counts, with_unit, units)

    def merge(self, other: "Evidence") -> "Evidence":
        return Evidence(
            self.counts + other.counts, self.with_unit + other.with_unit, self.units + other.units
        )

    @property
    def numbers(self) -> Indices:
        return np.asarray(self.counts[Kind.WHOLE :].sum(axis=0))

    @property
    def shows_a_mark(self) -> bool:
        """Whether any number can be read with only one decimal mark."""
        return bool(self.counts[[Kind.POINT, Kind.COMMA]].any())

    @property
    def filled(self) -> Indices:
        return np.asarray(self.counts[Kind.REMARK :].sum(axis=0))


@dataclass(frozen=True, eq=False)
class NumberFormat:
    numeric: Mask
    comma: Mask
    """Columns in which 1,234 and 1.234 are read with a decimal comma."""
    units: Mapping[int, str]
    """A number with any other unit than its column's is a stray."""
    marked: Mask
    """Columns for which there was any sign of the decimal mark."""
    decimal: str | None
    """The person's own choice, which makes strays of numbers written the other way."""
    identifiers: Mask
    """Digits that stay text."""
    plain: Mask
    """The columns that any CSV parser reads rightly."""
    notices: tuple[Notice, ...]

    def schema_of(self, column: int, name: str, role: Role) -> ColumnSchema:
        """What a schema keeps about how this column is written."""
        mark: Literal[".", ","] | None = "." if self.marked[column] else None
        unit = self.units.get(column, "")
        return ColumnSchema(name, role, decimal="," if self.comma[column] else mark, unit=unit)

    def reads_like(self, other: "NumberFormat", evidence: Evidence) -> bool:
        unsure = evidence.counts[Kind.UNSURE_POINT :].any(axis=0) | (
            evidence.counts[Kind.STORED] > 0
        )
        return (
            np.array_equal(self.numeric, other.numeric)
            and np.array_equal(self.comma[unsure], other.comma[unsure])
            and self.units == other.units
        )


def decide(
    evidence: Evidence,
    names: Sequence[str],
    roles: Mapping[str, Role],
    reading: ReadOptions,
    own: Evidence | None = None,
    stored: Mapping[str, ColumnSchema] | None = None,
) -> NumberFormat:
    """How one file writes its numbers.

    `evidence` is that of the whole table, and `own` that of this file if it is one of several.
    What is `stored` about a column holds unless this file's cells plainly say otherwise.
    """
    counts = evidence.counts
    known = {at: stored[name] for at, name in enumerate(names) if name in stored} if stored else {}
    units, foreign = _units(evidence)
    units |= {at: column.unit for at, column in known.items() if column.unit}
    numbers = evidence.numbers - foreign
    codes = counts[Kind.CODE] + counts[Kind.DATE] + foreign
    words = counts[Kind.WORD] + codes
    # Words mixed with digits are the stuff of ticket numbers, so fewer of them are forgiven.
    fractions = counts[Kind.STORED :].sum(axis=0)
    enough = (numbers > words) | ((fractions > 2) & (numbers * 2 >= words))
    numeric = (words == 0) | (enough & (codes <= np.maximum(1, numbers / 5)))
    # With no number beside them, "<5" and ">5" are classes.
    numeric &= (numbers > 0) | (counts[Kind.REMARK] == 0)
    # Several units side by side (5 kg and 300 g, classes 10A and 10B) are no slip of the pen.
    for column in units:
        numeric[column] &= foreign[column] * 20 <= numbers[column]
    padded = (counts[Kind.ZERO_PADDED] > 0) & (counts[Kind.ZERO_PADDED] * 20 >= numbers)
    identifiers = numeric & (fractions == 0) & (numbers > 0) & (evidence.with_unit * 2 < numbers)
    for column in np.flatnonzero(identifiers).tolist():
        name = names[column]
        identifiers[column] = names_identifier(name) or (
            padded[column] and not names_quantity(name)
        )
    mixed = ~numeric & (evidence.numbers * 3 >= evidence.filled) & (evidence.numbers > 1)
    numeric &= ~identifiers
    if roles:
        for column, name in enumerate(names):
            if name in roles:
                numeric[column] = roles[name] in NUMERIC_ROLES
                identifiers[column] = mixed[column] = False
    units = {column: unit for column, unit in units.items() if numeric[column]}
    counts = (own or evidence).counts * numeric
    comma, doubtful = _decimal_commas(counts, reading)
    marked = numeric & bool(reading.decimal or counts[Kind.POINT :].any())
    if known and not reading.decimal:
        settled, stored_comma = _stored_commas(counts, known)
        comma, doubtful = np.where(settled, stored_comma, comma), doubtful & ~settled
    notices = _about_mixed([names[at] for at in np.flatnonzero(mixed).tolist()])
    notices += _about_doubt(doubtful, comma, counts, names)
    comma &= numeric
    # Between semicolons, a point that first shows far down may well mark thousands.
    unproven = reading.separator == ";" and not (reading.decimal or counts[Kind.POINT].any())
    plain = numeric & (not (comma.any() or unproven))
    plain[list(units)] = False
    return NumberFormat(
        numeric, comma, units, marked, reading.decimal, identifiers, plain, tuple(notices)
    )


def _units(evidence: Evidence) -> tuple[dict[int, str], Indices]:
    """Each column's unit, and how many of its numbers carry another."""
    units: dict[int, str] = {}
    foreign = evidence.with_unit.copy()
    bare = evidence.numbers - evidence.with_unit
    for (column, unit), count in evidence.units.most_common():
        # One "40%" or "12 g" among bare numbers may be on another scale; one "$5" is not.
        only_symbol = unit in "$€£¥₫" and count == foreign[column]
        if column not in units and (count >= bare[column] or only_symbol):
            units[column] = unit
            foreign[column] -= count
    return units, foreign


def _decimal_commas(counts: Indices, reading: ReadOptions) -> tuple[Mask, Mask]:
    """A column's own cells decide, then the other columns; what is left is a guess."""
    width = counts.shape[1]
    if reading.decimal:
        return np.full(width, reading.decimal == ","), np.zeros(width, bool)
    points, commas = counts[Kind.POINT], counts[Kind.COMMA]
    unsure_points, unsure_commas = counts[Kind.UNSURE_POINT], counts[Kind.UNSURE_COMMA]
    undecided = points == commas
    doubtful = undecided & (unsure_points + unsure_commas > 0)
    for_point, for_comma = (points > commas).any(), (commas > points).any()
    if for_point != for_comma and (for_point or commas.sum() > 1):
        guess = np.full(width, for_comma)
        doubtful[:] = False
    else:
        # 850 beside 1.234 is a count in the thousands; fractions would show as 1.25 somewhere.
        hundreds = counts[Kind.HUNDREDS]
        grouped = (hundreds >= 2) & (unsure_points >= 3) & (for_comma or not for_point)
        fraction = (hundreds == 0) & (reading.separator == ";" or for_comma)
        guess = np.where(
            unsure_commas > unsure_points, fraction, grouped if for_point else grouped.any()
        )
        doubtful &= (unsure_commas > 0) | guess | (reading.separator == ";") | for_comma
    return np.where(undecided, guess, commas > points), doubtful


def _stored_commas(counts: Indices, known: Mapping[int, ColumnSchema]) -> tuple[Mask, Mask]:
    """The columns that their stored mark settles, and where that mark is a comma."""
    marks = np.array([known[at].decimal if at in known else None for at in range(counts.shape[1])])
    has_comma, has_point = marks == ",", marks == "."
    points, commas = counts[Kind.POINT], counts[Kind.COMMA]
    # One column that is plainly written the other way shows that the file was saved elsewhere.
    saved_elsewhere = (has_comma & (points > commas)).any() or (has_point & (commas > points)).any()
    return (has_comma | has_point) & (points == commas) & (not saved_elsewhere), has_comma


def _about_mixed(columns: list[str]) -> list[Notice]:
    text = Nn_(
        "{columns} mixes numbers with text or several units, so it is not analysed.",
        "{columns} mix numbers with text or several units, so they are not analysed.",
    )
    values: dict[str, Value] = {"count": len(columns), "columns": tuple(columns)}
    return (
        [Notice("mixed_columns", text, values, measure_anyway(columns), "changed")]
        if columns
        else []
    )


def measure_anyway(columns: Sequence[str]) -> Remedy:
    roles = dict.fromkeys(columns, "measurement")
    return Remedy(N_("Use as measurements"), reading={"roles": roles})


def _about_doubt(
    doubtful: Mask, comma: Mask, counts: Indices, names: Sequence[str]
) -> list[Notice]:
    notices = []
    for has_comma in (False, True):
        columns = np.flatnonzero(doubtful & (comma == has_comma)).tolist()
        if not columns:
            continue
        written = "1,234" if counts[Kind.UNSURE_COMMA, columns].any() else "1.234"
        text = (
            N_("In {columns}, a number like {written} is ambiguous. It was read as a fraction.")
            if ("," in written) == has_comma
            else N_("In {columns}, a number like {written} is ambiguous. It was read as thousands.")
        )
        values: dict[str, Value] = {
            "columns": tuple(names[at] for at in columns),
            "written": written,
        }
        remedy = Remedy(N_("Read it the other way"), reading={"decimal": "." if has_comma else ","})
        notices.append(Notice("ambiguous_numbers", text, values, remedy, "doubt"))
    return notices
