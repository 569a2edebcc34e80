"""Dates and times, as a table writes them, turned into moments."""

import re
from contextlib import suppress

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b"
_DATE_LETTERS = 11
"""As many as `_YEAR_LAST` looks at."""
_QUARTER = r"(?i)^(?:\d{4}|\d\d)-?q[1-4]$|^[1-4]q-?(?:\d{4}|\d\d)$"
_REWRITINGS = (
    (r"^(\d\d?)/(\d{4})$", r"\2-\1"),
    (r"(?i)^(q\d)[- /](\d{4})$", r"\2\1"),
    # Years of two digits, as POSIX reads them.
    (r"^((?:69|[7-9]\d)-\d+-)", r"19\1"),
    (r"^(\d\d-\d+-)", r"20\1"),
    (r"(\d)h(\d\d)", r"\1:\2"),
    # A time is taken as its clock showed it.
    (r"(?i)(:\d\d(?:\.\d+)?)\s*(?:z|utc|[-+]\d\d:?\d\d)$", r"\1"),
)


def parse_dates(texts: pd.Series, day_first: bool) -> pd.Series:
    """Return each text's moment, or NaT. `day_first` says how 01/02/2020 is read."""
    texts = _year_first(texts, day_first)
    if texts.str.contains("q", case=False, regex=False).any():
        texts = texts.str.replace(_QUARTER, _first_month, regex=True)
    moments = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    # Names of months and bare times need the slow parser.
    others = texts[moments.isna()]
    others = others[others.str.contains(r"[A-Za-z]|^\d\d?:")]
    moments = moments.fillna(pd.to_datetime(others, format="mixed", errors="coerce", utc=True))
    return moments.dt.tz_localize(None).dt.as_unit("us")


def parse_period(text: str, day_first: bool) -> pd.Period | None:
    """Return the whole year, month, day or minute that a text names, or None if it names none."""
    texts = pd.Series([text], dtype="str")
    is_decimal = re.fullmatch(r"\d+\.\d+", text)
    if is_decimal or not re.search(r"\d", text) or parse_dates(texts, day_first).isna().all():
        return None
    try:
        return pd.Period(_year_first(texts, day_first).iloc[0])
    except (ValueError, OverflowError):
        return None


def _first_month(quarter: re.Match[str]) -> str:
    with suppress(ValueError):  # There is no year 0.
        return str(pd.Period(quarter[0], "Q").asfreq("M", "start"))
    return ""


def _year_first(texts: pd.Series, day_first: bool) -> pd.Series:
    texts = texts.astype("str").str.strip()
    # Rewriting is slow, and many timestamps share a day.
    codes, days = pd.factorize(texts.str[:_DATE_LETTERS], use_na_sentinel=False)
    days = days.str.replace(_YEAR_LAST, r"\3-\2-\1" if day_first else r"\3-\1-\2", regex=True)
    texts = pd.Series(days.take(codes), texts.index, name=texts.name) + texts.str[_DATE_LETTERS:]
    for pattern, replacement in _REWRITINGS:
        if pc.any(pc.match_substring_regex(pa.array(texts), pattern)).as_py():
            texts = texts.str.replace(pattern, replacement, regex=True)
    return texts
