"""People's text stays text: the one place for each medium that would interpret it."""

import html
import re

_WORD_JOINER = "\u2060"

_MARKDOWN_SYNTAX = re.compile(
    r"""[\\`*\[\]<>&~$|#]
    | (?<![^\W_])_ | _(?![^\W_])   # an underscore inside a word is harmless
    | ^[-+=]                       # would start a list
    | (?<=\d)[.)](?=\s|$)          # would start a numbered list""",
    re.VERBOSE,
)
# Streamlit makes links, emoji and arrows out of text that is already unescaped, so those
# patterns are broken up with an invisible character instead.
_MARKDOWN_AUTOMATIC = re.compile(
    r"(?<=:)(?=\S) | (?=@) | (?<=www)(?=\.) | (?<=[-<>~])(?=[-=>])", re.VERBOSE | re.IGNORECASE
)
# Besides HTML: % starts a hover field, $ starts TeX, and Streamlit rewrites some #colours.
_PLOTLY_ENTITIES = str.maketrans({sign: f"&#{ord(sign)};" for sign in "&<>%$#"})
_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
# What XML cannot hold, and an underscore that would pass for the start of its stand-in.
_NOT_FOR_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
MAX_CELL_LENGTH = 32_767


def for_markdown(text: str) -> str:
    one_line = " ".join(text.split())
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", _MARKDOWN_AUTOMATIC.sub(_WORD_JOINER, one_line))


def for_plotly(text: str) -> str:
    return " ".join(text.split()).translate(_PLOTLY_ENTITIES)


def for_csv(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _is_like_formula(text) else text


def for_workbook(text: str) -> str:
    """Return the XML of a cell's text, as far as Excel takes it."""
    coded = _NOT_FOR_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:MAX_CELL_LENGTH])
    return html.escape(coded, quote=False)


def for_grid(text: str) -> str:
    """Guard formula-like text invisibly, since a grid can be copied into a spreadsheet."""
    return _WORD_JOINER + text if _is_like_formula(text) else text


def _is_like_formula(text: str) -> bool:
    return bool(_FORMULA_START.match(text)) and not _PLAIN_NUMBER.fullmatch(text)


def for_terminal(text: str) -> str:
    """Replace the control characters by which text would steer the terminal."""
    return _CONTROL.sub(" ", text)
