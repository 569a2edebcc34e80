"""Reading proper: a schema, applied to converted rows, gives a Table."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask
from pca_core.tables.meaning import blank_codes
from pca_core.tables.numbers import NO_TEXT, TEXT, Chunk, as_text
from pca_core.tables.options import NUMERIC_ROLES
from pca_core.tables.schema import Schema
from pca_core.tables.table import Table

FEW_TEXT_COLUMNS = 50
_ABSENT = pa.array(["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?", ".", ".."], TEXT)


def assemble(chunk: Chunk, names: Sequence[str], numeric: Mask, schema: Schema) -> Table:
    """Build a Table, using up the chunk. `numeric` marks the columns that it holds as numbers."""
    described = {column.name: column for column in schema.columns}
    texts = dict(zip(compress(names, (~numeric).tolist()), chunk.texts, strict=True))
    floats, codes = {}, []
    for place, column in enumerate(map(described.get, compress(names, numeric.tolist()))):
        if column is None:
            continue
        if column.role not in NUMERIC_ROLES:
            texts[column.name] = as_text(chunk.numbers[place])
            continue
        floats[place] = column.name
        if column.codes:
            codes += [(place, code) for code in column.codes]
    blank_codes(chunk.numbers, codes)
    for name, text in texts.items():
        # Among row names, NA is Namibia.
        if described[name].role != "label":
            absent = _ABSENT[1:] if described[name].na_is_a_name else _ABSENT
            texts[name] = pc.if_else(pc.is_in(text, absent), NO_TEXT, text)
    numbers = _packed(chunk.numbers, list(floats))
    return Table(_frame(numbers, list(floats.values()), texts, list(described)), schema)


def _packed(numbers: Floats, kept: list[int]) -> Floats:
    """Move the kept columns together in place, so that the table is never held twice."""
    for target, origin in enumerate(kept):
        if target != origin:
            numbers[target] = numbers[origin]
    return numbers[: len(kept)]


def _frame(
    numbers: Floats, names: list[str], texts: dict[str, pa.ChunkedArray], order: list[str]
) -> pd.DataFrame:
    """Build a frame whose numbers stay one block, so that selecting them costs next to nothing."""
    frame = pd.DataFrame(numbers.T, columns=pd.Index(names, dtype="str"), copy=False)
    dtype = pd.StringDtype(na_value=np.nan)
    columns = {name: pd.array(text, dtype=dtype) for name, text in texts.items()}
    if len(columns) > FEW_TEXT_COLUMNS:
        return pd.concat([frame, pd.DataFrame(columns)], axis=1)[order]
    for place in sorted(map(order.index, columns)):
        frame.insert(place, order[place], columns[order[place]])
    return frame
