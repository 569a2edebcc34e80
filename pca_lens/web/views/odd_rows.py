"""Which rows are odd, why, and leaving them out."""

from typing import Any

import pandas as pd
import streamlit as st

from pca_core.diagnostics import explain_row, outlier_limits, outliers
from pca_lens.present import verdicts
from pca_lens.present.charts.outliers import LEVELS, excess, outlier_chart
from pca_lens.present.tables import numbered_row_names
from pca_lens.web.context import Study
from pca_lens.web.controls import table_button, to_view
from pca_lens.web.views.display import (
    card,
    selected_rows,
    show_chart,
    show_cut,
    show_frame,
    side_by_side,
)
from pca_lens.web.views.projection import leave_out_button

MOST_ROWS_LISTED = 500
MOST_COLUMNS_LISTED = 10


def show(study: Study) -> None:
    _, analysis = study.translator, study.analysis
    level = study.view.level if study.view.level in LEVELS else LEVELS[0]
    distances, limits = study.derived(
        ("outliers", analysis.kept, level),
        lambda: (outliers(analysis, level), outlier_limits(analysis, level)),
    )
    beyond = distances[distances["t2_beyond"] | distances["q_beyond"]]
    listed = beyond.loc[excess(beyond, limits).nlargest(MOST_ROWS_LISTED).index]

    left, right = side_by_side(study.style, 7, 5)
    with left:
        _chart_card(study, distances)
    with right:
        block, title_row = card(_("Beyond the limit"), fill=True)
        title_row.radio(
            _("Limit"),
            horizontal=True,
            label_visibility="collapsed",
            **to_view("level", {option: _.formatted(option, ".0%") for option in LEVELS}, level),
        )
        with block:
            st.markdown(verdicts.outlier_verdict(distances, level, limits, _.markdown))
            if len(listed):
                _list(study, listed, len(beyond))

    rows = [int(row) for row in listed.index]
    picked = study.view.picked_row
    if picked is not None and picked in distances.index and picked not in rows:
        rows.insert(0, picked)
    if rows:
        _explanation_card(study, rows, picked if picked in rows else rows[0])


def _pick(study: Study, rows: list[int]) -> None:
    if rows:
        study.visit.change_view(picked_row=rows[-1])


def _chart_card(study: Study, distances: pd.DataFrame) -> None:
    _, analysis = study.translator, study.analysis
    chart = study.drawn(
        ("odd", analysis.kept, study.colour),
        lambda style: outlier_chart(analysis, distances, study.colour, style),
    )
    with card(_("Odd rows"))[0]:
        event = show_chart(
            chart,
            _("Odd rows"),
            420,
            key="odd_rows",
            on_select=lambda: _pick(study, selected_rows(st.session_state["odd_rows"])),
        )
        st.caption(
            _(
                "Far right: extreme, but in the usual pattern. High up: breaks the pattern. Click "
                "a point to see why."
            )
        )
        leave_out_button(study, selected_rows(event), "odd-rows")


def _list(study: Study, listed: pd.DataFrame, total: int) -> None:
    _ = study.translator
    key = f"beyond-{study.key}-{study.analysis.kept}-{study.view.level}"

    def chosen(event: Any) -> list[int]:
        return [int(listed.index[place]) for place in event["selection"]["rows"]]

    crossed = {(True, False): "T²", (False, True): "Q", (True, True): "T², Q"}
    frame = {
        _("Row"): study.analysis.table.row_names(listed.index),
        "T²": listed["t2"],
        "Q": listed["q"],
        _("Limit"): [
            crossed[pair] for pair in zip(listed["t2_beyond"], listed["q_beyond"], strict=True)
        ],
    }
    event = show_frame(
        pd.DataFrame(frame),
        _,
        key=key,
        on_select=lambda: _pick(study, chosen(st.session_state[key])),
    )
    show_cut(len(listed), total, _)
    leave_out_button(study, chosen(event), "list")


def _explanation_card(study: Study, rows: list[int], row: int) -> None:
    _, analysis = study.translator, study.analysis
    names = dict(zip(rows, numbered_row_names(analysis.table, rows), strict=True))
    block, title_row = card(_("Why this row stands out"))
    title_row.selectbox(
        _("Row"),
        label_visibility="collapsed",
        width=240,
        **to_view("picked_row", names, row),
    )
    title_row.button(
        _("Leave this row out"),
        icon=":material/block:",
        **table_button("leave-out-picked", lambda: study.visit.leave_out([row])),
    )
    reasons = study.derived(("why", analysis.kept, row), lambda: explain_row(analysis, row))
    top = reasons.head(MOST_COLUMNS_LISTED)
    frame = {
        _("Column"): top.index.map(_.name),
        _("Actual"): top["actual"].mask(top["filled"]),
        _("Expected"): top["expected"],
        _("Column's mean"): top["average"],
        _("Part of Q (%)"): (100 * top["q_share"]).round(1),
        _("Part of T² (%)"): (100 * top["t2_share"]).round(1),
    }
    with block:
        show_frame(pd.DataFrame(frame), _)
        notes = [
            _(
                "The columns most responsible come first. Expected is the value rebuilt from the "
                "kept components."
            )
        ]
        if top["filled"].any():
            notes.append(_("A blank is a missing cell, for which an estimate stood in."))
        if top.index.isin(analysis.matrix.logged).any():
            notes.append(_("A logged column's mean is the geometric mean."))
        st.caption(" ".join(notes))
