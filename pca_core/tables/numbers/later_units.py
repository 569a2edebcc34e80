"""Later cells are brought to the unit of the fitted table, or else are no numbers of its column."""

import math
import re

from pca_core.tables.numbers import rules, units
from pca_core.tables.numbers.shapes import Form, Shape, unit_of
from pca_core.tables.schema import ColumnSchema

# The sizes that a column had, in powers of ten.
THOUSANDS = 3
ABOVE_FRACTIONS = 0.5
PERCENTS = (1.5, 2)
"""Where the largest of a column of percentages lies."""


def into_stored_unit(column: units.Column, stored: ColumnSchema) -> dict[str, dict[str, float]]:
    """Return each unit's factor, by the rule that gives it; under "" those that need no rule."""
    found: dict[str, dict[str, float]] = {}
    for shape in column.shapes:
        if shape.digits and shape.unit != stored.unit and (step := _step(shape, column, stored)):
            found.setdefault(step[0], {})[shape.unit] = step[1]
    if stored.notation and stored.notation.rule == rules.DURATIONS.name:
        found[rules.DURATIONS.name] = units.seconds_by_unit(column)
    # A workbook holds 45% as 0.45.
    fractions = column.plain.smallest < 1 and column.plain.largest <= 1
    if stored.unit == "%" and fractions and stored.sizes and stored.sizes[0] >= ABOVE_FRACTIONS:
        found[rules.PERCENTAGES.name] = {"": 100.0}
    return found


def _step(shape: Shape, column: units.Column, stored: ColumnSchema) -> tuple[str, float] | None:
    largest = stored.sizes[1] if stored.sizes else math.inf
    many, own = (
        units.split_multiplier(shape.currency, shape.suffix),
        units.split_multiplier("", stored.unit),
    )
    if many.unit == own.unit and many.factor != own.factor and not own.is_letter:
        known = stored.notation is not None and stored.notation.rule == rules.MULTIPLIERS.name
        if known or not many.is_letter or (largest >= THOUSANDS and units.multipliers(column)):
            return rules.MULTIPLIERS.name, many.factor / own.factor
    # The same currency may decode to another sign in a later file.
    one_sign = stored.unit in units.CURRENCIES and not stored.unit.isascii()
    if one_sign and shape.form == Form.SIGNED and len({one.unit for one in column.shapes}) == 1:
        return "", 1.0
    if stored.unit:
        return None
    if _is_named(shape.unit, column.name):
        return "", 1.0
    if shape.unit == "%" and largest <= ABOVE_FRACTIONS:
        return rules.PERCENTAGES.name, 0.01
    return ("", 1.0) if shape.unit == "%" and PERCENTS[0] <= largest <= PERCENTS[1] else None


def _is_named(unit: str, name: str) -> bool:
    """Whether the column's name holds the unit, as "weight (kg)" does."""
    if unit == "%":
        return bool(re.search(r"(?i)%|percent|pct", name))
    if unit in units.CURRENCIES and not (units.CURRENCIES - {unit}) & set(name):
        return True
    return unit in {unit_of("", part) for part in re.split(r"[\s()\[\],_]+", name)}
