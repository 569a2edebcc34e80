"""The axes as they are shown: so many kept, perhaps rotated, perhaps flipped, and named."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.axes.matching import match_axes, reversed_axes
from pca_core.axes.retention import Retention, choose_retention
from pca_core.axes.rotation import promax, varimax
from pca_core.fitting import Model, conventional_signs
from pca_core.notices import N_, InputError, Notice, Phrase, Remedy
from pca_core.settings import RotationMethod, Settings
from pca_core.tables import Variables

MAX_ROTATED = 50
"""No one reads more, and a sweep's time grows with the square of their number."""
MAX_PLOTTED_AXES = 3
"""A picture shows up to so many axes, however few are kept."""


@dataclass(frozen=True, eq=False)
class Axes:
    """The components as they are shown, with the variables and rows that they were fitted on.

    Every array has an entry for each component. Only the kept ones are ever rotated.
    A centred, scaled row is always `scores @ loadings.T`.
    """

    model: Model
    variables: Variables
    retention: Retention
    rotation: RotationMethod | None = None
    rotation_matrix: Floats | None = None
    """What the kept components' eigenvectors × √λ are multiplied by to rotate them."""
    flipped: tuple[int, ...] = ()
    """From 1."""
    given_names: tuple[str, ...] = ()
    rows: Floats | None = field(default=None, repr=False)
    """The prepared rows, where they are at hand."""
    row_weights: Floats | None = field(default=None, repr=False)

    @property
    def kept(self) -> int:
        return self.retention.kept

    @property
    def total(self) -> int:
        return len(self.model.eigenvalues)

    @property
    def exported(self) -> int:
        """How many axes are exported: the kept ones, and the second, which the projection shows."""
        return min(max(self.kept, 2), self.total)

    @property
    def has_simple_structure(self) -> bool:
        """Whether a column can be said to belong to one kept axis: they are rotated, or one."""
        return self.rotation_matrix is not None or self.kept == 1

    @property
    def kept_share(self) -> float:
        return float(self.model.cumulative[self.kept - 1])

    @property
    def columns(self) -> tuple[str, ...]:
        return self.model.columns or ()

    @property
    def values(self) -> Floats:
        """The prepared rows that were fitted. A stream and a model file have none."""
        if self.rows is None:
            raise ValueError("These axes hold no rows.")
        return self.rows

    @cached_property
    def names(self) -> tuple[str, ...]:
        """PC1, PC2…, or RC1, RC2… where rotated, unless a person has named them. All differ."""
        rotated = 0 if self.rotation_matrix is None else self.kept
        names = [f"{'RC' if axis < rotated else 'PC'}{axis + 1}" for axis in range(self.total)]
        for index, given in enumerate(self.given_names[: self.total]):
            if given and given != names[index]:
                names[index] = f"{given} ({names[index]})" if given in names else given
        return tuple(names)

    @cached_property
    def signs(self) -> Floats:
        return np.where(np.isin(np.arange(1, self.total + 1), self.flipped), -1.0, 1.0)

    @cached_property
    def loadings(self) -> Floats:
        """The unit-length weights, as columns × axes."""
        if self.rotation_matrix is None:
            return self._signed(self.model.loadings)
        scaled = self.model.loadings[:, : self.kept] * np.sqrt(self.model.eigenvalues[: self.kept])
        return self._signed(self.model.loadings, scaled @ self.rotation_matrix / self._lengths)

    @cached_property
    def correlations(self) -> Floats:
        """Each column's correlation with each axis: SPSS's loadings, or promax's structure."""
        plain = self.model.correlations
        if self.rotation_matrix is None:
            return self._signed(plain)
        return np.clip(self._signed(plain, plain[:, : self.kept] @ self._unmixing), -1, 1)

    @cached_property
    def pattern(self) -> Floats:
        """Each standardized column's weights on the standardized axes.

        They are its correlations, unless promax has made the axes correlate.
        """
        plain = self.model.correlations
        if self.rotation_matrix is None:
            return self._signed(plain)
        return self._signed(plain, plain[:, : self.kept] @ self.rotation_matrix)

    @property
    def contributions(self) -> Floats:
        """Each column's part in each axis, in percent."""
        return 100 * self.loadings**2

    @property
    def communalities(self) -> Floats:
        """The share of each column's variance that the kept axes hold, however they are turned."""
        return np.asarray((self.model.correlations[:, : self.kept] ** 2).sum(axis=1).clip(max=1))

    @cached_property
    def variances(self) -> Floats:
        """Eigenvalues, or the rotated sums of squares. After promax these overlap."""
        variances = self.model.eigenvalues.copy()
        if self.rotation_matrix is not None:
            variances[: self.kept] = variances[: self.kept] @ self._unmixing**2
        return variances

    @property
    def shares(self) -> Floats:
        return self.variances / float(self.model.eigenvalues.sum())

    @property
    def spreads(self) -> Floats:
        """The standard deviation of each axis's scores."""
        spreads = np.sqrt(self.model.eigenvalues)
        if self.rotation_matrix is not None:
            spreads[: self.kept] = self._lengths
        return spreads

    @property
    def intercorrelations(self) -> Floats:
        """The correlations between the kept axes; only promax makes any."""
        if self.rotation_matrix is None:
            return np.eye(self.kept)
        signed = self._unmixing * self.signs[: self.kept]
        return signed.T @ signed

    def scores(self, components: int | None = None, rows: Floats | None = None) -> Floats:
        """Return the leading scores of the fitted rows, or of other prepared `rows`."""
        rows = self.values if rows is None else rows
        return self._from_principal(partial(self.model.scores_of, rows), components)

    def weights(self, components: int | None = None) -> Floats:
        """Return what a centred, scaled row is multiplied by to give its scores: columns × axes."""
        return self._from_principal(lambda count: self.model.loadings[:, :count].copy(), components)

    def principal_scores(self, components: int | None = None) -> Floats:
        """Return the scores before any rotation or flip, which keep the rows' distances."""
        return self.model.scores_of(self.values, components)

    def frame(self, values: Floats, index: Any = None) -> pd.DataFrame:
        """Return `values`, which have a column for each leading axis, under the axes' names."""
        return pd.DataFrame(values, index, list(self.names[: values.shape[1]]))

    def flips_like(self, earlier: "Axes") -> tuple[int, ...]:
        """The `flipped_axes` with which an axis that barely moved keeps pointing the same way.

        An axis that is new gets the usual sign, whatever stood in its place before.
        """
        leading = max(min(self.kept, earlier.kept, MAX_ROTATED), MAX_PLOTTED_AXES)
        now, before = self._shared_loadings(earlier, max((leading, *self.flipped)))
        against = reversed_axes(now * self.signs[: now.shape[1]], before)
        return tuple(axis + 1 for axis in against if axis < leading or axis + 1 in self.flipped)

    def names_like(self, earlier: "Axes") -> tuple[str, ...]:
        """The `axis_names` with which a name follows its axis, or goes if that axis is gone.

        Rotated axes are of much the same size, so leaving out one item can change their order.
        """
        given = {axis: name for axis, name in enumerate(earlier.given_names) if name}
        if not given:
            return ()
        count = max(min(self.kept, MAX_ROTATED), max(given) + 1, MAX_PLOTTED_AXES)
        places = match_axes(*self._shared_loadings(earlier, count))
        names = {places[axis]: name for axis, name in given.items() if axis in places}
        return tuple(names.get(axis, "") for axis in range(max(names, default=-1) + 1))

    def describe(self) -> tuple[Phrase, ...]:
        """Sentences for the methods paragraph."""
        sentences = [self.retention.describe(self.kept_share)]
        if self.rotation_matrix is not None:
            text = N_("They were rotated by varimax with Kaiser normalization.")
            if self.rotation == "promax":
                text = N_("They were rotated by promax (power 4) with Kaiser normalization.")
            sentences.append(Phrase(text))
        if flipped := tuple(self.names[axis - 1] for axis in self.flipped if axis <= self.exported):
            sentences.append(Phrase(N_("The sign of {axes} was reversed."), {"axes": flipped}))
        return tuple(sentences)

    def _from_principal(
        self, principal: Callable[[int | None], Floats], components: int | None
    ) -> Floats:
        """Rotate and flip what `principal` gives for so many leading components."""
        if self.rotation_matrix is None:
            values = principal(components)
        else:
            values = principal(None if components is None else max(components, self.kept))
            standard = values[:, : self.kept] / np.sqrt(self.model.eigenvalues[: self.kept])
            values[:, : self.kept] = standard @ self._unmixing * self._lengths
            values = values[:, :components]
        return values * self.signs[: values.shape[1]] if self.flipped else values

    def _shared_loadings(self, earlier: "Axes", count: int) -> tuple[Floats, Floats]:
        """The loadings of both sets of leading axes, on the columns that they share."""
        places = {name: column for column, name in enumerate(earlier.columns)}
        ours = [column for column, name in enumerate(self.columns) if name in places]
        theirs = [places[self.columns[column]] for column in ours]
        return self.loadings[ours, :count], earlier.loadings[theirs, :count]

    @cached_property
    def _unmixing(self) -> Floats:
        """Takes the standard scores of the components to those of the rotated axes."""
        assert self.rotation_matrix is not None
        return np.asarray(np.linalg.inv(self.rotation_matrix).T, dtype=np.float64)

    @cached_property
    def _lengths(self) -> Floats:
        assert self.rotation_matrix is not None
        return np.sqrt(self.model.eigenvalues[: self.kept] @ self.rotation_matrix**2)

    def _signed(self, principal: Floats, rotated: Floats | None = None) -> Floats:
        if rotated is not None:
            principal = np.hstack([rotated, principal[:, self.kept :]])
        return principal * self.signs[: principal.shape[1]] if self.flipped else principal


def resolve_axes(
    model: Model,
    variables: Variables,
    settings: Settings,
    above_noise: Callable[[], tuple[int, ...]],
    rows: Floats | None = None,
) -> Axes:
    """Apply the settings of the axes to a model. A single kept component is not rotated."""
    found = choose_retention(model, settings, above_noise)
    rotation = settings.rotate if found.kept > 1 else None
    matrix = _rotation_matrix(model, found.kept, rotation) if rotation else None
    flipped, names = settings.flipped_axes, settings.axis_names
    return Axes(model, variables, found, rotation, matrix, flipped, names, rows)


def _rotation_matrix(model: Model, kept: int, method: RotationMethod) -> Floats:
    """Return the rotation, with its axes ordered by sum of squares and conventionally signed."""
    if kept > MAX_ROTATED:
        text = N_("At most {most} components can be rotated, and {kept} are kept. Keep fewer.")
        remedy = Remedy(N_("Do not rotate"), {"rotate": None})
        raise InputError(
            Notice("too_many_to_rotate", text, {"most": MAX_ROTATED, "kept": kept}, remedy)
        )
    eigenvalues = model.eigenvalues[:kept] / model.eigenvalues[0]
    loadings = model.loadings[:, :kept] * np.sqrt(eigenvalues)
    matrix = varimax(loadings) if method == "varimax" else promax(loadings)
    matrix = matrix[:, np.argsort(-(np.linalg.inv(matrix) ** 2 @ eigenvalues), kind="stable")]
    return matrix * conventional_signs(loadings @ matrix)
