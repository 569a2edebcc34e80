"""Rows that equal the sum of the run of rows that follows them.

Arrays hold a column of the table in each row, with NaN for a missing cell.
"""

from typing import NamedTuple

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables.meaning.agreement import ROUNDING, close, digits, last_place
from pca_core.tables.meaning.summaries import NEARLY_ALL_COLUMNS
from pca_core.tables.numbers import Indices

GUIDES = 4
"""Columns in which the ends of runs are sought; the others confirm them."""
MOST_OF_THE_TABLE = 0.6
CHAIN_DIGITS, NAMED_DIGITS = 4, 3
MOST_DIGITS_OF_A_SUM = 5
LONE_DIGITS = 6
"""Beyond those of the number of rows, since any row could have matched."""
LONE_PARTS = 4
"""A portion of ten pieces is truly one of four and one of six, and yet no subtotal."""
UNLIKE_SHARES = 0.05
"""Columns in proportion agree all at once, so together they are only one piece of evidence."""


class Runs(NamedTuple):
    heads: Indices
    ends: Indices
    """The last row of each run."""
    evidence: Floats
    """In digits that agree."""
    agreeing: Floats
    """The share of the columns that add up."""

    @classmethod
    def joined(cls, *several: "Runs") -> "Runs":
        return cls._make(map(np.concatenate, zip(*several, strict=True)))

    def only(self, chosen: Mask | Indices) -> "Runs":
        return Runs(
            self.heads[chosen], self.ends[chosen], self.evidence[chosen], self.agreeing[chosen]
        )


def running_sums(values: Floats) -> Floats:
    return np.asarray(np.cumsum(np.where(np.isnan(values), 0, values), axis=1))


def _compared(values: Floats, calculated: Floats) -> Indices:
    return np.asarray((~np.isnan(values) & ((values != 0) | (calculated != 0))).sum(axis=0))


def evidence_for(
    values: Floats, calculated: Floats, parts: Indices, agree: Mask, telling: Mask | None = None
) -> Floats:
    """The digits of each row that agree, or 0 unless half its columns do, and at least two."""
    enough = agree.sum(axis=0) >= np.maximum(2, _compared(values, calculated) / 2)
    room = np.abs(values[:, enough]) / np.sqrt(parts[enough]) / 2
    found = np.zeros(len(enough))
    each = digits(values[:, enough], calculated[:, enough], room, MOST_DIGITS_OF_A_SUM)
    found[enough] = (each * (agree if telling is None else telling)[:, enough]).sum(axis=0)
    return found


def adds_up(values: Floats, sums: Floats) -> Mask:
    """Up to rounding, which for a small sum with decimals is a unit in its last place."""
    agree = close(values, sums, ROUNDING)
    near = ~agree & close(values, sums, 10 * ROUNDING)
    agree[near] = np.abs(values - sums)[near] <= 1.01 * last_place(values[near])
    return agree


def heads_of_runs(values: Floats, named: Mask, proven_table: bool) -> Runs:
    """Those that chance cannot explain. `named` marks the rows that are called a total.

    `proven_table` says that the table is known to hold subtotals, so that one more is no surprise.
    """
    rows = values.shape[1]
    runs = _candidates(values)
    chain = _chain(runs, rows)
    covered = (chain.ends - chain.heads + 1).sum() >= MOST_OF_THE_TABLE * rows
    several = len(chain.heads) > 1 or proven_table
    if not (covered and several and chain.evidence.sum() >= CHAIN_DIGITS):
        chain = chain.only(np.zeros(len(chain.heads), bool))
    shares = values[:, runs.heads + 1] / values[:, runs.heads]
    shares[~np.isfinite(shares)] = np.nan
    varied = np.fmax.reduce(shares) - np.fmin.reduce(shares) > UNLIKE_SHARES * np.fmax.reduce(
        abs(shares)
    )
    alone = varied & (runs.evidence >= LONE_DIGITS + np.log10(rows))
    alone &= (runs.agreeing >= NEARLY_ALL_COLUMNS) & (runs.ends - runs.heads >= LONE_PARTS)
    called = named[runs.heads] & (runs.evidence >= NAMED_DIGITS)
    # Where most rows under such a name add up nothing, it is a brand's or a diagnosis.
    called &= called.sum() * 2 >= named.sum()
    return _with_groups_of_one(runs.only(np.isin(runs.heads, chain.heads) | alone | called), values)


def _candidates(values: Floats) -> Runs:
    """For each row that has one, the run that fits it best; in the order of the rows."""
    running, size = running_sums(values), np.abs(values)
    # Subtotals tower over their parts, which the rates among the columns do not.
    peaks = np.nan_to_num(np.fmax.reduce(size, axis=1) / np.nansum(size, axis=1))
    guides = np.lexsort((-peaks, (values < 0).any(axis=1)))[:GUIDES]
    filled = np.cumsum(size > 0, axis=1, dtype=np.intp)
    found = Runs.joined(*(_guided(values, running, filled, guide) for guide in guides))
    found = found.only(np.lexsort((-found.ends, -found.evidence, found.heads)))
    return found.only(np.unique(found.heads, return_index=True)[1])


def _guided(values: Floats, running: Floats, filled: Indices, guide: int) -> Runs:
    """Each row's run ends where the guide's running sum has grown by that row's value."""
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
    evidence = evidence_for(stated, sums, ends - heads, agree, summed)
    agreeing = agree.sum(axis=0) / _compared(stated, sums)
    return Runs(heads, ends, evidence, agreeing).only(evidence > 0)


def _chain(runs: Runs, rows: int) -> Runs:
    """Runs that meet another or an end of the table, without those that lie inside one."""
    linked = runs.only(
        np.isin(runs.ends + 1, [*runs.heads, rows]) | np.isin(runs.heads - 1, [*runs.ends, -1])
    )
    reached = np.maximum.accumulate(np.r_[-1, linked.ends])[:-1]
    return linked.only(linked.heads > reached)


def _with_groups_of_one(runs: Runs, values: Floats) -> Runs:
    """Two equal rows are a subtotal and its only part where they fill the gap between two runs."""
    if len(runs.heads) < 2:
        return runs
    starts, stops = np.r_[0, runs.ends + 1], np.r_[runs.heads, values.shape[1]]
    gaps = starts[stops - starts == 2]
    first, second = np.nan_to_num(values[:, gaps]), np.nan_to_num(values[:, gaps + 1])
    heads = gaps[(first == second).all(axis=0)]
    return Runs.joined(runs, Runs(heads, heads + 1, np.zeros(len(heads)), np.ones(len(heads))))
