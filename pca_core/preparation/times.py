"""A column of dates, years or numbered waves, as numbers that grow with time."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.tables import parse_dates

DATES_TRIED = 2000


class Times(NamedTuple):
    values: Floats
    """NaN for a blank or unreadable cell."""
    are_dates: bool
    """Whether the values are seconds since 1970."""


def read_times(cells: pd.Series) -> Times:
    """Read the cells in the first way that takes them all, or else in that which takes most."""
    if pd.api.types.is_numeric_dtype(cells):
        return Times(cells.to_numpy(np.float64), False)
    codes, distinct = pd.factorize(cells)
    if all(str(text).isdecimal() for text in distinct):
        return Times(np.array([*distinct.tolist(), np.nan], np.float64)[codes], False)
    texts, best = pd.Series(distinct).astype("str"), Times(np.full(len(distinct), np.nan), False)
    for read in (_numbers, _iso_dates, _numbered_words, _dates):
        found = read(texts)
        if found and np.isfinite(found.values).sum() > np.isfinite(best.values).sum():
            best = found
        if np.isfinite(best.values).all():
            break
    return Times(np.append(best.values, np.nan)[codes], best.are_dates)


def _numbers(texts: pd.Series) -> Times | None:
    if pd.to_numeric(texts.head().str.replace(",", "."), errors="coerce").isna().all():
        return None
    if texts.str.fullmatch(r"(0?[1-9]|1[012])\.(19|20)\d\d").all():
        return _dates(texts.str.replace(".", "/"))
    numbers = pd.to_numeric(texts.str.replace(",", "."), errors="coerce")
    return Times(numbers.to_numpy(np.float64), False)


def _iso_dates(texts: pd.Series) -> Times | None:
    if not texts.head().str.match(r"\d{4}-").any():
        return None
    moments = pd.to_datetime(texts, cache=False, format="ISO8601", errors="coerce", utc=True)
    return Times(_seconds(moments.dt.tz_localize(None)), True)


def _numbered_words(texts: pd.Series) -> Times | None:
    """Read "wave 2" or "T10", where every cell has the same words around its number."""
    if not texts.str.fullmatch(r"\D*\d+\D*").all():
        return None
    parts = texts.str.extract(r"(\D*)(\d+)(\D*)")
    return (
        Times(parts[1].to_numpy(np.float64), False) if parts[[0, 2]].nunique().max() < 2 else None
    )


def _dates(texts: pd.Series) -> Times:
    """Where both orders of day and month read every date, the evener series is the one meant."""

    def faults(seconds: Floats) -> tuple[int, float]:
        steps = np.diff(np.unique(seconds[~np.isnan(seconds)]))
        # The first days of twelve months are not the first twelve days of a year.
        starts = pd.to_datetime(seconds, unit="s").is_month_start.all()
        unevenness = steps.max() / steps.min() if len(steps) and not starts else 0
        return int(np.isnan(seconds).sum()), unevenness

    def read(some: pd.Series, day_first: bool) -> Floats:
        return _seconds(parse_dates(some, day_first))

    if len(texts) > 2 * DATES_TRIED:
        # An order that fails on more of a few dates than the other does on all need not go on.
        few = texts.sample(DATES_TRIED, random_state=0)
        failures = {first: np.isnan(read(few, first)).sum() for first in (True, False)}
        likelier = bool(failures[True] <= failures[False])
        if failures[not likelier] > failures[likelier]:
            seconds = read(texts, likelier)
            if np.isnan(seconds).sum() < failures[not likelier]:
                return Times(seconds, True)
    return Times(min((read(texts, first) for first in (True, False)), key=faults), True)


def _seconds(moments: pd.Series) -> Floats:
    return np.asarray((moments.dt.as_unit("us") - np.datetime64(0, "us")).dt.total_seconds())
