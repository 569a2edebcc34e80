"""Which columns from outside the analysis a person has a page draw."""

from dataclasses import replace

from pca_core.analysis import Analysis
from pca_core.diagnostics import groupings_to_test, supplementary_correlations
from pca_lens.choices import Views
from pca_lens.present.charts.arrows import Arrows
from pca_lens.present.charts.plane import MAX_ARROWS
from pca_lens.present.charts.points import colour_column
from pca_lens.present.charts.projection import shown_components
from pca_lens.present.charts.style import ChartStyle


def shows_watched_rows(analysis: Analysis, views: Views, page: str) -> bool:
    """Return whether a `page` draws the rows that the filter leaves out."""
    is_asked = page == "diagnostics" and views.diagnostics.question == "watch"
    is_drawn = page == "export" and views.chart in ("watching", "alarm-causes")
    return bool(analysis.settings.where) and (is_asked or is_drawn)


def plotted_columns(analysis: Analysis, views: Views, page: str, style: ChartStyle) -> set[str]:
    """Return the columns that a `page`, named by its file, draws. Some may be analysed ones."""
    view = views.view
    colour = colour_column(analysis.table, view.colour)
    names = {colour, view.shape}
    question = views.diagnostics.question if page == "diagnostics" else None
    figure = views.chart if page == "export" else None
    components = shown_components(analysis.axes, view)
    # Never an arrow that the app adds unasked: it shows two numbers, and its column every value.
    has_circle = figure == "correlation-circle"
    has_arrows = view.arrows and len(components) == 2
    if figure and views.export.labelled_columns is not None:
        names.update(views.export.labelled_columns)
    elif len(components) > 1 and (has_circle or has_arrows):
        as_usual = replace(style, labelled_columns=None)
        beside = supplementary_correlations(analysis, max(components) + 1)
        names.update(Arrows.of(analysis.axes, beside, components[:2], MAX_ARROWS, as_usual).names)
    if question == "groups" and colour not in (tested := groupings_to_test(analysis)):
        names.update(tested[:1])
    is_over_time = view.path or question == "time" or figure == "over-time"
    if (is_over_time or shows_watched_rows(analysis, views, page)) and (
        timeline := analysis.timeline
    ):
        names.update((timeline.time, *timeline.within))
    if page == "questionnaire":
        names.update(drop.item for drop in views.questionnaire.dropped)
    if page == "fewer_columns":
        names.add(views.lessons.target)
    return {name for name in names if name}
