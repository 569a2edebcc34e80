"""A table as read, and the options that steer the reading."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from pca_core.notices import Notice
from pca_core.tables.options import ReadOptions, Role


@dataclass(frozen=True, eq=False)
class Table:
    """Rows by position under unique column names.

    Measurements and supplementary columns are float64, with NaN for a missing cell.
    """

    frame: pd.DataFrame
    roles: Mapping[str, Role]
    notices: tuple[Notice, ...] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    """The options in force, guesses filled in; None where one does not apply to the format."""
    sheets: tuple[str, ...] = ()

    def columns_with(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]

    def row_names(self, positions: Iterable[int]) -> list[str]:
        """The first label column's text for these rows, or else their numbers from 1."""
        rows = list(positions)
        labels = self.columns_with("label")
        if not labels:
            return [str(row + 1) for row in rows]
        cells = self.frame[labels[0]].iloc[rows]
        return [
            str(row + 1) if pd.isna(cell) else str(cell)
            for row, cell in zip(rows, cells, strict=True)
        ]
