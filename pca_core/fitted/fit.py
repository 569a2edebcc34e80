"""Everything that was learnt from a table, as one value."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.fitting import Model
from pca_core.notices import N_, Nn_, refusal
from pca_core.preparation import Preparation
from pca_core.tables import (
    ColumnSchema,
    Schema,
    Table,
    Variables,
    array_names,
    read_table,
    table_from_frame,
)

AnyTable: TypeAlias = Table | pd.DataFrame | NDArray[Any] | str | Path | bytes


@dataclass(frozen=True, eq=False)
class Fit:
    """How the table was read, the fitted steps, and the model of what came out of them."""

    schema: Schema
    preparation: Preparation
    model: Model

    @classmethod
    def of(
        cls, schema: Schema, preparation: Preparation, model: Model, columns: tuple[str, ...]
    ) -> "Fit":
        """Return the fit, with a model that knows its `columns` and whether it needs the steps."""
        prepared = any(step.alters_values for step in preparation.steps)
        return cls(schema, preparation, replace(model, columns=columns, prepared=prepared))

    @cached_property
    def variables(self) -> Variables:
        """The model's columns."""
        return self.preparation.variables(self.schema, self.model.columns or ())

    def leading(self, count: int) -> "Fit":
        """Return the fit with the loadings of only the first `count` components."""
        return replace(self, model=replace(self.model, loadings=self.model.loadings[:, :count]))

    def read(self, source: AnyTable) -> Table:
        """Other rows, read as the fitted table was. They must have every column that it used."""
        if isinstance(source, pd.DataFrame) or self._is_like_fitted_array(source):
            table = table_from_frame(source, self.schema)
        elif isinstance(source, str | Path | bytes):
            table = read_table(source, schema=self.schema)
        elif not isinstance(source, Table):
            text = N_("Columns are matched by name, so give the rows as a DataFrame or a file.")
            raise refusal("rows_without_names", text)
        elif self._was_read_alike(source):
            table = source
        elif source.read_again:
            table = source.read_again(self.schema)
        else:
            table = table_from_frame(source.frame, self.schema)
        if any(table.roles.get(name, "measurement") != "measurement" for name in self._numeric):
            # A role that a person gave the column has kept its numbers as text.
            table = replace(table_from_frame(table.frame, self.schema), notices=table.notices)
        needed = self.preparation.needed_columns
        if absent := tuple(name for name in needed if name not in table.roles):
            template = Nn_(
                "The model needs a column that this table lacks: {columns}. "
                "Add it, or fix its name.",
                "The model needs columns that this table lacks: {columns}. "
                "Add them, or fix the names.",
            )
            raise refusal("model_columns_absent", template, count=len(absent), columns=absent)
        if table.frame.empty:
            raise refusal("no_new_rows", N_("The table has no rows to place."))
        return table

    @property
    def _numeric(self) -> set[str]:
        return set(self.preparation.inputs).difference(self.preparation.categories)

    def _is_like_fitted_array(self, source: AnyTable) -> bool:
        """Only an array's columns may be matched by their places, and only to an array's."""
        if not isinstance(source, np.ndarray) or source.ndim != 2:
            return False
        return list(self.schema.variables.names) == array_names(source.shape[1])

    def _was_read_alike(self, table: Table) -> bool:
        def reading(column: ColumnSchema | None) -> object:
            return column and (
                column.role,
                column.decimal,
                column.unit,
                column.notation,
                column.codes,
            )

        theirs = {column.name: column for column in table.schema.columns}
        inputs = set(self.preparation.inputs)
        ours = (column for column in self.schema.columns if column.name in inputs)
        return all(reading(column) == reading(theirs.get(column.name)) for column in ours)
