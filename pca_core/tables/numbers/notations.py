"""The rules for cells that are more than digits, applied in their order to each column."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import msgspec
import numpy as np

from pca_core.arrays import Floats, Mask, Texts
from pca_core.tables.numbers import units
from pca_core.tables.numbers.evidence import Evidence
from pca_core.tables.numbers.later_units import into_stored_unit
from pca_core.tables.numbers.rules import MISREAD, RULE_OF_FORM, SCALES, UNIT_RULES
from pca_core.tables.numbers.shapes import Form, Kind, Shape
from pca_core.tables.numbers.unknown_answers import ordered_scales, scales_with_unknown_middle
from pca_core.tables.options import NUMERIC_ROLES
from pca_core.tables.rule import Rule
from pca_core.tables.schema import ColumnSchema, Notation

NO_NOTATION = Notation()


@dataclass(frozen=True)
class Notations:
    """By column. A number with any other unit than these account for is a stray."""

    units: Mapping[int, str] = field(default_factory=dict)
    of: Mapping[int, Notation] = field(default_factory=dict)
    without_rules: Collection[str] = ()

    def factor(self, column: int, shape: Shape) -> float:
        """Return what the cell's number is multiplied by; NaN if the column cannot take it."""
        needed = (RULE_OF_FORM.get(shape.form), MISREAD if shape.misread else None)
        if not all(rule.is_on(self.without_rules) for rule in needed if rule):
            return math.nan
        same = 1.0 if shape.unit in ("", self.units.get(column)) else math.nan
        return dict(self.of.get(column, NO_NOTATION).factors).get(shape.unit, same)

    def by_rule(self, rule: Rule[object]) -> list[int]:
        return sorted(column for column, notation in self.of.items() if notation.rule == rule.name)


def find_notations(
    evidence: Evidence,
    names: Sequence[str],
    roles: Texts,
    stored: Mapping[int, ColumnSchema],
    without_rules: Collection[str],
    orders: Sequence[str],
) -> Notations:
    """Decide each column's unit and notation.

    A column that an earlier table has settled is only brought to that table's unit.
    """
    lettered = {*evidence.special, *evidence.words}
    wanted = {column for column in lettered if roles[column] in ("", *NUMERIC_ROLES)}
    asked = {column for column in wanted if roles[column]}
    settled = {
        column: schema
        for column, schema in stored.items()
        if schema.sizes or schema.unit or schema.notation
    }
    open_ = wanted - settled.keys()
    scales = ordered_scales(evidence, open_, orders)
    if SCALES.is_on(without_rules):
        scales |= scales_with_unknown_middle(evidence, open_ - scales.keys())
        scales |= SCALES.find(evidence, open_ - scales.keys(), asked)
    found = {column: Notation(SCALES.name, answers=its.answers) for column, its in scales.items()}
    columns = {
        index: _column(evidence, index, names[index], index in asked)
        for index in sorted(open_ - found.keys())
        if index in evidence.special
    }
    # Beside a time that is surely a duration, 2:10 is one too.
    if any(not column.asked and units.durations(column) for column in columns.values()):
        columns = {
            index: replace(column, beside_durations=True) for index, column in columns.items()
        }
    own_units = {}
    for position, column in columns.items():
        own_units[position] = units.commonest_unit(column)
        for rule in UNIT_RULES:
            if rule.is_on(without_rules) and (scaling := rule.find(column)):
                own_units[position] = scaling.unit
                found[position] = Notation(rule.name, tuple(sorted(scaling.factors.items())))
                break
    for position, earlier in settled.items():
        own_units[position] = earlier.unit
        if earlier.unit or earlier.notation or position in evidence.special:
            found[position] = _later(
                _column(evidence, position, names[position], True), earlier, without_rules
            )
    return Notations(
        {index: unit for index, unit in own_units.items() if unit},
        {index: notation for index, notation in found.items() if notation != NO_NOTATION},
        without_rules,
    )


def with_limits(
    notations: Notations, evidence: Evidence, comma: Mask, stored: Collection[int]
) -> Notations:
    """Give "not detected" the column's lowest limit, or for want of one its smallest number."""
    found, smallest = dict(notations.of), sizes(notations, evidence, comma)[0]
    for column, shapes in evidence.special.items():
        notation = found.get(column, NO_NOTATION)
        limits = [
            extent.smallest * _scale(notations, column, shape, comma)
            for shape, extent in shapes.items()
            if shape.form == Form.BELOW and not shape.negative
        ]
        limits = [limit for limit in limits if limit < math.inf]
        # The few rows of a later file say nothing of how small a measured value can be.
        if (
            not limits
            and column not in stored
            and any(shape.form == Form.UNDETECTED for shape in shapes)
        ):
            limits = [float(smallest[column])]
        if notation.limit is None and min(limits, default=math.inf) < math.inf:
            found[column] = msgspec.structs.replace(notation, limit=min(limits))
    return replace(notations, of=found)


def sizes(notations: Notations, evidence: Evidence, comma: Mask) -> tuple[Floats, Floats]:
    """Return each column's smallest and largest size other than 0, as read."""
    scale = np.where([np.zeros_like(comma), comma, ~comma], 1000.0, 1.0)
    smallest = (evidence.smallest * scale).min(axis=0)
    largest = (evidence.largest * scale).max(axis=0)
    for column, shapes in evidence.special.items():
        for shape, extent in shapes.items():
            if (
                shape.form not in RULE_OF_FORM
                and (by := _scale(notations, column, shape, comma)) > 0
            ):
                smallest[column] = min(smallest[column], extent.smallest * by)
                largest[column] = max(largest[column], extent.largest * by)
    return smallest, largest


def _scale(notations: Notations, column: int, shape: Shape, comma: Mask) -> float:
    thousands = shape.digits == (Kind.UNSURE_POINT if comma[column] else Kind.UNSURE_COMMA)
    return notations.factor(column, shape) * (1000 if thousands else 1)


def _column(evidence: Evidence, index: int, name: str, asked: bool) -> units.Column:
    words = evidence.words.get(index, ())
    different = math.inf if words is None else len(words)
    shapes, filled = evidence.special.get(index, {}), int(evidence.filled[index])
    return units.Column(name, shapes, evidence.plain(index), filled, different, asked)


def _later(column: units.Column, stored: ColumnSchema, without_rules: Collection[str]) -> Notation:
    notation = stored.notation or NO_NOTATION
    rule, factors = notation.rule, dict(notation.factors)
    for name, more in into_stored_unit(column, stored).items():
        if more and name not in without_rules:
            rule, factors = name or rule, more | factors
    return msgspec.structs.replace(notation, rule=rule, factors=tuple(sorted(factors.items())))
