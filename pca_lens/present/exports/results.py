"""The tables that are exported, each as a sheet."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics import outliers, row_contributions, row_cos2, row_index
from pca_core.questionnaire import reliabilities, scale_means, scales_of
from pca_lens.choices import Views
from pca_lens.present import tables
from pca_lens.present.charts.projection import shown_components
from pca_lens.present.exports.workbook import Sheet
from pca_lens.present.methods import methods
from pca_lens.present.translator import Translator

MAX_RETYPED_COLUMNS = 1_000
"""Columns. Each takes its own conversion, and nobody reads a wider table by eye."""
MAX_EXACT_INTEGER = 2**53


@dataclass(frozen=True, eq=False)
class ResultTables:
    analysis: Analysis
    views: Views
    translator: Translator

    @cached_property
    def components(self) -> list[int]:
        """The axes to export: the kept ones, and any other that is on screen."""
        on_screen = shown_components(self.analysis.axes, self.views.view)
        return sorted({*range(self.analysis.axes.exported), *on_screen})

    def scores(self) -> Sheet:
        _, scores = self.translator, pd.concat([self._scores, *self._index(), *self._odd()], axis=1)
        table = tables.beside_analysed_rows(self.analysis, scores, _)
        return Sheet(_("Scores"), table, scores.shape[1])

    def loadings(self) -> Sheet:
        _ = self.translator
        return self._by_column(_("Loadings"), self.analysis.axes.loadings)

    def variance(self) -> Sheet:
        _ = self.translator
        table = tables.variance_table(self.analysis.axes, _)
        return Sheet(_("Variance"), table, 4, (_("Share of variance"), _("Cumulative")))

    def rebuilt(self) -> Sheet:
        _, analysis = self.translator, self.analysis
        table = tables.rebuilt_table(analysis, _)
        return Sheet(_("Rebuilt table"), table, len(analysis.matrix.columns))

    def whole_table(self) -> Sheet:
        """Every row and column as read, then the results, blank where a row was not analysed."""
        _, frame = self.translator, self.analysis.table.frame.reset_index(drop=True)
        # Even for no column, `astype` would take the table apart, column by column.
        if whole := _whole_columns(frame):
            frame = frame.astype(dict.fromkeys(whole, "Int64"))
        results = pd.concat(self._row_results(), axis=1).reindex(frame.index)
        return Sheet(_("Table with scores"), pd.concat([frame, results], axis=1), results.shape[1])

    def sheets(self) -> list[Sheet]:
        """Return the workbook's sheets. The last says what the others hold."""
        _, axes = self.translator, self.analysis.axes
        described = [
            (self.scores(), _("Each analysed row's place on the axes.")),
            (
                self.loadings(),
                _("Unit weights: their squares sum to 1. SPSS's loadings are under Correlations."),
            ),
            (self.variance(), _("Of the principal components, before any rotation.")),
            (self.rebuilt(), _("The table as the kept components rebuild it.")),
            (self.whole_table(), _("Every row that was read, blank where it was not analysed.")),
            (
                self._by_column(_("Correlations"), axes.correlations),
                _("Of each column with each axis. These are what SPSS calls loadings."),
            ),
            (
                self._by_column(_("Contributions"), axes.contributions),
                _("Each column's part in a component, in percent; they sum to 100."),
            ),
            (self._communalities(), _("The share of each column's variance that is kept.")),
        ]
        if axes.rotation == "promax":
            meaning = _("Each standardized column's weights on the correlated axes.")
            described.append((self._by_column(_("Pattern matrix"), axes.pattern), meaning))
        lines = [f"{sheet.title}: {meaning}" for sheet, meaning in described]
        notes = pd.DataFrame({_("Notes"): [*lines, "", methods(self.analysis, _)]})
        sheets = [replace(sheet, meaning=meaning) for sheet, meaning in described]
        return [*sheets, Sheet(_("Notes"), notes, column_width=100)]

    @cached_property
    def _scores(self) -> pd.DataFrame:
        return self.analysis.scores_with_odd_rows(self.components[-1] + 1).iloc[:, self.components]

    def _odd(self) -> list[pd.DataFrame]:
        _, matrix, rows = self.translator, self.analysis.matrix, self._scores.index
        if matrix.odd is None:
            return []
        is_odd = rows.isin(matrix.odd_rows)
        return [pd.DataFrame({_("Set aside as odd"): is_odd}, rows, dtype="Int64")]

    def _index(self) -> list[pd.DataFrame]:
        _ = self.translator
        if self.analysis.kept > 1:
            return []
        index = row_index(self.analysis).astype({"fifth": "Int64"})
        return [index.set_axis([_("Index"), _("Fifth")], axis=1)]

    def _row_results(self) -> list[pd.DataFrame]:
        _, analysis, scores = self.translator, self.analysis, self._scores
        standard = scores / analysis.axes.spreads[self.components]
        parts = [
            scores,
            standard.rename(columns=lambda name: _("{axis} standardized", axis=name)),
            self._scale_means(),
            *self._index(),
            *self._odd(),
        ]
        if self.views.export.distances:
            parts += [
                outliers(analysis)[["t2", "q"]].set_axis(["T²", "Q"], axis=1),
                row_cos2(analysis).add_prefix("cos² "),
                row_contributions(analysis).rename(
                    columns=lambda name: _("{axis} contribution (%)", axis=name)
                ),
            ]
        return parts

    def _scale_means(self) -> pd.DataFrame:
        """Return the scale means. A name says if items are unreversed, as no notice follows it."""
        _, analysis, grouping = self.translator, self.analysis, self.views.questionnaire.grouping
        names = {
            reliability.scale.name: _(
                "{scale} mean (not yet reversed: {items})",
                scale=reliability.scale.name,
                items=reliability.opposed,
            )
            if reliability.opposed
            else _("{scale} mean", scale=reliability.scale.name)
            for reliability in reliabilities(analysis, scales_of(analysis, grouping))
        }
        return scale_means(analysis, grouping).rename(columns=names)

    def _by_column(self, title: str, values: Floats) -> Sheet:
        table = tables.by_column(values, self.analysis.axes, self.components, self.translator)
        return Sheet(title, table, len(self.components))

    def _communalities(self) -> Sheet:
        _, axes = self.translator, self.analysis.axes
        table = pd.DataFrame({_("Column"): axes.columns, _("Communality"): axes.communalities})
        return Sheet(_("Communalities"), table, 1)


def _whole_columns(frame: pd.DataFrame) -> list[str]:
    """Return the columns of whole numbers, so that a 3 or a year is not written as 3.0."""
    if frame.shape[1] > MAX_RETYPED_COLUMNS:
        return []
    numbers = frame.select_dtypes("float").fillna(0)
    whole = (numbers == numbers.round()) & (numbers.abs() < MAX_EXACT_INTEGER)
    return list(numbers.columns[whole.all()])
