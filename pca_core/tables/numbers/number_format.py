"""Which columns hold numbers and how they are written, decided from all their cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import msgspec
import numpy as np

from pca_core.arrays import Floats, Mask, Texts, is_among
from pca_core.notices import Notice
from pca_core.tables.numbers import marks, wording
from pca_core.tables.numbers.cells import Indices
from pca_core.tables.numbers.dashes import with_dashes
from pca_core.tables.numbers.evidence import Evidence
from pca_core.tables.numbers.notations import (
    NO_NOTATION,
    Notations,
    find_notations,
    sizes,
    with_limits,
)
from pca_core.tables.numbers.rules import CLASSES, NEVER_DETECTED, RULE_OF_FORM, SCALES, UNDETECTED
from pca_core.tables.numbers.shapes import Form, Kind
from pca_core.tables.options import NUMERIC_ROLES, ReadOptions
from pca_core.tables.rule import Rule
from pca_core.tables.schema import ColumnSchema, Notation
from pca_core.tables.vocabulary import names_identifier, names_quantity

IDENTIFIER_RULE = "identifier"
"""A rule for roles, which must act here already, while leading zeros can still be kept."""
NAME_NEEDS_VALUES = Rule(
    "name_needs_values",
    None,
    None,
    "0.3.0",
    "A column whose values look like counts or scores stays a measurement, though it is called "
    "`Phone`, `Subject`, `Class`, `Judge` or `Hour`.",
)
NUMBERS_TO_A_CODE = 5
"""Words mixed with digits are the stuff of ticket numbers, so fewer of them are forgiven."""
NUMBERS_TO_A_SLIP = 20
"""Another unit, or a leading zero, more often than this is no slip of the pen."""
MAX_NAMED_COUNT = 1_000_000
"""Larger whole numbers under an identifier's name are identifiers."""
MIN_FRACTIONS = 3
"""So many fractions show a measurement, even if most cells are words."""
MIXED_SHARE = 1 / 3
"""A column of text is worth a notice when this much of it is numbers."""


@dataclass(frozen=True, eq=False)
class NumberFormat:
    numeric: Mask
    comma: Mask
    """Columns in which 1,234 and 1.234 are read with a decimal comma."""
    reading: Notations
    marked: Mask
    """Columns for which there was any sign of the decimal mark."""
    decimal: str | None
    """The person's own choice, which makes strays of numbers written the other way."""
    identifiers: Mask
    """Digits that identify the rows. They stay text, unless that rule is off."""
    sizes: Floats
    """Two rows: the powers of ten, in halves, around each column's numbers other than 0."""
    has_both_marks: bool
    plain: Indices
    """WHOLE, POINT or COMMA for a column whose text has no more to show than its numbers; or 0."""
    notices: tuple[Notice, ...]

    @property
    def notations(self) -> Mapping[int, Notation]:
        return self.reading.of

    @property
    def decimals(self) -> list[Literal[".", ","] | None]:
        """The mark by which each column is read; None where the file gave no sign of one."""
        return list(np.array([None, ".", ","])[np.where(self.comma, 2, self.marked)].tolist())

    def reads_like(self, other: "NumberFormat", evidence: Evidence) -> bool:
        """Whether both make the same numbers of the cells that gave this evidence."""
        unsure = evidence.styles[[Kind.UNSURE_POINT, Kind.UNSURE_COMMA]].any(axis=0)
        # Where both marks stand, each cell has a vote, so its text is needed after all.
        disputed = self.has_both_marks and (other.plain > Kind.WHOLE).any()
        return (
            np.array_equal(self.numeric, other.numeric)
            and not disputed
            and np.array_equal(self.comma[unsure], other.comma[unsure])
            and self.reading.units == other.reading.units
            and self._in_use(evidence) == other._in_use(evidence)
        )

    def _in_use(self, evidence: Evidence) -> dict[int, Notation]:
        """Return the notations that matter: a limit does only where a cell says "not detected"."""
        found = dict(self.reading.of)
        for column, notation in self.reading.of.items():
            shapes = evidence.special.get(column, {})
            if not any(RULE_OF_FORM.get(shape.form) == UNDETECTED for shape in shapes):
                found[column] = msgspec.structs.replace(notation, limit=None)
        return {
            column: notation
            for column, notation in found.items()
            if notation != NO_NOTATION and self.numeric[column]
        }


def decide(
    evidence: Evidence,
    names: Sequence[str],
    roles: Texts,
    reading: ReadOptions,
    own: Evidence | None = None,
    stored: Mapping[str, ColumnSchema] | None = None,
) -> NumberFormat:
    """Decide how one file writes its numbers.

    `evidence` is that of the whole table, and `own` that of this file if it is one of several.
    `roles` has those that are settled, and "" for the other columns.
    What is `stored` about a column holds unless this file's cells plainly say otherwise.
    """
    own = own or evidence
    known = (
        {column: stored[name] for column, name in enumerate(names) if name in stored}
        if stored
        else {}
    )
    notations = find_notations(
        evidence, names, roles, known, reading.without_rules, reading.answers
    )
    numeric, identifiers, mixed = _numeric(evidence, notations, names, reading)
    free = ~roles.astype(bool)
    numeric = np.where(free, numeric, is_among(roles, NUMERIC_ROLES))
    identifiers, mixed = identifiers & free, mixed & free
    if IDENTIFIER_RULE in reading.without_rules:
        numeric |= identifiers

    counts = own.styles * numeric
    # The point of "4. Agree" is no decimal mark.
    counts[:, notations.by_rule(SCALES)] = 0
    comma, doubtful = marks.decimal_commas(counts, reading)
    doubtful |= marks.perhaps_money(own, counts, comma, reading)
    comma = marks.as_other_files(comma, doubtful, own, evidence)
    if known and not reading.decimal:
        comma, doubtful = marks.as_stored((comma, doubtful), counts, own, known)
    marked = numeric & bool(reading.decimal or counts[Kind.POINT :].any())
    comma &= numeric

    notations = with_limits(notations, evidence, comma, known)
    texts = {*notations.by_rule(CLASSES), *notations.by_rule(NEVER_DETECTED)}
    notations = replace(
        notations,
        units={column: unit for column, unit in notations.units.items() if numeric[column]},
        of={
            column: notation
            for column, notation in notations.of.items()
            if numeric[column] or column in texts
        },
    )
    ends = sizes(notations, evidence, comma)
    notations, about_dashes = with_dashes(notations, evidence, numeric, ends, names, reading, known)
    notices = (
        *about_dashes,
        *wording.about_mixed([names[column] for column in np.flatnonzero(mixed).tolist()]),
        *wording.about_doubt(doubtful & numeric, comma, counts, names),
        *wording.about_notations(notations, evidence, names, known),
        *wording.about_limits(notations, evidence, numeric, names),
    )
    both = bool((evidence.styles[[Kind.POINT, Kind.COMMA]] * numeric).any(axis=1).all())
    extents, plain = _powers_of_ten(*ends), _plain_kinds(own, both) * numeric
    return NumberFormat(
        numeric,
        comma,
        notations,
        marked,
        reading.decimal,
        identifiers,
        extents,
        both,
        plain,
        notices,
    )


def _numeric(
    evidence: Evidence, notations: Notations, names: Sequence[str], reading: ReadOptions
) -> tuple[Mask, Mask, Mask]:
    """Mark the columns of numbers, those of digits that identify, and those with much text."""
    counts, foreign, with_unit, limits = _as_read(evidence, notations)
    numbers = counts[Kind.WHOLE :].sum(axis=0)
    codes = counts[Kind.CODE] + counts[Kind.DATE] + foreign
    words = counts[Kind.WORD] + codes
    fractions = counts[Kind.STORED :].sum(axis=0)
    enough = (numbers + limits > words) | ((fractions >= MIN_FRACTIONS) & (numbers * 2 >= words))
    numeric = (words == 0) | (enough & (codes <= np.maximum(1, numbers / NUMBERS_TO_A_CODE)))
    # With no number beside them, "<5" and ">5" are classes.
    numeric &= (numbers > 0) | (counts[Kind.REMARK] == 0)
    for column in notations.units:
        numeric[column] &= foreign[column] * NUMBERS_TO_A_SLIP <= numbers[column]
    padded = counts[Kind.ZERO_PADDED] * NUMBERS_TO_A_SLIP >= numbers
    identifiers = numeric & (fractions == 0) & (numbers > 0) & (with_unit * 2 < numbers)
    # What may be answers or counts is left to the rules for roles, which see the values.
    may_be_measured = evidence.largest[0] == 1
    if NAME_NEEDS_VALUES.is_on(reading.without_rules):
        only_digits = words + counts[Kind.ZERO_PADDED] == 0
        may_be_measured |= only_digits & (evidence.largest[0] < MAX_NAMED_COUNT)
    identifiers &= padded | ~may_be_measured
    for column in np.flatnonzero(identifiers).tolist():
        name = names[column]
        identifiers[column] = (names_identifier(name) and not may_be_measured[column]) or (
            padded[column] and not names_quantity(name)
        )
    mixed = ~numeric & (evidence.numbers >= MIXED_SHARE * evidence.filled) & (evidence.numbers > 1)
    numeric &= ~identifiers
    for rule, is_numeric in ((SCALES, True), (CLASSES, False)):
        columns = notations.by_rule(rule)
        numeric[columns], identifiers[columns], mixed[columns] = is_numeric, False, False
    return numeric, identifiers, mixed


def _as_read(evidence: Evidence, notations: Notations) -> tuple[Indices, ...]:
    """Count each kind of cell under the notations, numbers in a foreign or any unit, limits."""
    counts = evidence.counts.copy()
    foreign, with_unit, limits = np.zeros((3, counts.shape[1]), np.intp)
    varies = evidence.smallest.min(axis=0) < evidence.largest.max(axis=0)
    for column, shapes in evidence.special.items():
        for shape, (cells, _, _) in shapes.items():
            taken = notations.factor(column, shape) > 0
            with_unit[column] += cells * (not shape.form)
            if not shape.form and not taken:
                counts[shape.kind, column] -= cells
                foreign[column] += cells
            elif shape.kind == Kind.CODE and shape.form == Form.ABOVE and not varies[column]:
                continue  # "25+" beside "24-" is one of two classes.
            elif shape.form and taken:
                counts[shape.kind, column] -= cells
                counts[Kind.STORED if shape.form >= Form.CLOCK else Kind.REMARK, column] += cells
                limits[column] += cells * (shape.form == Form.BELOW)
    return counts, foreign, with_unit, limits


def _plain_kinds(evidence: Evidence, has_both_marks: bool) -> Indices:
    """Return how each column writes its numbers, if it has nothing but those and gaps."""
    counts, numbers = evidence.counts, evidence.numbers
    kinds = (counts[Kind.WHOLE] + counts[Kind.HUNDREDS] == numbers) * Kind.WHOLE.value
    for mark in () if has_both_marks else (Kind.POINT, Kind.COMMA):
        kinds[counts[mark] >= MIN_FRACTIONS] = mark
    kinds[(numbers == 0) | (numbers < evidence.filled) | (evidence.dashes > 0)] = 0
    kinds[list(evidence.special)] = 0
    return np.asarray(kinds)


@np.errstate(divide="ignore")
def _powers_of_ten(smallest: Floats, largest: Floats) -> Floats:
    return np.array([np.floor(2 * np.log10(smallest)) / 2, np.ceil(2 * np.log10(largest)) / 2])
