"""Some rows of a table as numbers, on their way through the steps."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask, name_mask, subset
from pca_core.tables import Table, distinct_names, respellings


@dataclass(frozen=True, eq=False)
class Block:
    """Some rows as numbers. Categories come last, each cell as its index in `levels`."""

    values: Floats
    """NaN for a missing cell."""
    columns: tuple[str, ...]
    rows: NDArray[np.intp]
    """Positions in the table."""
    labels: pd.Series | None = None
    """The rows' names, indexed by position in the table."""
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    filled: Mask | None = None
    invalid: Mask | None = None
    """Cells that the last step could not take."""
    weights: Floats | None = None
    """One for each row; None if they are equal."""
    covariates: pd.DataFrame | None = None
    """Columns that a step reads and that are not analysed, indexed by position in the table."""

    @classmethod
    def of(
        cls,
        table: Table,
        columns: Sequence[str],
        categories: Collection[str] = (),
        covariates: Sequence[str] = (),
    ) -> Block:
        """Take `columns` of a table. Numbers are copied only if the frame holds them apart."""
        frame, levels, categories = table.frame, {}, set(categories)
        numeric = [name for name in columns if name not in categories] if categories else columns
        parts = [table.select(numeric).to_numpy(dtype=np.float64)]
        for name in filter(categories.__contains__, columns if categories else ()):
            codes, found = pd.factorize(frame[name].replace(respellings(frame[name])), sort=True)
            levels[name] = tuple(map(str, found))
            parts.append(np.where(codes < 0, np.nan, codes)[:, None])
        values = np.hstack(parts) if levels else parts[0]
        rows = frame.index.to_numpy(np.intp)
        block = cls(values, (*numeric, *levels), rows, table.labels, levels)
        held = [name for name in dict.fromkeys(covariates) if name in frame]
        return replace(block, covariates=frame[held]) if held else block

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def numeric_columns(self) -> tuple[str, ...]:
        return self.columns[: len(self.columns) - len(self.levels)]

    @property
    def numbers(self) -> Floats:
        return self.values[:, : len(self.columns) - len(self.levels)]

    def level_names(self, column: str) -> pd.Series:
        """A column of categories as text, with one spelling for each level."""
        codes = np.nan_to_num(self.values[:, self.columns.index(column)], nan=-1).astype(np.intp)
        return pd.Series(np.array([*self.levels[column], None], object)[codes], dtype="str")

    def covariate(self, name: str) -> pd.Series:
        """Return these rows' cells in a column of `covariates`; blanks if it is not at hand."""
        if self.covariates is None or name not in self.covariates:
            return pd.Series(np.nan, self.rows, name=name)
        cells = self.covariates[name]
        return cells if np.array_equal(cells.index, self.rows) else cells.loc[self.rows]

    def with_numbers(self, numbers: Floats, invalid: Mask | None = None) -> Block:
        """Return the block with other values in its numeric columns."""
        if self.levels:
            numbers = np.hstack([numbers, self.values[:, numbers.shape[1] :]])
            invalid = None if invalid is None else np.pad(invalid, [(0, 0), (0, len(self.levels))])
        return replace(self, values=numbers, invalid=invalid)

    def take(self, rows: Mask | NDArray[np.intp]) -> Block:
        filled = None if self.filled is None else subset(self.filled, rows, 0)
        weights = None if self.weights is None else self.weights[rows]
        values, positions = subset(self.values, rows, 0), self.rows[rows]
        return replace(
            self, values=values, rows=positions, filled=filled, invalid=None, weights=weights
        )

    def only(self, names: Collection[str]) -> Block:
        """Return the block with only these columns, in the order that they have here."""
        return self.keep(name_mask(self.columns, names))

    def keep(self, kept: Mask) -> Block:
        """Return the block with only the marked columns."""
        if kept.all():
            return replace(self, invalid=None)
        columns = tuple(compress(self.columns, kept.tobytes()))
        return replace(
            self,
            values=subset(self.values, kept, 1),
            columns=columns,
            levels=dict(compress(self.levels.items(), kept[len(kept) - len(self.levels) :])),
            filled=None if self.filled is None else subset(self.filled, kept, 1),
            invalid=None,
        )

    def measured(self) -> Floats:
        """The values with NaN back in the filled cells."""
        return self.values if self.filled is None else np.where(self.filled, np.nan, self.values)

    def row_names(self, rows: NDArray[np.intp]) -> tuple[str, ...]:
        """Return the names of the rows at these indices of the block."""
        return distinct_names(self.labels, self.rows[rows].tolist())


def concat_blocks(blocks: Sequence[Block]) -> Block:
    """Blocks of a stream, one after another. Only the labels of their own rows are kept."""
    filled = None
    if any(block.filled is not None for block in blocks):
        filled = np.vstack([np.isnan(block.measured()) for block in blocks])
    labels = [block.labels.loc[block.rows] for block in blocks if block.labels is not None]
    weights = [block.weights for block in blocks if block.weights is not None]
    return Block(
        np.vstack([block.values for block in blocks]),
        blocks[0].columns,
        np.concatenate([block.rows for block in blocks]),
        pd.concat(labels) if labels else None,
        blocks[0].levels,
        filled,
        weights=np.concatenate(weights) if weights else None,
    )
