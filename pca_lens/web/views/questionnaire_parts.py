"""What the stages of the Questionnaire page share: its choices, its tables, and dropping items."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from pca_core.analysis import Analysis
from pca_core.questionnaire import Grouping, Reliability, reliabilities, scales_of
from pca_lens.choices.questionnaire import Drop
from pca_lens.present.questionnaire_verdicts import why_dropped
from pca_lens.present.thesis import dropped_items
from pca_lens.present.thesis_table import ThesisTable, table_html
from pca_lens.server.visit import Visit
from pca_lens.web.context import Study
from pca_lens.web.controls import table_button

MAX_OFFERED = 6
"""Items go one at a time, since each one that goes changes the figures of the rest."""


def change(visit: Visit, **changes: Any) -> None:
    visit.change_view(questionnaire=replace(visit.choices.questionnaire, **changes))


def reliabilities_of(study: Study) -> tuple[Reliability, ...]:
    return study.cached(_reliabilities, study.analysis, study.choices.questionnaire.grouping)


def _reliabilities(analysis: Analysis, grouping: Grouping) -> tuple[Reliability, ...]:
    return reliabilities(analysis, scales_of(analysis, grouping))


def show_table(table: ThesisTable, caption: str | None = None) -> None:
    st.html(table_html(table, caption))


def drop_item(visit: Visit, drop: Drop) -> None:
    others = (other for other in visit.choices.questionnaire.dropped if other.item != drop.item)
    change(visit, dropped=(*others, drop))
    visit.change_settings(left_out_columns=(*visit.choices.settings.left_out_columns, drop.item))


def offer_drops(study: Study, drops: Sequence[Drop], place: str) -> None:
    """List the items that could be dropped, each with its reason and its button."""
    _ = study.translator.markdown
    alphas = {
        item: found.alpha
        for found in reliabilities_of(study)
        if math.isfinite(found.alpha) and not found.opposed
        for item in found.scale.items
    }
    for drop in drops[:MAX_OFFERED]:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown(f"**{_.name(drop.item)}**: {why_dropped(drop, _)}", width="stretch")
            recorded = replace(drop, alpha=alphas.get(drop.item))
            _item_button(study, _("Drop"), "block", f"drop-{place}", recorded, drop_item)
    if later := tuple(drop.item for drop in drops[MAX_OFFERED:]):
        st.caption(_("After these come {items}.", items=later))


def show_dropped(study: Study) -> None:
    _ = study.translator.markdown
    if drops := dropped_items(study.analysis, study.choices.questionnaire):
        st.markdown(f"**{_('Items dropped')}**")
    for drop in drops:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.markdown(f"{_.name(drop.item)}: {why_dropped(drop, _)}", width="stretch")
            _item_button(study, _("Put back"), "undo", "put-back", drop, _put_back)


def _put_back(visit: Visit, drop: Drop) -> None:
    dropped, settings = visit.choices.questionnaire.dropped, visit.choices.settings
    change(visit, dropped=tuple(other for other in dropped if other.item != drop.item))
    visit.change_settings(
        left_out_columns=tuple(name for name in settings.left_out_columns if name != drop.item)
    )


def _item_button(
    study: Study,
    label: str,
    icon: str,
    place: str,
    drop: Drop,
    action: Callable[[Visit, Drop], None],
) -> None:
    """Show an item's button, keyed on the item so that a second click cannot hit the next."""
    arguments = table_button(f"{place}-{drop.item}", lambda: action(study.visit, drop))
    st.button(label, icon=f":material/{icon}:", **arguments)
