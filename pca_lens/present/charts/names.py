"""Long names made short, in such a way that they can still be told apart."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

_WORD_START = re.compile(r"(?<=[\s_./])(?=[^\s_./])")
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
    words = {name: _WORD_START.split(name) for name in names}
    uses = Counter(word for parts in words.values() for word in set(map(_bare, parts)))
    short = {name: _without_shared_ends(parts, uses, length) for name, parts in words.items()}
    for text, count in Counter(short.values()).items():
        if count > 1:
            alike = [name for name in short if short[name] == text]
            short |= _from_the_difference(alike, length)
    seen: Counter[str] = Counter()
    for name, text in short.items():
        seen[text] += 1
        short[name] = text if seen[text] == 1 else f"{text} ({seen[text]})"
    return [short[name] for name in names]


def _bare(word: str) -> str:
    return word.strip(_BETWEEN_WORDS)


def _without_shared_ends(words: list[str], uses: Counter[str], length: int) -> str:
    text, counts = "".join(words), [uses[_bare(word)] for word in words]
    for common in sorted(set(counts), reverse=True)[:-1]:
        if len(text) <= length:
            break
        rarer = [at for at, count in enumerate(counts) if count < common]
        first, last = rarer[0], rarer[-1] + 1
        core = "".join(words[first:last])
        text = "…" * (first > 0) + (f"{_bare(core)}…" if last < len(words) else core)
    return shortened(text, length)


def _from_the_difference(names: list[str], length: int) -> dict[str, str]:
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    start = max(len(list(shared)) - LEAD_IN, 0)
    rests = {name: "…" * (start > 0) + name[start:] for name in names}
    return {
        name: rest if len(rest) <= length else f"{rest[: length - 1]}…"
        for name, rest in rests.items()
    }
