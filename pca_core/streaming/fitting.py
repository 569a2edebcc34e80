"""A model from streamed moments, and the scores in a later pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, cast

import pandas as pd

from pca_core.advice import advice
from pca_core.analysis import summarize
from pca_core.arrays import Floats
from pca_core.axes import Axes, resolve_axes
from pca_core.fitted import Fit, SavedModel, moment_folds, new_row_limits
from pca_core.fitting import Model, Moments, Triangle, fit_moments
from pca_core.jacobi import single_fit
from pca_core.notices import InputError, Notice
from pca_core.preparation import Block, chosen_columns, prepare_rows
from pca_core.progress import Progress
from pca_core.settings import Settings
from pca_core.streaming.passes import LocalRunner, Stream, cannot_stream
from pca_core.tables import ReadOptions, Runner, check_smaller_side, open_files, read_in_passes


@dataclass(frozen=True, eq=False)
class Streamed:
    """The result of a streamed fit, as `Analysis` is for a table in memory."""

    fit: Fit
    axes: Axes
    settings: Settings
    rows_read: int
    notices: tuple[Notice, ...]
    _rows: Stream = field(repr=False)
    _moments: Moments = field(repr=False)

    @property
    def model(self) -> Model:
        return self.fit.model

    @property
    def columns(self) -> tuple[str, ...]:
        return self.axes.columns

    def to_dict(self) -> dict[str, Any]:
        """Return the result in JSON's types, with the keys of `Analysis.to_dict`."""
        filled = int(self._rows.counts.filled.cells.sum())
        return summarize(self.fit, self.axes, self.settings, self.rows_read, filled, self.notices)

    def saved_model(self) -> SavedModel:
        """Return the model that `project` and `dump_model` take."""
        sample = self._rows.summary.sample.block
        folds = moment_folds(self._moments, sample, self.model.standardized)
        return SavedModel.of(self.fit, self.axes, new_row_limits(self.model, self.axes.kept, folds))

    def scores(self, progress: Progress | None = None) -> Iterator[pd.DataFrame]:
        """Read the files again: each row used, with its other columns and its kept axes."""
        kept, inputs = self.axes.kept, set(self.fit.preparation.inputs)
        for table, block in self._rows.pieces(progress):
            if len(block):
                others = table.frame.loc[
                    block.rows, [name for name in table.roles if name not in inputs]
                ]
                scores = self.axes.scores(kept, block.values)
                yield pd.concat([others, self.axes.frame(scores, others.index)], axis=1)


def fit_stream(
    paths: Sequence[Path],
    options: ReadOptions,
    settings: Settings,
    progress: Progress | None = None,
) -> Streamed:
    """Fit files of any length as one table, in little memory.

    Parameters
    ----------
    paths : sequence of paths
        Delimited or Parquet files with the same columns. Each may write its numbers its own way.
    options : ReadOptions
        Overrides of the reader's guesses, for every file.
    settings : Settings
        Those that need the whole table in memory are refused by name.
    progress : callable, optional
        Is told the share of the work that is done, and may raise to stop it.
    """
    streamed = fit_files(paths, options, settings, LocalRunner(progress))
    if progress:
        progress(1.0)
    return streamed


def fit_files(
    paths: Sequence[Path], options: ReadOptions, settings: Settings, run: Runner
) -> Streamed:
    for option, asked in (
        ("--transpose", options.transpose),
        ("--sheet", options.sheet is not None),
        ("--missing pca", settings.missing == "pca"),
        ("--keep noise", settings.keep == "noise"),
        ("--changes", settings.changes),
        ("--time", settings.time),
        ("--within", settings.within),
        ("--remove-effect", settings.remove_effect),
        ("--robust", settings.robust),
    ):
        if asked:
            raise cannot_stream(option)
    table = read_in_passes(open_files(paths, options), run)
    try:
        columns, categories = chosen_columns(table.schema, settings)
        if categories:
            raise cannot_stream("--categories")
        check_smaller_side(len(columns), len(columns))
        prepared = prepare_rows(
            table.schema, table.rows, partial(Stream, table.files, run), settings
        )
    except InputError as error:
        raise InputError(_streamable(error.notice)) from None
    rows = cast(Stream, prepared.rows)
    # Where the sums failed, making them again gives the reason.
    moments = rows.summary.moments or rows.gather(_moments)
    with single_fit():
        model = fit_moments(
            moments,
            prepared.preparation.standardize,
            rows.counts.columns,
            read_again=lambda mean, spread: rows.gather(partial(_triangle, mean, spread)),
        )
    fit = Fit.of(table.schema, prepared.preparation, model, rows.counts.columns)
    notices = (*table.notices, *prepared.notices, *advice(fit, settings, rows, rows.summary.sample))
    notices = tuple(map(_streamable, notices))
    axes = resolve_axes(fit.model, fit.variables, settings, _no_noise_test)
    return Streamed(fit, axes, settings, table.rows, notices, rows, moments)


def _streamable(notice: Notice) -> Notice:
    """Return the notice with a remedy that a stream can follow, or with none."""
    remedy = notice.remedy
    if remedy and remedy.settings.get("missing") == "pca":
        remedy = replace(remedy, settings={**remedy.settings, "missing": "mean"})
    return replace(notice, remedy=None if remedy and "categories" in remedy.settings else remedy)


def _moments(block: Block) -> Moments:
    frame = pd.DataFrame(block.values, columns=list(block.columns))
    return Moments.of(frame, weights=block.weights)


def _triangle(mean: Floats, spread: Floats, block: Block) -> Triangle:
    return Triangle.of(block.values, mean, spread, weights=block.weights)


def _no_noise_test() -> tuple[int, ...]:
    raise cannot_stream("--keep noise")
