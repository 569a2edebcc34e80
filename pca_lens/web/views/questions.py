"""What the axes mean and how many are real."""

from dataclasses import replace

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_core.diagnostics import Stability, rebuild_error
from pca_core.notices import Share
from pca_lens.present import verdicts
from pca_lens.present.charts.circle import circle_chart
from pca_lens.present.charts.loadings import correlation_matrix_chart, loading_intervals_chart
from pca_lens.present.charts.projection import shown_components
from pca_lens.present.charts.scree import scree_chart
from pca_lens.web.context import Study
from pca_lens.web.controls import to_view
from pca_lens.web.views import axes
from pca_lens.web.views.display import card, show_chart, show_cut, show_frame, side_by_side
from pca_lens.web.views.groups import relations_card
from pca_lens.web.views.index import index_card
from pca_lens.web.views.projection import axis_pickers
from pca_lens.web.views.resampling import NOISE, STABILITY

MAX_COSTS_LISTED = 2000


def show_axes(study: Study) -> None:
    _, analysis = study.translator, study.analysis
    axes.meaning_card(study)
    if analysis.kept == 1:
        index_card(study)
    left, right = side_by_side(study.style)
    with left:
        axes.loadings_card(study, height=440)
    with right:
        block, title_row = card(_("Correlation circle"), fill=True)
        plane = shown_components(analysis.axes, replace(study.view, three_d=False))
        if len(plane) < 2:
            block.markdown(_("The circle needs two components, and this table has one."))
        else:
            with title_row:
                axis_pickers(study, plane)
            with block:
                chart = circle_chart(analysis, plane, study.style.in_markdown)
                show_chart(chart, _("Correlation circle"), 440)
    with card(_("Correlations between columns"))[0]:
        chart = study.cached(correlation_matrix_chart, analysis, study.style.in_markdown)
        show_chart(chart, _("Correlations between columns"), chart.height(300, margins=130))
    relations_card(study)


def show_count(study: Study) -> None:
    _, analysis = study.translator, study.analysis
    left, right = side_by_side(study.style)
    with left:
        noise_card = card(_("Against noise"), fill=True)[0]
    with right:
        stability_card, title_row = card(_("How sure are the loadings?"), fill=True)
    _cost_card(study)

    chart_slot, verdict_slot = noise_card.container(), noise_card.empty()
    levels = NOISE.obtain(study, verdict_slot)
    if levels is not None:
        axes.show_noise_verdict(study, levels, verdict_slot)
        noise_card.caption(verdicts.noise_line_note(analysis.matrix, _))
    stability_slot = stability_card.empty()
    stability = STABILITY.obtain(study, stability_slot)
    with chart_slot:
        show_chart(scree_chart(analysis.axes, study.style, levels, stability), _("Scree plot"), 380)
    if stability is not None:
        _intervals(study, stability, stability_slot.container(), title_row)


def _intervals(
    study: Study, stability: Stability, block: DeltaGenerator, title_row: DeltaGenerator
) -> None:
    _, analysis = study.translator.markdown, study.analysis
    names = verdicts.principal_names(analysis.axes)[: len(stability.share_low)]
    number = min(max(study.choices.diagnostics.interval_component, 1), len(names))
    title_row.selectbox(
        _("Component"),
        label_visibility="collapsed",
        width=88,
        **to_view("interval_component", dict(enumerate(names, 1)), number),
    )
    with block:
        chart = loading_intervals_chart(analysis, stability, number, study.style.in_markdown)
        show_chart(chart, _("How sure are the loadings?"), chart.height(300))
        share = _(
            "{component} keeps {share} of the variance; over {draws} resamples of the rows, the "
            "95% interval runs from {low} to {high}.",
            component=names[number - 1],
            share=Share(analysis.model.explained[number - 1]),
            draws=stability.draws,
            low=Share(stability.share_low[number - 1]),
            high=Share(stability.share_high[number - 1]),
        )
        st.markdown(f"{share} {verdicts.stability_verdict(analysis.axes, stability, _)}")


def _cost_card(study: Study) -> None:
    _, analysis = study.translator, study.analysis
    with card(_("What dropping the other components costs"))[0]:
        if analysis.kept == analysis.axes.total:
            st.markdown(_("Every component is kept, so nothing is lost."))
            return
        errors = study.cached(rebuild_error, analysis)
        worst = errors.nsmallest(MAX_COSTS_LISTED, "kept")
        lead = _(
            "Rebuilt from the kept components, a value is typically off by this much. The columns "
            "that lose most come first."
        )
        st.caption(f"{lead} {verdicts.units_note(analysis.fit.preparation, _)}")
        frame = {
            _("Column"): worst.index.map(_.name),
            _("Typical error"): worst["error"],
            _("Standard deviation"): worst["spread"],
            _("Variance kept (%)"): (100 * worst["kept"]).round(1),
        }
        show_frame(pd.DataFrame(frame).dropna(axis=1, how="all"), _)
        show_cut(len(worst), len(errors), _)
