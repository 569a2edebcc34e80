"""What a person is told about how the numbers were read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import isnan

import numpy as np

from pca_core.arrays import Mask
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.tables.numbers import rules
from pca_core.tables.numbers.answers import OWN_WORDS
from pca_core.tables.numbers.cells import Indices, tidy
from pca_core.tables.numbers.clocks import SHORT
from pca_core.tables.numbers.evidence import Evidence
from pca_core.tables.numbers.notations import NO_NOTATION, Notations
from pca_core.tables.numbers.scales import score
from pca_core.tables.numbers.shapes import Kind
from pca_core.tables.schema import ColumnSchema, Notation

_RULE_NAMED = {rule.name: rule for rule in rules.NUMBER_RULES}


def about_notations(
    notations: Notations,
    evidence: Evidence,
    names: Sequence[str],
    stored: Mapping[int, ColumnSchema],
) -> list[Notice]:
    """Return the notices about notations that an earlier table's schema does not have."""
    alike: dict[tuple[str, object], list[int]] = defaultdict(list)
    for column, notation in sorted(notations.of.items()):
        earlier = (stored[column].notation if column in stored else None) or NO_NOTATION
        is_new = notation.rule != earlier.rule or notation.factors != earlier.factors
        if (
            notation.rule
            and is_new
            and (notation.factors or notation.rule != rules.PERCENTAGES.name)
        ):
            alike[notation.rule, notation.answers or _example(notation)].append(column)
    notices: list[Notice] = []
    for (name, _), columns in alike.items():
        rule, notation = _RULE_NAMED[name], notations.of[columns[0]]
        values: dict[str, Value] = {
            "count": len(columns),
            "columns": tuple(names[column] for column in columns),
        }
        if rule is rules.SCALES:
            notices += _about_scale(notations, evidence, columns, values)
            continue
        if rule is rules.DURATIONS:
            values["example"] = _example(notation)
        notices.append(rule.notice(**values))
    return notices


def _example(notation: Notation) -> float:
    """Return the seconds of 1:30."""
    return 90 * dict(notation.factors).get(SHORT, 1)


def _about_scale(
    notations: Notations, evidence: Evidence, columns: list[int], values: dict[str, Value]
) -> Iterator[Notice]:
    """Give each score in the table's own words, and doubt one that is a guess."""
    notation = notations.of[columns[0]]
    cells = sum(filter(None, map(evidence.words.get, columns)), Counter[str]()).most_common()
    words = {
        number: tidy(cell) for cell, _ in cells[::-1] if not isnan(number := score(cell, notation))
    }
    scores = "; ".join(f"{words[number]} = {number:g}" for number in sorted(words))
    notice = rules.SCALES.notice(**values, scores=scores)
    assert notice.remedy
    undo = replace(notice.remedy, reading={**notice.remedy.reading, "answers": ()})
    # As mere text, they might leave nothing to analyse.
    if len(notations.by_rule(rules.SCALES)) > np.count_nonzero(evidence.numbers):
        undo = Remedy(N_("Analyse them as categories"), {"categories": True}, undo.reading)
    yield replace(notice, remedy=undo)
    unknown = [number for name, number in notation.answers if name.startswith(OWN_WORDS)]
    if len(unknown) == 1:
        text = N_(
            "“{answer}” was taken for the middle answer. If it is not, put the answers in order on "
            "the Data page, or with --answers."
        )
        yield Notice("unknown_answer", text, {"answer": words[unknown[0]]}, level="doubt")


def about_limits(
    notations: Notations, evidence: Evidence, numeric: Mask, names: Sequence[str]
) -> list[Notice]:
    counts = {rule: Counter[str]() for rule in rules.LIMIT_RULES}
    for column, shapes in sorted(evidence.special.items()):
        has_limit = notations.of.get(column, NO_NOTATION).limit is not None
        for shape, extent in shapes.items():
            rule = rules.RULE_OF_FORM.get(shape.form)
            taken = numeric[column] and notations.factor(column, shape) > 0
            if rule and taken and (has_limit or rule is not rules.UNDETECTED):
                counts[rule][names[column]] += extent.cells
    return [
        rule.notice(count=cells.total(), columns=tuple(cells))
        for rule, cells in counts.items()
        if cells
    ]


def about_mixed(columns: list[str]) -> list[Notice]:
    text = Nn_(
        "{columns} mixes numbers with text or several units, so it is no measurement.",
        "{columns} mix numbers with text or several units, so they are no measurements.",
    )
    values: dict[str, Value] = {"count": len(columns), "columns": tuple(columns)}
    return (
        [Notice("mixed_columns", text, values, measure_anyway(columns), "changed")]
        if columns
        else []
    )


def measure_anyway(columns: Sequence[str]) -> Remedy:
    roles = dict.fromkeys(columns, "measurement")
    return Remedy(N_("Use as measurements"), reading={"roles": roles})


def about_doubt(doubtful: Mask, comma: Mask, counts: Indices, names: Sequence[str]) -> list[Notice]:
    notices = []
    for has_comma in (False, True):
        columns = np.flatnonzero(doubtful & (comma == has_comma)).tolist()
        if not columns:
            continue
        written = "1,234" if counts[Kind.UNSURE_COMMA, columns].any() else "1.234"
        text = (
            N_("In {columns}, a number like {written} is ambiguous. It was read as a fraction.")
            if ("," in written) == has_comma
            else N_("In {columns}, a number like {written} is ambiguous. It was read as thousands.")
        )
        values: dict[str, Value] = {
            "columns": tuple(names[column] for column in columns),
            "written": written,
        }
        remedy = Remedy(N_("Read it the other way"), reading={"decimal": "." if has_comma else ","})
        notices.append(Notice("ambiguous_numbers", text, values, remedy, "doubt"))
    return notices
