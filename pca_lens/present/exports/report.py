"""The report: one HTML file that needs no network and prints well."""

from plotly.offline import get_plotlyjs

from pca_core.diagnostics import outlier_limits, outliers
from pca_core.notices import Share
from pca_core.progress import Progress
from pca_lens.present import sentences, verdicts
from pca_lens.present.charts.points import colour_column
from pca_lens.present.exports.gallery import CHARTS, Gallery
from pca_lens.present.exports.templating import render
from pca_lens.present.group_verdicts import group_answers
from pca_lens.present.methods import methods
from pca_lens.present.notices import grouped
from pca_lens.present.thesis import thesis_tables
from pca_lens.present.thesis_table import TABLE_CSS, table_html

MAX_COMPONENTS_LISTED = 30
PHONE_WIDTH = 360
"""Each chart is drawn a second time at this width, since shrinking it would shrink its text."""


def report_html(gallery: Gallery, source: str, progress: Progress | None = None) -> bytes:
    """Render the report on the table called `source`."""
    _, analysis = gallery.translator, gallery.analysis
    axes, charts = analysis.axes, []
    for done, name in enumerate(gallery.names):
        if progress:
            progress(done / len(gallery.names))
        figures = gallery.figure(name), gallery.figure(name, PHONE_WIDTH)
        charts.append((name, _(CHARTS[name].title), *figures))
    return render(
        "report.html",
        language=_.language,
        words={
            "title": _("Principal component analysis of {table}", table=source),
            "axes": _("What the axes mean"),
            "mixes": _(sentences.AXES_ARE_MIXES),
            "charts": _("Charts"),
            "tables": _("Tables"),
            "methods": _("Methods"),
            "component": _("Component"),
            "share": _("Share of variance"),
            "meaning": _("Meaning"),
        },
        answer=sentences.headline(axes, _),
        basis=sentences.input_summary(analysis, _),
        notices=[
            (_(heading), group[0].level, [_.say(notice) for notice in group])
            for heading, group in grouped(analysis.notices).items()
        ],
        verdicts=_verdicts(gallery),
        axes=[
            (
                axes.names[axis],
                _.number(Share(share)),
                sentences.axis_meaning(analysis.axes, axis, _),
            )
            for axis, share in enumerate(axes.shares[: min(axes.kept, MAX_COMPONENTS_LISTED)])
        ],
        methods=methods(analysis, _),
        charts=charts,
        tables=list(map(table_html, thesis_tables(analysis, gallery.views.questionnaire, _))),
        table_css=TABLE_CSS,
        plotly=get_plotlyjs(),
    )


def _verdicts(gallery: Gallery) -> list[str]:
    _, analysis, level = gallery.translator, gallery.analysis, gallery.views.diagnostics.level
    answers = []
    if gallery.noise is not None:
        answers.append(verdicts.noise_verdict(analysis, gallery.noise, _))
    if gallery.stability is not None:
        answers.append(verdicts.stability_verdict(analysis.axes, gallery.stability, _))
    answers += group_answers(analysis, colour_column(analysis.table, gallery.view.colour), _)
    odd, limits = outliers(analysis, level), outlier_limits(analysis.axes, level)
    return [*answers, verdicts.outlier_verdict(odd, level, limits, _)]
