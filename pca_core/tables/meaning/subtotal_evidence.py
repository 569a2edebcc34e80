"""Rows that equal the sum of a run of rows, or of a group among the others.

Arrays hold a column of the table in each row, with NaN for a missing cell.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_core.arrays import Floats, Mask
from pca_core.tables.meaning.independence import independent_columns
from pca_core.tables.meaning.total_evidence import (
    NEARLY_ALL_COLUMNS,
    ROUNDING,
    SERIES_TOLERANCE,
    agreeing_digits,
    continue_a_series,
    equal_as_written,
    is_close,
    last_place,
)
from pca_core.tables.numbers import Indices

GUIDE_COLUMNS = 4
"""Columns in which the ends of runs are sought; the others confirm them."""
MIN_COVERED_SHARE = 0.6
CHAIN_DIGITS, NAMED_DIGITS = 4, 3
MAX_DIGITS_OF_A_SUM = 5
LONE_DIGITS = 6
"""Beyond those of the number of rows, since any row could have matched."""
INDEPENDENT_DIGITS = 2
"""Of those, what must remain without the columns that restate others."""
LARGEST_ROWS = 14
"""Every choice among so many is tried."""
MIN_LONE_PARTS = 4
"""A portion of ten pieces is truly one of four and one of six, and yet no subtotal."""
UNLIKE_SHARES = 0.05
"""Columns in proportion agree all at once, so together they are only one piece of evidence."""


class SummedRuns(NamedTuple):
    """Rows that each sum the run of rows beneath them."""

    heads: Indices
    ends: Indices
    """The last row of each run."""
    evidence: Floats
    """In digits that agree."""
    agreeing: Floats
    """The share of the columns that add up."""

    @classmethod
    def joined(cls, *several: "SummedRuns") -> "SummedRuns":
        return cls._make(map(np.concatenate, zip(*several, strict=True)))

    def only(self, chosen: Mask | Indices) -> "SummedRuns":
        return SummedRuns(
            self.heads[chosen], self.ends[chosen], self.evidence[chosen], self.agreeing[chosen]
        )


def running_sums(values: Floats) -> Floats:
    return np.asarray(np.cumsum(np.where(np.isnan(values), 0, values), axis=1))


def _compared(values: Floats, calculated: Floats) -> Indices:
    return np.asarray((~np.isnan(values) & ((values != 0) | (calculated != 0))).sum(axis=0))


def evidence_digits(
    values: Floats, calculated: Floats, parts: Indices, agree: Mask, telling: Mask | None = None
) -> Floats:
    """The digits of each row that agree, or 0 unless half its columns do, and at least two."""
    enough = agree.sum(axis=0) >= np.maximum(2, _compared(values, calculated) / 2)
    room = np.abs(values[:, enough]) / np.sqrt(parts[enough]) / 2
    found = np.zeros(len(enough))
    each = agreeing_digits(values[:, enough], calculated[:, enough], room, MAX_DIGITS_OF_A_SUM)
    found[enough] = (each * (agree if telling is None else telling)[:, enough]).sum(axis=0)
    return found


def adds_up(values: Floats, sums: Floats) -> Mask:
    """Which values equal the sums up to rounding: for a small sum, a unit in its last place."""
    agree = is_close(values, sums, ROUNDING)
    near = ~agree & is_close(values, sums, 10 * ROUNDING)
    agree[near] = np.abs(values - sums)[near] <= 1.01 * last_place(values[near])
    return agree


def sums_above_runs(values: Floats, named: Mask, proven_table: bool, wary: bool) -> SummedRuns:
    """The sums that chance cannot explain. `named` marks the rows that are called a total.

    `proven_table` says that the table is known to hold subtotals, so that one more is no surprise.
    `wary` says that the rule against chance sums is on.
    """
    rows = values.shape[1]
    runs = _candidates(values)
    if wary:
        runs = runs.only(named[runs.heads] | ~continue_a_series(values, runs.heads, levels=1))
    chain = _chain(runs, rows)
    covered = (chain.ends - chain.heads + 1).sum() >= MIN_COVERED_SHARE * rows
    several = len(chain.heads) > 1 or proven_table
    proven = covered and several and chain.evidence.sum() >= CHAIN_DIGITS
    if not proven or (wary and (_are_replicates(values, chain) or _is_chance_chain(values, chain))):
        chain = chain.only(np.zeros(len(chain.heads), bool))
    shares = values[:, runs.heads + 1] / values[:, runs.heads]
    shares[~np.isfinite(shares)] = np.nan
    varied = np.fmax.reduce(shares) - np.fmin.reduce(shares) > UNLIKE_SHARES * np.fmax.reduce(
        abs(shares)
    )
    alone = varied & (runs.evidence >= LONE_DIGITS + np.log10(rows))
    alone &= (runs.agreeing >= NEARLY_ALL_COLUMNS) & (runs.ends - runs.heads >= MIN_LONE_PARTS)
    if wary and alone.any():
        alone[alone] = ~_are_chance_sums(values, runs.only(alone))
    called = named[runs.heads] & (runs.evidence >= NAMED_DIGITS)
    # Where most rows under such a name add up nothing, it is a brand's or a diagnosis.
    called &= called.sum() * 2 >= named.sum()
    return _with_groups_of_one(runs.only(np.isin(runs.heads, chain.heads) | alone | called), values)


def _are_replicates(values: Floats, chain: SummedRuns) -> bool:
    """Whether most sums repeat a part of the run before, as in a twofold dilution in duplicate."""
    heads = chain.heads[np.isin(chain.heads - 1, chain.ends)]
    stated, before = values[:, heads], values[:, heads - 1]
    differs = np.abs(stated - before) > 2 * SERIES_TOLERANCE * np.abs(stated)
    return 2 * int((~differs.any(axis=0)).sum()) >= max(len(chain.heads), 3)


def _is_chance_chain(values: Floats, chain: SummedRuns) -> bool:
    """Whether the runs rest on one column of both signs, whose running sum meets any value."""
    own = values[independent_columns(values)]
    if len(own) > 1 or not ((own < 0).any() and (own > 0).any()):
        return False
    runs = (own[:, head : end + 1] for head, end in zip(chain.heads, chain.ends, strict=True))
    return sum(map(_digits_beyond_length, runs)) < CHAIN_DIGITS


def _are_chance_sums(values: Floats, runs: SummedRuns) -> Mask:
    """Which lone sums rest on columns that restate others, or on one part."""
    # A sum that is merely close in a few columns is close in all that nearly follow from them.
    if_exact, if_close = independent_columns(values), independent_columns(values, ROUNDING)

    def is_chance(head: int, end: int) -> bool:
        run = values[:, head : end + 1]
        exact = equal_as_written(run[:, 0], np.nansum(run[:, 1:], axis=1)) | np.isnan(run[:, 0])
        own = run[if_exact if exact.all() else if_close]
        return bool(
            _digits_beyond_largest_part(own[:, 0], own[:, 1:]) < CHAIN_DIGITS
            or _digits_beyond_length(own) < INDEPENDENT_DIGITS + np.log10(values.shape[1])
        )

    return np.fromiter(map(is_chance, runs.heads, runs.ends), bool)


def _digits_beyond_length(run: Floats) -> float:
    """The digits in which the first row sums the rest, less the chances that each end gave."""
    stated, sums, parts = run[:, 0], np.nansum(run[:, 1:], axis=1), run.shape[1] - 1
    each = agreeing_digits(stated, sums, np.abs(stated) / np.sqrt(parts) / 2, MAX_DIGITS_OF_A_SUM)
    return float(each[adds_up(stated, sums)].sum() - np.log10(parts))


def _digits_beyond_largest_part(stated: Floats, parts: Floats) -> float:
    """The digits that agree in what the other parts add: none for a near copy of the largest."""
    parts = np.nan_to_num(parts)
    sums, largest = parts.sum(axis=1), np.abs(parts).max(axis=1)
    room = np.abs(np.abs(sums) - largest) / np.sqrt(parts.shape[1]) / 2
    return float(agreeing_digits(stated, sums, room)[adds_up(stated, sums)].sum())


def _candidates(values: Floats) -> SummedRuns:
    """For each row that has one, the run that fits it best; in the order of the rows."""
    running, size = running_sums(values), np.abs(values)
    # Subtotals tower over their parts, which the rates among the columns do not.
    peaks = np.nan_to_num(np.fmax.reduce(size, axis=1) / np.nansum(size, axis=1))
    guides = np.lexsort((-peaks, (values < 0).any(axis=1)))[:GUIDE_COLUMNS]
    filled = np.cumsum(size > 0, axis=1, dtype=np.intp)
    found = SummedRuns.joined(*(_guided(values, running, filled, guide) for guide in guides))
    found = found.only(np.lexsort((-found.ends, -found.evidence, found.heads)))
    return found.only(np.unique(found.heads, return_index=True)[1])


def _guided(values: Floats, running: Floats, filled: Indices, guide: int) -> SummedRuns:
    """The runs that end where the guide column's running sum has grown by their head's value."""
    order = np.argsort(running[guide], kind="stable")
    ordered, wanted = running[guide, order], running[guide] + values[guide]
    above = np.minimum(np.searchsorted(ordered, wanted), len(order) - 1)
    below = np.maximum(above - 1, 0)
    nearest = np.where(ordered[above] - wanted < wanted - ordered[below], above, below)
    # Zeros at the end of a run belong to it.
    ends = order[np.searchsorted(ordered, ordered[nearest], side="right") - 1]
    fits = adds_up(values[guide], running[guide, ends] - running[guide])
    heads = np.flatnonzero(fits & (ends > np.arange(len(ends)) + 1))
    ends = ends[heads]
    stated, sums = values[:, heads], running[:, ends] - running[:, heads]
    agree = adds_up(stated, sums)
    # A value that only one of the parts repeats is what a panel or a duplicate looks like.
    summed = agree & (filled[:, ends] - filled[:, heads] > 1)
    evidence = evidence_digits(stated, sums, ends - heads, agree, summed)
    agreeing = agree.sum(axis=0) / _compared(stated, sums)
    return SummedRuns(heads, ends, evidence, agreeing).only(evidence > 0)


def _chain(runs: SummedRuns, rows: int) -> SummedRuns:
    """Runs that meet another or an end of the table, without those that lie inside one."""
    linked = runs.only(
        np.isin(runs.ends + 1, [*runs.heads, rows]) | np.isin(runs.heads - 1, [*runs.ends, -1])
    )
    reached = np.maximum.accumulate(np.r_[-1, linked.ends])[:-1]
    return linked.only(linked.heads > reached)


def _with_groups_of_one(runs: SummedRuns, values: Floats) -> SummedRuns:
    """The runs, and each pair of equal rows between two: a subtotal and its only part."""
    if len(runs.heads) < 2:
        return runs
    starts, stops = np.r_[0, runs.ends + 1], np.r_[runs.heads, values.shape[1]]
    gaps = starts[stops - starts == 2]
    first, second = np.nan_to_num(values[:, gaps]), np.nan_to_num(values[:, gaps + 1])
    heads = gaps[(first == second).all(axis=0)]
    return SummedRuns.joined(
        runs, SummedRuns(heads, heads + 1, np.zeros(len(heads)), np.ones(len(heads)))
    )


def block_of_sums(values: Floats, texts: Sequence[pa.ChunkedArray]) -> Indices:
    """The first or last rows, if each is the sum of its own group among the others.

    That the two blocks balance is only a sign: so do a firm's assets and its liabilities.
    """
    values, rows = np.nan_to_num(values), np.arange(values.shape[1])
    running = values.cumsum(axis=1)
    halfway = adds_up(running[:, -1:].repeat(len(rows), axis=1), 2 * running)
    with np.errstate(divide="ignore", invalid="ignore"):
        off = np.nansum(np.abs(2 * running / running[:, -1:] - 1), axis=0, where=halfway)
    split = int(np.lexsort((off, -halfway.sum(axis=0)))[0])
    block, body = sorted((rows[: split + 1], rows[split + 1 :]), key=len)
    adding = halfway[:, split]
    if not 1 < len(block) <= len(body) / 2 or adding.sum() < 2:
        return rows[:0]
    stated, parts = values[:, block], values[:, body]
    guide = int(np.argmax(np.abs(running[:, -1]) * adding))
    stated_in_order = stated[:, np.argsort(stated[guide], kind="stable")]
    for groups in _groupings(stated[guide], parts[guide], [text.take(body) for text in texts]):
        sums = np.array([np.bincount(groups, column, len(block)) for column in parts], float)
        order = np.argsort(sums[guide], kind="stable")
        sums, sizes = sums[:, order], np.bincount(groups, minlength=len(block))[order]
        agree = adds_up(stated_in_order, sums)
        evidence = evidence_digits(stated_in_order, sums, np.maximum(sizes, 1), agree)
        if evidence.all() and evidence[sizes > 1].sum() >= LONE_DIGITS:
            return block
    return rows[:0]


def summaries_of_levels(values: Floats, texts: Sequence[pa.ChunkedArray]) -> Indices:
    """Rows anywhere that are the sums, or the means, of the levels of one text column.

    A sum that bears its level itself is half of that level's total.
    """
    present, rows = ~np.isnan(values), values.shape[1]
    filled = np.where(present, values, 0)
    for text in texts:
        groups, levels = pd.factorize(text.to_pandas(), use_na_sentinel=False)
        if not 1 < len(levels) <= rows / 2:
            continue
        sums, counts, squares = (
            np.array([np.bincount(groups, column) for column in each], float)
            for each in (filled, present, filled**2)
        )
        sizes, means = np.bincount(groups), sums / counts
        mean_room = np.fmin(2 * np.sqrt(np.fmax(squares / counts - means**2, 0)), np.abs(means))
        for wanted, room, equal, share in (
            (sums / 2, _room(sums / 2, squares - sums**2 / 4, sizes), adds_up, 0.5),
            (sums, _room(sums, squares, sizes), adds_up, 0.5),
            (means, mean_room * (counts > 2), equal_as_written, 1),
        ):
            heads, digits = _best_rows(values, wanted, room, equal, share)
            proven = digits > np.log10(rows)
            if proven.sum() < max(2, MIN_COVERED_SHARE * (sizes > 2).sum()):
                continue
            heads = np.unique(heads[proven])
            chance = LONE_DIGITS + len(heads) * np.log10(rows)
            if digits[proven].sum() >= chance and not continue_a_series(values, heads).any():
                return heads
    return np.empty(0, np.intp)


def sums_among_parts(values: Floats) -> Indices:
    """A few of the largest rows, if together they equal all the others to the last digit."""
    values, none = np.nan_to_num(values), np.empty(0, np.intp)
    if (values < 0).any() or values.shape[1] <= len(values):
        return none
    largest = np.argsort(-values[0], kind="stable")[:LARGEST_ROWS]
    halves, sums = values.sum(axis=1) / 2, np.zeros((len(values), 1))
    if values[0, largest].sum() < halves[0]:
        return none
    # The bits of a place in `sums` say which rows it adds.
    for row in largest:
        sums = np.hstack([sums, sums + values[:, [row]]])
    misses = 2 * np.abs(sums - halves[:, None])
    best = int(np.argmin((misses / np.fmax(halves, 1e-300)[:, None]).sum(axis=0)))
    heads = np.sort(largest[(best >> np.arange(len(largest))) & 1 == 1])
    units = np.array([last_place(each[each > 0]).min(initial=1) for each in values])
    if not 1 < len(heads) <= values.shape[1] / 3:
        return none
    if (misses[:, best] > units * np.sqrt(values.shape[1])).any():
        return none
    # A column proves only as much as the earlier ones leave open.
    room = np.abs(np.linalg.qr(values.T).R.diagonal())
    digits = np.log10(np.fmax(room / np.fmax(misses[:, best], units), 1)).sum()
    # A firm's assets equal its liabilities too, but each side stands together, unsorted.
    steps = np.diff(values, axis=1)
    is_sorted = ((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1)).any()
    is_mixed = is_sorted or np.ptp(heads) >= len(heads)
    return heads if is_mixed and digits >= LONE_DIGITS + np.log10(sums.shape[1]) else none


def _room(sums: Floats, squares: Floats, sizes: Indices) -> Floats:
    """How far chance could move these sums: hardly at all where one part is nearly the whole."""
    return np.asarray(np.abs(sums) * np.fmin(np.abs(1 - squares / sums**2), 1) / np.sqrt(sizes) / 2)


def _best_rows(
    values: Floats,
    wanted: Floats,
    room: Floats,
    equal: Callable[[Floats, Floats], Mask],
    share: float,
) -> tuple[Indices, Floats]:
    """For each level, the row that best equals its figures in this share of the columns."""
    heads, best = np.zeros(wanted.shape[1], np.intp), np.zeros(wanted.shape[1])
    for guide in range(min(GUIDE_COLUMNS, len(values))):
        order = np.argsort(values[guide])
        middles = (values[guide, order[1:]] + values[guide, order[:-1]]) / 2
        nearest = order[np.searchsorted(middles, wanted[guide])]
        stated = values[:, nearest]
        agree = equal(stated, wanted)
        enough = agree.sum(axis=0) >= np.maximum(2, share * _compared(stated, wanted))
        if enough.any():
            digits = (agreeing_digits(stated, wanted, room) * agree).sum(axis=0) * enough
            heads, best = np.where(digits > best, nearest, heads), np.maximum(digits, best)
    return heads, best


def _groupings(
    stated: Floats, parts: Floats, texts: Sequence[pa.ChunkedArray]
) -> Iterator[Indices]:
    """Each part's group: by a text column, or in runs that follow the order of the sums."""
    for text in texts:
        groups, levels = pd.factorize(text.to_pandas(), use_na_sentinel=False)
        if len(levels) == len(stated):
            yield groups
    yield np.searchsorted(stated.cumsum()[:-1], parts.cumsum() - parts / 2)
