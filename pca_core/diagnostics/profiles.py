"""What sets each group apart: the columns that are high or low in it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics.partition import Codes, partition_by

MIN_DEVIATION = 0.3
"""Standard deviations from a column's mean. A smaller shift is not worth a word."""


@dataclass(frozen=True, eq=False)
class Profiles:
    """The means of the analysed columns in each group. Arrays are groups × columns."""

    names: tuple[str, ...]
    sizes: tuple[int, ...]
    deviations: Floats
    """A group's mean less the column's, in the column's standard deviations, as analysed."""
    means: Floats
    """With the steps undone as far as they can be; for a level, the share of rows that have it."""
    overall: Floats
    """The same for all the rows."""
    informative: Codes
    """The columns, without the first of two levels, which only mirrors the second."""

    def notable(self, group: int, sign: int) -> list[int]:
        """The columns that are high (`sign` 1) or low (−1) in a `group`, the furthest first."""
        shifts = sign * self.deviations[group]
        order = np.argsort(-shifts, kind="stable")
        return list(order[shifts[order] >= MIN_DEVIATION].tolist())

    def most_distinctive(self, count: int) -> list[int]:
        """The `count` columns that say most, taking each group's furthest in turn."""
        sizes = np.abs(self.deviations[:, self.informative])
        ranked = self.informative[np.argsort(-sizes, axis=1, kind="stable")[:, :count]]
        return list(dict.fromkeys(ranked.T.ravel().tolist()))[:count]


def profiles_by(analysis: Analysis, groups_of_rows: pd.Series) -> Profiles:
    """The mean of every analysed column in each group, such as a cluster or a fifth.

    Parameters
    ----------
    analysis : Analysis
    groups_of_rows : Series
        Indexed by position in the table.
    """
    matrix, model = analysis.matrix, analysis.model
    groups, names = partition_by(groups_of_rows.loc[matrix.rows], matrix.values, matrix.weights)
    variables = analysis.axes.variables
    mirrors = variables.is_binary_level & ~pd.Index(variables.sources).duplicated()
    return Profiles(
        names,
        tuple(groups.sizes.tolist()),
        (groups.centres - model.mean) / np.where(model.spread > 0, model.spread, np.inf),
        matrix.in_own_units(groups.centres),
        matrix.in_own_units(model.mean),
        np.flatnonzero(~mirrors),
    )
