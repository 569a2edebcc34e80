"""Lesson 4: PCA needs every column; Lasso can do without some."""

import pandas as pd
import streamlit as st

from pca_lens.web import shell
from pca_core.notices import NAMES_LISTED, Notice
from pca_core.teaching import compare_with_lasso, example_pair
from pca_lens.present import lessons
from pca_lens.present.charts.lessons import lasso_path_chart, predictor_loadings_chart
from pca_lens.present.notices import at_level
from pca_lens.web.controls import pick_column
from pca_lens.web.views.display import card, show_chart, show_frame, side_by_side
from pca_lens.web.views.notices import show_urgent

study = shell.study()
analysis = study.analysis
_ = study.translator.markdown

st.title(_("Fewer columns is another job"), anchor=False)
st.markdown(
    _(
        "However few components you keep, you still need every column to compute them. To stop "
        "collecting some, name what you want to predict, and use a method such as Lasso."
    )
)
# One wrong cell can make up most of every error below.
with st.container():
    show_urgent(at_level(analysis.notices, "doubt"), study.visit, _)
choices = [*analysis.matrix.source.numeric_columns, *analysis.supplementary]
if not choices:
    st.info(_("This lesson needs a numeric column to predict."))
    st.stop()
suggested = example_pair(analysis.axes)[0]
suggested = suggested if suggested in choices else choices[0]
target = pick_column(_("Column to predict"), "target", choices, suggested, study.translator)

comparison = study.attempt(compare_with_lasso, analysis, target)
if isinstance(comparison, Notice):
    st.info(_.say(comparison))
    st.stop()

left, right = side_by_side(study.style)
with left, card(_("PCA mixes the columns"), fill=True)[0]:
    chart = predictor_loadings_chart(comparison, study.style.in_markdown)
    show_chart(chart, _("Loadings"), 340)
with right, card(_("Lasso sets weights to zero"), fill=True)[0]:
    show_chart(
        lasso_path_chart(comparison, study.style.in_markdown),
        _("Lasso path"),
        460 if study.style.narrow else 340,
    )

left, right = side_by_side(study.style)
with left, card(_("Columns that could be dropped"), fill=True)[0]:
    st.markdown(lessons.droppable(comparison, target, _))
    if len(comparison.droppable) > NAMES_LISTED:
        names = [study.translator.name(name) for name in comparison.droppable]
        show_frame(pd.DataFrame({_("Column"): names}), _, height=220)
with right, card(_("Error on rows not seen"), fill=True)[0]:
    show_frame(lessons.error_table(comparison, study.translator), _)
    notes = [
        _("Cross-validated root mean square error of {column}; smaller is better.", column=target),
        *map(_.say, comparison.notices),
    ]
    st.caption(" ".join(notes))
