"""A table as it was read."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.notices import NAMES_LISTED, Notice, Value, listing
from pca_core.tables.options import ReadOptions, Role
from pca_core.tables.schema import ColumnSchema, Schema
from pca_core.tables.variables import Variables

Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class Table:
    """Rows by position under unique column names.

    Measurements and supplementary columns are float64, with NaN for a missing cell. The frame's
    index counts the rows from 0, or from further on in a block of a longer table.
    """

    frame: pd.DataFrame
    schema: Schema
    notices: tuple[Notice, ...] = ()
    sheets: tuple[str, ...] = ()
    read_again: Callable[[Schema], "Table"] | None = field(default=None, repr=False)
    """Reads the same file by an earlier table's schema."""
    samples_key: str | None = None
    """The column of the sample sheet on which that was joined."""
    summary_rows: tuple[int, ...] = ()
    """The positions of the totals and their like that the reader left out, among the rows read."""

    @classmethod
    def of(cls, frame: pd.DataFrame, roles: Mapping[str, Role]) -> "Table":
        """Wrap a frame whose roles are known. Its first label column names the rows."""
        columns = tuple(ColumnSchema(name, role) for name, role in roles.items())
        label = next((name for name, role in roles.items() if role == "label"), None)
        return cls(frame, Schema(columns, label=label))

    @cached_property
    def roles(self) -> Mapping[str, Role]:
        return {column.name: column.role for column in self.schema.columns}

    @property
    def variables(self) -> Variables:
        return self.schema.variables

    @cached_property
    def measurements(self) -> Variables:
        return self.variables[self.variables.is_kind("measurement")]

    @cached_property
    def labels(self) -> pd.Series | None:
        """The column that names the rows."""
        return None if self.schema.label is None else self.select([self.schema.label]).iloc[:, 0]

    @property
    def reading(self) -> ReadOptions:
        return self.schema.reading

    def remembered(self, find: Callable[..., Found], *arguments: Hashable) -> Found:
        """Return `find(table, *arguments)`, which is called only the first time."""
        if (key := (find, arguments)) not in self._found:
            self._found[key] = find(self, *arguments)
        return cast(Found, self._found[key])

    @cached_property
    def _found(self) -> dict[Hashable, object]:
        return {}

    def columns_with(self, *roles: Role) -> list[str]:
        """Return the names of the columns that have one of these roles, in the table's order."""
        return list(self.variables.names_where(self.variables.is_kind(*roles)))

    def select(self, names: Sequence[str]) -> pd.DataFrame:
        """Return `frame[names]`, in a tenth of the time that pandas takes to find many names."""
        own = pa.array(self.frame.columns, pa.large_string())
        ranks = pc.index_in(own, pa.array(names, pa.large_string())).fill_null(-1).to_numpy()
        if len(places := np.flatnonzero(ranks >= 0)) < len(names):
            return self.frame[list(names)]
        return self.frame.take(places[np.argsort(ranks[places], kind="stable")], axis=1)

    def row_names(self, positions: Iterable[int]) -> list[str]:
        """Return the label column's text for these rows, or else their numbers from 1."""
        rows = np.fromiter(positions, np.intp)
        names = pa.array(self.frame.index[rows] + 1).cast(pa.large_string())
        if len(rows) and self.labels is not None:
            labels = pa.array(self.labels.iloc[rows].astype("str"), pa.large_string())
            names = pc.coalesce(labels, names)
        return list(names.to_numpy(zero_copy_only=False).tolist())

    def listed_rows(self, positions: Iterable[int]) -> tuple[Value, ...]:
        """List rows for a notice. Names that no sentence would show are not looked up."""
        rows = list(positions)
        return listing(
            distinct_names(self.labels, self.frame.index[rows[:NAMES_LISTED]].tolist()), len(rows)
        )


def numbered_name(name: object, position: int) -> str:
    """Return a name that several rows bear, with the number that tells this row from them."""
    return f"{name} (#{position + 1})"


def distinct_names(labels: pd.Series | None, positions: list[int]) -> tuple[str, ...]:
    """Name rows for a notice: by label, by number if there is none, or by both if it is shared."""
    if labels is None or not positions:
        return tuple(str(row + 1) for row in positions)
    cells = labels.loc[positions]
    uses = labels[labels.isin(cells)].value_counts()
    return tuple(
        str(row + 1) if pd.isna(cell) else numbered_name(cell, row) if uses[cell] > 1 else str(cell)
        for row, cell in zip(positions, cells, strict=True)
    )
