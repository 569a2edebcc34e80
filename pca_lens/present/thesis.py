"""The tables of a thesis, in its order."""

from contextlib import suppress
from dataclasses import replace

from pca_core.analysis import Analysis
from pca_core.axes import Axes
from pca_core.notices import N_, InputError
from pca_core.questionnaire import (
    Reliability,
    Suitability,
    is_questionnaire,
    items_of,
    reliabilities,
    scales_of,
    suitability,
)
from pca_lens.choices.questionnaire import Drop, QuestionnaireView
from pca_lens.present.questionnaire_verdicts import (
    alpha_verdict,
    p_value,
    rounded,
    why_dropped,
)
from pca_lens.present.thesis_axes import (
    MAX_ROWS,
    loadings_tables,
    sorted_matrices,
    variance_explained,
)
from pca_lens.present.thesis_table import ThesisTable
from pca_lens.present.translator import Translator


def thesis_tables(
    analysis: Analysis, view: QuestionnaireView, translator: Translator
) -> list[ThesisTable]:
    """Return a questionnaire's whole routine, or eigenvalues and loadings for other tables."""
    _, axes = translator.plain, analysis.axes
    if not is_questionnaire(analysis, view.grouping):
        return [variance_explained(axes, _), *loadings_tables(axes, _)]
    scales = reliabilities(analysis, scales_of(analysis, view.grouping))
    tables = [
        _with_reversal_warning(reliability_table(reliability, analysis, _), reliability, _)
        for reliability in scales
    ]
    if drops := dropped_items(analysis, view):
        tables.append(dropped_table(drops, _))
    found = None
    with suppress(InputError):
        found = suitability(analysis)
    if found is not None:
        tables.append(suitability_table(found, _))
    return [
        *tables,
        variance_explained(axes, _, in_full=True),
        communalities_table(analysis.axes, found, _),
        *sorted_matrices(axes, view, _),
    ]


def reliability_table(
    found: Reliability, analysis: Analysis, translator: Translator
) -> ThesisTable:
    _, scale = translator, found.scale
    header = (
        _("Item"),
        _("Scale mean if deleted"),
        _("Scale variance if deleted"),
        _("Corrected item-total correlation"),
        _("Alpha if deleted"),
    )
    columns = (found.mean_without, found.variance_without, found.item_total, found.alpha_without)
    rows = tuple(
        (
            _.name(_item_label(scale.name, item)),
            *(rounded(column[index], _) for column in columns),
        )
        for index, item in enumerate(scale.items)
    )
    notes = [_("Respondents who answered every item: {count}.", count=found.rows)]
    if reversed_items := tuple(item for item in scale.items if item in analysis.settings.reverse):
        notes.append(
            _.listing_up_to(len(reversed_items))(N_("Reversed: {items}."), items=reversed_items)
        )
    title = _(
        "Reliability of {scale}: Cronbach's alpha = {alpha}",
        scale=scale.name,
        alpha=rounded(found.alpha, _),
    )
    return ThesisTable(title, header, rows, " ".join(notes))


def _item_label(scale: str, item: str) -> str:
    """Shorten a Google Forms item, "Heading [row]", to its row if the heading names the scale."""
    row = item.removeprefix(f"{scale} [")
    return row.removesuffix("]") if row != item else item


def _with_reversal_warning(
    table: ThesisTable, found: Reliability, translator: Translator
) -> ThesisTable:
    """Add which items are still to be reversed, since a file is read without the page."""
    if not found.opposed:
        return table
    return replace(table, note=f"{table.note} {alpha_verdict(found, translator)}")


def dropped_items(analysis: Analysis, view: QuestionnaireView) -> tuple[Drop, ...]:
    """The items that are left out, also by other controls. Age and the like were never items."""
    reasons, items = {drop.item: drop for drop in view.dropped}, set(items_of(analysis.table))
    return tuple(
        reasons.get(name, Drop(name))
        for name in analysis.settings.left_out_columns
        if name in reasons or name in items
    )


def dropped_table(drops: tuple[Drop, ...], translator: Translator) -> ThesisTable:
    _ = translator
    rows = tuple((_.name(drop.item), why_dropped(drop, _)) for drop in drops)
    note = _("In the order of dropping, each with its figures at that step.")
    return ThesisTable(_("Items dropped"), (_("Item"), _("Reason")), rows, note, word_columns=2)


def suitability_table(found: Suitability, translator: Translator) -> ThesisTable:
    _ = translator
    rows = (
        (_("Kaiser–Meyer–Olkin measure (KMO)"), rounded(found.kmo, _)),
        (_("Bartlett's test of sphericity: χ²"), rounded(found.chi2, _)),
        (_("Degrees of freedom (df)"), str(found.df)),
        (_("p (Sig.)"), p_value(found.p, _).removeprefix("= ")),
    )
    return ThesisTable(_("KMO and Bartlett's test"), (_("Statistic"), _("Value")), rows)


def communalities_table(
    axes: Axes, found: Suitability | None, translator: Translator
) -> ThesisTable:
    _ = translator
    columns = {_("Communality"): axes.communalities}
    if found is not None:
        columns[_("KMO of the item")] = found.item_kmo
    rows = tuple(
        (_.name(name), *(rounded(column[index], _) for column in columns.values()))
        for index, name in enumerate(axes.columns[:MAX_ROWS])
    )
    note = _("A communality is the share of an item's variance that the kept components hold.")
    if len(rows) < len(axes.columns):
        note += " " + _("Rows shown: {count} of {total}.", count=len(rows), total=len(axes.columns))
    return ThesisTable(_("Communalities"), (_("Item"), *columns), rows, note)
