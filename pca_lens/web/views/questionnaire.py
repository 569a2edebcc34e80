"""The Questionnaire page, but for its scales."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from pca_core.notices import N_, Notice
from pca_core.questionnaire import (
    MIN_KMO,
    Suitability,
    lone_items,
    placements,
    suitability,
    worst_first,
)
from pca_lens.choices.questionnaire import Drop
from pca_lens.present import questionnaire_verdicts as words
from pca_lens.present import thesis, thesis_axes
from pca_lens.present.thesis_table import TABLE_CSS
from pca_lens.web import shell
from pca_lens.web.context import Study
from pca_lens.web.controls import bound
from pca_lens.web.views import figure, keeping, notices, offers
from pca_lens.web.views.display import side_by_side
from pca_lens.web.views.downloads import download_button
from pca_lens.web.views.questionnaire_parts import (
    change,
    offer_drops,
    reliabilities_of,
    show_dropped,
    show_table,
)

MAX_NAME_LENGTH = 60
ITEMS_UNDER_A_NAME = 6


def show_opening(study: Study) -> None:
    """Show what must be known before any figure is read."""
    _, analysis = study.translator, study.analysis
    st.html(f"<style>{TABLE_CSS}</style>")
    offers.show(study)
    notices.show_urgent(analysis.notices, study.visit, _)


def show_suitability(study: Study) -> None:
    _, found = study.translator, _suitability(study)
    if isinstance(found, Notice):
        st.warning(_.markdown.say(found), icon=":material/warning:")
        return
    left, right = side_by_side(study.style)
    with left:
        show_table(thesis.suitability_table(found, _))
    with right:
        st.markdown(words.kmo_verdict(found, _.markdown))
        st.markdown(words.bartlett_verdict(found, _.markdown))
        st.markdown(words.item_kmo_verdict(found, _.markdown))
        figures = dict(zip(found.columns, found.item_kmo.tolist(), strict=True))
        offer_drops(
            study, [Drop(item, "kmo", figures[item], MIN_KMO) for item in found.poor], "kmo"
        )


def show_variance(study: Study) -> None:
    _, analysis, found = study.translator, study.analysis, _suitability(study)
    keeping.show_rule(shell.context(), "page", horizontal=True)
    st.markdown(words.variance_verdict(analysis.axes, _.markdown))
    left, right = side_by_side(study.style, 2, 1)
    with left:
        show_table(thesis_axes.variance_explained(analysis.axes, _, in_full=True))
    with right:
        adequacy = None if isinstance(found, Notice) else found
        show_table(thesis.communalities_table(analysis.axes, adequacy, _))


def show_matrix(study: Study) -> None:
    _, visit, axes = study.translator, study.visit, study.analysis.axes
    view = study.choices.questionnaire
    criteria = view.criteria
    with st.container(horizontal=True):
        keeping.show_rotation(shell.context(), "page")
        _threshold(
            _("Blank below"), "blank", view.blank_below, lambda to: change(visit, blank_below=to)
        )
        _threshold(
            _("Weak below"),
            "weak",
            criteria.least_loading,
            lambda to: change(visit, criteria=replace(criteria, least_loading=to)),
        )
        _threshold(
            _("Least gap between loadings"),
            "gap",
            criteria.least_gap,
            lambda to: change(visit, criteria=replace(criteria, least_gap=to)),
        )
    left, right = side_by_side(study.style, 3, 2)
    with left:
        for table in thesis_axes.sorted_matrices(axes, view, _):
            show_table(table)
    with right:
        placed = placements(axes, criteria)
        faulty = worst_first(placed)
        st.markdown(words.matrix_verdict(axes, faulty, _.markdown))
        if axes.has_simple_structure and not study.analysis.fit.preparation.categories:
            unfit = (*faulty, *lone_items(placed))
            drops = [words.drop_for(placement, criteria.least_loading) for placement in unfit]
            offer_drops(study, drops, "matrix")
        show_dropped(study)


def show_scores(study: Study) -> None:
    _, axes = study.translator, study.analysis.axes
    placed = placements(axes)
    with st.container(horizontal=True):
        for axis in range(min(axes.kept, thesis_axes.MAX_AXES)):
            with st.container(width=200, gap="xsmall"):
                _name_box(study, axis)
                items = tuple(placement.item for placement in placed if placement.axis == axis)
                st.caption(_.markdown.listing_up_to(ITEMS_UNDER_A_NAME).value(items))
    st.markdown(
        _(
            "Standardized scores and scale means stand beside your whole table, row for row. A row "
            "that was not analysed has blanks."
        )
    )
    if unturned := tuple(
        reliability.scale.name for reliability in reliabilities_of(study) if reliability.opposed
    ):
        text = N_("Items of {scales} still run the other way, which spoils the scale means.")
        st.warning(_.markdown(text, scales=unturned), icon=":material/swap_vert:")
    st.toggle(_("Add T², Q and cos² to your table"), **figure.to_export(study, "distances"))
    with st.container(horizontal=True):
        for name, label in {
            "table-with-scores.csv": _("Your table with results"),
            "results.xlsx": _("Workbook (Excel)"),
            "thesis.docx": _("Tables for a thesis (Word)"),
        }.items():
            download_button(study, name, label, "questionnaire")


def _suitability(study: Study) -> Suitability | Notice:
    return study.attempt(suitability, study.fitted)


def _threshold(label: str, name: str, value: float, on_change: Callable[[float], None]) -> None:
    # A link may hold any number.
    shown = min(max(value, 0.0), 1.0)
    arguments = bound(f"threshold-{name}", shown, lambda to: on_change(round(to, 2)))
    st.number_input(label, 0.0, 1.0, step=0.05, width=165, **arguments)


def _name_box(study: Study, axis: int) -> None:
    _, visit = study.translator, study.visit

    def named(name: str) -> None:
        names = dict(enumerate(visit.choices.settings.axis_names)) | {axis: name.strip()}
        count = max((index + 1 for index in names if names[index]), default=0)
        visit.change_settings(axis_names=tuple(names.get(index, "") for index in range(count)))

    given = dict(enumerate(study.analysis.settings.axis_names)).get(axis, "")
    st.text_input(
        _("Name of component {number}", number=axis + 1),
        placeholder=study.analysis.axes.names[axis],
        max_chars=MAX_NAME_LENGTH,
        **bound(f"axis-name-{axis}", given, visit.for_this_table(named)),
    )
