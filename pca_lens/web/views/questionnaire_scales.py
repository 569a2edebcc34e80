"""The scales of a questionnaire: how reliable each is, and changing them."""

from dataclasses import replace

import streamlit as st

from pca_core.notices import N_
from pca_core.questionnaire import (
    MAX_ITEMS,
    MIN_ITEM_TOTAL,
    Grouping,
    Reliability,
    analysed_numbers,
)
from pca_lens.choices.questionnaire import Drop
from pca_lens.present.questionnaire_verdicts import alpha_verdict
from pca_lens.present.thesis import reliability_table
from pca_lens.web.context import Study
from pca_lens.web.controls import bound, column_titles, offered, table_button
from pca_lens.web.views.display import side_by_side
from pca_lens.web.views.questionnaire_parts import (
    change,
    drop_item,
    offer_drops,
    reliabilities_of,
    show_table,
)


def show(study: Study) -> None:
    _, analysis, scales = study.translator, study.analysis, reliabilities_of(study)
    if len(analysed_numbers(analysis.axes)) <= MAX_ITEMS:
        with st.container(horizontal=True):
            _grouping_controls(study, [found.scale.name for found in scales])
            _item_controls(study)
    if not scales:
        st.markdown(
            _(
                "No scales were found. Items form one when they are named like CL1, CL2 and CL3, "
                "or when they share a rotated component. You can also group them yourself."
            )
        )
    for start in range(0, len(scales), 2):
        for column, found in zip(side_by_side(study.style), scales[start:], strict=False):
            with column:
                _scale(study, found)


def _scale(study: Study, found: Reliability) -> None:
    _, visit = study.translator, study.visit
    show_table(reliability_table(found, study.analysis, _))
    if found.opposed:
        # Worked out now, so that a second click does not turn them back.
        turned = study.analysis.settings.reverse
        wanted = [
            item
            for item in (*turned, *found.opposed)
            if (item in turned) != (item in found.opposed)
        ]
        st.warning(alpha_verdict(found, _.markdown), icon=":material/swap_vert:")
        st.button(
            _.markdown(N_("Reverse {items}"), items=found.opposed),
            type="primary",
            wrap=True,
            **table_button(
                f"reverse-{found.opposed}", lambda: visit.change_settings(reverse=tuple(wanted))
            ),
        )
        return
    st.markdown(alpha_verdict(found, _.markdown))
    figures = dict(zip(found.scale.items, found.item_total.tolist(), strict=True))
    drops = [Drop(item, "item_total", figures[item], MIN_ITEM_TOTAL) for item in found.poor]
    offer_drops(study, drops, "scale")


def _grouping_controls(study: Study, scale_names: list[str]) -> None:
    _, visit, grouping = study.translator, study.visit, study.choices.questionnaire.grouping
    items_key, scale_key = f"moving-{visit.table_key}", f"moved-to-{visit.table_key}"

    def move() -> None:
        scale = (st.session_state[scale_key] or "").strip()
        moved = dict(grouping.moved) | dict.fromkeys(st.session_state[items_key], scale)
        change(visit, grouping=replace(grouping, moved=tuple(moved.items())))

    with st.popover(_("Change the scales"), icon=":material/edit:", key="grouping"):
        st.toggle(
            _("Group the items by their rotated components"),
            disabled=study.analysis.axes.rotation is None,
            **bound(
                "by_components",
                grouping.by_components,
                lambda on: change(visit, grouping=replace(grouping, by_components=on)),
            ),
        )
        with st.form("move-items", clear_on_submit=True, border=False):
            titles = column_titles(analysed_numbers(study.analysis.axes), _)
            st.multiselect(_("Items"), placeholder="", key=items_key, **offered(titles))
            st.selectbox(
                _("Their scale"),
                scale_names,
                index=None,
                placeholder=_("Pick one, or type a name"),
                help=_("Left empty, the items belong to no scale."),
                accept_new_options=True,
                key=scale_key,
            )
            st.form_submit_button(_("Move the items"), on_click=visit.for_this_table(move))
        if grouping != Grouping():
            st.button(
                _("Undo all changes to the scales"),
                icon=":material/undo:",
                on_click=lambda: change(visit, grouping=Grouping()),
            )


def _item_controls(study: Study) -> None:
    _, visit, analysis = study.translator, study.visit, study.analysis
    items, key = analysed_numbers(analysis.axes), f"dropping-{visit.table_key}"
    turned = list(analysis.settings.reverse)

    def drop_chosen() -> None:
        for item in st.session_state[key]:
            drop_item(visit, Drop(item))

    with st.popover(_("Reverse or drop items"), icon=":material/swap_vert:", key="items"):
        st.multiselect(
            _("Reversed items"),
            placeholder="",
            help=_("On a scale from 1 to 5, a 2 becomes a 4."),
            **bound(
                "reverse",
                turned,
                visit.for_this_table(lambda names: visit.change_settings(reverse=tuple(names))),
                column_titles(items, _, *turned),
            ),
        )
        with st.form("drop-items", clear_on_submit=True, border=False):
            st.multiselect(
                _("Items to leave out"),
                placeholder="",
                help=_("Such as those of an outcome, which is analysed on its own."),
                key=key,
                **offered(column_titles(items, _)),
            )
            st.form_submit_button(_("Drop"), on_click=visit.for_this_table(drop_chosen))
