"""Which rows are odd, why, and leaving them out."""

from typing import Any

import pandas as pd
import streamlit as st

from pca_core.diagnostics import (
    excess,
    explain_row,
    odd_distances,
    outlier_limits,
    outliers,
    row_contributions,
    row_cos2,
)
from pca_core.notices import N_
from pca_lens.present import verdicts
from pca_lens.present.charts.outliers import LEVELS, outlier_chart, residual_chart
from pca_lens.present.tables import numbered_row_names
from pca_lens.web.context import Study
from pca_lens.web.controls import bound, table_button, to_view
from pca_lens.web.views.display import (
    card,
    selected_rows,
    show_chart,
    show_cut,
    show_frame,
    side_by_side,
)
from pca_lens.web.views.projection import leave_out_button

MAX_ROWS_LISTED = 500
MAX_COLUMNS_LISTED = 10
MAX_ROWS_IN_FULL = 10_000
MAX_AXES_LISTED = 5
FURTHEST_OFFERED = 10


def show(study: Study) -> None:
    _, analysis = study.translator, study.analysis
    level = (
        study.choices.diagnostics.level if study.choices.diagnostics.level in LEVELS else LEVELS[0]
    )
    distances = study.cached(outliers, analysis, level)
    limits = study.cached(outlier_limits, analysis.axes, level)
    beyond = distances[distances["t2_beyond"] | distances["q_beyond"]]
    multiples = excess(distances, limits)
    listed = beyond.loc[multiples[beyond.index].nlargest(MAX_ROWS_LISTED).index]

    left, right = side_by_side(study.style, 7, 5)
    with left:
        _chart_card(study, distances, level)
    with right:
        block, title_row = card(_("Beyond the limit"), fill=True)
        title_row.radio(
            _("Limit"),
            horizontal=True,
            label_visibility="collapsed",
            **to_view("level", {option: _.formatted(option, ".0%") for option in LEVELS}, level),
        )
        with block:
            if count := len(analysis.matrix.odd_rows):
                text = N_("Set aside by the robust fit: {count}. Of the others:")
                st.markdown(_.markdown(text, count=count))
            st.markdown(verdicts.outlier_verdict(distances, level, limits, _.markdown))
            if len(listed):
                _list(study, listed, len(beyond))

    has_no_limits = bool(analysis.fit.preparation.categories)
    rows = (multiples.nlargest(FURTHEST_OFFERED) if has_no_limits else listed).index.tolist()
    odd = excess(study.cached(odd_distances, analysis), limits)
    rows = [*odd.nlargest(MAX_ROWS_LISTED).index.tolist(), *rows]
    picked = study.choices.diagnostics.picked_row
    if picked is not None and picked not in rows and (picked in distances.index or picked in odd):
        rows.insert(0, picked)
    if rows:
        # Were the next row to come up once one is left out, a double click would remove both.
        first = None if analysis.settings.left_out_rows else rows[0]
        _explanation_card(study, rows, picked if picked in rows else first)


def _pick(study: Study, rows: list[int]) -> None:
    if rows:
        study.visit.change_view(picked_row=rows[-1])


def _chart_card(study: Study, distances: pd.DataFrame, level: float) -> None:
    _, analysis = study.translator, study.analysis
    chart = study.cached(
        outlier_chart, analysis, distances, study.colour, study.style.in_markdown, level
    )
    block, title_row = card(_("Odd rows"))
    if title_row.button(_("Full table"), type="tertiary", icon=":material/table:", key="all-rows"):
        st.dialog(_("Every row"), width="large")(_every_row)(study, distances)
    with block:
        event = show_chart(
            chart,
            _("Odd rows"),
            420,
            key="odd_rows",
            on_select=lambda: _pick(study, selected_rows(st.session_state["odd_rows"])),
        )
        st.caption(
            _(
                "Far right: extreme along the kept components, as one wrong value can also be. "
                "Click a point to see why it stands out."
            )
        )
        leave_out_button(study, selected_rows(event), "odd-rows")


def _every_row(study: Study, distances: pd.DataFrame) -> None:
    _, analysis = study.translator, study.analysis
    count = min(analysis.axes.exported, MAX_AXES_LISTED)
    cos2, parts = row_cos2(analysis, count), row_contributions(analysis, count)
    frame = pd.concat(
        [
            distances[["t2", "q"]].set_axis(["T²", "Q"], axis=1),
            cos2.add_prefix("cos² "),
            parts.rename(columns=lambda axis: _("Part in {axis} (%)", axis=axis)),
        ],
        axis=1,
    ).head(MAX_ROWS_IN_FULL)
    frame.insert(0, _("Row"), analysis.table.row_names(frame.index))
    show_frame(frame, _, lambda value: _.formatted(value, ".2f"))
    show_cut(len(frame), len(distances), _)
    st.caption(
        _(
            "cos² is how well an axis shows a row, from 0 to 1. A row's part in an axis is its "
            "contribution to that axis's variance."
        )
    )


def _list(study: Study, listed: pd.DataFrame, total: int) -> None:
    _ = study.translator
    key = f"beyond-{study.key}-{study.analysis.kept}-{study.choices.diagnostics.level}"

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


def _explanation_card(study: Study, rows: list[int], row: int | None) -> None:
    _, analysis = study.translator, study.analysis
    names = dict(zip(rows, numbered_row_names(analysis.table, rows), strict=True))
    block, title_row = card(_("Why this row stands out"))
    title_row.selectbox(
        _("Row"),
        label_visibility="collapsed",
        width=240,
        **bound(
            "picked_row",
            row,
            lambda picked: study.visit.change_view(picked_row=picked),
            {None: _("Pick a row"), **names} if row is None else names,
        ),
    )
    title_row.button(
        _("Leave this row out"),
        icon=":material/block:",
        disabled=row is None,
        **table_button(
            f"leave-out-picked-{row}", lambda: study.visit.leave_out([] if row is None else [row])
        ),
    )
    if row is not None:
        with block:
            _explanation(study, row)


def _explanation(study: Study, row: int) -> None:
    _, analysis = study.translator, study.analysis
    reasons = study.cached(explain_row, analysis, row)
    st.markdown(verdicts.row_verdict(reasons, _.markdown))
    if chart := residual_chart(analysis, row, study.style.in_markdown):
        show_chart(chart, _("Residual"), 280)
    top = reasons.head(MAX_COLUMNS_LISTED)
    frame = {
        _("Column"): top.index.map(_.name),
        **({_("Level"): top["level"]} if "level" in top else {}),
        _("Actual"): top["actual"].mask(top["filled"]),
        _("Expected"): top["expected"],
        _("Column's mean"): top["average"],
        _("Part of Q (%)"): (100 * top["q_share"]).round(1),
        _("Part of T² (%)"): (100 * top["t2_share"]).round(1),
    }
    show_frame(pd.DataFrame(frame).dropna(axis=1, how="all"), _)
    notes = [_("The columns most responsible come first.")]
    if top["expected"].notna().any():
        notes.append(_("Expected is predicted from the other rows and this row's other columns."))
        notes.append(verdicts.units_note(analysis.fit.preparation, _))
    if (top["filled"] & top["actual"].notna()).any():
        notes.append(_("A blank is a missing cell, for which an estimate stood in."))
    if top.index.isin(analysis.matrix.logged).any():
        notes.append(_("A logged column's mean is taken on the logarithms."))
    st.caption(" ".join(notes))
