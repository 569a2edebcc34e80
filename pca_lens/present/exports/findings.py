"""What the report and the command say about groups and clusters."""

from pca_core import diagnostics
from pca_core.analysis import Analysis
from pca_core.notices import InputError
from pca_lens.present.group_verdicts import group_verdict, pairs_verdict, profile_sentence
from pca_lens.present.translator import Translator


def about_groups(analysis: Analysis, colour: str | None, translator: Translator) -> list[str]:
    """A paragraph on the groups of the `colour`, and one on each cluster, where there are any."""
    _, paragraphs = translator, []
    if colour is not None and colour in diagnostics.groupings_to_test(analysis):
        paragraphs.append(_comparison(analysis, colour, _))
    if column := diagnostics.cluster_column(analysis):
        profiles = diagnostics.profiles_by(analysis, analysis.table.frame[column])
        for at, name in enumerate(profiles.names):
            title = _("Cluster {name}", name=name)
            paragraphs.append(f"{title} · {profile_sentence(analysis, profiles, at, _)}")
    return paragraphs


def _comparison(analysis: Analysis, column: str, translator: Translator) -> str:
    try:
        test = diagnostics.compare_groups(analysis, column)
    except InputError as error:
        return translator.say(error.notice)
    verdict = group_verdict(analysis, test, translator)
    pairs = diagnostics.compare_pairs(analysis, test) if test.differ else None
    return verdict if pairs is None else f"{verdict} {pairs_verdict(pairs, translator)}"
