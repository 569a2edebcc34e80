"""scikit-learn transformers: for clean numbers, and for a table as it is."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral, Real
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from pca_core.analysis import analyze
from pca_core.arrays import Floats
from pca_core.fitting import Model, fit
from pca_core.preparation import settings_for
from pca_core.settings import Settings
from pca_core.tables import Role, table_from_frame


class JacobiPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Principal component analysis by Jacobi rotations, standardized by default.

    Parameters
    ----------
    n_components : int, float or None
        How many components to keep: a count, a share of the variance in (0, 1], or None for every
        real component. A count above the rank of the data is an error.
    standardize : bool
        Divide each column by its standard deviation (with n − 1, as R's `prcomp` does).

    Attributes
    ----------
    components_, explained_variance_, explained_variance_ratio_, n_components_, mean_
        As in `sklearn.decomposition.PCA`.
    scale_ : ndarray
        What each column was divided by.
    model_ : pca_core.Model
        The whole fit, dropped components included.
    """

    def __init__(self, n_components: int | float | None = None, standardize: bool = True) -> None:
        self.n_components = n_components
        self.standardize = standardize

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        if self.standardize not in (True, False):
            raise ValueError(f"standardize must be True or False, not {self.standardize!r}.")
        model = fit(validate_data(self, X, ensure_min_samples=2), self.standardize)
        kept = self._count(model)
        self.model_ = model
        self.n_components_ = self._n_features_out = kept
        self.components_ = model.loadings[:, :kept].T
        self.explained_variance_ = model.eigenvalues[:kept]
        self.explained_variance_ratio_ = model.explained[:kept]
        self.mean_ = model.mean
        self.scale_ = model.scale
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.model_.transform(validate_data(self, X, reset=False), self.n_components_)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        scores = check_array(X)
        if scores.shape[1] != self.n_components_:
            raise ValueError(f"X has {scores.shape[1]} columns, not {self.n_components_}.")
        return self.model_.inverse_transform(scores)

    def _count(self, model: Model) -> int:
        wanted: object = self.n_components
        rank = len(model.eigenvalues)
        if wanted is None:
            return rank
        if isinstance(wanted, Integral):
            if 1 <= int(wanted) <= rank:
                return int(wanted)
        elif isinstance(wanted, Real) and 0 < float(wanted) <= 1:
            return model.components_for(float(wanted))
        raise ValueError(
            f"n_components must be a count from 1 to {rank} (the rank of X), "
            f"a share in (0, 1] or None, not {wanted!r}."
        )


class TablePCA(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """The whole analysis of a DataFrame: its columns' roles, its gaps, the steps and the axes.

    All are learnt in `fit` alone, so nothing leaks between folds. Every row gets scores: a gap is
    estimated from the rest of its row, however little that is.

    Parameters
    ----------
    n_components : int, float or None
        A count, or a share of the variance in (0, 1]. None leaves it to `settings`.
    settings : Settings, optional
        As for `analyze`.
    roles : dict, optional
        Roles by column name, in place of the guesses, which could differ from fold to fold.

    Attributes
    ----------
    analysis_ : Analysis
        With the notices of what was decided. It holds the fitted rows.
    n_components_ : int
    """

    def __init__(
        self,
        n_components: int | float | None = None,
        settings: Settings | None = None,
        roles: Mapping[str, Role] | None = None,
    ) -> None:
        self.n_components = n_components
        self.settings = settings
        self.roles = roles

    def fit(self, X: pd.DataFrame | ArrayLike, y: object = None) -> Self:
        validate_data(self, X, skip_check_array=True)
        table = table_from_frame(X, roles=self.roles)
        settings = self.settings or settings_for(table.schema)
        if settings.left_out_rows:
            raise ValueError("left_out_rows would be other rows in each fold. Drop them from X.")
        if settings.changes:
            raise ValueError(
                "changes would join other rows in each fold, and give the first row no scores. "
                "Take them in X, as with X.diff().dropna()."
            )
        if isinstance(self.n_components, Integral):
            settings = replace(settings, keep=int(self.n_components))
        elif self.n_components is not None:
            settings = replace(settings, keep=None, variance=float(self.n_components))
        index = X.index.delete(list(table.summary_rows)) if isinstance(X, pd.DataFrame) else None
        self.analysis_ = replace(analyze(table, settings), index=index)
        self.n_components_ = self.analysis_.kept
        return self

    def transform(self, X: pd.DataFrame | ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = X if isinstance(X, pd.DataFrame) else np.asarray(X)
        return self.analysis_.transform(rows, self.n_components_, sparse_rows=True)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.analysis_.axes.names[: self.n_components_], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags
