"""The one pipeline from a table to a result, used by the app, the command and the report."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from pca_core.advice import advice
from pca_core.arrays import Floats
from pca_core.fitting import Model, fit
from pca_core.notices import Notice
from pca_core.preparation import Matrix, prepare
from pca_core.settings import Settings
from pca_core.tables import Table, table_from_frame


@dataclass(frozen=True, eq=False)
class Analysis:
    """A fitted table. Only `kept` and what follows from it depend on the variance target."""

    table: Table
    settings: Settings
    matrix: Matrix
    model: Model
    notices: tuple[Notice, ...]

    @property
    def kept(self) -> int:
        return self.model.components_for(self.settings.variance)

    @property
    def kept_share(self) -> float:
        return float(self.model.cumulative[self.kept - 1])

    def scores(self, components: int | None = None) -> Floats:
        """The analysed rows on the leading components, or on all of them."""
        return self.model.transform(self.matrix.values, components)

    def with_variance(self, share: float) -> Analysis:
        """The same fit under another target."""
        return replace(self, settings=replace(self.settings, variance=share))

    def to_dict(self) -> dict[str, Any]:
        matrix = self.matrix
        summary = summarize(
            self.model, matrix.columns, self.settings, len(self.table.frame), self.notices
        )
        filled = 0 if matrix.filled is None else int(matrix.filled.sum())
        return summary | {"logged": list(matrix.logged), "cells_filled": filled}


def analyze(table: Table | pd.DataFrame, settings: Settings | None = None) -> Analysis:
    if not isinstance(table, Table):
        table = table_from_frame(table)
    settings = settings or Settings()
    matrix = prepare(table, settings)
    model = fit(matrix.values, standardize=settings.standardize)
    notices = (*table.notices, *matrix.notices, *advice(matrix, model))
    return Analysis(table, settings, matrix, model, notices)


def summarize(
    model: Model,
    columns: Sequence[str],
    settings: Settings,
    rows_read: int,
    notices: Iterable[Notice],
) -> dict[str, Any]:
    """The result in JSON's types. `loadings` has a list for each column, over every component."""
    kept = model.components_for(settings.variance)
    return {
        "rows_read": int(rows_read),
        "rows_used": int(model.rows),
        "columns": list(columns),
        "standardized": bool(model.standardized),
        "variance": float(settings.variance),
        "eigenvalues": model.eigenvalues.tolist(),
        "explained": model.explained.tolist(),
        "kept": int(kept),
        "kept_share": float(model.cumulative[kept - 1]),
        "loadings": model.loadings.tolist(),
        "notices": [{"code": notice.code, "text": notice.text} for notice in notices],
    }
