"""Reading proper: a schema, applied to converted rows, gives a Table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask, Texts, name_mask
from pca_core.tables.meaning import blank_codes
from pca_core.tables.numbers import NO_TEXT, TEXT, Chunk, Indices, as_text
from pca_core.tables.options import NUMERIC_ROLES
from pca_core.tables.schema import ColumnSchema, Schema
from pca_core.tables.table import Table

FEW_TEXT_COLUMNS = 50
_ABSENT = pa.array(["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?", ".", ".."], TEXT)


def assemble(chunk: Chunk, names: Sequence[str], numeric: Mask, schema: Schema) -> Table:
    """Build a Table, using up the chunk. `numeric` marks the columns that it holds as numbers."""
    columns = schema.variables
    # A blank column without a name has no role, and is left out.
    described = np.ones(len(names), bool)
    if len(columns) < len(names):
        described = name_mask(names, columns.names)
    in_schema, among_numbers = np.cumsum(described) - 1, np.cumsum(numeric) - 1
    is_float = described & numeric
    is_float[described] &= columns.is_kind(*NUMERIC_ROLES)
    written = dict(zip(np.flatnonzero(~numeric).tolist(), chunk.texts, strict=True))
    texts = {
        int(in_schema[column]): _without_absent(
            as_text(chunk.numbers[among_numbers[column]]) if numeric[column] else written[column],
            schema.columns[in_schema[column]],
        )
        for column in np.flatnonzero(described & ~is_float).tolist()
    }
    numbers, floats = _packed(chunk.numbers, among_numbers[is_float]), is_float[described]
    coded = [place for place, column in enumerate(schema.columns) if column.codes and floats[place]]
    rows = np.cumsum(floats) - 1
    blank_codes(numbers, [(rows[at], code) for at in coded for code in schema.columns[at].codes])
    return Table(_frame(numbers, texts, columns.names, floats), schema)


def _without_absent(text: pa.ChunkedArray, column: ColumnSchema) -> pa.ChunkedArray:
    # Among row names, NA is Namibia.
    if column.role == "label":
        return text
    is_absent = pc.is_in(text, _ABSENT[1:] if column.na_is_a_name else _ABSENT)
    return pc.if_else(is_absent, NO_TEXT, text) if pc.any(is_absent).as_py() else text


def _packed(numbers: Floats, kept: Indices) -> Floats:
    """Move the kept columns together in place, so that the table is never held twice."""
    first = kept[0] if len(kept) else 0
    for target in np.flatnonzero(kept - first != np.arange(len(kept))).tolist():
        numbers[first + target] = numbers[kept[target]]
    return numbers[first : first + len(kept)]


def _frame(
    numbers: Floats, texts: dict[int, pa.ChunkedArray], names: Texts, floats: Mask
) -> pd.DataFrame:
    """Build a frame whose numbers stay one block, so that selecting them costs next to nothing."""
    dtype = pd.StringDtype(na_value=np.nan)
    frame = pd.DataFrame(numbers.T, columns=np.flatnonzero(floats), copy=False)
    columns = {place: pd.array(text, dtype=dtype) for place, text in texts.items()}
    if len(columns) > FEW_TEXT_COLUMNS:
        frame = pd.concat([frame, pd.DataFrame(columns)], axis=1).sort_index(axis=1)
    else:
        for place, column in columns.items():
            frame.insert(place, place, column, allow_duplicates=True)
    frame.columns = pd.Index(pd.array(pa.array(names, TEXT), dtype=dtype))
    return frame
