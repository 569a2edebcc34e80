"""Every chart of an analysis, drawn for white paper."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics import Stability, outliers
from pca_core.notices import N_
from pca_lens.choices import View
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.circle import circle_chart
from pca_lens.present.charts.loadings import (
    correlation_matrix_chart,
    loading_intervals_chart,
    loadings_chart,
)
from pca_lens.present.charts.outliers import outlier_chart
from pca_lens.present.charts.points import colour_column
from pca_lens.present.charts.projection import projection_chart, shown_components
from pca_lens.present.charts.scree import scree_chart
from pca_lens.present.charts.style import PAPER_PLOT, ChartStyle
from pca_lens.present.translator import Translator

PAPER_WIDTH = 680
PNG_SCALE = 4
TITLES = {
    "projection": N_("Projection"),
    "projection-3d": N_("Projection in 3D"),
    "scree": N_("Scree plot"),
    "loadings": N_("Loadings"),
    "correlation-circle": N_("Correlation circle"),
    "correlation-matrix": N_("Correlations between columns"),
    "loading-intervals": N_("How sure are the loadings?"),
    "odd-rows": N_("Odd rows"),
}
_HEIGHTS = {
    "scree": 300,
    "loadings": 260,
    "loading-intervals": 260,
    "correlation-matrix": 360,
    "odd-rows": 420,
}


@dataclass(frozen=True, eq=False)
class Gallery:
    """An analysis as a person sees it, with the resampling results that are at hand."""

    analysis: Analysis
    view: View
    translator: Translator
    noise: Floats | None = None
    stability: Stability | None = None

    @property
    def names(self) -> list[str]:
        return list(self._painters())

    def chart(self, name: str) -> Chart:
        chart = self._painters()[name]()
        chart.figure.update_layout(
            paper_bgcolor="white",
            plot_bgcolor="white",
            font_family="Arial, Helvetica, sans-serif",
            margin={"l": 12, "r": 20, "t": 20, "b": 12},
            width=PAPER_WIDTH,
            height=chart.height(_HEIGHTS.get(name, 500), margins=110),
        )
        return chart

    def _painters(self) -> dict[str, Callable[[], Chart]]:
        analysis, view, stability = self.analysis, self.view, self.stability
        style, flat = (
            ChartStyle(self.translator, plot_width=PAPER_PLOT),
            replace(view, three_d=False),
        )
        plane = shown_components(analysis, flat)
        painters: dict[str, Callable[[], Chart]] = {
            "projection": lambda: projection_chart(analysis, flat, style)
        }
        if len(shown_components(analysis, view)) == 3:
            painters["projection-3d"] = lambda: projection_chart(analysis, view, style)
        painters["scree"] = lambda: Chart(scree_chart(analysis, style, self.noise, stability))
        painters["loadings"] = lambda: loadings_chart(analysis, view.loadings, style, 30, 10)
        if len(plane) == 2:
            painters["correlation-circle"] = lambda: circle_chart(analysis, plane, style)
        painters["correlation-matrix"] = lambda: correlation_matrix_chart(analysis, style)
        if stability is not None:
            painters["loading-intervals"] = lambda: loading_intervals_chart(
                analysis, stability, view.interval_component, style
            )
        painters["odd-rows"] = lambda: outlier_chart(
            analysis, outliers(analysis), colour_column(analysis.table, view.colour), style
        )
        return painters
