"""The cards about components: meaning, scree and loadings."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_core.arrays import Floats
from pca_core.notices import Share
from pca_lens.present import sentences, verdicts
from pca_lens.present.charts.loadings import KINDS, loadings_chart, shown_kind
from pca_lens.present.charts.scree import scree_chart
from pca_lens.present.tables import variance_table
from pca_lens.web.context import Study
from pca_lens.web.controls import bound, to_view
from pca_lens.web.views import keeping, loadings_table
from pca_lens.web.views.display import card, show_chart, show_frame
from pca_lens.web.views.resampling import NOISE

MOST_FLIPS_OFFERED = 12
CHARACTERS_IN_A_LINE, LINE_HEIGHT, AROUND_THE_MEANINGS = 76, 25, 88


def _meanings(study: Study, first: int, last: int) -> list[str]:
    _, analysis = study.translator.markdown, study.analysis
    indices = range(first, min(last, analysis.axes.total))

    def line(index: int) -> str:
        name = _.escape(analysis.axes.names[index])
        return f"**{name}** · {sentences.axis_meaning(analysis.axes, index, _)}"

    return study.derived(("meanings", _, indices), lambda: list(map(line, indices)))


def meaning_height(study: Study) -> int:
    """About how many pixels `meaning_card` takes in the wider half of a laptop's screen.

    It is for three axes however many are kept, so that the slider does not move the cards.
    """
    lines = sum(1 + len(text) // CHARACTERS_IN_A_LINE for text in _meanings(study, 0, 3))
    return AROUND_THE_MEANINGS + LINE_HEIGHT * lines


def meaning_card(study: Study, unfolded: int = 6) -> None:
    _, kept = study.translator.markdown, study.analysis.kept
    block, row = card(_("What the axes mean"), hint=_(sentences.AXES_ARE_MIXES))
    with row, st.popover(_("Flip"), icon=":material/swap_horiz:", type="tertiary", key="flips"):
        _flips(study)
    block.markdown("  \n".join(_meanings(study, 0, min(unfolded, study.analysis.axes.exported))))
    if kept > unfolded:
        label = _("The other kept components")
        rest = block.expander(label, type="compact", key="other_meanings", on_change="rerun")
        if rest.open:
            rest.markdown("  \n".join(_meanings(study, unfolded, kept)))


def _flips(study: Study) -> None:
    _, visit, axes = study.translator.markdown, study.visit, study.analysis.axes

    def flip(number: int, is_on: bool) -> None:
        others = tuple(it for it in visit.choices.settings.flipped_axes if it != number)
        visit.change_settings(flipped_axes=(*others, number) if is_on else others)

    st.caption(_("An axis may point either way. A flip reaches every chart and export."))
    leading = range(1, min(axes.exported, MOST_FLIPS_OFFERED) + 1)
    for number in sorted({*leading, study.view.x, study.view.y, *axes.flipped}):
        if 1 <= number <= axes.total:
            st.toggle(
                _("Flip {axis}", axis=axes.names[number - 1]),
                **bound(f"flip-{number}", number in axes.flipped, partial(flip, number)),
            )


def scree_card(study: Study, height: int) -> DeltaGenerator | None:
    """Returns the place of the verdict on noise, if that is still to come."""
    _, levels = study.translator, NOISE.ready(study)
    block, row = card(_("Scree plot"))
    row.toggle(_("Noise line"), **to_view("noise_line"))
    if row.button(_("Eigenvalues"), type="tertiary", icon=":material/table:"):
        st.dialog(_("Eigenvalues"), width="medium")(_eigenvalues)(study)
    with block:
        noise = levels if study.view.noise_line else None
        key = ("scree", study.analysis.axes.retention, noise is not None)
        figure = study.drawn(key, lambda style: scree_chart(study.analysis, style, noise))
        show_chart(figure, _("Scree plot"), height)
        slot = st.empty()
    if levels is not None:
        show_noise_verdict(study, levels, slot)
        return None
    # A line's height is kept free, so that nothing jumps when the verdict arrives.
    slot.markdown("&nbsp;")
    return slot


def _eigenvalues(study: Study) -> None:
    _, axes = study.translator, study.analysis.axes
    if axes.rotation:
        st.caption(_("Before rotation."))
    as_shares = dict.fromkeys(
        (_("Share of variance"), _("Cumulative")), lambda value: _.number(Share(value))
    )
    show_frame(variance_table(axes, _), _, by_column=as_shares)


def show_noise_verdict(study: Study, levels: Floats, slot: DeltaGenerator) -> None:
    verdict = verdicts.noise_verdict(study.analysis, levels, study.translator.markdown)
    if rising := study.analysis.above_noise(levels):
        with slot.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            st.markdown(f":small[{verdict}]", width="stretch")
            keeping.adopt_noise_button(study, rising[-1] + 1)
    else:
        slot.warning(verdict, icon=":material/blur_on:")


def loadings_card(
    study: Study, height: int, most_rows: int, grow: bool = False, wide: bool = False
) -> None:
    """With `grow` it is as tall as its rows need; a `wide` one has the whole page's width."""
    _, analysis = study.translator, study.analysis
    kind = shown_kind(analysis, study.view.loadings)
    block, row = card(_("Loadings"), fill=True)
    row.selectbox(
        _("Show the loadings as"),
        label_visibility="collapsed",
        width=150,
        filter_mode=None,
        **to_view("loadings", {option: _(about.title) for option, about in KINDS.items()}, kind),
    )
    are_many = len(analysis.matrix.columns) > loadings_table.MANY_COLUMNS
    label = _("Top columns") if are_many else _("Full table")
    if row.button(label, type="tertiary", icon=":material/table:"):
        st.dialog(_(KINDS[kind].title), width="large")(loadings_table.show)(study, kind)
    wide = wide and not study.style.narrow
    most_components = 4 if study.style.narrow else 10 if wide else 6
    width = study.style.plot_width * (2 if wide else 1)
    chart = study.drawn(
        ("loadings", kind, analysis.kept, most_rows, wide),
        lambda style: loadings_chart(
            analysis, kind, replace(style, plot_width=width), most_rows, most_components
        ),
    )
    with block:
        show_chart(chart, _("Loadings"), chart.height(height, margins=40) if grow else height)
