"""Lesson 3: the solver's own rotations, one at a time."""

import inspect

import streamlit as st

from pca_lens.web import shell
from pca_core.jacobi import readable
from pca_core.notices import Notice
from pca_core.teaching import MAX_REPLAY_COLUMNS, replay
from pca_lens.present.charts.loadings import leading_columns
from pca_lens.web.controls import bound, can_type, column_titles
from pca_lens.web.views import player

SUGGESTED_COLUMNS = 6

study = shell.study()
analysis, visit = study.analysis, study.visit
_ = study.translator.markdown
columns = analysis.matrix.columns

st.title(_("Jacobi, step by step"), anchor=False)
st.markdown(
    _(
        "Each rotation turns two axes so that one entry off the diagonal becomes zero. When none "
        "is left, the diagonal holds the eigenvalues."
    )
)

names = list(columns)
with st.container():
    if len(columns) > MAX_REPLAY_COLUMNS:
        suggested = leading_columns(analysis.model.loadings[:, :2], SUGGESTED_COLUMNS)
        wish = study.choices.lessons.jacobi_columns
        names = (
            [columns[i] for i in suggested] if wish is None else [n for n in wish if n in columns]
        )
        names = names[:MAX_REPLAY_COLUMNS]
        st.multiselect(
            _("Columns to follow, up to {most}", most=MAX_REPLAY_COLUMNS),
            max_selections=MAX_REPLAY_COLUMNS,
            placeholder=_("Choose columns"),
            select_all=False,
            accept_new_options=can_type(columns),
            **bound(
                "jacobi",
                names,
                lambda new: visit.change_view(jacobi_columns=tuple(new), step=0),
                column_titles(columns, _, *names),
            ),
        )

steps = study.attempt(replay, study.uncut.axes, [columns.index(name) for name in names])
if isinstance(steps, Notice):
    st.info(_.say(steps))
elif not steps.steps:
    st.info(_("These columns are uncorrelated: the matrix is already diagonal, and nothing turns."))
else:
    player.show(study, steps, names)

with st.expander(_("The solver's own source")):
    st.code(inspect.getsource(readable), language="python", wrap_lines=True)
