"""The methods paragraph, put together from what each part says of itself."""

from pca_core.analysis import Analysis
from pca_core.diagnostics import cluster_column
from pca_core.notices import N_, Notice, Phrase
from pca_lens import __version__
from pca_lens.present.notices import at_level
from pca_lens.present.translator import Translator

MAX_NAMES = 40
"""A paper cannot say "and 3 more", but nor can it list a thousand genes."""


def methods(analysis: Analysis, translator: Translator) -> str:
    """A paragraph to paste into a paper."""
    _ = translator.listing_up_to(MAX_NAMES)
    matrix, preparation = analysis.matrix, analysis.fit.preparation
    variables = len(set(analysis.axes.variables.sources))
    opening = N_(
        "Principal component analysis was carried out on {rows} observations of {columns} "
        "variables with PCA Lens {version}."
    )
    parts: list[Phrase | Notice] = [
        Phrase(opening, {"rows": len(matrix.rows), "columns": variables, "version": __version__}),
        *at_level(analysis.notices, "changed"),
        *filter(None, (step.describe() for step in preparation.steps)),
    ]
    if preparation.standardize:
        parts.append(
            Phrase(N_("Variables were centred and scaled to unit variance (divisor n − 1)."))
        )
    elif not preparation.scales:
        parts.append(
            Phrase(N_("Variables were centred but not scaled (covariance matrix, divisor n − 1)."))
        )
    solver = N_(
        "Components were computed by Jacobi rotations and signed so that each one's largest "
        "loading is positive."
    )
    parts += [Phrase(solver), *analysis.axes.describe()]
    if column := cluster_column(analysis):
        text = N_(
            "Observations were divided into {count} clusters by Ward's method on the "
            "retained components."
        )
        parts.append(Phrase(text, {"count": int(analysis.table.frame[column].nunique())}))
    return " ".join(map(_.say, parts))
