"""The one kept component as an index, and the way it points."""

import streamlit as st

from pca_core.analysis import Analysis
from pca_core.diagnostics import Profiles, profiles_by, row_index
from pca_lens.present.charts.groups import profile_chart
from pca_lens.web.context import Study
from pca_lens.web.controls import bound
from pca_lens.web.views.display import card, show_chart


def _fifths(analysis: Analysis) -> tuple[Profiles, tuple[int, ...]]:
    """Return each fifth's means and its size, which also counts a robust fit's odd rows."""
    fifth = row_index(analysis)["fifth"]
    return profiles_by(analysis, fifth), tuple(fifth.value_counts().sort_index().tolist())


def index_card(study: Study) -> None:
    _, analysis = study.translator.markdown, study.analysis
    flipped = set(analysis.settings.flipped_axes)
    fifths, sizes = study.cached(_fifths, analysis)
    leading = analysis.matrix.columns[int(analysis.model.correlations[:, 0].argmax())]

    def point(against: bool) -> None:
        study.visit.change_settings(flipped_axes=tuple(flipped | {1} if against else flipped - {1}))

    with card(_("As an index"))[0]:
        st.markdown(
            _(
                "With one component kept, the exported scores also hold it as an index, with mean "
                "0 and standard deviation 1, and each row's fifth, from 1 (lowest) to 5."
            )
        )
        directions = {
            False: _("Rises with {column}", column=leading),
            True: _("Falls with {column}", column=leading),
        }
        st.radio(
            _("Direction of the index"),
            horizontal=True,
            **bound("index_direction", 1 in flipped, point, directions),
        )
        chart = profile_chart(analysis, fifths, study.style.in_markdown)
        show_chart(chart, _("As an index"), chart.height(0, margins=50))
        st.caption(
            _("Rows in each fifth: {sizes}. Rows with one value share a fifth.", sizes=sizes)
        )
