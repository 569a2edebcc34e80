"""What a cell is, told from its shape: "$1,204.50" has the shape "$9,999.99".

A million cells have a few dozen shapes, so each shape can be examined with care.
"""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

EXACT = "\u2063"
"""Follows a number that a workbook or frame held as a number: its point is a decimal point."""
PADDING = " \t\r\n\x00\x1a\xa0\u2009\u200b\u200e\u200f\u202f\u3000\ufeff" + EXACT
GROUPING = " \xa0\u2009\u202f'’"
DIGITS = rf"(?:\d(?:[\d.,{GROUPING}]*\d)?\.?|[.,]\d+)(?:[eE][-+−]?\d+)?"


class Kind(IntEnum):
    BLANK = 0
    MISSING = 1
    REMARK = 2
    """Stands where a number would: "<0.01", "ND"."""
    WORD = 3
    CODE = 4
    """A word with digits in it."""
    DATE = 5
    WHOLE = 6
    HUNDREDS = 7
    """Three digits: beside them, 1.234 is likely to be in the thousands."""
    ZERO_PADDED = 8
    STORED = 9
    POINT = 10
    """Only a decimal point explains it: 1.5, 1,234.5, 1,234,567."""
    COMMA = 11
    UNSURE_POINT = 12
    """1.234"""
    UNSURE_COMMA = 13


class Shape(NamedTuple):
    kind: Kind
    unit: str = ""
    negative: bool = False
    bare: bool = True
    """Nothing but a sign, digits, points and commas."""


_MINUS = r"\-−–‒‐‑－"
_CURRENCY = (
    r"(?:[A-Z]{1,2})?[$€£¥₫₹₩₽₺₱฿₪₦¢]|USD|EUR|GBP|VND|VNĐ|CHF|JPY|CNY|INR|AUD|CAD|Rs\.?|Rp\.?|RM"
)
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[+{_MINUS}])?\s*(?P<currency>{_CURRENCY})?\s*(?P<inner>[({_MINUS}])?"
    rf"(?P<digits>{DIGITS})(?P<after>-|\))?\s*"
    r"(?P<unit>(?:[^\W\d_]|[%‰°℃℉㎡$€£¥₫₹₩₽₺₱฿₪₦¢]|/(?=\D))"
    r"(?:[^\W\d_]|/\d{3} ?|[$€/°^·.]|\d(?!\d)| (?=\D)){0,15}?)?"
    r"(?P<close>\))?"
)
_FOOTNOTE_MARK = re.compile(
    r"(?:\s*(?:[*†‡]+|\(\*+\)|\[\w{1,2}\]|\([a-z]\))| [bepu]{1,3}"
    # A spread, or the letters of a significance test.
    r"|\s*(?:±|\+/-).*|(?<=\d) \([\d.,]+%?\)|(?:(?<=[.,]\d)|(?<=[.,]\d\d))[a-f]{1,4})$"
)
_MISSING = re.compile(
    rf"(?i)[{_MINUS}—.?_*:…/]+|n[./]?a\.?|[-+]?nan%?|nat|<na>|null|none|nil|missing|\\n|: [a-z]+"
    rf"|[+{_MINUS}]?(?:inf|infinity|∞)|#[a-z/0-9_ ]+[!?]|#n/a|#nv|#+|err:\d+|-?9\.#\w+"
    rf"|(?:{_CURRENCY})\s*-"
)
_REMARK = re.compile(
    r"(?i)[<>≤≥]=?\s*(?:[-\d.,].*|lo[dq]|dl)|n[./]?d\.?|b[dq]l|lo[dq]|trace|kph|unknown"
    r"|not (?:available|detected|measured|applicable)|no data|không có"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_CLOCK = r"\d\d?[:.h]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?\s*(?:[ap]m)?\s*(?:z|utc|[-+]\d\d:?\d\d)?"
_DATE = re.compile(
    rf"(?i)(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{{4}})"
    rf"|(?:\d\d?[- ])?{_MONTH}[- ]\d{{1,4}}(?:,? \d{{4}})?|\d\d?[- ]{_MONTH})(?:[ t]+{_CLOCK})?"
    r"|\d{4}[-/]\d\d|\d\d?/\d{4}|\d{4}[- ]?[qmw]\d\d?|q\d[- /]\d{4}"
    r"|\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s*(?:[ap]m)?"
)
_STYLES = tuple(
    (kind, re.compile(pattern))
    for kind, pattern in (
        (Kind.ZERO_PADDED, r"0\d\d+"),
        (Kind.HUNDREDS, r"9\d\d"),
        (Kind.WHOLE, r"\d+|\d{1,3}(?: \d{3})+"),
        (Kind.UNSURE_POINT, r"9\d{0,2}\.\d{3}"),
        (Kind.UNSURE_COMMA, r"9\d{0,2},\d{3}"),
        (Kind.POINT, r"(?:\d*|\d{1,3}(?: \d{3})+)\.\d*|9\d{0,2}(?:,\d\d\d?)*,\d{3}(?:\.\d*)?"),
        (Kind.COMMA, r"(?:\d*|\d{1,3}(?: \d{3})+),\d+|9\d{0,2}(?:\.\d{3})+(?:,\d+)?"),
    )
)
_SPACED = str.maketrans(dict.fromkeys(GROUPING, " "))
LONGEST_NUMBER = 400
"""The patterns would take quadratic time over longer cells."""
_DONG = ("₫", "đ", "vnd", "vnđ", "đồng")
_ORDINALS = ("st", "nd", "rd", "th")
# Arrow compiles a pattern at every call, and \pL would take longer than reading a small file.
_LETTERS = r"A-Za-z\x{c0}-\x{1fff}\x{3040}-\x{d7ff}"
# Everything else is plainly a word, which spares a column of names the patterns above.
_WORTH_A_LOOK = (
    rf"^\s*#|^[^{_LETTERS}]*(?:[{_LETTERS}]{{0,4}}[^{_LETTERS}]*(?:$|\d)"
    rf"|(?i:n.[ad]|inf|missing|trace|unknown|not? |không|{_MONTH}[- ]\d))"
)


@lru_cache(maxsize=4096)
def _examine(shape: str) -> Shape:
    text = shape.strip(PADDING)
    if not text.strip(",;|"):
        return Shape(Kind.BLANK)
    if shape.endswith(EXACT):
        return Shape(Kind.STORED, negative=text.startswith("-"))
    if len(text) > LONGEST_NUMBER:
        return Shape(Kind.WORD)
    for kind, pattern in ((Kind.MISSING, _MISSING), (Kind.REMARK, _REMARK), (Kind.DATE, _DATE)):
        if pattern.fullmatch(text):
            return Shape(kind)
    return _number(text) or Shape(Kind.CODE if re.search(r"\d", text) else Kind.WORD)


def _number(text: str) -> Shape | None:
    plain = unicodedata.normalize("NFC", _FOOTNOTE_MARK.sub("", text))
    plain = plain.strip("'") if plain.startswith("'") else plain.removeprefix("~")
    found = _NUMBER.fullmatch(plain.removeprefix('="').removesuffix('"'))
    if not found:
        return None
    marks = [found[part] or "" for part in ("open", "sign", "inner", "after", "close")]
    negations = sum(mark not in ("", "+", ")") for mark in marks)
    unit = ((found["currency"] or "") + (found["unit"] or "")).casefold()
    if marks.count("(") != marks.count(")") or negations > 1 or unit in _ORDINALS:
        return None
    mantissa, _, exponent = found["digits"].translate(_SPACED).lower().partition("e")
    kind = next((kind for kind, style in _STYLES if style.fullmatch(mantissa)), None)
    if kind is None or not mantissa.isascii():
        return None
    if exponent:
        kind = Kind.COMMA if kind in (Kind.COMMA, Kind.UNSURE_COMMA) else Kind.POINT
    elif unit in _DONG and kind >= Kind.UNSURE_POINT:
        # The đồng has no fractions.
        kind = Kind.COMMA if kind == Kind.UNSURE_POINT else Kind.POINT
    singular = unit.removesuffix("s") if len(unit) > 3 else unit
    bare = re.fullmatch(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?", text) is not None
    return Shape(kind, singular, negations == 1, bare)


def _outlines(cells: pa.Array) -> pa.Array:
    """Every digit becomes 9, except a zero that starts a run of digits."""
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int64)[cells.offset : cells.offset + len(cells) + 1]
    letters = np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]
    starts = starts - starts[0]
    digit = letters - np.uint8(ord("0")) < 10
    follows_digit = np.concatenate([[False], digit])
    follows_digit[starts] = False
    nine = digit & (follows_digit[:-1] | (letters != ord("0")))
    outline = letters + nine * (np.uint8(ord("9")) - letters)
    return pa.LargeStringArray.from_buffers(len(cells), pa.py_buffer(starts), pa.py_buffer(outline))


class Shapes(NamedTuple):
    """The distinct shapes, and which one each cell has."""

    distinct: list[Shape]
    of_cell: NDArray[np.intp]

    @property
    def kinds(self) -> NDArray[np.uint8]:
        return np.array([shape.kind for shape in self.distinct], np.uint8)[self.of_cell]


def shapes_of(cells: pa.Array) -> Shapes:
    """The shapes of a large_string array without nulls, in its order."""
    encoded = _outlines(cells).dictionary_encode()
    outlines = encoded.dictionary
    worth = pc.match_substring_regex(outlines, _WORTH_A_LOOK)
    distinct = [Shape(Kind.WORD), Shape(Kind.CODE)]
    distinct += map(_examine, outlines.filter(worth).to_pylist())
    place = np.asarray(pc.match_substring_regex(outlines, r"\d")).astype(np.intp)
    place[np.asarray(worth)] = np.arange(2, len(distinct))
    return Shapes(distinct, place[np.asarray(encoded.indices)])


def is_number(kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return kinds >= Kind.WHOLE


def is_text(kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return (kinds >= Kind.WORD) & (kinds <= Kind.DATE)


def values_of(cells: pa.Array, shapes: Shapes, comma: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The numbers in cells that all hold one; `comma` marks those with a decimal comma."""
    values = np.empty(len(cells))
    bare = np.array([shape.bare for shape in shapes.distinct])[shapes.of_cell]
    for group in range(4):
        has_comma, is_bare = divmod(group, 2)
        chosen = (comma == has_comma) & (bare == is_bare)
        if not chosen.any():
            continue
        text = pc.utf8_trim(cells if chosen.all() else cells.filter(chosen), PADDING)
        if not is_bare:
            text = pc.extract_regex(text, rf"^(?:\D*Rs\.|\D*Rp\.)?\D*?(?P<n>{DIGITS})").field("n")
            text = pc.replace_substring_regex(text, f"[{GROUPING}]", "")
            text = pc.replace_substring(text, "−", "-")
        text = pc.replace_substring(text, "." if has_comma else ",", "")
        if has_comma:
            text = pc.replace_substring(text, ",", ".")
        values[chosen] = pc.cast(text, pa.float64())
    negative = np.array([shape.negative for shape in shapes.distinct])[shapes.of_cell]
    return np.negative(values, out=values, where=negative & ~bare)
