"""The words of the usual answer scales, in English and Vietnamese, as data."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from pca_core.tables.vocabulary import folded


class Family(NamedTuple):
    levels: tuple[str, ...]
    """From lowest to highest. A schema keeps scores under these names."""
    patterns: tuple[str, ...]
    """How each level is worded. Accents and case do not count."""
    usual: tuple[int, ...]
    """The levels of its commonest scale."""
    two_sided: bool = False


_STRONGLY = "(strongly|very|very strongly|quite strongly|rất|very much)"
_WHOLLY = "(completely|totally|entirely|fully|definitely|extremely|absolutely|hoàn toàn|cực kỳ)"
_SOMEWHAT = (
    "(somewhat|moderately|mostly|fairly|rather|quite|partly|partially|tend to|khá|tương đối)"
)
_SLIGHTLY = "(slightly|mildly|a little|a bit|hơi|một phần|phần nào)"
_NEUTRAL = (
    "neutral|neither|undecided|uncertain|not sure|unsure|no opinion|indifferent|bình thường"
    "|trung lập|trung tính|trung hòa|trung dung|phân vân|lưỡng lự|không (có )?ý kiến"
    "|không chắc( chắn)?|trung bình"
)
_DEGREES = {
    "completely ": _WHOLLY,
    "very ": _STRONGLY,
    "": "",
    "somewhat ": _SOMEWHAT,
    "slightly ": _SLIGHTLY,
}
ALIKE_DEGREES = ({0, 1}, {2}, {3, 4})
"""Places among the degrees. A scale may run from "completely disagree" to "strongly agree"."""


def _two_sided(no: str, yes: str, nos: str, yeses: str) -> Family:
    """Build a scale with the same degrees on each side of a neutral answer."""

    def side(name: str, words: str) -> list[tuple[str, str]]:
        return [
            (said + name, f"{degree} ({words})|({words}) {degree}" if degree else words)
            for said, degree in _DEGREES.items()
        ]

    either = f"({yeses}|{nos})"
    middle = f"{_NEUTRAL}|neither {either} n?or {either}|{either} cũng không .*"
    rows = [*side(no, nos), ("neutral", middle), *side(yes, yeses)[::-1]]
    also = {0: f"|not at all ({yeses})|not ({yeses}) at all"}
    also[4] = f"|(not (very|so|too)|ít) ({yeses})|không ({yeses}) lắm"
    patterns = tuple(pattern + also.get(level, "") for level, (_, pattern) in enumerate(rows))
    return Family(tuple(name for name, _ in rows), patterns, (1, 2, 5, 8, 9), two_sided=True)


def _one_sided(usual: tuple[int, ...], *patterns: str) -> Family:
    return Family(tuple(pattern.split("|")[0] for pattern in patterns), patterns, usual)


FAMILIES = (
    _two_sided("disagree", "agree", "disagree|không đồng (ý|tình)|phản đối", "agree|đồng (ý|tình)"),
    _two_sided(
        "dissatisfied",
        "satisfied",
        "(dis|un|not )satisfied|không (hài lòng|thỏa mãn)",
        "satisfied|hài lòng|thỏa mãn",
    ),
    _two_sided(
        "unimportant",
        "important",
        "(un|not )important|không quan trọng",
        "important|quan trọng",
    ),
    _two_sided("unlikely", "likely", "(un|not )likely", "likely"),
    _two_sided("untrue", "true", "inaccurate|untrue|không đúng", "accurate|true|đúng"),
    _one_sided(
        (0, 2, 4, 5, 9),
        "never|none of the time|at no time|không bao giờ|chưa bao giờ|chưa từng",
        "almost never|very rarely|hardly ever|rất hiếm khi|hầu như không( bao giờ)?|rất ít khi",
        "rarely|seldom|a little of the time|hiếm khi|ít khi",
        "occasionally|once in a while|đôi khi|đôi lúc",
        "sometimes|some of the time|about half the time|thỉnh thoảng",
        "often|frequently|(fairly|quite) often|a good bit of the time|(khá )?thường xuyên",
        "usually|most of the time|most times",
        "very often|very frequently|rất thường xuyên",
        "almost always|nearly always|hầu như luôn luôn|gần như luôn luôn",
        "always|all (of )?the time|every time|luôn luôn",
    ),
    _one_sided(
        (0, 1, 2, 3),
        "not at all|không ngày nào|hoàn toàn không",
        "several days|vài ngày",
        "more than half (of )?the days|over half the days|hơn (một )?nửa số ngày",
        "nearly every day|gần như (mỗi|mọi|hàng) ngày",
    ),
    _one_sided(
        (0, 3, 5, 7),
        "never|không bao giờ",
        "yearly|once a year|(a few|several) times a year|hàng năm",
        "less than monthly|less than once a month",
        "monthly|once a month( or less)?|hàng tháng",
        "a few times a month|several times a month|vài lần (một|mỗi) tháng",
        "weekly|once a week|hàng tuần",
        "a few times a week|several times a week|vài lần (một|mỗi) tuần",
        "daily|every ?day|once a day|daily or almost daily|(hàng|mỗi) ngày",
        "several times a day|more than once a day|nhiều lần (một|mỗi) ngày",
    ),
    _one_sided(
        (0, 1, 2, 3, 4),
        "not at all",
        "a little|a little bit|slightly",
        "moderately|somewhat",
        "quite a bit|quite a lot|very",
        "extremely|very much",
    ),
    _one_sided(
        (1, 2, 4, 5, 6),
        "very poor|very bad|terrible|rất (kém|tệ|không tốt)",
        "poor|bad|kém|tệ|không tốt|chưa tốt",
        "fair",
        "average|neutral|trung bình|bình thường",
        "good|tốt",
        "very good|rất tốt",
        "excellent|xuất sắc",
    ),
)
_PATTERNS = [[re.compile(folded(pattern)) for pattern in family.patterns] for family in FAMILIES]
_NO_ANSWER = re.compile(
    r"(i )?(do not|don t|dont|can t|cannot) (know|say|choose)|dk|refused?|no answer|skipped"
    r"|(i )?prefer not to (say|answer)|not (applicable|answered|asked)|does not apply|n a"
    r"|khong (biet|ro|tra loi|ap dung|muon tra loi)|tu choi( tra loi)?"
)
_NUMBERED = (
    re.compile(r"[(\[]?(?P<number>[-+]?\d\d?)(?!\d)[\s.:=)\]\-–]*(?P<words>\D+)"),
    re.compile(r"(?P<words>\D+?)[\s(\[:=]*(?P<number>(?<!\w)[-+]?\d\d?|\d\d?)[)\]]?"),
)
MAX_ANSWER_LENGTH = 60
OWN_WORDS = "="


class Answer(NamedTuple):
    levels: dict[int, int]
    """Its level in each family that has these words."""
    number: float | None = None
    """As in "4 - Agree"."""
    declined: bool = False


@lru_cache(maxsize=4096)
def answer_in(cell: str) -> Answer:
    text, number = cell.strip(), None
    if len(text) > MAX_ANSWER_LENGTH:
        return Answer({})
    if found := next(filter(None, (pattern.fullmatch(text) for pattern in _NUMBERED)), None):
        text, number = found["words"], float(found["number"])
    # A gloss may follow: "Rarely (once a month)", "Đồng ý / Agree".
    opening = re.split(r"[(/]| [-–] ", text)[0]
    for spelling in (folded(text), folded(opening)):
        words = " ".join(re.findall(r"[^\W_]+", spelling))
        levels = {
            family: level
            for family, patterns in enumerate(_PATTERNS)
            for level, pattern in enumerate(patterns)
            if pattern.fullmatch(words)
        }
        if levels or _NO_ANSWER.fullmatch(words):
            return Answer(levels, number, declined=not levels)
    return Answer({}, number)


def own_words(cell: str) -> str:
    """Return the name under which a schema keeps the score of an answer that is on no list."""
    return OWN_WORDS + " ".join(unicodedata.normalize("NFC", cell).casefold().split())
