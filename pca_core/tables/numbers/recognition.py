"""What a cell is, told from its outline: "$1,204.50" has the outline "$9,999.99".

A million cells have a few dozen outlines, so each can be examined with care.
"""

import re
import unicodedata
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_core.tables.numbers.clocks import LAP, SPAN, clock_unit
from pca_core.tables.numbers.shapes import (
    DIGITS,
    GROUPING,
    PADDING,
    Form,
    Kind,
    Shape,
    Shapes,
    unit_of,
)

_MINUS = r"\-−–‒‐‑－"
_CURRENCY = (
    r"(?:[A-Z]{1,2})?[$€£¥₫₹₩₽₺₱฿₪₦¢]|USD|EUR|GBP|VND|VNĐ|CHF|JPY|CNY|INR|AUD|CAD|Rs\.?|Rp\.?|RM"
)
# A wrong code page can turn a letter of a unit into any sign beyond ASCII.
_IN_UNIT = rf"[A-Za-z]|[^\x00-\x7f\s\d{_MINUS}—±×÷≤≥…’′″]"
_USUAL_UNIT = re.compile(r"[\w\s%‰°℃℉㎡$€£¥₫₹₩₽₺₱฿₪₦¢/^·.]*")
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[+{_MINUS}])?\s*(?P<currency>{_CURRENCY})?\s*(?P<inner>[({_MINUS}])?"
    rf"(?P<digits>{DIGITS})(?P<after>-|\))?(?P<gap>\s*)"
    rf"(?P<unit>(?:{_IN_UNIT}|[%$]|/(?=\D))"
    rf"(?:{_IN_UNIT}|/\d{{3}} ?|[$/^.]|\d(?!\d)| (?=\D)){{0,15}}?)?"
    r"(?P<close>\))?"
)
_SIGNED = re.compile(
    rf"(?P<before>[(+{_MINUS}]?)(?P<sign>[^\x00-\x7f\s\d{_MINUS}—±×÷≤≥≈…№§]{{1,3}})(?P<number>.+)"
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
_DASH = re.compile(rf"(?:(?:{_CURRENCY})\s*)?[{_MINUS}—]+")
_LIMIT = r"(?:l?lo[dqr]|m?dl|m?rl|ql|ld|lq|detection limit)"
_UNDETECTED = (
    rf"(?:<|≤|below)\s*{_LIMIT}|b\.?[dq]\.?l\.?|bl[dq]|blo[dq]|lo[dq]|kph"
    r"|not? detected|non-?detect|undetected|below detection|không phát hiện"
)
_ND = r"n[./]?d\.?"
_BOUNDS = tuple(
    (kind, form, re.compile(pattern, re.IGNORECASE))
    for kind, form, pattern in (
        (Kind.REMARK, Form.UNDETECTED, _UNDETECTED),
        (Kind.REMARK, Form.PERHAPS_UNDETECTED, rf"{_ND}|trace"),
        (Kind.REMARK, Form.BELOW, rf"(?:(?:{_UNDETECTED}|{_ND})\s*)?[<≤]=?\s*(?P<number>.+)"),
        (
            Kind.REMARK,
            Form.BELOW,
            rf"(?!lo)(?:{_UNDETECTED}|{_ND})\s*\((?:{_LIMIT})?[\s=:<]*(?P<number>.+)\)",
        ),
        (Kind.REMARK, Form.ABOVE, r"[>≥]=?\s*(?P<number>.+)"),
        (Kind.CODE, Form.ABOVE, r"(?P<number>\d[\d.,]*)\+"),
    )
)
_REMARK = re.compile(
    r"(?i)[<>≤≥]=?\s*(?:[-\d.,].*|u?lo[dq]|dl)|unknown"
    r"|not (?:available|measured|applicable)|no data|không có"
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
_BARE = re.compile(r"[-+]?[0-9]*[.,]?[0-9]*(?:[eE][-+]?[0-9]+)?")
_SPACED = str.maketrans(dict.fromkeys(GROUPING, " "))
MAX_NUMBER_LENGTH = 400
"""The patterns would take quadratic time over longer cells."""
_DONG = re.compile(r"[₫đðрþţю]|vn[dđðр]|đồng")
"""The bytes of đ and ₫ show as the other letters in other code pages."""
_ORDINALS = ("st", "nd", "rd", "th")
# Arrow compiles a pattern at every call, and \pL would take longer than reading a small file.
_LETTERS = r"A-Za-z\x{c0}-\x{1fff}\x{3040}-\x{d7ff}"
# Everything else is plainly a word, which spares a column of names the patterns above.
_WORTH_A_LOOK = (
    rf"^\s*#|^[^{_LETTERS}]*(?:[{_LETTERS}]{{0,4}}[^{_LETTERS}]*(?:$|\d)"
    rf"|(?i:n.[ad]|inf|missing|trace|kph|b[dq]l|unknown|undet|non-?det|not? |below|detection|kh[oô]"
    rf"|{_MONTH}[- ]\d))"
)


@lru_cache(maxsize=4096)
def _examine(shape: str) -> Shape:
    text = shape.strip(PADDING)
    if not text.strip(",;|"):
        return Shape(Kind.BLANK)
    if len(text) > MAX_NUMBER_LENGTH:
        return Shape(Kind.WORD)
    found = _recognise(unicodedata.normalize("NFC", text))
    if found.digits and _BARE.fullmatch(shape):
        return found._replace(bare=True)
    return found if _USUAL_UNIT.fullmatch(found.suffix) else found._replace(misread=True)


def _recognise(text: str) -> Shape:
    if _MISSING.fullmatch(text):
        return Shape(Kind.MISSING, dash=_DASH.fullmatch(text) is not None)
    if bound := _bound(text):
        return bound
    if _REMARK.fullmatch(text):
        return Shape(Kind.REMARK)
    is_date = _DATE.fullmatch(text) is not None
    if unit := clock_unit(text):
        form = {LAP: Form.LAP, SPAN: Form.SPAN}.get(unit, Form.CLOCK)
        return Shape(Kind.DATE if is_date else Kind.CODE, unit, form=form)
    if is_date:
        return Shape(Kind.DATE)
    word = Shape(Kind.CODE if re.search(r"\d", text) else Kind.WORD)
    return _number(text) or _signed(text) or word


def _signed(text: str) -> Shape | None:
    """Return the shape of a number after an unknown sign. Its column decides if it is one."""
    found = _SIGNED.fullmatch(text)
    number = found and _number(f"{found['before']}${found['number']}")
    if not found or not number or number.suffix:
        return None
    sign = found["sign"]
    return number._replace(
        kind=Kind.CODE, unit=unit_of(sign, ""), form=Form.SIGNED, currency=sign, misread=True
    )


def _bound(text: str) -> Shape | None:
    for kind, form, pattern in _BOUNDS:
        if not (found := pattern.fullmatch(text)):
            continue
        if not pattern.groups:
            return Shape(kind, form=form)
        if number := _number(found["number"]):
            return number._replace(kind=kind, form=form)
    return None


def _number(text: str) -> Shape | None:
    plain = _FOOTNOTE_MARK.sub("", text)
    plain = plain.strip("'") if plain.startswith("'") else plain.removeprefix("~")
    found = _NUMBER.fullmatch(plain.removeprefix('="').removesuffix('"'))
    if not found:
        return None
    marks = [found[part] or "" for part in ("open", "sign", "inner", "after", "close")]
    negations = sum(mark not in ("", "+", ")") for mark in marks)
    currency = found["currency"] or ""
    suffix = found["gap"][:1] + found["unit"] if found["unit"] else ""
    unit = unit_of(currency, suffix)
    if marks.count("(") != marks.count(")") or negations > 1 or unit in _ORDINALS:
        return None
    mantissa, _, exponent = found["digits"].translate(_SPACED).lower().partition("e")
    kind = next((kind for kind, style in _STYLES if style.fullmatch(mantissa)), None)
    if kind is None or not mantissa.isascii():
        return None
    if exponent and kind < Kind.STORED:
        kind = Kind.STORED  # 1E-05 is written alike with either mark.
    elif exponent:
        kind = Kind.COMMA if kind in (Kind.COMMA, Kind.UNSURE_COMMA) else Kind.POINT
    elif _DONG.fullmatch(unit) and kind >= Kind.UNSURE_POINT:
        # The đồng has no fractions.
        kind = Kind.COMMA if kind == Kind.UNSURE_POINT else Kind.POINT
    return Shape(kind, unit, negations == 1, digits=kind, currency=currency, suffix=suffix)


def bytes_of(cells: pa.Array) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Return where each cell of a large_string array starts, and the bytes of them all."""
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int64)[cells.offset : cells.offset + len(cells) + 1]
    letters = np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]
    return starts - starts[0] if starts[0] else starts, letters


def _outlines(cells: pa.Array) -> pa.Array:
    """Turn every digit into 9, except a zero that starts a run of digits."""
    starts, letters = bytes_of(cells)
    outline = letters - np.uint8(ord("0"))
    digit = outline < 10
    nine = np.concatenate([[False], digit])
    nine[starts] = False
    nine = nine[:-1]
    # In place, since fresh arrays of this size cost more than the arithmetic.
    np.logical_or(nine, outline, out=nine)
    nine &= digit
    np.subtract(9, outline, out=outline)
    outline *= nine.view(np.uint8)
    outline += letters
    return pa.LargeStringArray.from_buffers(len(cells), pa.py_buffer(starts), pa.py_buffer(outline))


def shapes_of(cells: pa.Array) -> Shapes:
    """Return the shapes of a large_string array without nulls, in its order."""
    encoded = _outlines(cells).dictionary_encode()
    outlines = encoded.dictionary
    worth = pc.match_substring_regex(outlines, _WORTH_A_LOOK)
    distinct = {Shape(Kind.WORD): 0, Shape(Kind.CODE): 1}
    examined = map(_examine, outlines.filter(worth).to_pylist())
    place = np.asarray(pc.match_substring_regex(outlines, r"\d")).astype(np.intp)
    place[np.asarray(worth)] = [distinct.setdefault(shape, len(distinct)) for shape in examined]
    place = place.astype(np.min_scalar_type(len(distinct)))
    return Shapes(list(distinct), np.asarray(pa.array(place).take(encoded.indices)))
