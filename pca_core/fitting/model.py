"""A fitted PCA: principal, unrotated, and complete in itself."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from numbers import Integral
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import ArrayView, Floats, column_names
from pca_core.notices import N_, refusal
from pca_core.settings import Settings

SHARE_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted PCA.

    scores = (X − mean) / scale @ loadings, and the variance of each score is its eigenvalue.
    """

    mean: Floats
    spread: Floats
    """Each column's standard deviation, dividing by n − 1; 0 for a constant column."""
    standardized: bool
    eigenvalues: Floats
    """Descending, one for each real component."""
    loadings: Floats
    """Columns × components, of unit length; the largest entry of each is positive.

    A model from a file has only the leading components here.
    """
    rows: int
    columns: tuple[str, ...] | None = None
    """The names, where they are known."""
    prepared: bool = False
    """Whether steps that this model knows nothing of, such as a logarithm, come before it."""
    effective_rows: float | None = None
    """How many equal rows the weighted ones are worth; None if their weights are equal."""

    @property
    def sample_size(self) -> float:
        """The n of a test or a limit."""
        return self.effective_rows or self.rows

    @property
    def scale(self) -> Floats:
        """What each column is divided by: its spread, or 1 if raw or constant."""
        return np.where(self.standardized & (self.spread > 0), self.spread, 1.0)

    @property
    def explained(self) -> Floats:
        return self.eigenvalues / float(self.eigenvalues.sum())

    @property
    def cumulative(self) -> Floats:
        running = np.cumsum(self.eigenvalues)
        return running / float(running[-1])

    @property
    def correlations(self) -> Floats:
        """Each column's correlation with each component's scores: loading·√λ·scale / spread."""
        inverse_spread = self.scale / np.where(self.spread > 0, self.spread, np.inf)
        roots = np.sqrt(self.eigenvalues[: self.loadings.shape[1]])
        return np.clip(self.loadings * roots * inverse_spread[:, None], -1, 1)

    @property
    def contributions(self) -> Floats:
        """Each column's part in each component, in percent."""
        return 100 * self.loadings**2

    def components_for(self, share: float) -> int:
        """The fewest components that keep at least this share of the variance."""
        # Raw components can be real and still too small to move the running total.
        if not 0 < share < 1 and Settings(variance=share).variance == 1:
            return len(self.eigenvalues)
        return int(np.searchsorted(self.cumulative, share - SHARE_ROUNDING)) + 1

    def transform(self, X: ArrayLike, components: int | None = None) -> Floats:
        """Scores on the leading components.

        Parameters
        ----------
        X : array or DataFrame
            Finite numbers. A DataFrame's columns are matched by name.
        components : int, optional
            How many; all of them by default.

        Raises
        ------
        InputError
            If the model belongs to an analysis that prepares its rows: use `Analysis.transform`.
        """
        self._require_unprepared()
        return self.scores_of(ArrayView.of(self._in_fitted_order(X)), components)

    def inverse_transform(self, scores: ArrayLike) -> Floats:
        """Rows in the original units, rebuilt from their `scores` on the leading components."""
        self._require_unprepared()
        return self.rebuilt_from(scores)

    def scores_of(self, prepared: Floats | ArrayView, components: int | None = None) -> Floats:
        """Return the scores of rows that have been through every step."""
        if column_names(prepared) is not None:
            return self.transform(cast(ArrayLike, prepared), components)
        grid = ArrayView.of(prepared)
        if grid.shape[1] != len(self.mean):
            raise refusal(
                "wrong_width",
                N_("The number of columns must be {expected}, as in the model, not {found}."),
                expected=len(self.mean),
                found=grid.shape[1],
            )
        weights = self._leading(components) / self.scale[:, None]
        scores = np.empty((grid.shape[0], weights.shape[1]))
        start = 0
        for block in grid.blocks(self.mean):
            grid.require_finite(block)
            np.matmul(block, weights, out=scores[start : start + len(block)])
            start += len(block)
        return scores

    def rebuilt_from(self, scores: ArrayLike) -> Floats:
        """Return the prepared rows that these `scores` stand for; the reverse of `scores_of`."""
        grid = ArrayView.of(scores)
        values = grid.rows()
        grid.require_finite(values)
        rebuilt: Floats = values @ (self._leading(grid.shape[1]).T * self.scale)
        rebuilt += self.mean
        return rebuilt

    def _require_unprepared(self) -> None:
        if self.prepared:
            text = N_(
                "This model was fitted on prepared values, such as logarithms. Use "
                "analysis.transform, which prepares a table in the same way."
            )
            raise refusal("model_needs_steps", text)

    def _leading(self, components: int | None) -> Floats:
        available = self.loadings.shape[1]
        if components is None or (
            isinstance(components, Integral) and 0 <= components <= available
        ):
            return self.loadings[:, :components]
        raise refusal(
            "bad_components",
            N_("The number of components must be a whole number up to {available}, not {value}."),
            available=available,
            value=str(components),
        )

    def _in_fitted_order(self, X: ArrayLike) -> ArrayLike:
        names = column_names(X)
        if self.columns is None or names is None or names == self.columns:
            return X
        found, fitted = Counter(names), Counter(self.columns)
        unmatched = tuple(name for name in fitted if not found[name] == fitted[name] == 1)
        if unmatched:
            raise refusal(
                "unmatched_columns",
                N_("The model needs exactly one column with each of these names: {columns}."),
                columns=unmatched,
            )
        positions = {name: position for position, name in enumerate(names)}
        return cast(ArrayLike, cast(Any, X).iloc[:, [positions[name] for name in self.columns]])
