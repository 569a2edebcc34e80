"""Results as labelled tables."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from pca_core.added_columns import unused_name
from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.diagnostics import rebuilt
from pca_core.preparation import Block, Changes
from pca_core.tables import Table
from pca_lens.present.charts.style import component_name
from pca_lens.present.translator import Translator
from pca_lens.sharing.excerpt import has_senders_numbers

MAX_UNUSED_COLUMNS = 20
"""More measurements than this outside the analysis are unchosen genes, not facts about a row."""


def variance_table(axes: Axes, translator: Translator) -> pd.DataFrame:
    """Tabulate the variance of the principal components, before any rotation."""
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
    table = axes.frame(values)
    table.insert(0, _("Column"), [_.name(column) for column in columns], allow_duplicates=True)
    return table


def by_column(
    values: Floats, axes: Axes, components: Sequence[int], translator: Translator
) -> pd.DataFrame:
    """Tabulate some `components` of `values`, which are analysed columns × axes."""
    table = loadings_table(axes.columns, values[:, : max(components) + 1], axes, translator)
    return table.iloc[:, [0, *(axis + 1 for axis in components)]]


def beside_rows(
    table: Table,
    rows: Sequence[int],
    results: pd.DataFrame,
    others: Sequence[str],
    translator: Translator,
) -> pd.DataFrame:
    """Results with each row's number in the table and its other columns in front."""
    _ = translator
    numbers = pd.DataFrame({unused_name(_("Row"), {*others, *results}): np.asarray(rows) + 1})
    parts = [numbers, table.frame[list(others)].iloc[rows], results]
    if has_senders_numbers(table) and table.schema.label in others:
        del parts[0]
    return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)


def beside_analysed_rows(
    analysis: Analysis, results: pd.DataFrame, translator: Translator
) -> pd.DataFrame:
    """Put the columns that describe rows in front of their `results`, which go by position."""
    table, analysed = analysis.table, set(analysis.matrix.columns)
    unused = set(table.columns_with("measurement")) - analysed - set(analysis.supplementary)
    omitted = analysed | unused if len(unused) > MAX_UNUSED_COLUMNS else analysed
    others = [name for name in table.roles if name not in omitted]
    return beside_rows(table, results.index.tolist(), results, others, translator)


def rebuilt_table(analysis: Analysis, translator: Translator) -> pd.DataFrame:
    return beside_analysed_rows(analysis, rebuilt(analysis), translator)


def clean_table(analysis: Analysis, translator: Translator) -> pd.DataFrame:
    """The rows' names, then exactly the numbers that were analysed."""
    matrix, offset = analysis.matrix, analysis.settings.log_offset
    logged, added = set(matrix.logged), f" + {offset:g}" if offset else ""
    names = [f"ln({name}{added})" if name in logged else name for name in matrix.columns]
    return _with_row_names(pd.DataFrame(matrix.values, columns=names), analysis, translator)


def table_before_steps(analysis: Analysis, translator: Translator) -> pd.DataFrame:
    """The rows' names, then the analysed rows as they were read: numbers, then categories.

    For changes, the numbers of the row before follow, then any covariates. Weights come last.
    """
    source, preparation = analysis.matrix.source, analysis.fit.preparation
    names, more = list(source.numeric_columns), []
    numbers = pd.DataFrame(source.numbers, columns=names)
    if changes := preparation.step(Changes):
        levels = changes.levels(Block.of(analysis.table, names))
        numbers = pd.DataFrame(levels[source.rows], columns=names)
        before = levels[changes.timeline(analysis.table).previous[source.rows]]
        more.append(pd.DataFrame(before, columns=[f"{name} (t − 1)" for name in names]))
    more += (
        source.covariate(name).reset_index(drop=True).to_frame() for name in preparation.covariates
    )
    if source.weights is not None:
        more.append(pd.DataFrame({preparation.weights: source.weights}))
    categories = pd.DataFrame({name: source.level_names(name) for name in source.levels})
    table = pd.concat([numbers, categories, *more], axis=1)
    return _with_row_names(table, analysis, translator)


def _with_row_names(
    table: pd.DataFrame, analysis: Analysis, translator: Translator
) -> pd.DataFrame:
    _ = translator
    names = pd.DataFrame({_("Row"): analysis.table.row_names(analysis.matrix.rows)})
    return pd.concat([names, table], axis=1)


def numbered_row_names(table: Table, rows: Sequence[int]) -> list[str]:
    """Names that differ even when labels repeat."""
    names = table.row_names(rows)
    if not table.columns_with("label"):
        return names
    return [f"{name} ({row + 1})" for row, name in zip(rows, names, strict=True)]


def with_text_escaped(table: pd.DataFrame, escape: Callable[[str], str]) -> pd.DataFrame:
    """Pass headers and text cells through `escape`; numbers stay numbers."""
    safe = table.set_axis(range(table.shape[1]), axis=1)
    for column in safe.select_dtypes(exclude=["number", "bool", "datetime"]):
        safe[column] = safe[column].map(lambda cell: escape(str(cell)), na_action="ignore")
    return safe.set_axis([escape(str(name)) for name in table.columns.tolist()], axis=1)
