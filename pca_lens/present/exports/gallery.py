"""Every chart of an analysis, drawn for white paper."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeAlias, cast

from pca_core import diagnostics
from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics import Stability
from pca_core.notices import N_, InputError
from pca_lens.choices import View, Views
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.circle import circle_chart
from pca_lens.present.charts.groups import dendrogram_chart, profile_chart, relations_chart
from pca_lens.present.charts.loadings import (
    correlation_matrix_chart,
    loading_intervals_chart,
    loadings_chart,
)
from pca_lens.present.charts.outliers import outlier_chart, residual_chart
from pca_lens.present.charts.over_time import time_chart
from pca_lens.present.charts.points import colour_column
from pca_lens.present.charts.preparation import preparation_charts
from pca_lens.present.charts.projection import projection_chart, shown_components
from pca_lens.present.charts.removal import REMOVAL_TITLES, removal_chart
from pca_lens.present.charts.scree import scree_chart
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.charts.watching import WATCH_TITLES, causes_chart, watch_chart
from pca_lens.present.exports.paper import Figure, for_print, pixel_width
from pca_lens.present.outgoing import excerpt_of
from pca_lens.present.translator import Translator
from pca_lens.sharing.excerpt import Excerpt
from pca_lens.sharing.redaction import redacted_analysis

MARGINS = 90, 110
"""Pixels across and down that ticks, titles and the legend take."""
PLOT_HEIGHTS = 160, 560
ChartBuilder: TypeAlias = Callable[[ChartStyle], Chart]


@dataclass(frozen=True)
class ChartSpec:
    title: str
    aspect: float
    """The plot's height over its width."""
    in_word_file: bool = False
    """Whether the Word file has it."""


CHARTS = {
    "projection": ChartSpec(N_("Projection"), 0.7, in_word_file=True),
    "projection-3d": ChartSpec(N_("Projection in 3D"), 0.8),
    "scree": ChartSpec(N_("Scree plot"), 0.4, in_word_file=True),
    "loadings": ChartSpec(N_("Loadings"), 0.28),
    "correlation-circle": ChartSpec(N_("Correlation circle"), 0.85, in_word_file=True),
    "correlation-matrix": ChartSpec(N_("Correlations between columns"), 0.42),
    "loading-intervals": ChartSpec(N_("How sure are the loadings?"), 0.28),
    "over-time": ChartSpec(N_("Scores over time"), 0.6),
    "odd-rows": ChartSpec(N_("Odd rows"), 0.55),
    "residual": ChartSpec(N_("Residual"), 0.4),
    "outside-columns": ChartSpec(N_("Columns outside the analysis"), 0.2),
    "dendrogram": ChartSpec(N_("Dendrogram"), 0.45, in_word_file=True),
    "cluster-profiles": ChartSpec(N_("What sets each cluster apart"), 0.3),
    "index": ChartSpec(N_("As an index"), 0.3),
    "rows-before": ChartSpec(N_("Rows before the steps"), 0.4),
    "rows-after": ChartSpec(N_("Rows after the steps"), 0.4),
    "before-removal": ChartSpec(REMOVAL_TITLES[0], 0.7),
    "after-removal": ChartSpec(REMOVAL_TITLES[1], 0.7),
    "watching": ChartSpec(WATCH_TITLES[0], 0.6),
    "alarm-causes": ChartSpec(WATCH_TITLES[1], 0.3),
}


@dataclass(frozen=True, eq=False)
class Gallery:
    """An analysis as a person sees it, with the resampling results that are at hand."""

    own: Analysis
    """With the whole table. Only the tables of a person's own data are made from it."""
    views: Views
    translator: Translator
    noise: Floats | None = None
    stability: Stability | None = None
    _figures: dict[tuple[str, int], Figure] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def excerpt(self) -> Excerpt:
        return excerpt_of(self.own, self.views)

    @cached_property
    def analysis(self) -> Analysis:
        """The analysis as it is passed on, with only the text that a link would hold."""
        return redacted_analysis(self.excerpt)

    @cached_property
    def view(self) -> View:
        view = self.excerpt.view
        return replace(view, label=None) if view.label in self.excerpt.columns_withheld else view

    @property
    def names(self) -> list[str]:
        return list(self._builders)

    @property
    def leading_names(self) -> list[str]:
        return [name for name in self._builders if CHARTS[name].in_word_file]

    def figure(self, name: str, width: int | None = None) -> Figure:
        """Return a chart in the person's style, at their width unless one is given in pixels."""
        key = name, width or pixel_width(self.views.export)
        if key not in self._figures:
            self._figures[key] = self._figure(*key)
        return self._figures[key]

    def _figure(self, name: str, width: int) -> Figure:
        options, plot_width = self.views.export, width - MARGINS[0]
        least, most = PLOT_HEIGHTS
        plot_height = min(max(round(plot_width * CHARTS[name].aspect), least), most)
        style = ChartStyle(
            self.translator,
            plot_width=plot_width,
            plot_height=plot_height,
            on_paper=True,
            whole_names=True,
            greyscale=options.greyscale,
            labelled_rows=options.labelled_rows,
            labelled_columns=options.labelled_columns,
        )
        chart = self._builders[name](style)
        size = width, chart.height(plot_height + MARGINS[1], margins=MARGINS[1])
        return for_print(chart.figure, chart.caption, size, options, options.words_for(name))

    @cached_property
    def _builders(self) -> dict[str, ChartBuilder]:
        return (
            self._axis_charts()
            | self._row_charts()
            | self._time_charts()
            | self._watch_charts()
            | self._cluster_charts()
        )

    def _time_charts(self) -> dict[str, ChartBuilder]:
        """Return the chart over time, if the times are passed on or were asked about."""
        timeline, asked = self.own.timeline, self.views.diagnostics.question == "time"
        if timeline is None or not (asked or timeline.time in self.excerpt.columns):
            return {}
        return {"over-time": partial(time_chart, self.analysis, timeline, self.view.path)}

    def _watch_charts(self) -> dict[str, ChartBuilder]:
        """They show rows outside the filter, so only when asked, or if those rows are passed on."""
        own, asked = self.own, self.views.diagnostics.question == "watch"
        rows_go = (
            self.views.view.show_left_out
            and own.timeline
            and own.timeline.time in self.excerpt.columns
        )
        if not (asked or (rows_go and diagnostics.has_reference_period(own))):
            return {}
        try:
            watch = diagnostics.watch(own)
        except InputError:
            return {}
        causes: dict[str, ChartBuilder] = {"alarm-causes": partial(causes_chart, watch)}
        return {"watching": partial(watch_chart, watch), **(causes if len(watch.alarm) else {})}

    def _axis_charts(self) -> dict[str, ChartBuilder]:
        analysis, view, stability = self.analysis, self.view, self.stability
        flat = replace(view, three_d=False)
        plane = shown_components(analysis.axes, flat)
        builders: dict[str, ChartBuilder] = {
            "projection": lambda style: projection_chart(analysis, flat, style)
        }
        if len(shown_components(analysis.axes, view)) == 3:
            builders["projection-3d"] = lambda style: projection_chart(analysis, view, style)
        noise = self.noise if view.noise_line else None
        builders["scree"] = lambda style: Chart(scree_chart(analysis.axes, style, noise, stability))
        builders["loadings"] = lambda style: loadings_chart(
            analysis.axes, view.loadings, style, 30, 10
        )
        if len(plane) == 2:
            builders["correlation-circle"] = lambda style: circle_chart(analysis, plane, style)
        builders["correlation-matrix"] = lambda style: correlation_matrix_chart(analysis, style)
        if stability is not None:
            builders["loading-intervals"] = lambda style: loading_intervals_chart(
                analysis, stability, self.views.diagnostics.interval_component, style
            )
        if relations := diagnostics.outside_relations(analysis):
            builders["outside-columns"] = partial(relations_chart, analysis, relations)
        return builders

    def _row_charts(self) -> dict[str, ChartBuilder]:
        analysis, view, chosen = self.analysis, self.view, self.views.diagnostics
        row = chosen.picked_row

        def odd_rows(style: ChartStyle) -> Chart:
            distances = diagnostics.outliers(analysis, chosen.level)
            colour = colour_column(analysis.table, view.colour)
            return outlier_chart(analysis, distances, colour, style, chosen.level)

        builders: dict[str, ChartBuilder] = {"odd-rows": odd_rows}
        is_analysed = row is not None and row in analysis.matrix.rows
        if is_analysed and residual_chart(analysis, row or 0, ChartStyle(self.translator)):
            builders["residual"] = cast(ChartBuilder, partial(residual_chart, analysis, row or 0))
        if analysis.kept == 1:
            fifths = diagnostics.profiles_by(analysis, diagnostics.row_index(analysis)["fifth"])
            builders["index"] = partial(profile_chart, analysis, fifths)
        if analysis.settings.remove_effect:
            builders["before-removal"] = partial(removal_chart, analysis, False)
            builders["after-removal"] = partial(removal_chart, analysis, True)
        if analysis.fit.preparation.mixes_columns:
            builders["rows-before"] = lambda style: preparation_charts(analysis, style)[0]
            builders["rows-after"] = lambda style: preparation_charts(analysis, style)[1]
        return builders

    def _cluster_charts(self) -> dict[str, ChartBuilder]:
        """Return the cluster charts, only if clusters were asked about: the tree takes time."""
        analysis, chosen = self.analysis, self.views.diagnostics
        count = self.view.clusters or chosen.groups.cluster_count
        if count is None and chosen.question != "clusters":
            return {}
        tree = diagnostics.ward_tree(analysis)
        if count is None or not 2 <= count <= tree.max_clusters:
            count = diagnostics.suggested_clusters(analysis, tree)
            count = None if count == 1 else count
        builders: dict[str, ChartBuilder] = {
            "dendrogram": partial(dendrogram_chart, analysis, tree, count)
        }
        if count:
            clustered = diagnostics.with_clusters(analysis, count, tree=tree)
            cells = clustered.table.frame[diagnostics.cluster_column(clustered)]
            profiles = diagnostics.profiles_by(analysis, cells)
            builders["cluster-profiles"] = partial(profile_chart, analysis, profiles)
        return builders
