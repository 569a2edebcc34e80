"""Which columns are measurements, and what the others are."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.notices import Nn_, Notice, Value
from pca_core.tables import vocabulary as naming
from pca_core.tables.meaning.column_stats import EDGE_ROWS, ColumnStats
from pca_core.tables.numbers import measure_anyway
from pca_core.tables.options import Role

Reason: TypeAlias = Literal["identifier", "date", "class", "unnamed"]
"""Why a column of numbers is not a measurement."""

SHORTEST_COUNTER = 8
ROWS_SAMPLED = 20_000
_CALENDAR = {"month": 12, "thang": 12, "quarter": 4, "day": 31, "ngay": 31, "hour": 24, "week": 53}
_CALENDAR |= {"mo": 12, "dy": 31, "hr": 24, "minute": 60, "doy": 366, "mon": 12, "dd": 31, "hh": 24}
_ROW_NAME = re.compile(r"\b(name|ten|country|sample|label|title)\b")
_TEXTS = {
    "identifier": Nn_(
        "{columns} numbers or identifies the rows, so it is not analysed.",
        "{columns} number or identify the rows, so they are not analysed.",
    ),
    "date": Nn_(
        "{columns} holds dates or times, so it is not analysed.",
        "{columns} hold dates or times, so they are not analysed.",
    ),
    "class": Nn_(
        "{columns} holds the numbers of groups, so it is not analysed.",
        "{columns} hold the numbers of groups, so they are not analysed.",
    ),
    "unnamed": Nn_(
        "{columns} has no name and few values, so it is not analysed.",
        "{columns} have no name and few values, so they are not analysed.",
    ),
}


def not_measurements(
    stats: ColumnStats, names: Sequence[str], first_leads: bool, has_header: bool
) -> dict[int, Reason]:
    """By place among the numeric columns, whose names are given as written.

    `first_leads` says that the first of them is also the first column of the table.
    """
    present = stats.count > 0
    counters = stats.rising & (stats.high - stats.low + 1 == stats.count)
    reasons: dict[int, Reason] = {}
    for column in np.flatnonzero(present & (stats.whole | (stats.low >= 1900))).tolist():
        name, leads = names[column], first_leads and column == 0
        low, high = float(stats.low[column]), float(stats.high[column])
        if _is_date(name, low, high, bool(stats.whole[column])):
            reasons[column] = "date"
        elif stats.whole[column] and naming.names_identifier(name):
            reasons[column] = "identifier"
        elif not stats.whole[column] or naming.names_quantity(name):
            continue
        elif _numbers_rows(stats, column, name, leads):
            years = counters[column] and 1800 <= low <= high <= 2100
            reasons[column] = "date" if years else "identifier"
        elif _is_class(name, low, high, int(stats.count[column])):
            reasons[column] = "class"
    reasons |= dict.fromkeys(_calendar_parts(stats, names, reasons), "date")
    if has_header:
        # R and pandas leave the cell above their row names blank.
        if first_leads and present[0] and not names[0] and any(names):
            reasons.setdefault(0, "identifier")
        for column in np.flatnonzero(present & (stats.count * 2 < stats.rows)).tolist():
            if not names[column]:
                reasons[column] = "unnamed"
    elif first_leads and _leads_with_serials(stats):
        reasons.setdefault(0, "identifier")
    return reasons


def _leads_with_serials(stats: ColumnStats) -> bool:
    """Long whole numbers, not rounded as prices are, that dwarf many other columns."""
    if len(stats.count) < 6 or stats.rows < 20 or stats.count[0] < stats.rows:
        return False
    others = np.fmax.reduce(np.fmax(stats.high[1:], -stats.low[1:]))
    last = np.array([row.values[0] for row in stats.notable[-EDGE_ROWS:]])
    long = stats.low[0] >= 1000 and stats.high[0] > 1000 * max(others, 100)
    return bool(stats.whole[0] and long and np.mean(last % 10 == 0) < 0.6)


def _is_class(name: str, low: float, high: float, count: int) -> bool:
    if naming.names_design(name):
        return low == 1 < high <= count / 2
    if naming.names_outcome(name):
        return -1 <= low <= 1 and low < high <= 9
    return naming.names_class(name) and 0 < high - low < min(50, count)


def _is_date(name: str, low: float, high: float, whole: bool) -> bool:
    if 1000 <= low <= high <= 2200:
        return (whole or low >= 1900) and naming.names_year(name, low >= 1600 and high <= 2100)
    epoch = any(6e8 * unit <= low and high <= 2.2e9 * unit for unit in (1, 1e3, 1e6, 1e9))
    # 202403, 20240315 and 20240315093000.
    packed = whole and any(
        all(1900 <= end // unit // 100 < 2100 and end // unit % 100 <= 53 for end in (low, high))
        for unit in (1, 1e2, 1e4, 1e6, 1e8)
    )
    if epoch or packed:
        return naming.names_moment(name)
    spreadsheet_days = 20_000 <= low <= high <= 60_000
    return spreadsheet_days and re.search(r"\bdate\b|^ngay$", naming.words(name)) is not None


def _numbers_rows(stats: ColumnStats, column: int, name: str, leads: bool) -> bool:
    count, low, high = stats.count[column], stats.low[column], stats.high[column]
    gapless = high - low + 1 == count
    shuffled = gapless and stats.total[column] == count * (low + high) / 2
    if naming.names_numbering(name) and count > 2:
        numbered = stats.rising[column] and (gapless or (leads and count >= SHORTEST_COUNTER))
        return bool(numbered or (shuffled and count >= SHORTEST_COUNTER))
    # With no other evidence, a counter must be long and leave something to analyse.
    if not gapless or count < SHORTEST_COUNTER or np.count_nonzero(stats.count) < 3:
        return False
    if stats.rising[column]:
        return bool(leads or (low in (0, 1) and count >= 2 * SHORTEST_COUNTER))
    # Several columns that each hold 1 to n are rankings.
    alone = np.count_nonzero((stats.low == low) & (stats.high == high)) == 1
    return bool(leads and shuffled and alone and low in (0, 1) and count >= 30)


def _calendar_parts(
    stats: ColumnStats, names: Sequence[str], found: Mapping[int, Reason]
) -> list[int]:
    """Month, day and hour, where they stand together or beside a year."""
    # Alone, mm is millimetres.
    longest = _CALENDAR | ({"mm": 60} if {"DD", "dd"} & set(names) else {})
    parts = [
        column
        for column in np.flatnonzero(stats.whole & (stats.low >= 0)).tolist()
        if stats.high[column] <= 366
        and stats.high[column] <= longest.get(naming.words(names[column]), -1)
    ]
    return parts if len(parts) > 1 or "date" in found.values() else []


def text_role(text: pa.ChunkedArray) -> Role:
    """Text that mostly differs from row to row names the rows; other text groups them."""
    return "label" if _distinct_share(text) > 0.7 else "group"


def _distinct_share(text: pa.ChunkedArray) -> float:
    sample = text.slice(0, ROWS_SAMPLED)
    return float(pc.count_distinct(sample).as_py() / max(1, len(sample)))


def best_label(texts: Mapping[str, pa.ChunkedArray], numbered: Collection[str]) -> str:
    """Words before numbers, short before long, distinct before repeated, then the first."""

    def merit(name: str) -> tuple[bool, bool, bool, bool]:
        length = pc.mean(pc.utf8_length(texts[name].slice(0, ROWS_SAMPLED))).as_py() or 0
        return (
            name not in numbered,
            length < 50,
            _distinct_share(texts[name]) > 0.9,
            not naming.names_identifier(name),
        )

    best = max(map(merit, texts))
    equals = [name for name in texts if merit(name) == best]
    return next((name for name in equals if _ROW_NAME.search(naming.words(name))), equals[0])


def about_roles(reasons: Mapping[str, Reason]) -> list[Notice]:
    notices = []
    for reason, text in _TEXTS.items():
        if columns := tuple(name for name, its in reasons.items() if its == reason):
            values: dict[str, Value] = {"count": len(columns), "columns": columns}
            notices.append(
                Notice(f"{reason}_columns", text, values, measure_anyway(columns), "changed")
            )
    return notices
