"""The part of a table that a picture needs, with choices that draw the same picture from it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.added_columns import USUAL_NAMES, added_columns, unused_name
from pca_core.advice import open_doubts
from pca_core.analysis import Analysis
from pca_core.declaration import COLUMNS, forgetting, translated
from pca_core.preparation import Changes, Condition, Fill, Timeline, chosen_columns
from pca_core.settings import Settings
from pca_core.tables import CHOSEN, ColumnSchema, Schema, Table
from pca_lens.choices import Choices, View, Views

ROW_NUMBERS = "Row"


def has_senders_numbers(table: Table) -> bool:
    """Return whether the rows' names are their numbers in a sender's table, which then stand."""
    label = table.schema.label
    return label == ROW_NUMBERS and bool(table.frame[label].str.isdigit().all())


@dataclass(frozen=True)
class Extras:
    """What a person adds to what the picture needs."""

    left_out_rows: bool = False
    columns: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Excerpt:
    analysis: Analysis
    views: Views
    pictured: Collection[str] = ()
    """Columns outside the analysis that the picture draws on, such as that of its colours."""
    extras: Extras = Extras()

    @property
    def view(self) -> View:
        return self.views.view

    @cached_property
    def rows(self) -> NDArray[np.intp]:
        """The positions, in the sender's table, of the rows that go.

        A change goes with the row that it starts from.
        """
        rows = self._judged_rows
        if self._has_unused_rows:
            return np.arange(len(self.analysis.table.frame))
        return np.union1d(rows, self._timeline.previous[rows]) if self._timeline else rows

    @cached_property
    def _judged_rows(self) -> NDArray[np.intp]:
        """The analysed rows, and the odd ones, without which a robust fit would find others."""
        matrix = self.analysis.matrix
        return np.union1d(matrix.rows, matrix.odd_rows) if matrix.odd else matrix.rows

    @property
    def rows_withheld(self) -> int:
        return len(self.analysis.table.frame) - len(self.rows)

    @cached_property
    def inputs(self) -> frozenset[str]:
        """The columns without which the numbers would differ."""
        return self._analysed_columns.union(self.analysis.settings.design_columns)

    @cached_property
    def _timeline(self) -> Timeline | None:
        """That by which changes were taken."""
        changes = self.analysis.fit.preparation.step(Changes)
        return changes.timeline(self.analysis.table) if changes else None

    @cached_property
    def _analysed_columns(self) -> frozenset[str]:
        analysis, preparation = self.analysis, self.analysis.fit.preparation
        if self._has_unused_rows:
            # Even a column that was dropped has a say in which rows are.
            return frozenset(chosen_columns(analysis.table.schema, analysis.settings)[0])
        if preparation.step(Fill) or preparation.mixes_columns or analysis.settings.robust:
            return frozenset(preparation.inputs)
        used = {*analysis.matrix.columns, *preparation.categories}
        return frozenset(used.intersection(preparation.inputs))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that go whole."""
        wanted = {*self.inputs, *self.pictured, *self.extras.columns, *self._filter_columns}
        if self.views.export.row_names or self.view.row_labels:
            wanted.add(self.naming_column or "")
        return tuple(name for name in self.own_columns if name in wanted)

    @cached_property
    def columns_withheld(self) -> tuple[str, ...]:
        held = set(self.columns)
        return tuple(name for name in self.own_columns if name not in held)

    @property
    def naming_column(self) -> str | None:
        """The column whose cells the picture would write beside the rows."""
        table, label = self.analysis.table, self.view.label
        return label if label in table.roles else table.schema.label

    @cached_property
    def rows_named(self) -> tuple[int, ...]:
        """The few rows that a figure labels, which keep their names if that column stays behind."""
        if self.naming_column not in self.columns_withheld:
            return ()
        return tuple(np.intersect1d(self.views.export.labelled_rows or (), self.rows).tolist())

    def table(self) -> tuple[pd.DataFrame, Schema]:
        table, held = self.analysis.table, set(self.columns)
        frame = table.frame[list(self.columns)].take(self.rows).reset_index(drop=True)
        columns = tuple(column for column in table.schema.columns if column.name in held)
        label = table.schema.label if table.schema.label in held else None
        if label is None and (self.rows_named or self.rows[-1] >= len(self.rows)):
            # So that row 17 is row 17 to both of them.
            label = unused_name(ROW_NUMBERS, table.roles)
            if self.rows_named and self.naming_column:
                # A column of which any cell goes is in the excerpt under its own name.
                label = self.naming_column
            frame = pd.concat(
                [self.row_numbers().reset_index(drop=True).rename(label), frame], axis=1
            )
            columns = (ColumnSchema(label, "label", CHOSEN), *columns)
        reading = replace(table.reading, sheet=None, long=None, roles={})
        where = table.schema.where if self._filter_columns else self.analysis.fit.preparation.where
        doubts = tuple(open_doubts(self.analysis.fit))
        return frame, msgspec.structs.replace(
            table.schema,
            columns=columns,
            label=label,
            reading=reading,
            where=where,
            weights=None,
            doubts=doubts,
        )

    def choices(self) -> Choices:
        """Return the choices for the link, which name nothing that stays behind."""
        return Choices(settings=self._settings(), **vars(self._views()))

    @property
    def _has_unused_rows(self) -> bool:
        is_wanted = self.extras.left_out_rows or self.view.show_left_out
        return is_wanted and len(self.analysis.table.frame) > len(self._judged_rows)

    @cached_property
    def _filter_columns(self) -> set[str]:
        """The columns with which the recipient applies the filter; none if it is only told.

        It is applied where rows that fail it go too, unless that would take their names along.
        """
        schema, where = self.analysis.table.schema, self.analysis.settings.where
        conditions = [Condition.parse(text, schema) for text in where if self._has_unused_rows]
        names = {condition.column.name for condition in conditions}
        is_private = any(condition.names_rows for condition in conditions)
        return names if names.issubset(self.own_columns) and not is_private else set()

    @cached_property
    def own_columns(self) -> list[str]:
        """The table's columns but for the added ones, which are made again from the view."""
        added = added_columns(self.analysis.table).values()
        return [name for name in self.analysis.table.roles if name not in added]

    def row_numbers(self) -> pd.Series:
        """Return the rows' numbers as text, by position; for `rows_named`, their names."""
        names = pd.Series(self.rows + 1, self.rows).astype("str")
        if self.rows_named:
            cells = self.analysis.table.frame[self.naming_column].take(list(self.rows_named))
            names.update(cells.astype("str"))
        return names

    def _settings(self) -> Settings:
        analysis, settings, held = self.analysis, self.analysis.settings, set(self.columns)
        chosen = chosen_columns(analysis.table.schema, settings)[0]
        dropped = (name for name in chosen if name not in self.inputs)
        settings = replace(settings, left_out_columns=(*settings.left_out_columns, *dropped))
        settings = forgetting(settings, COLUMNS, unless=held.__contains__)
        if settings.where and not self._filter_columns:
            others = np.setdiff1d(self.rows, analysis.matrix.wanted_rows)
            settings = replace(settings, where=(), left_out_rows=tuple(others.tolist()))
        if self._has_unused_rows:
            return settings
        # Without its emptiest rows and columns, the table might look complete enough not to fill.
        is_filled = settings.missing == "auto" and np.isnan(analysis.matrix.source.values).any()
        settings = replace(settings, left_out_rows=self._starting_rows())
        return replace(settings, missing="pca") if is_filled else settings

    def _starting_rows(self) -> tuple[int, ...]:
        """Return the places of the rows that go only for a change to start from, yet have one."""
        if self._timeline is None:
            return ()
        has_change = self._timeline.take(self.rows).previous >= 0
        is_analysed = np.isin(self.rows, self._judged_rows)
        return tuple(np.flatnonzero(has_change & ~is_analysed).tolist())

    def _views(self) -> Views:
        held, scales = set(self.columns), self.views.questionnaire
        known = {*self.analysis.table.roles, *self.analysis.matrix.columns, ""}
        names = {name: name for name in known.difference(self.columns_withheld)}
        for rule, name in added_columns(self.analysis.table).items():
            names[name] = unused_name(USUAL_NAMES[rule], held)
        views = translated(translated(self.views, COLUMNS, names.get), ["rows"], self._renumbered)
        moved = tuple(move for move in scales.grouping.moved if move[0] in held)
        dropped = tuple(drop for drop in scales.dropped if drop.item in held)
        scales = replace(scales, dropped=dropped, grouping=replace(scales.grouping, moved=moved))
        return replace(views, questionnaire=scales)

    def _renumbered(self, row: int) -> int | None:
        place = int(self.rows.searchsorted(row))
        return place if place < len(self.rows) and self.rows[place] == row else None
