"""Lesson 2: without standardizing, a change of unit changes the answer."""

import pandas as pd
import streamlit as st

from pca_lens.web import shell
from pca_core.notices import Notice
from pca_core.teaching import with_unit_changed
from pca_lens.present import lessons
from pca_lens.present.charts.loadings import loading_bars_chart, strongest
from pca_lens.web.controls import pick_column, to_view
from pca_lens.web.views.display import card, show_chart, show_cut, show_frame, side_by_side

POWERS = (-3, 0, 3)
MAX_VARIANCES_LISTED = 200

study = shell.study()
analysis = study.analysis
_ = study.translator.markdown
columns = analysis.matrix.source.numeric_columns

st.title(_("Why standardize"), anchor=False)
st.markdown(_("Measure one column in another unit, and see which of the two answers moves."))

as_it_is = study.attempt(with_unit_changed, analysis.matrix, "", 1.0)
if isinstance(as_it_is, Notice):
    st.info(_.say(as_it_is))
    st.stop()
if note := lessons.set_aside_note(analysis.axes, analysis.matrix.preparation, _):
    st.info(note)

with st.container(horizontal=True, vertical_alignment="bottom"):
    widest = as_it_is.columns[int(as_it_is.variances.argmax())]
    column = pick_column(_("Column"), "unit_column", columns, widest, study.translator)
    power = study.choices.lessons.unit_power if study.choices.lessons.unit_power in POWERS else 0
    titles = dict(zip(POWERS, ("÷ 1000", _("As it is"), "× 1000"), strict=True))
    st.radio(
        _("Its unit"),
        horizontal=True,
        **to_view("unit_power", titles, power),
    )

changed = (
    study.attempt(with_unit_changed, analysis.matrix, column, 10.0**power) if power else as_it_is
)
if isinstance(changed, Notice):
    st.error(_.say(changed))
    st.stop()

names = lessons.in_new_unit(changed.columns, column, power, study.translator)
answers = {_("Standardized"): changed.standardized, _("Not standardized"): changed.raw}
for side, (heading, model) in zip(side_by_side(study.style), answers.items(), strict=True):
    with side, card(heading, fill=True)[0]:
        st.markdown(lessons.first_component(model, names, _))
        title = _("Loading on {component}", component="PC1")
        weights = lessons.shown_sign(analysis.axes) * model.loadings[:, 0]
        chart = loading_bars_chart(names, weights, title, study.style.in_markdown)
        chart.figure.update_xaxes(range=[-1.02, 1.02] if len(names) <= chart.rows else None)
        show_chart(chart, f"{heading}: {title}", chart.height(200))
if power and (caveat := lessons.prepared_unit_note(analysis.matrix, column, _)):
    st.markdown(caveat)

left, right = side_by_side(study.style)
with left, card(_("Each column's variance"), fill=True)[0]:
    variances = changed.variances
    listed = strongest(variances, MAX_VARIANCES_LISTED)
    frame = {
        _("Column"): [study.translator.name(names[index]) for index in listed],
        _("Variance"): variances[listed],
        _("Part of the total (%)"): (100 * changed.variance_shares[listed]).round(1),
    }
    show_frame(pd.DataFrame(frame), study.translator)
    st.caption(lessons.variances_note(analysis.matrix, _))
    show_cut(len(listed), len(names), _)
with right, card(_("Which to choose"), fill=True)[0]:
    st.markdown(
        _(
            "PCA follows variance, and variance depends on the unit: numbers 1000 times larger "
            "have a million times the variance. Standardizing divides each column by its standard "
            "deviation, so the unit cancels."
        )
    )
    st.markdown(
        _(
            "Raw is the right choice when all columns share one unit and their sizes mean "
            "something, as in spectra. There, standardizing would make a quiet baseline count as "
            "much as a peak."
        )
    )
