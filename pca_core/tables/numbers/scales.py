"""Columns of answers in words, such as "Strongly agree", and the score of each answer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from pca_core.arrays import Mask
from pca_core.tables.numbers.answers import ALIKE_DEGREES, FAMILIES, Family, answer_in, own_words
from pca_core.tables.numbers.cells import CellBlock
from pca_core.tables.numbers.evidence import MAX_WORDS, Evidence, Extent, has_letters
from pca_core.tables.numbers.shapes import Form
from pca_core.tables.schema import Notation

MIN_ITEMS = 3
"""One or two columns of never, sometimes and always are more likely groups, such as smokers."""
MIN_OF_A_FAMILY = 2
UNKNOWN_SHARE = 0.02
"""More unknown words than slips would explain may be a level, which must not count as missing."""
ANSWERS_TO_A_SLIP = 10
"""From so many answers on, one unknown word is forgiven."""
ENOUGH_ANSWERS = 30
"""Among so many, a level that nobody chose was probably not offered."""
MIN_LEVELS_OF_OWN_SCALE = 4
MAX_SCORE = 11
USUAL_POINTS = 5


class _Item(NamedTuple):
    column: int
    levels: frozenset[int]
    answers: int
    numbers: Mapping[int, float]
    """The numbers that the cells themselves give to levels."""
    digits: Extent
    """Its cells that are only a number."""


def find_scales(
    evidence: Evidence, open_: Collection[int], asked: Collection[int]
) -> dict[int, Notation]:
    """Answers such as `Strongly agree` and `Hiếm khi` are scored.

    Among the `open_` columns. Those that a person `asked` to measure need no company.
    """
    fitting = {
        column: families
        for column, words in evidence.words.items()
        if words and column in open_ and (families := _families(words, evidence.plain(column)))
    }
    # A column of nothing but "Neutral" goes with the others.
    votes = Counter(family for families in fitting.values() for family in families)
    items: dict[int, list[_Item]] = defaultdict(list)
    for column, families in fitting.items():
        family = max(families, key=votes.__getitem__)
        items[family].append(_item(evidence, column, family))
    shared = {
        item.column
        for family, its in items.items()
        if _make_a_scale(FAMILIES[family], its)
        for item in its
    }
    taken = {*asked, *(shared if len(shared) >= MIN_ITEMS else ())}
    return {
        column: Notation(
            answers=tuple((FAMILIES[family].levels[level], value) for level, value in scores)
        )
        for family, its in items.items()
        for column, scores in _scores(FAMILIES[family], its).items()
        if column in taken
    }


def score(cell: str, notation: Notation) -> float:
    """Return an answer's score, or NaN if it is no level of the column's scale."""
    answer, scores = answer_in(cell), dict(notation.answers)
    named = (FAMILIES[family].levels[level] for family, level in answer.levels.items())
    known = next((scores[name] for name in (own_words(cell), *named) if name in scores), None)
    if known is not None:
        return known
    return np.nan if answer.number is None or answer.declined else answer.number


def stands_for_a_number(cells: CellBlock) -> Mask:
    """Mark answers and lap times, in columns with several. Among numbers they make no header."""
    lettered = cells.grid(cells.shapes.where(has_letters))
    found = cells.grid(cells.shapes.where(lambda shape: shape.form == Form.LAP))
    lettered &= lettered.sum(axis=0) > 1
    rows, columns = np.nonzero(lettered)
    encoded = cells.text.take(columns * len(cells) + rows).dictionary_encode()
    places = np.asarray(encoded.indices)
    # Names, which never repeat, are not looked up.
    commonest = np.argsort(-np.bincount(places), kind="stable")[:MAX_WORDS]
    texts = encoded.dictionary.take(commonest).to_pylist()
    found[lettered] |= np.isin(places, commonest[[bool(answer_in(text).levels) for text in texts]])
    return np.asarray(found & (found.sum(axis=0) > 1))


def _make_a_scale(family: Family, items: list[_Item]) -> bool:
    """Whether the words are a scale.

    Good and bad are two groups, and "true" alone is a tick. Agree and disagree are a scale.
    """
    levels = frozenset().union(*(item.levels for item in items))
    opposed = family.two_sided and min(levels) < len(family.levels) // 2 < max(levels)
    graded = len(levels) > 2 or (len(levels) == 2 and any(item.digits.cells for item in items))
    return len(items) >= MIN_OF_A_FAMILY and (opposed or graded)


def _families(words: Counter[str], digits: Extent) -> list[int]:
    """Return the families that account for the column's words."""
    if digits.largest > MAX_SCORE:
        return []
    given = [(answer_in(text), count) for text, count in words.items()]
    given = [(answer, count) for answer, count in given if not answer.declined]
    total = sum(count for _, count in given)
    known: Counter[int] = Counter()
    for answer, count in given:
        known.update(dict.fromkeys(answer.levels, count))
    # Between "1 - Never" and "5 - Always", a numbered answer needs no known words.
    numbered = sum(n for answer, n in given if answer.number is not None and not answer.levels)
    most = max(known.values(), default=0)
    slips = max(total >= ANSWERS_TO_A_SLIP, UNKNOWN_SHARE * total)
    return [family for family in sorted(known) if known[family] == most >= total - numbered - slips]


def _item(evidence: Evidence, column: int, family: int) -> _Item:
    words = evidence.words[column] or Counter()
    given = [answer for answer in map(answer_in, words) if family in answer.levels]
    numbers = {
        answer.levels[family]: answer.number for answer in given if answer.number is not None
    }
    levels = frozenset(answer.levels[family] for answer in given)
    return _Item(column, levels, words.total(), numbers, evidence.plain(column))


def _scores(family: Family, items: list[_Item]) -> dict[int, list[tuple[int, float]]]:
    """Score the levels of each item.

    Items share their scale, so that "Agree" scores the same where nobody chose "Neutral".
    """
    numbered = [item for item in items if item.numbers.keys() == item.levels]
    worded = [item for item in items if item not in numbered]
    # An item may be numbered in reverse, and then takes no numbers from the others.
    common = {level: number for item in numbered for level, number in item.numbers.items()}
    scores = {
        item.column: common if item.numbers.items() <= common.items() else item.numbers
        for item in numbered
    }
    for scale, its in _by_scale(family, worded).items():
        ranks = _ranks(family, scale, its)
        scores |= {item.column: {**ranks, **item.numbers} for item in its if ranks}
    return {column: sorted(its.items()) for column, its in scores.items()}


def _by_scale(family: Family, items: list[_Item]) -> dict[frozenset[int], list[_Item]]:
    """Group items by scale: one block may have five levels, and another seven."""
    whole = Counter(
        item.levels
        for item in items
        if item.answers >= ENOUGH_ANSWERS and item.levels == _completed(family, item.levels)
    )
    scales = [
        levels
        for levels in sorted(whole, key=len)
        if whole[levels] >= MIN_ITEMS and len(levels) >= MIN_LEVELS_OF_OWN_SCALE
    ]
    found: dict[frozenset[int], list[_Item]] = defaultdict(list)
    for item in items:
        found[next((scale for scale in scales if item.levels <= scale), frozenset())].append(item)
    if rest := found.pop(frozenset(), None):
        chosen = frozenset().union(*(item.levels for item in rest))
        levels = _completed(family, chosen)
        if sum(item.answers for item in rest) < ENOUGH_ANSWERS:
            levels = frozenset(family.usual) if levels <= set(family.usual) else levels
        elif len(chosen) == USUAL_POINTS or any(
            min(chosen) < level < max(chosen) for level in levels - chosen
        ):
            # Scales are often worded unevenly, and nobody skips a level in the midst of one.
            levels = chosen
        found[levels] += rest
    return found


def _completed(family: Family, levels: frozenset[int]) -> frozenset[int]:
    """Add the levels that nobody chose.

    A two-sided scale has as many degrees on each side, and any other starts from nothing.
    """
    if not family.two_sided:
        return levels | {family.usual[0]}
    top = len(family.levels) - 1
    noes = {level for level in levels if level < top / 2}
    yeses = {top - level for level in levels if level > top / 2}
    if len(noes) == 1 and len(yeses) > 2:
        return levels  # From "not important" up to "extremely important".
    for alike in ALIKE_DEGREES:
        if len(noes & alike) < len(yeses & alike):
            noes |= yeses & alike
        elif len(yeses & alike) < len(noes & alike):
            yeses |= noes & alike
    return levels | noes | {top - level for level in yeses}


def _ranks(family: Family, scale: frozenset[int], items: list[_Item]) -> dict[int, float]:
    """Rank the levels from 1; nothing if the numbers among the words contradict that."""
    ranks = {level: float(rank) for rank, level in enumerate(sorted(scale), 1)}
    lowest = min(item.digits.smallest for item in items)
    highest = max(item.digits.largest for item in items)
    if len(scale) <= 2 + family.two_sided and 2 <= lowest <= highest:
        # Only the ends have words, and perhaps the middle: Never, 2, 3, 4, Always.
        steps = np.linspace(1, highest + 1, len(scale)).tolist()
        return dict(zip(sorted(scale), steps, strict=True))
    return ranks if highest <= len(scale) else {}
