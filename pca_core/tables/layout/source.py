"""What every format offers to the reader."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from pca_core.arrays import Mask, Texts
from pca_core.notices import Notice
from pca_core.tables.layout.opening import Opening
from pca_core.tables.layout.pieces import Piece
from pca_core.tables.numbers import CellBlock, Record
from pca_core.tables.options import ReadOptions

BLOCK_CELLS = 500_000

Content: TypeAlias = Literal["gene counts", "spectra"] | None


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    """As written, so perhaps blank or repeated."""
    header_line: int
    """0 when there is no header."""
    body_line: int
    numeric: Mask
    """The columns that hold mostly numbers in the head."""
    headings: list[list[str]]
    """The rows that make the names, as they would look if repeated further down."""
    annotations: list[list[str]]
    notices: tuple[Notice, ...]
    about_annotations: tuple[Notice, ...] = ()
    """Those of the notices that hold only while the table is not turned."""
    first_keys: tuple[str, ...] = ()
    """The first cells of the body's first rows, by which a second table is known."""
    without_rules: tuple[str, ...] = ()
    kept_lines: tuple[Record, ...] = ()
    """Lines above the body that a person wants as rows."""


@dataclass(frozen=True, eq=False)
class TableSource:
    names: list[str]
    """As written, so perhaps blank or repeated."""
    pieces: Callable[[], Iterator[Piece]]
    """Reads the body from its start."""
    max_rows: int
    """No fewer than the body has; 0 for a text file that is not held in memory."""
    reading: ReadOptions
    notices: tuple[Notice, ...] = ()
    layout: Layout | None = None
    """None for formats that name their columns themselves."""
    sheets: tuple[str, ...] = ()
    roles: Texts | None = None
    """By column, a role that the format settles, such as that of a DataFrame's index; or ""."""
    kept_codes: Collection[tuple[str, float]] = ()
    """Columns and values that the file declares missing, and that a person keeps as numbers."""
    content: Content = None
    """What the file itself shows the measurements to be."""
    opening: Opening | None = None
    """None where the shape is settled, as that of a DataFrame is."""
    weights: str | None = None
    """The column by which the file says that its rows are weighted."""

    @property
    def given_roles(self) -> Texts:
        """A new array of the `roles`."""
        return np.full(len(self.names), "", object) if self.roles is None else self.roles.copy()

    def first_block(self) -> CellBlock | None:
        """Read the first rows of the body, if it has any."""
        first = next(self.pieces(), None) if self.names else None
        return first.parse() if first else None
