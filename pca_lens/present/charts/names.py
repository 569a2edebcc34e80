"""Long names made short, so that they keep their subject and can still be told apart."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import count, takewhile

_WORD_START = re.compile(r"(?<=[\s_./])(?=[^\s_./])")
_GRID_ROW = re.compile(r"([^\[]+) \[(.+)\]")
_UNIT = re.compile(r"(?<=\S)\s*[(\[][^()\[\]]*[)\]]$")
_BETWEEN_WORDS = " _./,:;"
LEAD_IN = 3
"""Characters kept before the first one that differs, so that a number is not cut in two."""
MIN_FRAME_SHARE = 0.75
"""Words that so many of the names begin or end with are the table's subject, not a column's."""


def shortened(text: str, length: int) -> str:
    """Drop a unit in brackets, then words from the middle: long names tend to differ at the end."""
    if len(text) <= length:
        return text
    if len(bare := _UNIT.sub("", text)) < length:
        return f"{bare}…"
    words = _WORD_START.split(bare)
    endings = ("".join(words[start:]) for start in range(1, len(words)))
    no_words = bare[-(length // 3) :] if len(words) == 1 else ""
    tail = next((ending for ending in endings if len(ending) <= length // 3), no_words)
    return f"{bare[: length - len(tail) - 1].rstrip()}…{tail}"


def shortened_apart(names: Sequence[str], length: int) -> list[str]:
    """Cut what nearly all names share, then middles. Names that differ never come out alike."""
    names = _grid_rows(names, length)
    cores = {name: name for name in names}
    if max(map(len, names), default=0) > length:
        cores = _without_frame(list(cores))
    short = {name: shortened(core, length) for name, core in cores.items()}
    for text, uses in Counter(short.values()).items():
        if uses > 1:
            alike = [name for name in short if short[name] == text]
            short |= _around_the_difference(alike, length)
    seen: Counter[str] = Counter()
    for name, text in short.items():
        seen[text] += 1
        short[name] = text if seen[text] == 1 else f"{text} ({seen[text]})"
    return [short[name] for name in names]


def wrapped(text: str, width: int) -> list[str]:
    """Break a text into the fewest lines of about `width` characters, evenly filled."""
    lines = -(-len(text) // width)
    if lines <= 1:
        return [text]
    widths = count(-(-len(text) // lines))
    trials = (textwrap.wrap(text, each, break_long_words=each >= width) for each in widths)
    return next(
        found
        for found in trials
        if len(found) <= lines and max(map(len, found), default=0) <= 1.5 * width
    )


def text_width(text: str, size: float = 12) -> float:
    """Estimate a line's width in pixels, for the wide font that stands in where Arial is absent."""
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in "MWm@%…—" or unicodedata.east_asian_width(character) in "WF":
        return 0.98
    if character in " .,:;!'|/()[]-fijlrtI":
        return 0.35
    return 0.73 if character.isupper() or character in "w&" else 0.63


def _grid_rows(names: Sequence[str], length: int) -> Sequence[str]:
    """Of a form's long "Heading [row]", keep the row. A unit in brackets is no such row."""
    grid = {name: found.groups() for name in names if (found := _GRID_ROW.fullmatch(name))}
    headings = Counter(heading for heading, _row in grid.values())
    rows = Counter([*(row for _heading, row in grid.values()), *names])
    too_long = {heading for name, (heading, _row) in grid.items() if len(name) > length}
    alone = {
        name: row
        for name, (heading, row) in grid.items()
        if heading in too_long and headings[heading] > 1 and rows[row] == 1
    }
    return [alone.get(name, name) for name in names]


def _without_frame(names: list[str]) -> dict[str, str]:
    """Cut the words that nearly all names start or end with. Names that fit are cut alike."""
    words = {name: _WORD_START.split(name) for name in names}
    head = "".join(_shared_start(list(words.values())))
    tail = "".join(_shared_start([parts[::-1] for parts in words.values()])[::-1])
    cores = {}
    for name in names:
        core = name.removeprefix(head)
        core = "…" + core if head and core != name else core
        if tail and core.endswith(tail) and core.removesuffix(tail).strip("…"):
            core = core.removesuffix(tail).rstrip(_BETWEEN_WORDS) + "…"
        cores[name] = core
    return cores


def _shared_start(names: list[list[str]]) -> list[str]:
    """Return the longest run of first words that nearly all names share and go on from."""
    start: list[str] = []
    needed = max(MIN_FRAME_SHARE * len(names), 2)
    while following := Counter(words[len(start)] for words in names if len(words) > len(start) + 1):
        word, uses = following.most_common(1)[0]
        if uses < needed:
            break
        names = [words for words in names if words[len(start) : len(start) + 1] == [word]]
        start.append(word)
    return start


def _around_the_difference(names: list[str], length: int) -> dict[str, str]:
    """Keep the names' beginning, which is their subject, and the place where they part."""
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    start, subject = max(len(list(shared)) - LEAD_IN, 0), length // 2
    lead = f"{names[0][:subject].rstrip()}…" if start > subject else names[0][:start]
    rests = {name: lead + name[start:] for name in names}
    return {
        name: rest if len(rest) <= length else f"{rest[: length - 1]}…"
        for name, rest in rests.items()
    }
