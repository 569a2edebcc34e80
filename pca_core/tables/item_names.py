"""What the names of a questionnaire's columns say."""

import re
import unicodedata
from collections.abc import Iterable

_CODE = re.compile(
    r"""(?P<stem> [^\W\d_]+ (?: [\ _.-][^\W\d_]+ ){0,3}    # CL, Job satisfaction
                  (?: \d{1,2} (?=[_.]\d) )? )               # the Q3 of Q3_1
    [\ _.-]? \d{1,2}
    (?: [_.]?(?: r | rev | reversed ) )?                    # already reversed
    (?: $ | \s*[.:)\]–_-]\s*[^\d\s]                         # perhaps the question's words,
          | (?<!\ \d)(?<!\ \d\d) \s+\D )                    # but not "I come 2 times a week"
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?P<stem>\d{1,2})\.\d{1,2}\.?\s+\D")
_BRACKETED = re.compile(r"(?P<before>.*?)\s*[\[(](?P<inside>[^\[\]()]+)[\])]\s*", re.DOTALL)
_COUNTING_WORDS = frozenset(
    ("q", "c", "v", "x", "i", "item", "question", "cau", "cau hoi", "var", "bien", "column")
)
_BACKGROUND = re.compile(
    r"""\b( age | gender | sex | educ?(ation)? | income | marital | occupation | ethnicity | race
    | region | tenure | year | group | (do|nhom)?\ ?tuoi | gioi\ ?tinh | hoc\ ?van | trinh\ ?do
    | thu\ ?nhap | nghe\ ?nghiep | hon\ ?nhan | tham\ ?nien | nam\ ?hoc | chuc\ ?vu | nhom )\b""",
    re.VERBOSE,
)
MAX_BACKGROUND_WORDS = 5
"""A longer name that mentions income is a statement to agree with."""
_ASKS_A_FACT = re.compile(
    rf"""\b( how\ (old|many|long) | bao\ (nhieu|lau) | (nam|thu|lop)\ may$ )\b
    | ^(what\ is\ your | which)\ (\w+\ ){{0,3}} {_BACKGROUND.pattern}
    | ^{_BACKGROUND.pattern} .* \ cua\ (ban|anh\ chi|ong\ ba) (\ la(\ gi)?)?$""",
    re.VERBOSE,
)


def families(names: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Group names that share a stem, as CL1…CL4 do, under that stem as it is first spelt."""
    found: dict[str, tuple[str, list[str]]] = {}
    for name in names:
        if stem := _stem(unicodedata.normalize("NFC", name).strip()):
            found.setdefault(stem.casefold(), (stem, []))[1].append(name)
    return {stem: tuple(members) for stem, members in found.values() if len(members) > 1}


def only_counts(stem: str) -> bool:
    """Whether a stem only numbers its items, as the Q of Q1…Q25 does."""
    return _ascii_words(stem) in _COUNTING_WORDS


def background_word(name: str) -> str:
    """Return the word, such as age or income, by which it may describe the respondent, or ""."""
    words = _ascii_words(name)
    found = len(words.split()) <= MAX_BACKGROUND_WORDS and _BACKGROUND.search(words)
    return found[0] if found else ""


def asks_a_fact(name: str) -> bool:
    """Whether it asks for a fact, such as how many children, which may also run from 1 to 5."""
    return bool(_ASKS_A_FACT.search(_ascii_words(name)))


def _stem(name: str) -> str | None:
    """Return the stem of an item's code, from either part of Google Forms' "Heading [row]"."""
    bracketed = _BRACKETED.fullmatch(name)
    inside = bracketed and _CODE.match(bracketed["inside"])
    if code := inside or _CODE.match(name.lstrip("[(")) or _NUMBERED.match(name):
        return code["stem"]
    return bracketed["before"] if bracketed and name.endswith("]") else None


def _ascii_words(name: str) -> str:
    letters = unicodedata.normalize("NFD", name.casefold().replace("đ", "d"))
    return " ".join(re.findall("[a-z]+", letters.encode("ascii", "ignore").decode()))
