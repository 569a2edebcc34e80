"""Long names made short, in such a way that they can still be told apart."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

_WORD_START = re.compile(r"(?<=[\s_./])(?=[^\s_./])")
_GRID_ROW = re.compile(r"([^\[]+) \[(.+)\]")
_BETWEEN_WORDS = " _./,:;"
LEAD_IN = 3
"""Characters kept before the first one that differs, so that a number is not cut in two."""


def shortened(text: str, length: int) -> str:
    """Cut from the middle: long names tend to differ at their ends."""
    if len(text) <= length:
        return text
    tail = length // 3
    return f"{text[: length - tail - 1].rstrip()}…{text[-tail:].lstrip()}"


def shortened_apart(names: Sequence[str], length: int) -> list[str]:
    """What the names share goes first. Names that differ never come out alike."""
    names = _grid_rows(names, length)
    words = {name: _WORD_START.split(name) for name in names}
    uses = Counter(word for parts in words.values() for word in set(map(_bare, parts)))
    cuts = {name: _shared_ends(parts, uses, length) for name, parts in words.items()}
    # A name that fits is cut like the rest of its family, or it would seem to be of another kind.
    usual = statistics.mode([cut for cut in cuts.values() if any(cut)] or [("", "")])
    family = [name for name in cuts if _has_ends(name, *usual)]
    if 2 * len(family) > len(cuts):
        cuts |= {name: usual for name in family if not any(cuts[name])}
    short = {name: shortened(_without(name, *cut), length) for name, cut in cuts.items()}
    for text, count in Counter(short.values()).items():
        if count > 1:
            alike = [name for name in short if short[name] == text]
            short |= _from_the_difference(alike, length)
    seen: Counter[str] = Counter()
    for name, text in short.items():
        seen[text] += 1
        short[name] = text if seen[text] == 1 else f"{text} ({seen[text]})"
    return [short[name] for name in names]


def _grid_rows(names: Sequence[str], length: int) -> Sequence[str]:
    """Of a form's long "Heading [row]", the row. A unit in brackets is no such row."""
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


def _bare(word: str) -> str:
    return word.strip(_BETWEEN_WORDS)


def _shared_ends(words: list[str], uses: Counter[str], length: int) -> tuple[str, str]:
    """The commonest words at either end, and more of them until the rest fits."""
    head = tail = ""
    counts = [uses[_bare(word)] for word in words]
    for common in sorted(set(counts), reverse=True)[:-1]:
        if len(_without("".join(words), head, tail)) <= length:
            break
        rarer = [at for at, count in enumerate(counts) if count < common]
        head, tail = "".join(words[: rarer[0]]), "".join(words[rarer[-1] + 1 :])
    return head, tail


def _has_ends(name: str, head: str, tail: str) -> bool:
    return name.startswith(head) and name.endswith(tail) and len(name) > len(head + tail)


def _without(name: str, head: str, tail: str) -> str:
    core = name.removeprefix(head).removesuffix(tail)
    return "…" * bool(head) + (f"{_bare(core)}…" if tail else core)


def _from_the_difference(names: list[str], length: int) -> dict[str, str]:
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    start = max(len(list(shared)) - LEAD_IN, 0)
    rests = {name: "…" * (start > 0) + name[start:] for name in names}
    return {
        name: rest if len(rest) <= length else f"{rest[: length - 1]}…"
        for name, rest in rests.items()
    }
