"""Whether the columns have enough in common to be summed up: KMO and Bartlett's test."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.fitting import Model, fit
from pca_core.jacobi import single_fit
from pca_core.notices import N_, refusal
from pca_core.tables import MAX_ITEMS

MIN_KMO = 0.5
"""Kaiser's floor, for the whole and for an item."""
INVOLVED = 1e-8
"""The share of a column that lies outside every real component, beyond rounding."""
UNCORRELATED = 1e-20
"""A sum of squared correlations that is only rounding."""


@dataclass(frozen=True, eq=False)
class Suitability:
    columns: tuple[str, ...]
    kmo: float
    item_kmo: Floats
    chi2: float
    df: int
    p: float

    @property
    def poor(self) -> tuple[str, ...]:
        """The columns whose own KMO is too low, worst first."""
        order = np.argsort(self.item_kmo)
        return tuple(self.columns[column] for column in order if self.item_kmo[column] < MIN_KMO)


def suitability(analysis: Analysis) -> Suitability:
    """KMO, overall and by column, and Bartlett's test of sphericity.

    Parameters
    ----------
    analysis : Analysis
        Both go by the correlations of its columns, even if it is not standardized.

    Raises
    ------
    InputError
        Where they do not exist, saying why.
    """
    from scipy.special import chdtrc

    model, columns = _standardized_model(analysis), analysis.matrix.columns
    vectors, values, width = model.loadings, model.eigenvalues, len(columns)
    if len(values) < width:
        text = N_(
            "KMO and Bartlett's test do not exist, because some of these columns follow exactly "
            "from the others: {columns}. Leave out a total, a mean or a copy."
        )
        involved = 1 - (vectors**2).sum(axis=1) > INVOLVED
        raise refusal("singular_correlations", text, columns=tuple(compress(columns, involved)))
    plain = _off_diagonal_squares(vectors * values @ vectors.T)
    both = plain + _off_diagonal_squares(vectors / values @ vectors.T)
    # As correlations vanish, so do partial ones, and the ratio tends to a half.
    plain, both = plain + UNCORRELATED, both + 2 * UNCORRELATED
    chi2 = max(-(model.sample_size - 1 - (2 * width + 5) / 6) * float(np.log(values).sum()), 0.0)
    df = width * (width - 1) // 2
    kmo = float(plain.sum() / both.sum())
    return Suitability(columns, kmo, plain / both, chi2, df, float(chdtrc(df, chi2)))


def _standardized_model(analysis: Analysis) -> Model:
    rows, width = analysis.matrix.values.shape
    if analysis.fit.preparation.categories:
        text = N_("KMO and Bartlett's test are for numbers, and categories are being analysed.")
        raise refusal("suitability_of_categories", text)
    if rows <= width:
        text = N_(
            "KMO and Bartlett's test need more rows than columns, and there are {rows} rows for "
            "{columns} columns."
        )
        raise refusal("suitability_needs_rows", text, rows=rows, columns=width)
    if width > MAX_ITEMS:
        text = N_("KMO and Bartlett's test are computed for at most {most} columns.")
        raise refusal("suitability_too_wide", text, most=MAX_ITEMS)
    if analysis.model.standardized:
        return analysis.model
    with single_fit():
        return fit(analysis.matrix.values, weights=analysis.matrix.weights)


def _off_diagonal_squares(matrix: Floats) -> Floats:
    """Return each row's sum of squares off the diagonal, once that is scaled to 1."""
    squares = matrix**2 / np.outer(np.diag(matrix), np.diag(matrix))
    np.fill_diagonal(squares, 0)
    return np.asarray(squares.sum(axis=1))
