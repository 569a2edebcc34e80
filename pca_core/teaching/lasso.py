"""Lasso, which can drop columns, set beside regression on the components, which cannot.

Everything learnt from the data (means for missing cells, scales, the shortlist, the penalty, the
axes) is learnt again inside each fold, so the errors are those of rows never seen.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from pca_core.analysis import Analysis
from pca_core.arrays import Floats, Mask
from pca_core.fitting import Model, constant_columns, fit
from pca_core.notices import N_, Notice, refusal
from pca_core.preparation import cell_count, fill

FOLDS = 5
LEAST_ROWS = 10
PENALTIES = 50
MOST_ROWS = 5_000
MOST_ROWS_WHEN_WIDE = 500
MOST_CELLS = 5_000_000
SHORTLIST = 200
"""With more predictors, only those most correlated with the target are offered to Lasso."""


@dataclass(frozen=True, eq=False)
class LassoComparison:
    """Weights are in standard deviations of the target for each standard deviation of a predictor.

    Errors are cross-validated root mean squares in the target's unit, after any logarithm.
    """

    predictors: tuple[str, ...]
    alphas: Floats
    """Penalties, descending from the least that zeroes every weight."""
    path: Floats
    """Predictors × alphas."""
    chosen_alpha: float
    weights: Floats
    droppable: tuple[str, ...]
    lasso_error: float
    pcr_error: float
    baseline_error: float
    """Of always predicting the mean."""
    components: int
    predictor_model: Model
    rows: int
    notices: tuple[Notice, ...]


def compare_with_lasso(analysis: Analysis, target: str) -> LassoComparison:
    """Predict an analysed or supplementary column from the other analysed ones."""
    X, y, predictors, notices = _regression_problem(analysis, target)
    model = fit(fill(X, 0), analysis.model.standardized)
    components = model.components_for(analysis.settings.variance)
    alphas, path, chosen = _tuned_path(X, y)
    residuals = np.empty((3, len(y)))
    for test in _folds(len(y)):
        known, truth = X[~test], y[~test]
        _, fold_path, fold_chosen = _tuned_path(known, truth)
        residuals[:, test] = y[test] - [
            _predict(known, truth, fold_path, X[test])[:, fold_chosen],
            _predict_from_components(known, truth, X[test], components, model.standardized),
            np.full(test.sum(), truth.mean()),
        ]
    lasso_error, pcr_error, baseline_error = np.sqrt((residuals**2).mean(axis=1)).tolist()
    return LassoComparison(
        predictors=predictors,
        alphas=alphas,
        path=path,
        chosen_alpha=float(alphas[chosen]),
        weights=path[:, chosen],
        droppable=tuple(compress(predictors, path[:, chosen] == 0)),
        lasso_error=lasso_error,
        pcr_error=pcr_error,
        baseline_error=baseline_error,
        components=components,
        predictor_model=model,
        rows=len(y),
        notices=notices,
    )


def _regression_problem(
    analysis: Analysis, target: str
) -> tuple[Floats, Floats, tuple[str, ...], tuple[Notice, ...]]:
    # The analysis estimated its missing cells with the target's help, so its fill cannot be used.
    matrix, measured = analysis.matrix, analysis.matrix.measured()
    if target in matrix.columns:
        y = measured[:, matrix.columns.index(target)]
    elif analysis.table.roles.get(target) == "supplementary":
        y = analysis.table.frame[target].to_numpy(dtype=np.float64)[matrix.rows]
    else:
        template = N_("{column} is not a numeric column of this analysis. Pick another to predict.")
        raise refusal("lasso_target", template, column=target)

    rows = np.flatnonzero(~np.isnan(y))
    if len(rows) < LEAST_ROWS:
        template = N_(
            "Cross-validation needs at least {least} rows with a value of {column}, "
            "and there are {rows}."
        )
        raise refusal("lasso_few_rows", template, least=LEAST_ROWS, column=target, rows=len(rows))
    width = len(matrix.columns)
    most = min(MOST_ROWS if width <= SHORTLIST else MOST_ROWS_WHEN_WIDE, MOST_CELLS // width)
    used = np.sort(np.random.default_rng(0).permutation(rows)[:most])
    usable = ~constant_columns(measured[used]) & [name != target for name in matrix.columns]
    if not usable.any() or constant_columns(y[used, None])[0]:
        template = N_("Too little varies in the rows that have {column}. Pick another to predict.")
        raise refusal("lasso_constant", template, column=target)
    X = measured[np.ix_(used, usable)]
    notices = _notices(X, target, len(y), len(rows), target in matrix.logged)
    return X, y[used], tuple(compress(matrix.columns, usable)), tuple(notices)


def _notices(X: Floats, target: str, rows: int, known: int, logged: bool) -> Iterator[Notice]:
    if known < rows:
        template = N_("Only the {known} of {rows} rows in which {column} was measured can be used.")
        yield Notice("lasso_rows", template, {"known": known, "rows": rows, "column": target})
    if len(X) < known:
        template = N_("To be quick, this comparison uses a random sample of {rows} rows.")
        yield Notice("lasso_sampled", template, {"rows": len(X)})
    if holes := int(np.isnan(X).sum()):
        template = N_("Column means, taken afresh in each fold, stand in for {cells}.")
        yield Notice("lasso_filled", template, {"cells": cell_count(holes)})
    if X.shape[1] > SHORTLIST:
        template = N_("Lasso chooses among the {most} columns most correlated with {column}.")
        yield Notice("lasso_shortlist", template, {"most": SHORTLIST, "column": target})
    if logged:
        template = N_("The errors are those of the natural logarithm of {column}.")
        yield Notice("lasso_logged", template, {"column": target})


def _folds(count: int) -> Iterator[Mask]:
    """Shuffled, because tables are often sorted."""
    fold_of = np.random.default_rng(0).permutation(count) % FOLDS
    return (fold_of == fold for fold in range(FOLDS))


def _standard(known: Floats, values: Floats) -> Floats:
    """Standard scores by the known rows' means and spreads; 0 for a hole or a constant column."""
    complete = fill(known, 0)
    spread = np.where(constant_columns(complete), np.inf, complete.std(axis=0))
    scores: Floats = np.nan_to_num((values - complete.mean(axis=0)) / spread)
    return scores


def _tuned_path(X: Floats, y: Floats) -> tuple[Floats, Floats, int]:
    """Penalties, weights, and the strongest penalty within one standard error of the best."""
    strongest = np.abs(_standard(X, X).T @ _standard(y[:, None], y[:, None])).max() / len(y)
    # With few rows a predictor, weaker penalties only chase noise, and converge slowly.
    weakest = 1e-3 if len(y) > 10 * X.shape[1] else 1e-2
    alphas = (strongest or 1.0) * np.geomspace(1, weakest, PENALTIES)
    errors = np.empty((FOLDS, PENALTIES))
    for fold, test in enumerate(_folds(len(y))):
        predicted = _predict(X[~test], y[~test], _path(X[~test], y[~test], alphas), X[test])
        errors[fold] = ((predicted - y[test, None]) ** 2).mean(axis=0)
    mean = errors.mean(axis=0)
    best = mean.argmin()
    good_enough = mean <= mean[best] + errors[:, best].std(ddof=1) / np.sqrt(FOLDS)
    return alphas, _path(X, y, alphas), int(good_enough.argmax())


def _path(X: Floats, y: Floats, alphas: Floats) -> Floats:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import lasso_path

    columns, target = _standard(X, X), _standard(y[:, None], y[:, None])[:, 0]
    strengths = np.abs(target @ columns) / len(y)
    shortlist = np.sort(np.argsort(-strengths, kind="stable")[:SHORTLIST])
    path = np.zeros((X.shape[1], len(alphas)))
    with warnings.catch_warnings():
        # Near-copies of a column trade weight slowly at the weakest penalties; the fit is the same.
        warnings.simplefilter("ignore", ConvergenceWarning)
        path[shortlist] = lasso_path(columns[:, shortlist], target, alphas=alphas)[1]
    # At the strongest penalty rounding can leave a weight of 1e-16, which would count as kept.
    path[np.abs(path) < 1e-12] = 0
    return path


def _predict(X: Floats, y: Floats, path: Floats, new: Floats) -> Floats:
    return np.asarray(y.mean() + y.std() * (_standard(X, new) @ path))


def _predict_from_components(
    X: Floats, y: Floats, new: Floats, components: int, standardize: bool
) -> Floats:
    complete = fill(X, 0)
    if constant_columns(complete).all():
        return np.full(len(new), y.mean())
    model = fit(complete, standardize)
    count = min(components, len(model.eigenvalues))
    # Scores are uncorrelated, so each slope is a simple regression of its own.
    scores = model.transform(complete, count)
    slopes = (y - y.mean()) @ scores / (scores**2).sum(axis=0)
    new_scores = model.transform(np.where(np.isnan(new), model.mean, new), count)
    return np.asarray(y.mean() + new_scores @ slopes)
