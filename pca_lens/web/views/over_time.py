"""The question of how the rows move over time."""

from pca_lens.present.charts.over_time import time_chart, unit_titles
from pca_lens.web.context import Study
from pca_lens.web.controls import bound
from pca_lens.web.views.display import card, show_chart


def show(study: Study) -> None:
    _, analysis = study.translator, study.analysis
    if (timeline := analysis.timeline) is None:
        return
    block, title_row = card(_("Scores over time"))
    titles = study.cached(unit_titles, analysis, _) if timeline.within else {}
    unit = study.view.path if study.view.path in titles else ""
    if titles:
        title_row.selectbox(
            _("Path over time"),
            label_visibility="collapsed",
            width=200,
            **bound(
                "path",
                unit,
                lambda new: study.visit.change_view(path=new or None),
                titles | {"": _("Pick one out")},
            ),
        )
    with block:
        chart = study.cached(time_chart, analysis, timeline, unit, study.style.in_markdown)
        show_chart(chart, _("Scores over time"), 480)
