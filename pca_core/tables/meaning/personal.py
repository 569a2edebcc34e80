"""The columns that identify people, and so neither name nor colour the rows unasked."""

import re
from collections.abc import Mapping, Sequence

import pyarrow as pa

from pca_core.notices import N_, Nn_
from pca_core.tables import vocabulary
from pca_core.tables.meaning.numeric_columns import NumericColumns
from pca_core.tables.meaning.role_evidence import programs_of
from pca_core.tables.options import Role
from pca_core.tables.rule import Message, Rule

CELLS_READ = 40
MAX_GROUPS_READ = 100
"""Further columns of groups are genotypes or answers."""
MIN_ANSWERS, MAX_ANSWER = 4, 7

_CAPITALIZED = r"[^\W\d_a-z][^\W\d_]+"
_HOUSE = r"\d{1,5}[a-zA-Z]?([/-]\d+[a-zA-Z]?)*"
_STREET = (
    "st|street|rd|road|ave|avenue|lane|ln|drive|dr|blvd|rue|calle|rua|via|đường|phố|ngõ|hẻm|jalan"
)
_CONTACT = re.compile(
    "|".join(
        (
            r".*[\w.+-]@[\w-]+(\.[\w-]+)*\.[^\W\d_]{2,}.*",
            # An enzyme's number or a version has four parts too, but a small first one.
            r"[1-9]\d{1,2}(\.\d{1,3}){3}(:\d+)?",
            r"(?i:([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|[0-9a-f]{4}:[0-9a-f:]*(?<=:):[0-9a-f:.]*)",
            r"\+\d([ ().-]{0,2}\d){7,14}",
            r"\(?0[1-9]([ ).-]{0,2}\d){7,8}\d",
            r"(1[ .-])?(\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}",
            rf"(\w+ )?{_HOUSE},? {_CAPITALIZED}( [\w.]+)+, {_CAPITALIZED}.*",
            rf"(\w+ )?{_HOUSE},? ([\w.]+ ){{0,3}}(?i:{_STREET})\b.*",
            rf"\D{{4,}} {_HOUSE},? \d{{4,6}} {_CAPITALIZED}.*",
        )
    )
)
_NAMED_CONTACTS = (
    (
        re.compile(r"(.* )?((tele)?phone|tel|mobile|sdt|dien thoai)( .*)?"),
        re.compile(r"[\d ().+-]{7,}"),
    ),
    (re.compile(r"(.* )?(ad+ress?e?|dia chi|direccion)( .*)?"), re.compile(r".+[ .,].+")),
)
"""Values that prove too little alone, such as a number that has lost its first zero."""
_WORDS = re.compile(r"([^\W\d_]|[\u0300-\u036f .,'’-])+")
_FULL_NAME = re.compile(rf"{_CAPITALIZED}(,? [^\W\d_]+\.?){{1,4}}")
_PERSON = re.compile(
    r"(.* )?((first|last|full|family|given|your|sur) ?name|ho (va )?ten)|respondent( name)?"
)
_TIME_OF_DAY = re.compile(r".*\d:\d\d.*")
_MAX_CELL_LENGTH = 200


def personal_columns(
    texts: Mapping[str, pa.ChunkedArray], roles: Mapping[str, Role], table: NumericColumns
) -> list[str]:
    """E-mails, IP addresses, telephone numbers, postal addresses, and the names of a survey's
    respondents neither name nor colour the rows. Not the names of athletes or countries.
    """
    described = [name for name in texts if roles[name] in ("group", "date")][:MAX_GROUPS_READ]
    labels = [name for name in texts if roles[name] == "label"]
    cells = {name: _first_cells(texts[name]) for name in (*labels, *described)}
    dates = [cells.pop(name) for name in described if roles[name] == "date"]
    contacts = {name for name in cells if _is_contact(name, cells[name])}
    has_answers = _has_answers(table)
    is_export = any(program.is_survey for program in programs_of(table.header)) or (
        has_answers and (bool(contacts) or any(_mostly(_TIME_OF_DAY, column) for column in dates))
    )

    def names_respondents(name: str) -> bool:
        said, is_label = vocabulary.words(name), roles[name] == "label"
        # In an export, words that differ from row to row are a name or a person's own answer.
        if _PERSON.fullmatch(said) or (is_export and is_label):
            return _mostly(_WORDS, cells[name])
        return is_label and said in ("name", "ten") and _mostly(_FULL_NAME, cells[name])

    names = set(filter(names_respondents, cells)) if is_export or has_answers else set()
    return [name for name in texts if name in contacts or name in names]


def _first_cells(text: pa.ChunkedArray) -> list[str]:
    return [cell[:_MAX_CELL_LENGTH] for cell in text.drop_null()[:CELLS_READ].to_pylist()]


def _mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return 2 * sum(pattern.fullmatch(cell) is not None for cell in cells) > len(cells)


def _is_contact(name: str, cells: Sequence[str]) -> bool:
    said = vocabulary.words(name)
    return _mostly(_CONTACT, cells) or any(
        header.fullmatch(said) and _mostly(values, cells) for header, values in _NAMED_CONTACTS
    )


def _has_answers(table: NumericColumns) -> bool:
    """Whether most columns of numbers lie on a short scale."""
    stats = table.stats
    short = stats.whole & (stats.count > 0) & (stats.inner_low >= 0) & (stats.high > 2)
    count = int((short & (stats.inner_high <= MAX_ANSWER)).sum())
    return count >= MIN_ANSWERS and 2 * count > int((stats.count > 0).sum())


PERSONAL = Rule(
    "personal",
    personal_columns,
    Message(
        "personal_columns",
        Nn_(
            "{columns} may identify people, so it does not name the rows.",
            "{columns} may identify people, so they do not name the rows.",
        ),
        N_("Allow as row names"),
        "decided",
    ),
    "0.3.0",
)
