"""Whether groups differ, and what the columns outside the analysis go with."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pca_core.diagnostics import (
    GroupTest,
    compare_groups,
    compare_pairs,
    groupings_to_test,
    outside_relations,
    why_untested,
)
from pca_core.notices import Notice
from pca_lens.present.charts.groups import relations_chart
from pca_lens.present.charts.projection import shown_components
from pca_lens.present.group_verdicts import group_verdict, pairs_verdict, relations_verdict
from pca_lens.web.context import Study
from pca_lens.web.controls import bound, column_titles
from pca_lens.web.views.display import card, show_chart, show_frame, side_by_side
from pca_lens.web.views.projection import groups_card


def show(study: Study) -> None:
    _, analysis = study.translator.markdown, study.analysis
    columns = groupings_to_test(analysis)
    column = study.colour if study.colour in columns else next(iter(columns), None)
    if study.colour and (reason := why_untested(analysis, study.colour)):
        st.caption(_.say(reason))
    if column is None:
        st.markdown(
            _("There are no groups to test. On the Data page, give a column the role “Group”.")
        )
        relations_card(study)
        return
    study = replace(study, colour=column)
    left, right = side_by_side(study.style)
    with left:
        _answer_card(study, column, columns)
        relations_card(study, fill=True)
    with right:
        groups_card(study, height=440)


def relations_card(study: Study, fill: bool = False) -> None:
    _, analysis = study.translator, study.analysis
    relations = study.cached(outside_relations, analysis)
    if not relations:
        return
    title = _("Columns outside the analysis")
    block, title_row = card(title, fill)
    with block:
        st.markdown(relations_verdict(analysis.axes, relations, _.markdown))
        chart = study.cached(relations_chart, analysis, relations, study.style.in_markdown)
        show_chart(chart, title, chart.height(0, margins=50))
    if title_row.button(_("Full table"), type="tertiary", icon=":material/table:", key="outside"):
        kinds = {"groups": "η²", "number": _("correlation"), "time": _("correlation with time")}
        frame = pd.DataFrame(
            [
                (_.name(relation.column), kinds[relation.kind], *relation.measure)
                for relation in relations
            ],
            columns=[_("Column"), _("Measure"), *analysis.axes.names[: len(relations[0].measure)]],
        )
        st.dialog(title, width="large")(show_frame)(
            frame, _, lambda value: _.formatted(value, ".2f")
        )


def _answer_card(study: Study, column: str, columns: tuple[str, ...]) -> None:
    _, analysis = study.translator, study.analysis
    block, title_row = card(_("Do groups differ?"))
    if len(columns) > 1:
        title_row.selectbox(
            _("Groups to compare"),
            label_visibility="collapsed",
            width=150,
            **bound(
                "compared",
                column,
                lambda chosen: study.visit.change_view(colour=chosen),
                column_titles(columns, _, column),
            ),
        )
    with block:
        test = study.attempt(compare_groups, study.uncut, column)
        if isinstance(test, Notice):
            st.markdown(_.markdown.say(test))
            return
        sentences = [group_verdict(analysis.axes, test, _.markdown)]
        pairs = None
        if test.differ:
            pairs = study.cached(compare_pairs, study.uncut, test)
        if pairs is not None:
            sentences.append(pairs_verdict(pairs, _.markdown))
        st.markdown(" ".join(sentences))
        _offer_axis(study, test)
    if title_row.button(_("Tables"), type="tertiary", icon=":material/table:", key="group-tables"):
        st.dialog(_("Do groups differ?"), width="large")(_tables)(study, test, pairs)


def _offer_axis(study: Study, test: GroupTest) -> None:
    _ = study.translator.markdown
    plane = shown_components(study.analysis.axes, replace(study.view, three_d=False))
    if test.differ and not test.masked_by and test.axes and test.axes[0] not in plane:
        st.button(
            _("Show {axis} in the picture", axis=study.analysis.axes.names[test.axes[0]]),
            icon=":material/visibility:",
            on_click=lambda: study.visit.change_view(x=plane[0] + 1, y=test.axes[0] + 1),
        )


def _tables(study: Study, test: GroupTest, pairs: pd.DataFrame | None) -> None:
    _ = study.translator
    corrected = _("Corrected p")
    left, right = side_by_side(study.style)
    with left:
        groups = {_("Group"): map(_.name, test.names), _("Rows"): test.sizes}
        show_frame(pd.DataFrame(groups | {_("Spread"): test.spreads}), _)
        st.caption(_("Spread is the typical distance of a group's rows from its centre."))
    with right:
        axes = {_("Component"): study.analysis.axes.names, "η²": test.eta_squared}
        frame = pd.DataFrame(axes | {corrected: test.axis_p})
        show_frame(frame, _, lambda value: _.formatted(value, ".3f"))
        st.caption(
            _(
                "η² is the share of a component's variance that lies between the groups, and R² "
                "that of all the variance. p comes from shuffling the groups' labels (PERMANOVA)."
            )
        )
    if pairs is None:
        return
    frame = pd.DataFrame(
        {
            _("Group"): pairs["first"].map(_.name),
            _("Other group"): pairs["second"].map(_.name),
            "R²": pairs["r2"],
            corrected: pairs["p"],
        }
    )
    show_frame(frame, _, lambda value: _.formatted(value, ".3f"))
    notes = [_("Each pair is tested on its own rows, with Holm's correction.")]
    if test.differ_along_axes_only:
        notes.append(_("Only the components along which the groups differ are used."))
    if pairs["sampled"].any():
        notes.append(_("Large groups are tested on a sample of their rows."))
    st.caption(" ".join(notes))
