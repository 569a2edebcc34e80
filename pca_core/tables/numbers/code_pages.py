"""A code page can only be guessed, so no number may depend on the guess.

Read by the wrong one, "£12.50" is "Ł12.50". The text stays as it was decoded; what stands beside a
number is only looked up under the other spellings that its bytes would have.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from pca_core.tables.vocabulary import folded

_READ_AS = ("cp1252", "cp1250", "cp1251", "cp1258", "cp932", "cp949", "gb18030")
_WRITTEN_IN = ("cp1252", "cp1258", "utf-8")
_SYMBOLS = frozenset(
    ("£", "€", "¥", "¢", "₫", "đ", "±", "‰", "°", "°C", "°F", "m²", "m³", "cm²", "cm³", "km²")
) | {f"µ{unit}" for unit in ("g", "l", "L", "m", "M", "s", "S", "mol")}
_RUN = re.compile(r"[^\d\s!-@\[-`{-~]+")
"""Letters and signs, up to a digit, a space or ASCII punctuation."""


def spellings(text: str) -> Iterator[str]:
    """The text itself, then what it may have been."""
    yield text
    for read_as in () if text.isascii() else _READ_AS:
        for written_in in _WRITTEN_IN:
            with suppress(UnicodeError):
                yield text.encode(read_as).decode(written_in)


def folded_spellings(text: str) -> Iterator[str]:
    return map(folded, spellings(text))


def with_true_symbols(text: str) -> str:
    return text if text.isascii() else _RUN.sub(lambda run: _true_symbol(run[0]), text)


@lru_cache(maxsize=1024)
def _true_symbol(run: str) -> str:
    return next((it for it in spellings(run) if it in _SYMBOLS), run)
