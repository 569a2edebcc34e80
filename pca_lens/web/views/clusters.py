"""Whether the rows form clusters, what sets each apart, and making them a column."""

from dataclasses import replace

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_core.analysis import Analysis
from pca_core.diagnostics import (
    Profiles,
    Tree,
    cluster_column,
    profiles_by,
    suggested_clusters,
    ward_tree,
    with_clusters,
)
from pca_lens.choices import View
from pca_lens.present import verdicts
from pca_lens.present.charts.groups import dendrogram_chart, profile_chart
from pca_lens.present.charts.points import MAX_GROUPS
from pca_lens.present.charts.projection import projection_chart
from pca_lens.present.group_verdicts import cluster_verdict, profile_sentence
from pca_lens.web.context import Study
from pca_lens.web.controls import bound
from pca_lens.web.views.display import card, show_chart, show_cut, show_frame, side_by_side

MAX_COLUMNS_LISTED = 2000


def show(study: Study) -> None:
    _, analysis, view = study.translator, study.analysis, study.view
    tree = study.cached(ward_tree, analysis)
    suggested = study.cached(suggested_clusters, analysis, tree)
    wishes = view.clusters, study.choices.diagnostics.groups.cluster_count, suggested
    count = next((wish for wish in wishes if wish and 2 <= wish <= tree.max_clusters), None)

    left, right = side_by_side(study.style) if count else (st.container(), st.container())
    with left:
        block, title_row = card(_("Are there clusters?"), fill=True)
    _count_picker(study, tree, count, title_row)
    with block:
        st.markdown(cluster_verdict(suggested, analysis, _.markdown))
        chart = dendrogram_chart(analysis, tree, count, study.style.in_markdown)
        show_chart(chart, _("Dendrogram"), 360)
    if count is None:
        return
    clustered = study.cached(with_clusters, analysis, count, tree=tree)
    column = cluster_column(clustered) or ""
    with right:
        _projection_card(study, clustered, column, count)
    _profile_card(study, study.cached(_cluster_profiles, analysis, clustered, column))


def _cluster_profiles(analysis: Analysis, clustered: Analysis, column: str) -> Profiles:
    return profiles_by(analysis, clustered.table.frame[column])


def _count_picker(study: Study, tree: Tree, count: int | None, title_row: DeltaGenerator) -> None:
    _, visit = study.translator, study.visit

    def pick(chosen: int | None) -> None:
        view = visit.choices.view
        groups = replace(visit.choices.diagnostics.groups, cluster_count=chosen)
        visit.change_view(groups=groups, clusters=view.clusters and chosen)

    counts = sorted({*range(2, min(MAX_GROUPS, tree.max_clusters) + 1), count or 2})
    titles = {number: _("{count} clusters", count=number) for number in counts}
    title_row.selectbox(
        _("Number of clusters"),
        label_visibility="collapsed",
        width=150,
        **bound("cluster_count", count, pick, titles if count else {None: _("Divide…"), **titles}),
    )


def _projection_card(study: Study, clustered: Analysis, column: str, count: int) -> None:
    _, visit = study.translator, study.visit

    def use(wanted: bool) -> None:
        colour = visit.choices.view.colour
        if wanted:
            visit.change_view(clusters=count, colour=column)
        else:
            visit.change_view(clusters=None, colour=None if colour == column else colour)

    view = View(colour=column, x=study.view.x, y=study.view.y, arrows=False)
    chart = study.cached(projection_chart, clustered, view, study.style.in_markdown)
    with card(_("Projection"), fill=True)[0]:
        st.toggle(
            _("Use these clusters as a column, for colour and in the exports"),
            **bound("use_clusters", study.view.clusters == count, use),
        )
        show_chart(chart, _("Projection"), 360)


def _profile_card(study: Study, profiles: Profiles) -> None:
    _, analysis = study.translator, study.analysis
    title = _("What sets each cluster apart")
    block, title_row = card(title)
    with block:
        left, right = side_by_side(study.style)
        lines = (
            (
                _("Cluster {name}", name=name),
                profile_sentence(analysis.axes.variables, profiles, index, _.markdown),
            )
            for index, name in enumerate(profiles.names)
        )
        left.markdown("\n".join(f"- **{name}** · {sentence}" for name, sentence in lines))
        left.caption(
            _("Clusters are made to differ on these very scores, so they are never tested.")
        )
        with right:
            chart = profile_chart(analysis, profiles, study.style.in_markdown)
            show_chart(chart, title, chart.height(0, margins=50))
    if title_row.button(_("Full table"), type="tertiary", icon=":material/table:", key="profiles"):
        st.dialog(title, width="large")(_means)(study, profiles)


def _means(study: Study, profiles: Profiles) -> None:
    _, analysis = study.translator, study.analysis
    shown = profiles.most_distinctive(MAX_COLUMNS_LISTED)
    frame = {
        _("Column"): [_.name(analysis.matrix.columns[index]) for index in shown],
        _("All rows"): profiles.overall[shown],
    }
    for name, means in zip(profiles.names, profiles.means, strict=True):
        frame[_("Cluster {name}", name=name)] = means[shown]
    show_frame(pd.DataFrame(frame), _)
    show_cut(len(shown), len(profiles.informative), _)
    notes = [_("Each cluster's means."), verdicts.units_note(analysis.fit.preparation, _)]
    if analysis.matrix.logged:
        notes.append(_("A logged column's mean is taken on the logarithms."))
    if analysis.fit.preparation.categories:
        notes.append(_("For a level, it is the share of the rows that have it."))
    st.caption(" ".join(notes))
