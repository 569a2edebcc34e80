"""Subtotals that stand together at one end of a table, apart from the rows that they sum."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_core.arrays import Floats
from pca_core.tables.meaning.runs import LONE_DIGITS, adds_up, evidence_for
from pca_core.tables.numbers import Indices


def gathered_sums(values: Floats, texts: Sequence[pa.ChunkedArray]) -> Indices:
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
        evidence = evidence_for(stated_in_order, sums, np.maximum(sizes, 1), agree)
        if evidence.all() and evidence[sizes > 1].sum() >= LONE_DIGITS:
            return block
    return rows[:0]


def _groupings(
    stated: Floats, parts: Floats, texts: Sequence[pa.ChunkedArray]
) -> Iterator[Indices]:
    """Each part's group: by a text column, or in runs that follow the order of the sums."""
    for text in texts:
        groups, levels = pd.factorize(text.to_pandas(), use_na_sentinel=False)
        if len(levels) == len(stated):
            yield groups
    yield np.searchsorted(stated.cumsum()[:-1], parts.cumsum() - parts / 2)
