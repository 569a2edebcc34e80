"""The fit as a scikit-learn transformer."""

from numbers import Integral, Real
from typing import Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from pca_core.arrays import Floats
from pca_core.fitting import Model, fit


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
