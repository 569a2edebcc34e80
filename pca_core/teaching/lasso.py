"""Lasso, which can drop columns, set beside regression on the components, which cannot.

Everything learnt from the data (the steps, scales, the shortlist, the penalty, the axes) is learnt
again inside each fold, so the errors are those of rows never seen.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import choose_retention
from pca_core.fitting import Model, constant_columns, fit
from pca_core.notices import N_, Notice, refusal
from pca_core.preparation import Block, Log, Preparation, fit_steps, missing_cells_phrase

FOLDS = 5
MIN_ROWS = 10
PENALTIES = 50
MAX_ROWS = 5_000
MAX_ROWS_WHEN_WIDE = 500
MAX_CELLS = 5_000_000
SHORTLIST = 200
"""With more predictors, only those most correlated with the target are offered to Lasso."""


@dataclass(frozen=True, eq=False)
class LassoComparison:
    """Lasso beside regression on the components, for one target.

    Weights are in standard deviations of the target for each standard deviation of a predictor.

    Errors are cross-validated root mean squares in the target's unit, after any logarithm.
    """

    predictors: tuple[str, ...]
    sources: tuple[str, ...]
    """For each predictor, its column in the table. The levels of a category share one."""
    alphas: Floats
    """Penalties, descending from the least that zeroes every weight."""
    path: Floats
    """Predictors × alphas."""
    path_errors: Floats
    """At each penalty."""
    chosen_alpha: float
    weights: Floats
    lasso_error: float
    pcr_error: float
    baseline_error: float
    """Of always predicting the mean."""
    components: int
    predictor_model: Model
    rows: int
    notices: tuple[Notice, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        """The table's columns behind the predictors."""
        return tuple(dict.fromkeys(self.sources))

    @property
    def droppable(self) -> tuple[str, ...]:
        return self._unused(self.weights)

    @property
    def sparser(self) -> tuple[tuple[str, ...], float]:
        """What the next stronger penalty that drops any column drops, and the error there."""
        stronger = np.flatnonzero(self.alphas >= self.chosen_alpha)[::-1]
        penalty = next((index for index in stronger if self._unused(self.path[:, index])), 0)
        dropped = self._unused(self.path[:, penalty])
        nothing_left = dropped == self.columns
        return dropped, self.baseline_error if nothing_left else float(self.path_errors[penalty])

    def _unused(self, weights: Floats) -> tuple[str, ...]:
        """Return the columns with no weight. A category is needed as long as one level has any."""
        used = set(compress(self.sources, weights != 0))
        return tuple(column for column in self.columns if column not in used)


def compare_with_lasso(analysis: Analysis, target: str) -> LassoComparison:
    """Predict an analysed or supplementary column from the other analysed ones."""
    preparation, rows, y, notices = _regression_problem(analysis, target)
    whole = preparation.refit(rows)[1]
    X, predictors = whole.values, whole.columns
    model = fit(X, preparation.standardize)
    components = min(
        choose_retention(model, analysis.settings, analysis.above_noise).kept,
        len(model.eigenvalues),
    )
    alphas, path, chosen = _tuned_path(X, y)
    residuals, by_penalty = np.empty((3, len(y))), np.empty((len(y), PENALTIES))
    for train, test in _folds(len(y)):
        learnt, known = preparation.refit(rows.take(train))
        seen, new, truth = known.values, learnt.apply(rows.take(test)).values, y[train]
        _, fold_path, fold_chosen = _tuned_path(seen, truth)
        predicted = _predict(seen, truth, fold_path, new)
        by_penalty[test] = y[test, None] - predicted
        residuals[:, test] = y[test] - [
            predicted[:, fold_chosen],
            _predict_from_components(seen, truth, new, components, model.standardized),
            np.full(len(test), truth.mean()),
        ]
    lasso_error, pcr_error, baseline_error = np.sqrt((residuals**2).mean(axis=1)).tolist()
    if not path[:, chosen].any():
        # With no column, Lasso is the mean, whatever a fold happened to keep.
        lasso_error = baseline_error
    return LassoComparison(
        predictors=predictors,
        sources=tuple(preparation.variables(analysis.table.schema, predictors).sources),
        alphas=alphas,
        path=path,
        path_errors=np.sqrt((by_penalty**2).mean(axis=0)),
        chosen_alpha=float(alphas[chosen]),
        weights=path[:, chosen],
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
) -> tuple[Preparation, Block, Floats, tuple[Notice, ...]]:
    """Return the predictors, prepared without any help from the target, and the target."""
    matrix, table, settings = analysis.matrix, analysis.table, analysis.settings
    if analysis.model.effective_rows or matrix.timeline:
        template = N_(
            "This comparison holds out rows at random and counts them alike, so it is not made "
            "for weighted rows or for series in time."
        )
        raise refusal("lasso_unequal_rows", template)
    if target not in (*matrix.source.numeric_columns, *analysis.supplementary):
        template = N_("{column} is not a numeric column of this analysis. Pick another to predict.")
        raise refusal("lasso_target", template, column=target)
    y = table.frame[target].to_numpy(dtype=np.float64)[matrix.rows]
    if target in matrix.source.numeric_columns:
        y = matrix.amounts(target)
    log = matrix.preparation.step(Log)
    logged = target in matrix.logged and log is not None and bool(np.nanmin(y) + log.offset > 0)
    if logged and log:
        y = np.log(y + log.offset)

    rows = np.flatnonzero(~np.isnan(y))
    if len(rows) < MIN_ROWS:
        template = N_(
            "Cross-validation needs at least {least} rows with a value of {column}, "
            "and there are {rows}."
        )
        raise refusal("lasso_few_rows", template, least=MIN_ROWS, column=target, rows=len(rows))
    width = len(matrix.source.columns)
    most = min(MAX_ROWS if width <= SHORTLIST else MAX_ROWS_WHEN_WIDE, MAX_CELLS // width)
    used = np.sort(np.random.default_rng(0).permutation(rows)[:most])
    source = matrix.source.take(used).only(set(matrix.source.columns) - {target})
    if constant_columns(source.values).all() or constant_columns(y[used, None])[0]:
        template = N_("Too little varies in the rows that have {column}. Pick another to predict.")
        raise refusal("lasso_constant", template, column=target)
    preparation = fit_steps(source, replace(settings, missing="mean"))
    notices = _notices(source.values, target, len(y), len(rows), logged)
    return preparation, source, y[used], tuple(notices)


def _notices(X: Floats, target: str, rows: int, known: int, logged: bool) -> Iterator[Notice]:
    if known < rows:
        template = N_("Only the {known} of {rows} rows in which {column} was measured can be used.")
        yield Notice("lasso_rows", template, {"known": known, "rows": rows, "column": target})
    if len(X) < known:
        template = N_("To be quick, this comparison uses a random sample of {rows} rows.")
        yield Notice("lasso_sampled", template, {"rows": len(X)})
    if missing := int(np.isnan(X).sum()):
        template = N_("Column means, taken afresh in each fold, stand in for {cells}.")
        yield Notice("lasso_filled", template, {"cells": missing_cells_phrase(missing)})
    if X.shape[1] > SHORTLIST:
        template = N_("Lasso chooses among the {most} columns most correlated with {column}.")
        yield Notice("lasso_shortlist", template, {"most": SHORTLIST, "column": target})
    if logged:
        template = N_("The errors are those of the natural logarithm of {column}.")
        yield Notice("lasso_logged", template, {"column": target})


def _folds(count: int) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Return shuffled folds, because tables are often sorted."""
    from sklearn.model_selection import KFold

    return list(KFold(FOLDS, shuffle=True, random_state=0).split(np.arange(count)))


def _standard(known: Floats, values: Floats) -> Floats:
    """Standard scores by the known rows' means and spreads."""
    from sklearn.preprocessing import StandardScaler

    return np.asarray(StandardScaler().fit(known).transform(values))


def _tuned_path(X: Floats, y: Floats) -> tuple[Floats, Floats, int]:
    """Penalties, weights, and the strongest penalty within one standard error of the best."""
    strongest = np.abs(_standard(X, X).T @ _standard(y[:, None], y[:, None])).max() / len(y)
    # With few rows a predictor, weaker penalties only chase noise, and converge slowly.
    weakest = 1e-3 if len(y) > 10 * X.shape[1] else 1e-2
    alphas = (strongest or 1.0) * np.geomspace(1, weakest, PENALTIES)
    errors = np.empty((FOLDS, PENALTIES))
    for fold, (train, test) in enumerate(_folds(len(y))):
        predicted = _predict(X[train], y[train], _path(X[train], y[train], alphas), X[test])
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
    # At the strongest penalty rounding can leave a tiny weight, which would count as kept.
    path[np.abs(path) < 1e-9] = 0
    return path


def _predict(X: Floats, y: Floats, path: Floats, new: Floats) -> Floats:
    return np.asarray(y.mean() + y.std() * (_standard(X, new) @ path))


def _predict_from_components(
    X: Floats, y: Floats, new: Floats, components: int, standardize: bool
) -> Floats:
    if constant_columns(X).all():
        return np.full(len(new), y.mean())
    model = fit(X, standardize)
    count = min(components, len(model.eigenvalues))
    # Scores are uncorrelated, so each slope is a simple regression of its own.
    scores = model.transform(X, count)
    slopes = (y - y.mean()) @ scores / (scores**2).sum(axis=0)
    new_scores = model.transform(new, count)
    return np.asarray(y.mean() + new_scores @ slopes)
