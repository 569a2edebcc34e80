"""Variance and loadings, as a thesis prints them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.questionnaire import MAX_ITEMS, SALIENT, placements
from pca_lens.choices.questionnaire import QuestionnaireView
from pca_lens.present.questionnaire_verdicts import rounded
from pca_lens.present.thesis_table import ThesisTable
from pca_lens.present.translator import Translator

MAX_ROWS = MAX_ITEMS
MAX_PLAIN_ROWS = 50
"""Of a table that is no questionnaire, where the columns may be thousands of genes."""
MIN_EIGENVALUES = 20
AXES_ACROSS = 10
"""So many fit across a page."""
MAX_AXES = 30
MARKS = {None: "", "weak": " †", "cross": " ‡"}


def variance_explained(axes: Axes, translator: Translator, in_full: bool = False) -> ThesisTable:
    """Tabulate the eigenvalues; `in_full` as SPSS does, with the extracted ones again."""
    _, model, kept = translator, axes.model, axes.kept
    wanted = MAX_ROWS if in_full else min(max(kept, MIN_EIGENVALUES), MAX_PLAIN_ROWS)
    count = min(axes.total, wanted)

    def block(variances: Floats, shares: Floats, length: int) -> list[list[str]]:
        percents = (100 * shares[:length]).tolist()
        columns = (
            [
                rounded(value, _) if model.standardized else _.number(value)
                for value in variances[:length]
            ],
            [rounded(value, _) for value in percents],
            [rounded(value, _) for value in accumulate(percents)],
        )
        return [column + [""] * (count - len(column)) for column in columns]

    blocks = {_("Initial eigenvalues"): block(model.eigenvalues, model.explained, count)}
    if in_full:
        blocks[_("Extracted")] = block(model.eigenvalues, model.explained, kept)
    notes = [_("Components kept: {count}, in bold.", count=kept)]
    if axes.rotation:
        rotated = block(axes.variances, axes.shares, kept)
        blocks[_("Rotated")] = rotated[:1] if axes.rotation == "promax" else rotated
    if axes.rotation == "promax":
        notes.append(_("Correlated components overlap, so their totals cannot be added up."))
    if count < axes.total:
        notes.append(_("Rows shown: {count} of {total}.", count=count, total=axes.total))
    headings = (_("Total"), _("% of variance"), _("Cum. %"))
    columns = [column for found in blocks.values() for column in found]
    return ThesisTable(
        _("Total variance explained"),
        (_("Component"), *(text for found in blocks.values() for text in headings[: len(found)])),
        tuple((str(axis + 1), *(column[axis] for column in columns)) for axis in range(count)),
        " ".join(notes),
        (("", 1), *((title, len(found)) for title, found in blocks.items())),
        strong=frozenset((axis, 1) for axis in range(kept)),
    )


def sorted_matrices(
    axes: Axes, view: QuestionnaireView, translator: Translator
) -> list[ThesisTable]:
    """Items by component, blank where small, marked where weak or cross-loading."""
    _, criteria = translator, view.criteria
    placed = placements(axes, criteria)[:MAX_ROWS]
    if not axes.has_simple_structure:
        placed = tuple(replace(placement, fault=None) for placement in placed)
    order, faults = (
        [placement.position for placement in placed],
        {placement.fault for placement in placed},
    )
    labels = [_.name(placement.item) for placement in placed]
    marked = [_.name(placement.item) + MARKS[placement.fault] for placement in placed]
    blanks, notes = "", []
    if view.blank_below > 0:
        blanks = _("Values below {limit} are left blank.", limit=view.blank_below)
    if "weak" in faults:
        notes.append(_("† Weak: no loading reaches {limit}.", limit=criteria.least_loading))
    if "cross" in faults:
        text = _(
            "‡ Cross-loading: a second loading reaches {limit}, or reaches {salient} and is less "
            "than {gap} from the first.",
            limit=criteria.least_loading,
            salient=SALIENT,
            gap=criteria.least_gap,
        )
        notes.append(text)
    # The marks speak of the pattern, and would be untrue beside the structure's figures.
    whole, values = _matrices(axes, _("Item"), " ".join([blanks, *notes]).strip(), _)[0]
    tables = _paginated(whole, values, order, marked, axes, _, view.blank_below)
    for whole, values in _matrices(axes, _("Item"), blanks, _)[1:]:
        tables += _paginated(whole, values, order, labels, axes, _, view.blank_below)
    return [*tables, *_intercorrelations(axes, _)]


def loadings_tables(axes: Axes, translator: Translator) -> list[ThesisTable]:
    """Both kinds of loadings, of the columns that weigh most if there are many."""
    _ = translator
    weights = axes.loadings[:, : axes.kept] ** 2 @ axes.shares[: axes.kept]
    order = sorted(np.argsort(-weights, kind="stable")[:MAX_PLAIN_ROWS].tolist())
    labels = [_.name(axes.columns[column]) for column in order]
    note = ""
    if len(order) < len(axes.columns):
        note = _("They are the columns that weigh most in the kept components.")
    meaning = _("Each component's weights, scaled so that their squares add up to 1.")
    unit = ThesisTable(_("Loadings of unit length"), (_("Column"),), (), f"{meaning} {note}")
    return [
        *(
            part
            for whole, values in [(unit, axes.loadings), *_matrices(axes, _("Column"), note, _)]
            for part in _paginated(whole, values, order, labels, axes, _)
        ),
        *_intercorrelations(axes, _),
    ]


def _matrices(
    axes: Axes, corner: str, note: str, translator: Translator
) -> list[tuple[ThesisTable, Floats]]:
    """What SPSS prints for this rotation: tables with no rows yet, and their values."""
    _ = translator
    correlations = _("Correlations with the components, which SPSS calls loadings.")
    if axes.rotation is None:
        kinds = [(_("Component matrix"), correlations, axes.correlations)]
    elif axes.rotation == "varimax":
        kinds = [(_("Rotated component matrix"), correlations, axes.correlations)]
    else:
        weights = _("Weights on the components, each with the others held constant.")
        kinds = [
            (_("Pattern matrix"), weights, axes.pattern),
            (_("Structure matrix"), _("Correlations with the components."), axes.correlations),
        ]
    method = ""
    if axes.rotation:
        method = _("{method} with Kaiser normalization.", method=axes.rotation.capitalize())
    return [
        (ThesisTable(title, (corner,), (), " ".join(filter(None, (meaning, method, note)))), values)
        for title, meaning, values in kinds
    ]


def _intercorrelations(axes: Axes, translator: Translator) -> list[ThesisTable]:
    _ = translator
    if axes.rotation != "promax":
        return []
    whole = ThesisTable(_("Correlations between the components"), (_("Component"),), ())
    names = axes.names[: axes.kept]
    return _paginated(whole, axes.intercorrelations, range(axes.kept), names, axes, _)


def _paginated(
    whole: ThesisTable,
    values: Floats,
    order: Sequence[int],
    labels: Sequence[str],
    axes: Axes,
    translator: Translator,
    blank_below: float | None = None,
) -> list[ThesisTable]:
    """Fill a table, in parts that fit a page. With `blank_below`, each row's largest is bold."""
    _, count = translator, min(axes.kept, MAX_AXES)
    shown = values[list(order), : axes.kept]
    notes = []
    if len(shown) < len(values):
        notes.append(_("Rows shown: {count} of {total}.", count=len(shown), total=len(values)))
    if count < axes.kept:
        notes.append(_("Components shown: {count} of {total}.", count=count, total=axes.kept))
    strongest = [] if blank_below is None else np.abs(shown).argmax(axis=1).tolist()
    parts = []
    across = math.ceil(count / math.ceil(count / AXES_ACROSS))
    for start in range(0, count, across):
        end = min(start + across, count)
        rows = tuple(
            (
                label,
                *("" if abs(value) < (blank_below or 0) else rounded(value, _) for value in row),
            )
            for label, row in zip(labels, shown[:, start:end], strict=True)
        )
        part = replace(
            whole,
            title=_("{title} (continued)", title=whole.title) if start else whole.title,
            header=(*whole.header, *axes.names[start:end]),
            rows=rows,
            note=" ".join([*notes, whole.note]).strip(),
            strong=frozenset(
                (index, axis - start + 1)
                for index, axis in enumerate(strongest)
                if start <= axis < end
            ),
        )
        parts.append(part)
    return parts
