"""The ways in: a file of any format, a DataFrame, or files too long for memory."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from pca_core.notices import N_, InputError, refusal
from pca_core.progress import Progress
from pca_core.tables import limits
from pca_core.tables.assembly import assemble
from pca_core.tables.formats import open_array, open_file, open_frame, open_in_place
from pca_core.tables.in_memory import RowsInMemory
from pca_core.tables.layout import (
    LONG_TABLE,
    TableSource,
    long_columns,
    shaped,
    shaped_as_it_is,
    unique_names,
)
from pca_core.tables.options import NUMERIC_ROLES, ReadOptions, Role
from pca_core.tables.remedies import MAX_BYTES_TRIED, with_working_remedies
from pca_core.tables.rulebook import check_rule_names
from pca_core.tables.schema import Schema
from pca_core.tables.sniffing import sniff
from pca_core.tables.spellings import with_one_spelling
from pca_core.tables.table import Table


def read_table(
    source: str | Path | bytes,
    *,
    schema: Schema | None = None,
    progress: Progress | None = None,
    **overrides: Any,
) -> Table:
    """Read a table as it was saved.

    Parameters
    ----------
    source : path or bytes
        A file of any known format, which is told by its content.
    schema : Schema, optional
        That of an earlier table with the same columns. Its roles, codes and number formats hold
        wherever this file does not plainly say otherwise.
    progress : callable, optional
        Is told the share that has been read, and may raise to stop the reading.
    **overrides
        Fields of `ReadOptions`, which replace the reader's guesses.

    Raises
    ------
    InputError
        If the file is no table, or past a limit.
    """
    options = ReadOptions(**overrides)
    check_rule_names(options.without_rules)
    data = source if isinstance(source, bytes) else _contents(Path(source))
    limits.check_file_size(len(data))
    read = partial(_read, partial(_open, data, schema), schema=schema)
    if schema or len(data) > MAX_BYTES_TRIED:
        table = read(options, progress=progress)
    else:
        table = with_working_remedies(read, options, progress)
    return replace(table, read_again=partial(_read_again, data, overrides))


def _read(
    opener: Callable[[ReadOptions], TableSource],
    options: ReadOptions,
    schema: Schema | None,
    progress: Progress | None = None,
) -> Table:
    """Run the reader's phases on a table that fits in memory."""
    # 1. Formats: the bytes become blocks of cells.
    # 2. Layout: the header and the body are found, and the table is turned or spread.
    source = _like(schema, opener, options) if schema else opener(options)
    # 3. Numbers: each column's way of writing them is settled, and the cells are converted.
    # 4. Meaning: columns get roles, and codes for missing values and total rows are found.
    rows = RowsInMemory(source, progress)
    found = sniff([source], rows, schema)
    # 5. Assembly: the schema is applied to the rows.
    table = assemble(rows.whole, found.columns.names, found.number_format.numeric, found.schema)
    notices, left_out = found.notices(table.row_names), tuple(found.interpretation.left_out)
    table = replace(table, notices=notices, sheets=source.sheets, summary_rows=left_out)
    # New rows keep their spellings, for the model to match with its own.
    return table if schema else with_one_spelling(table)


def _read_again(data: bytes, overrides: dict[str, Any], schema: Schema) -> Table:
    return read_table(data, schema=schema, **overrides)


def table_from_frame(
    frame: pd.DataFrame | NDArray[Any],
    schema: Schema | None = None,
    roles: Mapping[str, Role] | None = None,
) -> Table:
    """Read a DataFrame as its file would be read. An array keeps every row and every number.

    With the `schema` of an earlier table, its roles and codes apply, and every row stays.
    """
    is_frame = isinstance(frame, pd.DataFrame)
    options = ReadOptions(
        missing_codes=is_frame or schema is not None,
        totals="all" if is_frame and schema is None else "none",
        roles=roles or {},
    )
    opener = open_frame if is_frame else open_array
    source = _spelt_as(schema, opener(frame, options))
    return _read(lambda _: source, options, schema)


def open_files(paths: Sequence[Path], options: ReadOptions) -> list[TableSource]:
    """Open delimited or Parquet files with the same columns, which stay on disk."""
    check_rule_names(options.without_rules)
    if not paths:
        raise refusal("no_files", N_("There is no file to read."))
    sources = [_open_in_place(Path(path).absolute(), options) for path in paths]
    for path, source in zip(paths, sources, strict=True):
        if source.names != sources[0].names:
            raise refusal(
                "different_columns",
                N_("{path} does not have the same columns, in the same order, as {first}."),
                path=str(path),
                first=str(paths[0]),
            )
    return sources


def _open(data: bytes, schema: Schema | None, options: ReadOptions) -> TableSource:
    roles = {column.name: column.role for column in schema.columns} if schema else {}
    roles.update(options.roles)
    numeric = {name for name, role in roles.items() if role in NUMERIC_ROLES}
    source = open_file(data, options, numeric)
    free = not (options.long or options.transpose) and LONG_TABLE.is_on(options.without_rules)
    if schema and free and not schema.reading.transpose:
        source = replace(
            source, reading=replace(source.reading, long=long_columns(source, numeric))
        )
    return _spelt_as(schema, shaped(source))


def _spelt_as(schema: Schema | None, source: TableSource) -> TableSource:
    """Rename columns to the schema's spelling: 400, 400.0 and 400,00 are one wavelength."""
    if schema is None:
        return source
    stored, present = {column.name for column in schema.columns}, set(source.names)
    absent = {_as_number(name): name for name in sorted(stored - present)}
    renamed = {
        name: absent.pop(number)
        for name in sorted(present - stored)
        if (number := _as_number(name)) is not None and number in absent
    }
    return replace(source, names=[renamed.get(name, name) for name in source.names])


def _as_number(name: str) -> float | None:
    return float(name.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", name) else None


def _like(
    schema: Schema, opener: Callable[[ReadOptions], TableSource], options: ReadOptions
) -> TableSource:
    """Open with the layout that finds most of the schema's measurements: few rows guide poorly."""
    wanted = {column.name for column in schema.columns if column.role == "measurement"}
    best: tuple[int, TableSource] | None = None
    for trial in _layouts(schema.reading, options):
        with suppress(InputError):
            source = opener(trial)
            found = len(wanted.intersection(unique_names(source.names)[0]))
            if found == len(wanted):
                return source
            if found and (best is None or found > best[0]):
                best = found, source
    return best[1] if best else opener(options)


def _layouts(stored: ReadOptions, options: ReadOptions) -> Iterator[ReadOptions]:
    """Yield the file's own layout, then the stored one part by part. A person's choices stay."""
    options = options.amended(without_rules=stored.without_rules)
    if stored.dash_is_zero:
        options = replace(options, dash_is_zero=True)
    if stored.totals == "none":
        options = replace(options, totals="none")
    if stored.long and not options.long:
        yield replace(options, long=stored.long)
    tried = []
    for parts in ((), ("header_row",), ("encoding",), ("separator", "encoding", "header_row")):
        for turned in (None, stored.transpose, not stored.transpose):
            for header in ({}, {"header_row": 1}):
                taken: dict[str, Any] = {name: getattr(stored, name) for name in parts} | header
                taken["transpose"] = turned
                free = {
                    name: value for name, value in taken.items() if getattr(options, name) is None
                }
                if (trial := replace(options, **free)) not in tried:
                    tried.append(trial)
                    yield trial


def _open_in_place(path: Path, options: ReadOptions) -> TableSource:
    try:
        return shaped_as_it_is(open_in_place(path, options), str(path))
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> InputError:
    return refusal(
        "unreadable_file",
        N_("{path} cannot be opened: {reason}."),
        path=str(path),
        reason=error.strerror or str(error),
    )


def _contents(path: Path) -> bytes:
    try:
        limits.check_file_size(path.stat().st_size)
        with path.open("rb") as stream:
            # A pipe has no size to check beforehand.
            return stream.read(-1 if path.is_file() else limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from error
