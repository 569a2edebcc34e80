"""The report: one HTML file that needs no network and prints well."""

from plotly.offline import get_plotlyjs

from pca_core.diagnostics import outlier_limits, outliers
from pca_core.notices import Share
from pca_lens.present import sentences, verdicts
from pca_lens.present.charts.style import component_name
from pca_lens.present.exports.gallery import PNG_SCALE, TITLES, Gallery
from pca_lens.present.exports.templating import render
from pca_lens.present.methods import methods

MOST_COMPONENTS_LISTED = 30
LEVEL = 0.95


def report_html(gallery: Gallery, source: str) -> bytes:
    """`source` names the table."""
    _, analysis = gallery.translator, gallery.analysis
    model = analysis.model
    answers = []
    if gallery.noise is not None:
        answers.append(verdicts.noise_verdict(analysis, gallery.noise, _))
    if gallery.stability is not None:
        answers.append(verdicts.stability_verdict(analysis, gallery.stability, _))
    odd = outliers(analysis, LEVEL)
    answers.append(verdicts.outlier_verdict(odd, LEVEL, outlier_limits(analysis, LEVEL), _))
    charts = {name: gallery.chart(name) for name in gallery.names}
    return render(
        "report.html",
        language=_.language,
        words={
            "title": _("Principal component analysis of {table}", table=source),
            "axes": _("What the axes mean"),
            "mixes": _(sentences.AXES_ARE_MIXES),
            "notices": _("What was decided"),
            "charts": _("Charts"),
            "methods": _("Methods"),
            "component": _("Component"),
            "share": _("Share of variance"),
            "meaning": _("Meaning"),
        },
        answer=sentences.answer(analysis.axes, _),
        basis=sentences.basis(analysis, _),
        verdicts=answers,
        axes=[
            (component_name(i), _.number(Share(share)), sentences.axis_meaning(analysis, i, _))
            for i, share in enumerate(model.explained[: min(analysis.kept, MOST_COMPONENTS_LISTED)])
        ],
        notices=[_.say(notice) for notice in analysis.notices],
        methods=methods(analysis, _),
        charts=[
            {
                "name": name,
                "title": _(TITLES[name]),
                "caption": chart.caption,
                "json": chart.figure.to_json(),
            }
            for name, chart in charts.items()
        ],
        png_scale=PNG_SCALE,
        plotly=get_plotlyjs(),
    )
