"""The cards about components: scree, loadings and meaning."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_core.arrays import Floats
from pca_core.axes import count_above
from pca_lens.present import sentences, verdicts
from pca_lens.present.charts.loadings import KINDS, loadings_chart, shown_kind, weights
from pca_lens.present.charts.style import component_name
from pca_lens.present.tables import loadings_table
from pca_lens.web.context import Study
from pca_lens.web.controls import to_view
from pca_lens.web.views.display import card, show_chart, show_frame

MOST_MEANINGS_UNFOLDED = 6
MOST_CELLS_LISTED = 1_000_000


def loadings_card(study: Study, height: int, most_rows: int, grow: bool = False) -> None:
    _, analysis, kind = (
        study.translator,
        study.analysis,
        shown_kind(study.analysis, study.view.loadings),
    )
    block, row = card(_("Loadings"), fill=True)
    row.selectbox(
        _("Show the loadings as"),
        label_visibility="collapsed",
        width=140,
        filter_mode=None,
        **to_view("loadings", {option: _(about.title) for option, about in KINDS.items()}, kind),
    )
    if row.button(_("Full table"), type="tertiary", icon=":material/table:"):
        st.dialog(_(KINDS[kind].title), width="large")(_full_table)(study)
    most_components = 4 if study.style.narrow else 8
    chart = study.drawn(
        ("loadings", kind, analysis.settings, most_rows),
        lambda style: loadings_chart(analysis, kind, style, most_rows, most_components),
    )
    with block:
        show_chart(chart, _("Loadings"), chart.height(height) if grow else height)


def _full_table(study: Study) -> None:
    _, analysis = study.translator, study.analysis
    columns = analysis.matrix.columns
    values = weights(analysis, shown_kind(analysis, study.view.loadings))[
        :, : MOST_CELLS_LISTED // len(columns)
    ]
    show_frame(
        loadings_table(columns, values, analysis.axes, _),
        _,
        lambda value: _.formatted(value, ".3f"),
    )
    if values.shape[1] < analysis.kept:
        st.markdown(
            _("First {shown} of {kept} kept components.", shown=values.shape[1], kept=analysis.kept)
        )


def meaning_card(study: Study) -> None:
    _, analysis = study.translator.markdown, study.analysis

    def meanings(first: int, last: int) -> str:
        return "\n".join(
            f"- **{component_name(index)}** · {sentences.axis_meaning(analysis, index, _)}"
            for index in range(first, min(last, analysis.kept))
        )

    with card(_("What the axes mean"))[0]:
        st.markdown(meanings(0, MOST_MEANINGS_UNFOLDED))
        if analysis.kept > MOST_MEANINGS_UNFOLDED:
            label = _("The other kept components")
            rest = st.expander(label, type="compact", key="other_meanings", on_change="rerun")
            if rest.open:
                rest.markdown(meanings(MOST_MEANINGS_UNFOLDED, analysis.kept))
        st.caption(_(sentences.AXES_ARE_MIXES))


def show_noise_verdict(study: Study, levels: Floats, slot: DeltaGenerator) -> None:
    verdict = verdicts.noise_verdict(study.analysis, levels, study.translator.markdown)
    if count_above(study.analysis.model.eigenvalues, levels):
        slot.markdown(verdict)
    else:
        slot.warning(verdict, icon=":material/blur_on:")
