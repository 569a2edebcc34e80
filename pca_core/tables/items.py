"""Which columns of a table are answers on a short scale."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress

import numpy as np

from pca_core.arrays import Floats
from pca_core.tables.item_names import asks_a_fact, background_word, families, only_counts
from pca_core.tables.table import Table

MIN_ITEMS = 4
MAX_ITEMS = 500
"""The longest personality inventories are about this long."""
SAMPLE_ROWS = 5_000
MAX_SCALE_SPAN = 10
"""From end to end, as in 0 to 10."""
MAX_OFF_SCALE_SHARE = 0.02
"""A 55 typed for 5, or a gap that was filled with a mean, leaves an item an item."""
REACHING_SHARE = 0.2
"""The scale ends at the highest answer that this share of the items has had."""
MIN_RELATIVE_CORRELATION = 0.65
"""Times that of the usual item with its closest neighbour."""
CHANCE_DEVIATIONS = 2.5
GENOTYPE_TOP = 2
MAX_ANSWERS = 12


@dataclass(frozen=True)
class _AnswerRange:
    top: int
    points: int
    """How many different answers were given."""


@dataclass(frozen=True)
class SharedAnswers:
    columns: tuple[str, ...]
    answers: tuple[str, ...]


def shared_answers(table: Table) -> list[SharedAnswers]:
    """Return the sets of text columns that share a few answers, and so may be a scale's items."""
    if len(groups := table.columns_with("group")[:MAX_ITEMS]) <= 2:
        return []
    sample, found = table.frame.head(SAMPLE_ROWS), list[SharedAnswers]()
    for name in groups:
        answers = tuple(sample[name].dropna().astype("str").unique().tolist())
        for index, shared in enumerate(found):
            if 2 * len(set(answers) & set(shared.answers)) > len(answers):
                both = tuple(dict.fromkeys(shared.answers + answers))
                found[index] = SharedAnswers((*shared.columns, name), both)
                break
        else:
            if len(answers) <= MAX_ANSWERS:
                found.append(SharedAnswers((name,), answers))
    return [
        shared
        for shared in found
        if len(shared.columns) > 2 and 2 < len(shared.answers) <= MAX_ANSWERS
    ]


def items_of(table: Table) -> tuple[str, ...]:
    """Return the columns that share a short answer scale, without age, gender and the like.

    Parameters
    ----------
    table : Table
        From `read_table`. The result is empty unless most of its measurements are items.
    """
    return items_among(table, tuple(table.columns_with("measurement")))


def items_among(table: Table, names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the items, as if the table had only these numeric columns."""
    return table.remembered(_items, names) if MIN_ITEMS <= len(names) <= MAX_ITEMS else ()


def _items(table: Table, names: tuple[str, ...]) -> tuple[str, ...]:
    sample = table.frame.iloc[:: len(table.frame) // SAMPLE_ROWS + 1]
    columns = zip(names, sample[list(names)].to_numpy(np.float64).T, strict=True)
    short = {name: found for name, values in columns if (found := _on_short_scale(values))}
    if not short:
        return ()
    top, reaching = Counter(found.top for found in short.values()).most_common(1)[0]
    # Small counts are short too, but each stops at a height of its own.
    if 3 * reaching < len(short):
        return ()
    named = families(short)
    members = {name for stem in named if not only_counts(stem) for name in named[stem]}
    if 2 * len(members) <= len(short) and 2 * reaching <= len(short):
        return ()
    numbered = {name for family in named.values() for name in family}
    mostly_numbered = 3 * len(numbered) >= 2 * len(short)
    facts = set(filter(asks_a_fact, short))
    # A scale of symptoms may ask "On how many days…" throughout.
    apart = facts if 2 * len(facts) < len(short) else set()

    correlations = _correlations(sample[list(short)].to_numpy(np.float64))
    if top == GENOTYPE_TOP and len(named) < 2 and _may_be_genotypes(list(short), correlations):
        return ()
    # A word such as "income" only hints. The values must agree, by going with no other item.
    hints = np.array([background_word(name) or name * (name in apart) for name in short])
    plain = (hints == "") & (np.array([found.top for found in short.values()]) >= max(top - 1, 2))
    peers = plain[:, None] | (hints[:, None] == hints)
    closest = np.abs(correlations * peers).max(axis=0)
    usual = np.median(closest[plain]) if plain.any() else 0
    needed = max(MIN_RELATIVE_CORRELATION * usual, CHANCE_DEVIATIONS / np.sqrt(len(sample)))
    background = set(compress(short, (hints != "") & (closest < needed)))

    def is_item(name: str) -> bool:
        if name in members or (name in table.schema.scored and short[name].top == top):
            return True
        if name in background or (mostly_numbered and name not in numbered):
            return False
        # Perhaps nobody gave the highest answer.
        return short[name].top == top or (short[name].top == top - 1 and short[name].points > 2)

    items = tuple(filter(is_item, short))
    graded = sum(short[name].points > 2 for name in items)
    enough = len(items) >= MIN_ITEMS and 2 * len(items) > len(names)
    return items if enough and 2 * graded > len(items) else ()


def _correlations(values: Floats) -> Floats:
    """Return the columns' correlations, with means in the gaps and zeros on the diagonal."""
    centred = np.nan_to_num(values - np.nanmean(values, axis=0))
    centred /= np.linalg.norm(centred, axis=0)
    return np.asarray(centred.T @ centred - np.eye(values.shape[1]))


def _may_be_genotypes(names: list[str], correlations: Floats) -> bool:
    """Whether columns of 0, 1 and 2 neither have questions for names nor mostly run one way."""
    in_words = np.mean([len(name.split()) > 2 for name in names]) > 0.5
    return bool(not in_words and np.sum(correlations > 1e-9) < 3 * np.sum(correlations < -1e-9))


def scale_ends(low: Floats, high: Floats) -> tuple[float, float]:
    """Return the ends of the scale that items with these ranges share, despite a few slips."""
    reaching = max(2, round(REACHING_SHARE * len(low)))
    # Few people give the lowest answer, so a lone 1 is no slip.
    return min(float(np.sort(low)[reaching - 1]), 1.0), float(np.sort(high)[-reaching])


def max_off_scale(rows: int) -> float:
    """Return how many answers may be off the shared scale before an item has its own."""
    return max(1, MAX_OFF_SCALE_SHARE * rows)


def _on_short_scale(values: Floats) -> _AnswerRange | None:
    given = values[~np.isnan(values)]
    answers = given[(given == np.round(given)) & (np.abs(given) <= MAX_SCALE_SPAN)]
    off_scale = len(given) - len(answers)
    if len(answers) <= off_scale or off_scale > max_off_scale(len(given)):
        return None
    points = np.unique(answers)
    if not 0 < points[-1] - points[0] <= MAX_SCALE_SPAN:
        return None
    return _AnswerRange(int(points[-1]), len(points))
