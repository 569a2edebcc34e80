"""Rules for a column whose numbers do not all stand on one scale as they are written."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from pca_core.tables.numbers import clocks
from pca_core.tables.numbers.evidence import Extent
from pca_core.tables.numbers.shapes import Form, Kind, Shape, unit_of
from pca_core.tables.vocabulary import folded, names_quantity, words

CURRENCIES = frozenset("$€£¥₫")
LAST_SCHOOL_YEAR = 13
MAX_FRACTION = 2
"""A share may pass 100%, as a target that was beaten does, but seldom by more."""
ALIKE = 3
"""Numbers within this factor of each other are on one scale."""
FEW_TIME_POINTS = 8
"""30 min, 1 h and 2 h, over and over, are the arms of an experiment."""
PAST_ANY_CLOCK = {clocks.SHORT: 25 * 60, clocks.LONG: 25 * 3600}
MIN_SHARE = 0.8
"""The share of a column's cells that a rule must account for."""
MAX_BARE_TIME = 100
"""A longer time would have been written with minutes."""
BESIDE_MILLIONS = 1000
"""Only beside bare numbers as large as this does a lone M or "tỷ" need multiplying out."""
BETWEEN_READINGS = 10
"""Halfway, in ratio, between 45% as 45 and as 0.45."""

_WORDS_FOR_MANY = {
    **dict.fromkeys(("thousand", "nghin", "ngan"), 1e3),
    **dict.fromkeys(("million", "mln", "mn", "mio", "trieu", "tr"), 1e6),
    **dict.fromkeys(("billion", "bn", "ty", "ti"), 1e9),
    **{"trillion": 1e12, "lakh": 1e5, "crore": 1e7},
}
_LETTERS_FOR_MANY = {"k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}
_CLASS = re.compile(r"\b(class|form|grade|section|group|room|stream|klasse|classe|lop|khoi|nhom)\b")
_ELECTRIC = re.compile(r"\b(current|amps?|amperes?|amperage|fuse|breaker|rating|i|a|dong)\b")
_KELVIN = re.compile(r"\b(k|t|t[bcgm]|temp|temperature|kelvin|cct|nhiet|karat|carat|gold)\b")
_DURATION = re.compile(
    r"\b(duration|elapsed|pace|laps?|splits?|length|runtime|spent|taken|latency|wait(ing)?"
    r"|swim|bike|run|race|marathon|half|chip|gun|handle|handling|talk|downtime|uptime|asleep"
    r"|hours|minutes|(finish|net|official|total|average|avg|best|response|sleep|screen) time"
    r"|\d+ ?(m|k|km|mi|miles?)|thoi luong|thanh tich)\b"
)
_NO_DURATION = re.compile(
    r"\b(start(ed)?|end(ed)?|begin|arrival|arrive|departure|depart|date|timestamp|created|updated"
    r"|at|clock|of day|bed|bedtime|wake|sunrise|sunset|ratio|score|odds|verse|ty le|ti le|ty so"
    r"|bat dau|ket thuc|ngay|gio (vao|ra|di|den))\b"
)
_IN_HOURS = re.compile(r"\b(hours?|hrs?|h+ mm|sleep|asleep|gio)\b")


@dataclass(frozen=True)
class Column:
    """What the rules go by."""

    name: str
    shapes: Mapping[Shape, Extent]
    plain: Extent
    filled: int
    different: float
    """How many different cells with letters it has."""
    asked: bool = False
    """A person, or an earlier table, made it a measurement."""
    beside_durations: bool = False

    def having(self, test: Callable[[Shape], bool]) -> Extent:
        return reduce(
            Extent.merge, (extent for shape, extent in self.shapes.items() if test(shape)), Extent()
        )


class Scaling(NamedTuple):
    unit: str
    factors: Mapping[str, float]
    """By the unit as written; the empty one is that of a number with none."""


def shared_sign(column: Column) -> str:
    """Return the unknown sign before every number, unless they are labels like Ô1 or Ô1.1."""
    signed = {shape: extent for shape, extent in column.shapes.items() if shape.form == Form.SIGNED}
    signs, extent = {shape.unit for shape in signed}, column.having(signed.__contains__)
    numbering = extent.smallest == 1.1 and extent.largest <= extent.cells
    amounts = any(shape.digits >= Kind.POINT for shape in signed) and not numbering
    everywhere = len(signs) == 1 and extent.cells >= MIN_SHARE * column.filled
    return signs.pop() if amounts and everywhere else ""


def commonest_unit(column: Column) -> str:
    """Return the unit in which the column is read.

    One "40%" or "12 g" among bare numbers may be on another scale; one "$5" is not.
    """
    if sign := shared_sign(column):
        return sign
    units: Counter[str] = Counter()
    for shape, extent in column.shapes.items():
        if not shape.form:
            units[shape.unit] += extent.cells
    unit, count = max(sorted(units.items()), key=lambda pair: pair[1], default=("", 0))
    return unit if count >= column.plain.cells or (unit in CURRENCIES and len(units) == 1) else ""


def never_detected(column: Column) -> Scaling | None:
    """A column with nothing but `ND<3`, `<0.5` or `BDL` has no measured value to analyse."""
    sure = column.having(lambda shape: shape.form in (Form.BELOW, Form.UNDETECTED)).cells
    perhaps = column.having(lambda shape: shape.form == Form.PERHAPS_UNDETECTED).cells
    return (
        Scaling("", {}) if sure and sure + perhaps == column.filled and not column.asked else None
    )


def classes(column: Column) -> Scaling | None:
    """Classes such as `10A` and `11A` are text, unlike a current of `16A`."""
    found = {
        shape.suffix
        for shape in column.shapes
        if shape.kind == Kind.WHOLE and not shape.currency
        if re.fullmatch(r"[A-Za-z]\d?", shape.suffix)
    }
    theirs = column.having(lambda shape: shape.kind == Kind.WHOLE and shape.suffix in found)
    if column.asked or theirs.cells < MIN_SHARE * column.filled:
        return None
    name, letters = words(column.name), {suffix[0] for suffix in found}
    by_itself = (
        letters <= set("ABCDEabc")
        and letters != {"C"}
        and theirs.largest <= LAST_SCHOOL_YEAR
        and not (_ELECTRIC.search(name) or names_quantity(column.name))
    )
    named = _CLASS.search(name) and not names_quantity(column.name)
    return Scaling("", {}) if by_itself or named else None


def durations(column: Column) -> Scaling | None:
    """Durations such as `4:45.60`, `1h 30m` and `PT4M13S` are read in seconds.
    Not times of day, ratios or a few repeated time points.

    A time of day looks the same, so 4:45 needs a further sign.
    """
    timed = column.having(lambda shape: shape.is_time)
    factors = seconds_by_unit(column)
    with_unit = column.having(lambda shape: not shape.form and shape.unit in factors)
    if not (timed.cells or len(set(factors.values())) > 1):
        return None
    name, forms = words(column.name), {shape.unit for shape in column.shapes}
    # Beside 1:02.15, a bare 58.32 is seconds. Beside 1h 30m, a bare 45 may be anything.
    bare = column.plain.largest == 0 or (
        column.plain.largest < MAX_BARE_TIME
        and timed.cells > 1
        and not forms & {clocks.SPAN, clocks.LONG}
    )
    mostly = timed.cells + with_unit.cells + column.plain.cells >= MIN_SHARE * column.filled
    if clocks.SPAN in forms or not timed.cells:
        signs = column.different > FEW_TIME_POINTS or column.filled < 2 * column.different
        signs |= clocks.LONG in forms
    else:
        past = (
            extent.largest >= PAST_ANY_CLOCK.get(shape.unit, math.inf)
            for shape, extent in column.shapes.items()
        )
        signs = clocks.LAP in forms or any(past) or column.beside_durations
    signs = (signs or bool(_DURATION.search(name))) and not _NO_DURATION.search(name)
    if not (column.asked or (signs and bare and mostly and timed.largest < math.inf)):
        return None
    factors |= dict.fromkeys((clocks.SHORT, clocks.LONG, clocks.LAP, clocks.SPAN), 1.0)
    if _IN_HOURS.search(name) and forms == {clocks.SHORT} and not column.plain.largest:
        factors[clocks.SHORT] = 60.0
    return Scaling("s", factors)


def multipliers(column: Column) -> Scaling | None:
    """`1.5K` or `$2M` beside `900`, or `850 triệu` beside `2,5 tỷ`, is multiplied out.
    Not `300 K`, `0.5M`, `1.5m`, or a column all in `tỷ`.

    A letter may also be kelvin, molar or metres.
    """
    split = {shape: split_multiplier(shape.currency, shape.suffix) for shape in column.shapes}
    many = {shape: parts for shape, parts in split.items() if parts.factor > 1}
    if not many:
        return None
    unit = max(many.items(), key=lambda pair: column.shapes[pair[0]].cells)[1].unit
    many = {shape: parts for shape, parts in many.items() if parts.unit == unit}
    sizes = {parts.factor for parts in many.values()}
    ones = column.having(lambda shape: shape.unit == unit and bool(shape.digits)).merge(
        column.plain
    )
    letters = {shape.suffix for shape, parts in many.items() if parts.is_letter}
    if letters and not any(shape.currency for shape in many):
        thousands = 1e3 in sizes and (ones.cells > 0 or not {" K"} >= letters)
        capitals = all(suffix.strip()[0].isupper() for suffix in letters)
        millions = capitals and (len(sizes) > 1 or ones.largest >= BESIDE_MILLIONS)
        if (sizes == {1e3} and _KELVIN.search(words(column.name))) or not (thousands or millions):
            return None
    elif not letters and len(sizes) == 1 and ones.largest < BESIDE_MILLIONS:
        return None
    if column.having(lambda shape: shape in many).cells + ones.cells < column.filled / 2:
        return None
    return Scaling(unit, {shape.unit: parts.factor for shape, parts in many.items()})


def percentages(column: Column) -> Scaling | None:
    """`45%` beside `0.52` is 0.45, and beside `52` it is 45."""
    percents, plain = (
        column.having(lambda shape: shape.unit == "%" and not shape.form),
        column.plain,
    )
    if not (0 < percents.largest < math.inf and 0 < plain.largest < math.inf):
        return None
    ratio = math.sqrt(percents.smallest / plain.smallest * percents.largest / plain.largest)
    if ratio > BETWEEN_READINGS and plain.smallest < 1 and plain.largest <= MAX_FRACTION:
        return Scaling("", {"%": 0.01})
    return Scaling("%", {}) if 1 / ALIKE < ratio < ALIKE and percents.cells < plain.cells else None


def seconds_by_unit(column: Column) -> dict[str, float]:
    return {
        shape.unit: clocks.SECONDS[part]
        for shape in column.shapes
        for part, names in clocks.TIME_UNITS.items()
        if shape.digits and re.fullmatch(names, shape.unit)
    }


class Multiplier(NamedTuple):
    factor: float
    unit: str
    is_letter: bool


def split_multiplier(currency: str, suffix: str) -> Multiplier:
    """Split off a multiplier: "$M" is a million of "$", and "tỷ đồng" a billion of "đồng"."""
    first, rest = re.findall(r"\s*([^\s/$€£₫]*)(.*)", suffix, re.DOTALL)[0]
    word = folded(first)
    if factor := _WORDS_FOR_MANY.get(word.removesuffix("s")) or _LETTERS_FOR_MANY.get(word):
        return Multiplier(factor, unit_of(currency, rest), len(word) == 1)
    return Multiplier(1.0, unit_of(currency, suffix), False)
