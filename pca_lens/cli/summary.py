"""The result as text for a terminal."""

from collections.abc import Sequence
from contextlib import suppress

from pca_core.analysis import Analysis
from pca_core.axes import Axes
from pca_core.diagnostics import has_reference_period, watch
from pca_core.notices import InputError, Notice, Share
from pca_core.questionnaire import is_questionnaire, reliabilities, scales_of, suitability
from pca_lens.choices import Views
from pca_lens.cli.remedies import offered, with_remedy
from pca_lens.present import questionnaire_verdicts as words
from pca_lens.present import sentences, tables
from pca_lens.present.charts.loadings import leading_columns
from pca_lens.present.escape import for_terminal
from pca_lens.present.group_verdicts import group_answers
from pca_lens.present.notices import grouped
from pca_lens.present.thesis import reliability_table
from pca_lens.present.translator import Translator

MAX_COMPONENTS, MAX_COLUMNS, MAX_LOADED = 12, 25, 6


def summary(
    axes: Axes,
    basis: str,
    notices: Sequence[Notice],
    translator: Translator,
    found: Sequence[str] = (),
) -> str:
    _, columns = translator, axes.columns
    variance = tables.variance_table(axes, _).head(MAX_COMPONENTS)
    for name in (_("Share of variance"), _("Cumulative")):
        variance[name] = [_.number(Share(share)) for share in variance[name]]
    meaning, loadings = _("Loadings: weights whose squares sum to 1."), axes.loadings
    if axes.rotation:
        meaning, loadings = _("Rotated loadings, as SPSS gives them."), axes.pattern
    loadings = loadings[:, : min(axes.kept, MAX_LOADED)]
    rows = leading_columns(loadings, MAX_COLUMNS)
    weights = tables.loadings_table([columns[row] for row in rows], loadings[rows], axes, _)
    blocks = [
        f"{sentences.headline(axes, _)}\n{basis}",
        variance.to_string(index=False, float_format=_.number),
        f"{meaning}\n"
        + weights.to_string(index=False, float_format=lambda value: _.formatted(value, "+.3f")),
    ]
    if len(rows) < len(columns):
        note = _("The {shown} strongest of {total} columns.", shown=len(rows), total=len(columns))
        blocks[-1] += f"\n{note}"
    return for_terminal("\n\n".join([*blocks, *found, *notice_blocks(notices, _)]))


def notice_blocks(notices: Sequence[Notice], translator: Translator) -> list[str]:
    _ = translator
    return [
        "\n".join([f"{_(heading)}:", *(f"- {with_remedy(notice, _)}" for notice in group)])
        for heading, group in grouped(notices).items()
    ]


def findings(analysis: Analysis, views: Views, translator: Translator) -> list[str]:
    """List the answers to what the flags asked, besides the axes, and what the table may need."""
    found = group_answers(analysis, views.view.colour, translator)
    if has_reference_period(analysis):
        from pca_lens.present.charts.watching import watch_verdict

        with suppress(InputError):
            found.append(watch_verdict(watch(analysis), analysis.table, translator))
    return [
        *_routine(analysis, views, translator),
        *found,
        *offered(analysis, translator),
    ]


def _routine(analysis: Analysis, views: Views, translator: Translator) -> list[str]:
    """List a questionnaire's alpha, KMO and Bartlett's test, if its routine was asked for."""
    _, grouping = translator, views.questionnaire.grouping
    if not (analysis.settings.rotate and is_questionnaire(analysis, grouping)):
        return []
    lines = [
        f"{reliability_table(found, analysis, _).title}. {words.alpha_verdict(found, _)}"
        for found in reliabilities(analysis, scales_of(analysis, grouping))
    ]
    with suppress(InputError):
        adequacy = suitability(analysis)
        lines += [words.kmo_verdict(adequacy, _), words.bartlett_verdict(adequacy, _)]
    return ["\n".join(lines)] if lines else []
