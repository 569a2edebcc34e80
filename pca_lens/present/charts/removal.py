"""The projection before an effect is removed, and after."""

from dataclasses import replace

from pca_core.analysis import Analysis
from pca_core.diagnostics import before_removal
from pca_core.notices import N_
from pca_core.preparation import RemoveEffect
from pca_lens.choices import View
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.projection import projection_chart
from pca_lens.present.charts.style import ChartStyle

REMOVAL_TITLES = N_("Before the effect is removed"), N_("After the effect is removed")


def removal_chart(analysis: Analysis, after: bool, style: ChartStyle) -> Chart:
    """Colour the rows by the first effect, and shape them by the first protected grouping."""
    removal = analysis.fit.preparation.step(RemoveEffect)
    assert removal is not None
    shape = next((term.name for term in removal.protected if term.levels), None)
    view = View(colour=removal.effects[0].name, shape=shape, arrows=False)
    shown = analysis if after else before_removal(analysis)
    # The picture after stands under the projection, and must not be its mirror image.
    flipped = () if shown.settings.rotate else shown.settings.flipped_axes
    principal = shown.with_settings(replace(shown.settings.for_fitting(), flipped_axes=flipped))
    return projection_chart(principal, view, replace(style, labelled_columns=None, on_paper=True))
