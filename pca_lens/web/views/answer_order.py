"""Putting a scale's answers in order, where the table has answers in words."""

from dataclasses import replace

import streamlit as st

from pca_core.notices import N_, listing
from pca_core.tables import ANSWER_SEPARATOR, SCALES, ReadOptions, SharedAnswers, shared_answers
from pca_lens.server.source import Source
from pca_lens.web.context import Context

WIDTH = 720


def show(context: Context) -> None:
    _, visit, table = context.translator, context.visit, context.table
    if table is None:
        return
    unscored = context.table_memo.call(shared_answers, table)
    if not (unscored or table.schema.scored):
        return
    if not st.toggle(_("Put the answers in order"), bool(unscored), key=f"order-{visit.table_key}"):
        return
    for index, shared in enumerate(
        context.table_memo.call(_as_written, visit.source, visit.choices.reading)
    ):
        _order(context, shared, f"order-{index}-{visit.table_key}")


def _as_written(source: Source, reading: ReadOptions) -> list[SharedAnswers]:
    return shared_answers(
        source.read(replace(reading, roles={}).amended(answers=(), without_rules=(SCALES.name,)))
    )


def _order(context: Context, shared: SharedAnswers, key: str) -> None:
    _, visit = context.translator.markdown, context.visit
    orders = [order.split(ANSWER_SEPARATOR) for order in visit.choices.reading.answers]
    current = next((order for order in orders if set(order) <= set(shared.answers)), None)

    def score() -> None:
        chosen = [*(order for order in orders if order != current), st.session_state[key]]
        visit.change_reading(
            answers=tuple(ANSWER_SEPARATOR.join(order) for order in chosen if len(order) > 1)
        )

    with st.form(f"form-{key}", border=False, width=WIDTH):
        label = N_("Pick the answers of {columns}, from lowest to highest")
        st.multiselect(
            _(label, columns=listing(shared.columns[:2], len(shared.columns))),
            shared.answers,
            current,
            format_func=_.plain.name,
            placeholder=_("An answer that you leave out counts as missing"),
            key=key,
        )
        st.form_submit_button(_("Score them 1, 2, 3…"), on_click=visit.for_this_table(score))
