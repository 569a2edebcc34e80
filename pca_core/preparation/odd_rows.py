"""The rows that a robust fit sets aside, and what they had done to the ordinary one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask
from pca_core.fitting import Model, oddness
from pca_core.notices import N_, InputError, Nn_, Notice, Remedy, Share, Value
from pca_core.preparation.block import Block
from pca_core.tables import Table

MIN_ROWS = 8
ORDINARY_FIT = Remedy(N_("Fit every row"), {"robust": False})


@dataclass(frozen=True, eq=False)
class OddRows:
    rows: NDArray[np.intp]
    """Positions in the table."""
    ordinary: Model
    """The fit of the regular and the odd rows together, with its columns' names."""

    def angle(self, robust: Model) -> float:
        """Return the degrees between the two fits' first components."""
        first, second = (
            pd.Series(model.loadings[:, 0], model.columns) for model in (self.ordinary, robust)
        )
        return float(np.degrees(np.arccos(min(abs((first * second).sum()), 1))))

    def notices(self, table: Table, robust: Model) -> tuple[Notice, ...]:
        if not len(self.rows):
            text = N_("A search by robust distances found no odd row, so every row was fitted.")
            return (Notice("no_odd_rows", text, remedy=ORDINARY_FIT, level="changed"),)
        wording = Nn_(
            "A robust fit set aside {count} odd row of {total}, by its Mahalanobis distance from "
            "the least outlying rows, and placed it on the others' axes: {rows}.",
            "A robust fit set aside {count} odd rows of {total}, by their Mahalanobis distance "
            "from the least outlying rows, and placed them on the others' axes: {rows}.",
        )
        rows: dict[str, Value] = {"count": len(self.rows), "total": self.ordinary.rows}
        rows["rows"] = table.listed_rows(self.rows)
        text = N_(
            "In the ordinary fit, the odd rows had turned the first component by {angle}°, and it "
            "kept {ordinary} of the variance instead of {robust}."
        )
        pull: dict[str, Value] = {
            "angle": round(self.angle(robust)),
            "ordinary": Share(self.ordinary.explained[0]),
            "robust": Share(robust.explained[0]),
        }
        return (
            Notice("odd_rows_set_aside", wording, rows, ORDINARY_FIT, "changed"),
            Notice("odd_rows_pull", text, pull),
        )


def require_searchable(source: Block) -> None:
    if source.levels:
        text = N_("A robust fit is for measurements. Among categories, any rare level looks odd.")
        raise InputError(Notice("robust_categories", text, remedy=ORDINARY_FIT))
    if len(source) < MIN_ROWS:
        text = N_("A robust fit needs at least {least} rows, to tell the odd ones from the rest.")
        raise InputError(Notice("robust_few_rows", text, {"least": MIN_ROWS}, ORDINARY_FIT))


def are_odd(values: Floats, batches: NDArray[np.intp] | None = None) -> Mask:
    """Mark the odd rows, and any that the steps could not prepare."""
    if batches is not None:
        # Least squares lets a few odd rows shift the whole of their batch.
        values = values - pd.DataFrame(values).groupby(batches).transform("median").to_numpy()
    odd = np.isnan(values).sum(axis=1) > 0
    odd[~odd] = oddness(values[~odd] if odd.any() else values) > 1
    return np.asarray(odd)
