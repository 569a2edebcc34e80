"""The Diagnostics page's cards about components: meaning, noise and loadings."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_lens.present import sentences, verdicts
from pca_lens.present.charts.loadings import KINDS, loadings_chart, shown_kind
from pca_lens.present.explorer import MANY_COLUMNS
from pca_lens.present.translator import Translator
from pca_lens.web.context import Study
from pca_lens.web.controls import bound, to_view
from pca_lens.web.views import keeping, loadings_table
from pca_lens.web.views.display import card, show_chart

MAX_FLIPS_OFFERED = 12
MAX_UNFOLDED = 6
MAX_LOADING_ROWS = 30


def meaning_card(study: Study) -> None:
    _, axes = study.translator.markdown, study.analysis.axes
    block, row = card(_("What the axes mean"), hint=_(sentences.AXES_ARE_MIXES))
    with row, st.popover(_("Flip"), icon=":material/swap_horiz:", type="tertiary", key="flips"):
        _flips(study)
    block.markdown(study.cached(_meanings, axes, range(min(MAX_UNFOLDED, axes.exported)), _))
    if axes.kept > MAX_UNFOLDED:
        label = _("The other kept components")
        rest = block.expander(label, type="compact", key="other_meanings", on_change="rerun")
        if rest.open:
            rest.markdown(study.cached(_meanings, axes, range(MAX_UNFOLDED, axes.kept), _))


def _meanings(axes: Axes, components: range, translator: Translator) -> str:
    _ = translator
    return "  \n".join(
        f"**{_.escape(axes.names[index])}** · {sentences.axis_meaning(axes, index, _)}"
        for index in components
    )


def _flips(study: Study) -> None:
    _, visit, axes = study.translator.markdown, study.visit, study.analysis.axes

    def flip(number: int, is_on: bool) -> None:
        others = tuple(axis for axis in visit.choices.settings.flipped_axes if axis != number)
        visit.change_settings(flipped_axes=(*others, number) if is_on else others)

    st.caption(_("An axis may point either way. A flip reaches every chart and export."))
    leading = range(1, min(axes.exported, MAX_FLIPS_OFFERED) + 1)
    for number in sorted({*leading, study.view.x, study.view.y, *axes.flipped}):
        if 1 <= number <= axes.total:
            st.toggle(
                _("Flip {axis}", axis=axes.names[number - 1]),
                **bound(f"flip-{number}", number in axes.flipped, partial(flip, number)),
            )


def show_noise_verdict(study: Study, levels: Floats, slot: DeltaGenerator) -> None:
    verdict = verdicts.noise_verdict(study.analysis, levels, study.translator.markdown)
    if rising := study.analysis.above_noise(levels):
        with slot.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            st.markdown(f":small[{verdict}]", width="stretch")
            keeping.adopt_noise_button(study, rising[-1] + 1)
    else:
        slot.warning(verdict, icon=":material/blur_on:")


def loadings_card(study: Study, height: int) -> None:
    _, axes, style = study.translator, study.analysis.axes, study.style.in_markdown
    kind = shown_kind(axes, study.view.loadings)
    block, row = card(_("Loadings"), fill=True)
    row.selectbox(
        _("Show the loadings as"),
        label_visibility="collapsed",
        width=150,
        filter_mode=None,
        **to_view("loadings", {option: _(about.title) for option, about in KINDS.items()}, kind),
    )
    label = _("Top columns") if len(axes.columns) > MANY_COLUMNS else _("Full table")
    if row.button(label, type="tertiary", icon=":material/table:"):
        loadings_table.open_dialog(study)
    chart = study.cached(
        loadings_chart, axes, kind, style, MAX_LOADING_ROWS, 4 if style.narrow else 6
    )
    with block:
        show_chart(chart, _("Loadings"), chart.height(height, margins=40))
