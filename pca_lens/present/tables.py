"""Results as labelled tables."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.diagnostics import rebuilt
from pca_core.tables import Table
from pca_lens.present.charts.style import component_name
from pca_lens.present.translator import Translator


def by_axis(values: Floats, axes: Axes) -> pd.DataFrame:
    return pd.DataFrame(values, columns=list(axes.names[: values.shape[1]]))


def variance_table(axes: Axes, translator: Translator) -> pd.DataFrame:
    """Of the principal components, before any rotation."""
    _, model = translator, axes.model
    count, kept = axes.total, axes.kept
    return pd.DataFrame(
        {
            _("Component"): [component_name(index) for index in range(count)],
            _("Eigenvalue"): model.eigenvalues,
            _("Share of variance"): model.explained,
            _("Cumulative"): model.cumulative,
            _("Kept"): [_("yes")] * kept + [_("no")] * (count - kept),
        }
    )


def loadings_table(
    columns: Sequence[str], values: Floats, axes: Axes, translator: Translator
) -> pd.DataFrame:
    _ = translator
    table = by_axis(values, axes)
    table.insert(0, _("Column"), [_.name(column) for column in columns], allow_duplicates=True)
    return table


def exported_loadings(axes: Axes, translator: Translator) -> pd.DataFrame:
    return loadings_table(axes.columns, axes.loadings[:, : axes.exported], axes, translator)


def beside_rows(
    table: Table,
    rows: Sequence[int],
    results: pd.DataFrame,
    others: Sequence[str],
    translator: Translator,
) -> pd.DataFrame:
    """Results with each row's number in the table and its other columns in front."""
    _ = translator
    numbers = pd.DataFrame({_("Row"): np.asarray(rows) + 1})
    parts = [numbers, table.frame[list(others)].iloc[rows], results]
    return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)


def _beside_analysed_rows(
    analysis: Analysis, results: pd.DataFrame, translator: Translator
) -> pd.DataFrame:
    analysed = set(analysis.matrix.columns)
    others = [name for name in analysis.table.roles if name not in analysed]
    return beside_rows(analysis.table, analysis.matrix.rows.tolist(), results, others, translator)


def scores_table(analysis: Analysis, translator: Translator) -> pd.DataFrame:
    scores = analysis.scores(analysis.axes.exported)
    return _beside_analysed_rows(analysis, by_axis(scores, analysis.axes), translator)


def rebuilt_table(analysis: Analysis, translator: Translator) -> pd.DataFrame:
    return _beside_analysed_rows(analysis, rebuilt(analysis), translator)


def clean_table(analysis: Analysis, translator: Translator) -> pd.DataFrame:
    """The rows' names, then exactly the numbers that were analysed."""
    _ = translator
    matrix = analysis.matrix
    logged = set(matrix.logged)
    names = [f"ln({name})" if name in logged else name for name in matrix.columns]
    table = pd.DataFrame(matrix.values, columns=names)
    table.insert(0, _("Row"), analysis.table.row_names(matrix.rows), allow_duplicates=True)
    return table


def placed_table(
    table: Table, placed: pd.DataFrame, used: Sequence[str], translator: Translator
) -> pd.DataFrame:
    """New rows' scores and flags beside the columns that the model does not use."""
    _ = translator
    results = placed.rename(columns={"t2": "T²", "q": "Q"}).drop(columns="unlike")
    results[_("Unlike the fit")] = np.where(placed["unlike"], _("yes"), _("no"))
    others = table.frame.columns.difference(used, sort=False).tolist()
    return beside_rows(table, placed.index.tolist(), results, others, translator)


def numbered_row_names(table: Table, rows: Sequence[int]) -> list[str]:
    """Names that differ even when labels repeat."""
    names = table.row_names(rows)
    if not table.columns_with("label"):
        return names
    return [f"{name} ({row + 1})" for row, name in zip(rows, names, strict=True)]


def with_text_escaped(table: pd.DataFrame, escape: Callable[[str], str]) -> pd.DataFrame:
    """Headers and text cells go through `escape`; numbers stay numbers."""
    safe = table.set_axis(range(table.shape[1]), axis=1)
    for column in safe.select_dtypes(exclude=["number", "bool", "datetime"]):
        safe[column] = safe[column].map(lambda cell: escape(str(cell)), na_action="ignore")
    return safe.set_axis([escape(str(name)) for name in table.columns], axis=1)
