"""Scales with words that are on no list: in a person's order, or with a guessed middle."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from pca_core.tables.numbers.answers import FAMILIES, answer_in, own_words
from pca_core.tables.numbers.evidence import Evidence
from pca_core.tables.numbers.scales import MIN_ITEMS, UNKNOWN_SHARE
from pca_core.tables.options import ANSWER_SEPARATOR
from pca_core.tables.schema import Notation

MIN_SHARE_IN_ORDER = 0.6
"""An order may leave out answers such as "No idea", which then count as missing."""


def ordered_scales(
    evidence: Evidence, open_: Collection[int], orders: Sequence[str]
) -> dict[int, Notation]:
    """Score each column by the order that holds most of its answers, from 1 upwards."""
    scales = [
        {
            own_words(text): float(rank)
            for rank, text in enumerate(order.split(ANSWER_SEPARATOR), 1)
            if text
        }
        for order in orders
    ]
    found = {}
    for column, words in _answers(evidence, open_ if orders else ()).items():
        held = [sum(n for text, n in words.items() if own_words(text) in scale) for scale in scales]
        # Where every answer is known, the others are those of a longer scale.
        is_known = all(answer_in(text).levels for text in words)
        if max(held) >= words.total() * (1 if is_known else MIN_SHARE_IN_ORDER):
            found[column] = Notation(answers=tuple(scales[held.index(max(held))].items()))
    return found


def scales_with_unknown_middle(evidence: Evidence, open_: Collection[int]) -> dict[int, Notation]:
    """Score items that have as many noes as yeses, no neutral answer, and one unknown answer."""
    found: dict[int, Notation] = {}
    answers = _answers(evidence, open_)
    columns = {
        column: words for column, words in answers.items() if not evidence.plain(column).cells
    }
    for index, family in enumerate(FAMILIES):
        middle = len(family.levels) // 2
        levels = {
            column: {answer_in(text).levels.get(index) for text in words}
            for column, words in columns.items()
            if family.two_sided
        }
        items = [column for column, own in levels.items() if own - {None} and middle not in own]
        known = sorted({level for column in items for level in levels[column] if level is not None})
        unknown, total = Counter[str](), sum(columns[column].total() for column in items)
        for column in items:
            for text, count in columns[column].items():
                unknown[own_words(text)] += count * (index not in answer_in(text).levels)
        common = [text for text, count in unknown.items() if count > max(2, UNKNOWN_SHARE * total)]
        noes = sum(level < middle for level in known)
        if len(items) >= MIN_ITEMS and len(common) == 1 and len(known) == 2 * noes >= 4:
            names = [family.levels[level] for level in known]
            names.insert(noes, common[0])
            scores = tuple((name, float(rank)) for rank, name in enumerate(names, 1))
            found |= dict.fromkeys(items, Notation(answers=scores))
    return found


def _answers(evidence: Evidence, columns: Collection[int]) -> Mapping[int, Counter[str]]:
    """Return each column's words, without "Don't know" and the like."""
    given = {
        column: Counter({text: n for text, n in words.items() if not answer_in(text).declined})
        for column, words in evidence.words.items()
        if words and column in columns
    }
    return {column: words for column, words in given.items() if words}
