"""The files of one table, and the passes over each that can run anywhere."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np

from pca_core.notices import N_, InputError, refusal
from pca_core.settings import Settings
from pca_core.tables import (
    PARQUET_SIGNATURE,
    SIGNATURES,
    Chunk,
    ColumnStats,
    NumberFormat,
    ReadOptions,
    Source,
    Survey,
    convert,
    open_delimited,
    open_parquet,
    read_chunks,
    unreadable,
)

Progress = Callable[[float], None]
"""Is told the share of the work that is done, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Part:
    source: Source
    size: int
    totals: tuple[int, ...] = ()
    """Positions of the rows to pass over."""

    def survey(self, progress: Progress | None, number_format: NumberFormat) -> Survey | None:
        survey = None
        for _, seen, done in read_chunks(self.source, number_format):
            survey = survey.merge(seen) if survey else seen
            if progress:
                progress(done)
        return survey

    def chunks(
        self, number_format: NumberFormat, progress: Progress | None = None
    ) -> Iterator[Chunk]:
        start = 0
        for batch, done in self.source.batches(number_format.plain):
            chunk = convert(batch, number_format)[0]
            yield chunk.keep(~np.isin(np.arange(start, start + len(chunk)), self.totals))
            start += len(chunk)
            if progress:
                progress(done)

    def stats(self, progress: Progress | None, number_format: NumberFormat) -> ColumnStats | None:
        profiles = map(ColumnStats.of, self.chunks(number_format, progress))
        first = next(profiles, None)
        return first and reduce(ColumnStats.merge, profiles, first)


def open_parts(paths: Sequence[Path], options: ReadOptions, settings: Settings) -> list[Part]:
    for option, asked in (
        ("--transpose", options.transpose),
        ("--sheet", options.sheet is not None),
        ("--totals all", options.totals == "all"),
        ("--missing pca", settings.missing == "pca"),
        ("--leave-out", bool(settings.left_out_rows)),
    ):
        if asked:
            text = N_(
                "{option} needs the whole table in memory, so it cannot be used when streaming."
            )
            raise refusal("cannot_stream", text, option=option)
    if not paths:
        raise refusal("no_files", N_("There is no file to read."))
    parts = [_open(Path(path).absolute(), options) for path in paths]
    for path, part in zip(paths, parts, strict=True):
        if part.source.names != parts[0].source.names:
            raise refusal(
                "different_columns",
                N_("{path} does not have the same columns, in the same order, as {first}."),
                path=str(path),
                first=str(paths[0]),
            )
    return parts


def _open(path: Path, options: ReadOptions) -> Part:
    try:
        with path.open("rb") as stream:
            signature = stream.read(8)
    except OSError as error:
        raise unreadable(path, error) from error
    if signature.startswith(SIGNATURES) or not path.is_file():
        raise _not_streamable(path)
    opener = open_parquet if signature.startswith(PARQUET_SIGNATURE) else open_delimited
    return Part(opener(path, options), path.stat().st_size)


def _not_streamable(path: Path) -> InputError:
    text = N_("{path} cannot be streamed. Save the table as a CSV or Parquet file.")
    return refusal("cannot_stream_format", text, path=str(path))


def shares(
    parts: Sequence[Part], progress: Progress | None
) -> Iterator[tuple[Part, Progress | None]]:
    """Each part with its own stretch of the progress."""
    whole, start = sum(part.size for part in parts), 0
    for part in parts:
        yield part, stretch(progress, start / whole, (start + part.size) / whole)
        start += part.size


def stretch(progress: Progress | None, start: float, end: float) -> Progress | None:
    if progress is None:
        return None
    return lambda done: progress(min(end, start + done * (end - start)))
