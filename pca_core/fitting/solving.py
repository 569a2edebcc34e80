"""From complete numbers, or their moments, to a `Model`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import ArrayView, Floats, Mask, column_labels, real_array
from pca_core.fitting.model import Model
from pca_core.fitting.moments import Moments, out_of_range, standard_columns
from pca_core.fitting.triangle import Triangle, rounding_of
from pca_core.fitting.weights import effective_rows
from pca_core.jacobi import principal_axes, qr_factor, wide_principal_axes
from pca_core.notices import N_, refusal
from pca_core.progress import Progress, stretch

SIGN_TIE = 1e-9  # loadings this close in size are equal but for rounding
MIN_RAW_SPREAD = 1e-153  # raw eigenvalues are squares, and must be floats too
MAX_RAW_SPREAD = 5e153
ROWS_WORTH_A_COLUMN = 30  # for the progress bar alone


def fit(
    X: ArrayLike,
    standardize: bool = True,
    progress: Progress | None = None,
    weights: ArrayLike | None = None,
) -> Model:
    """The PCA of clean numbers. For a table as people have it, use `analyze`.

    Parameters
    ----------
    X : array or DataFrame
        Rows by columns of finite numbers. A constant column loads on nothing.
    standardize : bool
        Divide each column by its standard deviation.
    progress : callable, optional
        Is told the share of the work that is done, and may raise to stop it.
    weights : array, optional
        One above zero for each row. Only their ratios matter.
    """
    grid = ArrayView.of(X)
    rows, width = grid.shape
    weights = None if weights is None else _relative_weights(weights, rows)
    if rows > width:
        # Summing grows with the rows, and rotating with the columns.
        summed = rows / (rows + ROWS_WORTH_A_COLUMN * width) / 2
        moments = Moments.of(grid, stretch(progress, 0, summed), weights)
        rereading = stretch(progress, summed, 2 * summed)
        again = partial(Triangle.of, grid, progress=rereading, weights=weights)
        rotating = stretch(progress, 2 * summed, 1)
        return fit_moments(moments, standardize, grid.names, rotating, again, grid.is_single)
    _require_rows(rows)
    standard, mean, spread = standard_columns(grid, weights)
    varies, scale = _varying(spread, standardize, grid.names)
    rounding = rounding_of(mean[varies], spread[varies], grid.is_single)
    standard = _drop_dependent_row(standard if varies.all() else standard[:, varies], weights)
    values, vectors = wide_principal_axes(standard, scale, rounding, progress)
    model = Model(mean, spread, standardize, values, _loadings(vectors, varies), rows, grid.names)
    return _with_effective_rows(model, effective_rows(rows, weights))


def fit_moments(
    moments: Moments,
    standardize: bool = True,
    columns: tuple[str, ...] | None = None,
    progress: Progress | None = None,
    read_again: Callable[[Floats, Floats], Triangle] | None = None,
    single: bool = False,
) -> Model:
    """The PCA of the rows that these moments sum up.

    Parameters
    ----------
    moments : Moments
    standardize, progress
        As for `fit`.
    columns : tuple of str, optional
        Their names.
    read_again : callable, optional
        Gives the rows' `Triangle` for their mean and spread. It is called if the columns are nearly
        collinear; without it, the smallest components of such a table lose digits or are lost.
    single : bool
        Whether the rows came in single precision, whose rounding must not pass for a component.
    """
    rows, mean, spread = moments.count, moments.mean, moments.spread
    _require_rows(rows)
    varies, scale = _varying(spread, standardize, columns)
    correlation = (moments if varies.all() else moments.select(varies)).correlation

    def by_qr(read: Callable[[Floats, Floats], Triangle]) -> Floats:
        triangle = read(mean, spread).centred[:, varies] / np.sqrt(moments.divisor)
        return qr_factor(triangle, rounding_of(mean[varies], spread[varies], single))

    exactly = partial(by_qr, read_again) if read_again else None
    values, vectors = principal_axes(correlation, scale, rows, progress, exactly)
    model = Model(mean, spread, standardize, values, _loadings(vectors, varies), rows, columns)
    return _with_effective_rows(model, moments.effective_rows)


def _relative_weights(weights: ArrayLike, rows: int) -> Floats:
    values = real_array(weights).astype(np.float64, copy=False)
    if values.shape != (rows,) or not (np.isfinite(values) & (values > 0)).all():
        raise refusal("bad_weights", N_("Give one weight above zero for each row."))
    return np.asarray(values / values.max(initial=0))


def _with_effective_rows(model: Model, rows: float) -> Model:
    return model if np.isclose(rows, model.rows, 1e-9) else replace(model, effective_rows=rows)


def _drop_dependent_row(centred: Floats, weights: Floats | None) -> Floats:
    """n centred rows as n − 1 with the same products: their sum, 0, is reflected into one row."""
    if weights is None:
        centred[1:] -= centred[0] / (np.sqrt(len(centred)) + 1)
    else:
        roots = np.sqrt(weights / weights.sum())
        centred[1:] -= np.outer(roots[1:], centred[0] / (1 + roots[0]))
    return centred[1:]


def _require_rows(rows: int) -> None:
    if rows < 2:
        raise refusal("too_few_rows", N_("A PCA needs at least two rows. Add more rows."))


def _varying(
    spread: Floats, standardize: bool, columns: tuple[str, ...] | None
) -> tuple[Mask, Floats]:
    """Which columns take part, and the standard deviation that each has in the analysis."""
    varies = spread > 0
    if not varies.any():
        raise refusal("no_variance", N_("No column varies, so there is nothing to analyse."))
    if standardize:
        return varies, np.ones(np.count_nonzero(varies))
    largest = MAX_RAW_SPREAD / np.sqrt(len(spread))
    extreme = varies & ((spread < MIN_RAW_SPREAD) | (spread > largest))
    if extreme.any():
        raise out_of_range(column_labels(columns, extreme))
    return varies, spread[varies]


def conventional_signs(vectors: Floats) -> Floats:
    """The signs that make each vector's largest entry positive."""
    high, low = vectors.max(axis=0), -vectors.min(axis=0)
    signs: Floats = np.sign(high - low)
    tie = np.maximum(high, low) * (1 - SIGN_TIE)
    # Among ties the first wins, or the order of the rows could flip a sign.
    for component in np.flatnonzero(np.minimum(high, low) >= tie):
        vector = vectors[:, component]
        signs[component] = np.sign(vector[np.abs(vector) >= tie[component]][0])
    return signs


def _loadings(vectors: Floats, varies: Mask) -> Floats:
    """Return the vectors with conventional signs, and with zeros for the constant columns."""
    vectors *= conventional_signs(vectors)
    if varies.all():
        return vectors
    loadings = np.zeros((len(varies), vectors.shape[1]))
    loadings[varies] = vectors
    return loadings
