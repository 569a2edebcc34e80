"""A table's cells as text, a batch of rows at a time. Wide and tall tables cost the same."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.progress import Progress
from pca_core.tables import TEXT, bytes_of, written_numbers
from pca_core.threads import map_ahead

BATCH_CELLS = 100_000
"""Between two reports of progress."""


class CellText:
    """Numbers are written with all their digits, and everything else goes through `escape`."""

    def __init__(self, table: pd.DataFrame, escape: Callable[[str], str]) -> None:
        kinds = np.array([dtype.kind for dtype in table.dtypes.tolist()], str)
        is_float, is_whole = kinds == "f", np.isin(kinds, ["i", "u"])
        self.height, self.width = table.shape
        self.is_number = is_float | is_whole
        self._floats = table.iloc[:, is_float]
        self._wholes = [
            pa.array(column, pa.int64()) for _, column in table.iloc[:, is_whole].items()
        ]
        self._texts = [
            _escaped(column, escape) for _, column in table.iloc[:, ~self.is_number].items()
        ]
        # Where each column stands when the floats come first, and the texts last.
        self._places = np.argsort(np.lexsort((~is_float, ~self.is_number)))

    def batches(
        self, write: Callable[[range, pa.Array], bytes], progress: Progress | None
    ) -> Iterator[bytes]:
        """Yield what `write` makes of some rows and their cells: row after row, null if blank."""
        step = max(1, BATCH_CELLS // max(self.width, 1))
        ranges = [range(self.height)[start : start + step] for start in range(0, self.height, step)]
        written = map_ahead(lambda rows: write(rows, self._cells(rows)), ranges)
        for rows, data in zip(ranges, written, strict=True):
            if progress:
                progress(rows.start / self.height)
            yield data

    def _cells(self, rows: range) -> pa.Array:
        part = slice(rows.start, rows.stop)
        floats = self._floats.iloc[part].to_numpy(np.float64, na_value=np.nan).ravel("F")
        wholes = pa.chunked_array([column[part] for column in self._wholes], pa.int64())
        columns = [written_numbers(floats, ".0"), wholes.combine_chunks().cast(TEXT)]
        cells = pa.concat_arrays([*columns, *(column[part] for column in self._texts)])
        return cells.take((np.arange(len(rows))[:, None] + self._places * len(rows)).ravel())


def joined(*parts: pa.Array | str) -> pa.Array:
    """Return the parts of each cell as one text, which is null if a part is."""
    texts = (pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, ""))
    return pc.binary_join_element_wise(*texts)


def joined_rows(cells: pa.Array, rows: int, separator: str) -> pa.Array:
    """Return each row's cells as one text."""
    starts = np.arange(rows + 1) * (len(cells) // rows)
    lists = pa.LargeListArray.from_arrays(starts, cells.fill_null(""))
    return pc.binary_join(lists, pa.scalar(separator, TEXT))


def as_bytes(texts: pa.Array) -> bytes:
    return bytes_of(texts)[1].tobytes()


def _escaped(column: pd.Series, escape: Callable[[str], str]) -> pa.Array:
    codes, distinct = pd.factorize(column)
    texts = pa.array([escape(str(cell)) for cell in distinct.tolist()], TEXT)
    return texts.take(pa.array(codes, mask=codes < 0))
