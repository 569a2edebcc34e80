"""Rows that sum up other rows. Arithmetic decides; a name only lowers the bar."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, Nn_, Notice, Remedy
from pca_core.tables.meaning.codes import Codes
from pca_core.tables.meaning.column_stats import ColumnStats, Row, texts_of
from pca_core.tables.numbers import Chunk
from pca_core.tables.vocabulary import folded

_TOTAL = re.compile(
    r"(.* )?(sub ?-?)?(totals?|totale|totaal|gesamt|insgesamt|summe|suma?)\b.*"
    r"|tong( .*)?|cong|ca nuoc|toan (quoc|tinh|bo)|all|overall|world|ensemble|итого|всего|合计|合計"
)
_MEAN = re.compile(
    r"(.* )?(mean|average|avg|trung binh|binh quan|moyenne|mittelwert|promedio)\b.*|tb|media"
)
_LEAST = re.compile(r"min(imum)?\.?|(nho|thap) nhat")
_MOST = re.compile(r"max(imum)?\.?|(lon|cao) nhat")
_STATISTIC = re.compile(
    r"(s\.?[de]|sem|c\.?v|[lr]sd|n|count|std|(std?|standard)[. ]*(dev|err)\w*|variance|median"
    r"|range|[fp](.value|.test)?|do lech chuan|ecart.type)([\W\d_]*)"
)
ROUNDING = 2e-3
NAMED_ROUNDING = 1e-2
MEAN_BY_CHANCE = 1e-6
MOST_DECIMALS = 9


def _is_called(pattern: re.Pattern[str], texts: Sequence[str]) -> bool:
    return any(pattern.fullmatch(folded(text).strip(" :*")) for text in texts)


def _close(values: Floats, sums: Floats, tolerance: float) -> Mask:
    return np.asarray((np.abs(values - sums) <= tolerance * np.abs(values)) & (values != 0))


def _last_place(values: Floats) -> Floats:
    """What one unit in each value's last digit is worth: 0.01 for 8.25."""
    step = np.full(len(values), np.nan)
    for decimals in range(MOST_DECIMALS, -1, -1):
        step[values.round(decimals) == values] = 10.0**-decimals
    return np.asarray(np.fmax(step, 1e-9 * np.abs(values)))


def find_totals(stats: ColumnStats, measured: Mask, codes: Codes) -> list[Row]:
    """The grand total, and the mean with its companions at the foot of the table."""
    total, count = stats.total.copy(), stats.count.astype(float)
    for (column, code), uses in codes.items():
        total[column] -= code * uses
        count[column] -= uses
    foot = _foot(stats)
    for row in foot:
        total -= np.nan_to_num(row.values)
        count -= ~np.isnan(row.values)
    usable = measured & (stats.nonzero > 2) & np.isfinite(total)
    if not usable.any():
        return []
    mean = total / np.maximum(count, 1)

    def states(row: Row, name: re.Pattern[str], statistic: Floats, share: float) -> bool:
        matches = _close(row.values, statistic, 2 * NAMED_ROUNDING) | (row.values == statistic)
        present = usable & ~np.isnan(row.values)
        return _is_called(name, row.texts) and matches[present].sum() > share * present.sum()

    first, has_body = stats.notable[0], stats.rows > len(foot) + 1
    # A total may be given both above and below its parts.
    again = has_body and any(
        np.array_equal(first.values[usable], row.values[usable], equal_nan=True) for row in foot
    )
    top = [first] if again and _is_called(_TOTAL, first.texts) else []
    parts = total - sum(np.nan_to_num(row.values) for row in top)
    has_range = all(
        any(states(row, name, end, 0.8) for row in foot)
        for name, end in ((_LEAST, stats.low), (_MOST, stats.high))
    )
    for row in foot:
        if has_body and (has_range or states(row, _MEAN, mean, 0.5)):
            return top + foot
        if _is_called(_TOTAL, row.texts) and _is_total(row, parts, usable, stats):
            return top + foot
    everything = total + sum(np.nan_to_num(row.values) for row in foot)
    for row in stats.notable:
        if _is_total(row, everything - np.nan_to_num(row.values), usable, stats):
            return [row]
    if stats.rows <= 5:
        return []
    if states(first, _MEAN, mean, 0.8):
        return [first]
    ends = (stats.notable[-1], first)
    return [row for row in ends if _is_mean(row, mean, usable, stats)][:1]


def _foot(stats: ColumnStats) -> list[Row]:
    """The last rows, as far as each is named after another statistic."""
    foot: list[Row] = []
    for row in reversed(stats.notable):
        named = any(
            _is_called(words, row.texts) for words in (_TOTAL, _MEAN, _LEAST, _MOST, _STATISTIC)
        )
        subtotal = _is_called(_TOTAL, row.texts) and any(
            _is_called(_TOTAL, it.texts) for it in foot
        )
        if not named or subtotal or row.position != stats.rows - 1 - len(foot):
            break
        foot.append(row)
    return foot[::-1]


def _is_total(row: Row, others: Floats, usable: Mask, stats: ColumnStats) -> bool:
    present = usable & ~np.isnan(row.values)
    values, others = row.values[present], others[present]
    if not len(values):
        return False
    named = _is_called(_TOTAL, row.texts)
    # Where signs cancel, a sum is as small as any row, and a digit or two can match by chance.
    one_sign = ((stats.low >= 0) | (stats.high <= 0))[present]
    telling = one_sign | (np.abs(values) >= 100 * _last_place(values))
    # Each level of subtotals counts the whole table once more.
    for levels in range(1, 4 if stats.rows > 6 and row.texts else 2):
        if named:
            matches = _close(values, others / levels, NAMED_ROUNDING / levels**2).sum()
            # Columns of rates and means do not add up.
            if matches * 3 >= len(values) and matches >= min(2, len(values)):
                return True
            if matches and levels == 1 and _close(values, others, 1e-9).any():
                return True
            continue
        tolerance = ROUNDING / levels**3 if row.texts else 1e-9
        close = _close(values, others / levels, tolerance)
        enough = close.sum() > levels and close.sum() >= 0.6 * usable.sum()
        if stats.rows > 3 and enough and (close & telling).any():
            return True
    # The total of a longer list than the file holds; amid the rows, "Total Energies" is a firm.
    named &= row.position in (0, stats.rows - 1) or all(" " not in it for it in row.texts)
    return named and stats.rows > 4 and bool(np.mean((values > others) & (others > 0)) >= 0.8)


def _is_mean(row: Row, mean: Floats, usable: Mask, stats: ColumnStats) -> bool:
    """Equal to the mean in every digit written, and in too many digits to be chance."""
    present = usable & ~np.isnan(row.values) & (stats.high > stats.low)
    values = row.values[present]
    step = _last_place(values)
    if len(values) < 2 or not (np.abs(values - mean[present]) <= 0.51 * step).all():
        return False
    # A few extreme cells stretch the range, so a value's own size bounds it too.
    room = np.minimum((stats.high - stats.low)[present], np.abs(values))
    return bool(np.prod(step / np.maximum(room / 4, step)) < MEAN_BY_CHANCE)


def find_subtotals(chunk: Chunk, measured: Mask) -> list[Row]:
    """Rows that are called a total, or that add up the runs of rows above or below them."""
    if not chunk.texts or not measured.any():
        return []
    named = _called_total(chunk)
    values = np.nan_to_num(chunk.numbers[np.flatnonzero(measured)[:50]])
    rows = set(named)
    if len(values) > 1 and np.abs(values).max() < 1e300:
        below = _sums_of_following(values)
        above = [len(chunk) - 1 - row for row in _sums_of_following(values[:, ::-1])]
        rows.update(below if len(below) >= len(above) else above)
    return [Row(row, chunk.numbers[:, row], texts_of(chunk, row)) for row in sorted(rows)]


def _called_total(chunk: Chunk) -> list[int]:
    hint = r"(?i)^(sub ?-?total|(grand )?total|t[oổ]ng (c[oộ]ng|s[oố])|tổng|cộng|cả nước)([ :(]|$)"
    found = [
        np.asarray(pc.match_substring_regex(text, hint).fill_null(False))
        for text in chunk.texts[:2]
    ]
    rows = np.flatnonzero(np.any(found, axis=0))
    return rows.tolist() if len(rows) * 2 <= len(chunk) else []


def _sums_of_following(values: Floats) -> list[int]:
    """Heads of runs, if together the runs make up most of the table: one alone may be chance."""
    rows = values.shape[1]
    running = np.cumsum(values, axis=1)
    positive = np.flatnonzero((values >= 0).all(axis=1))
    best: list[int] = []
    for guide in positive[:3]:
        target = running[guide] + values[guide] * (1 - ROUNDING)
        ends = np.minimum(np.searchsorted(running[guide], target), rows - 1)
        starts = np.flatnonzero(ends > np.arange(rows) + 1)
        sums = running[:, ends[starts]] - running[:, starts]
        matches = _close(values[:, starts], sums, ROUNDING).sum(axis=0)
        heads = starts[matches >= max(2, len(values) / 2)]
        covered = np.zeros(rows, bool)
        for head in heads:
            covered[head : ends[head] + 1] = True
        if len(heads) > max(1, len(best)) and covered.mean() >= 0.75:
            best = heads.tolist()
    return best


def _names(rows: Sequence[Row]) -> dict[str, int | tuple[str, ...]]:
    def name(row: Row) -> str:
        called = [text for text in row.texts if _is_called(_TOTAL, [text])]
        return next(iter([*called, *row.texts]), str(row.position + 1))

    return {"count": len(rows), "rows": tuple(map(name, rows))}


def about_totals(rows: Sequence[Row]) -> list[Notice]:
    text = Nn_(
        "The row {rows} sums up other rows, so it was left out.",
        "The rows {rows} sum up other rows, so they were left out.",
    )
    remedy = Remedy(N_("Keep every row"), reading={"totals": "none"})
    return [Notice("total_rows", text, _names(rows), remedy, "changed")] if rows else []


def about_subtotals(rows: Sequence[Row]) -> list[Notice]:
    text = Nn_(
        "The row {rows} looks like a subtotal. It is still in the analysis.",
        "The rows {rows} look like subtotals. They are still in the analysis.",
    )
    remedy = Remedy(N_("Leave out subtotals"), reading={"totals": "all"})
    return [Notice("subtotal_rows", text, _names(rows), remedy, "doubt")] if rows else []
