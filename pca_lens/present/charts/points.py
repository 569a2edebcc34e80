"""Which rows a scatter draws, and how they are coloured."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.arrays import Floats
from pca_core.notices import N_
from pca_core.preparation import read_times
from pca_core.tables import NUMERIC_ROLES, PERSONAL, Table
from pca_lens.present.translator import Translator
from pca_lens.sharing.excerpt import has_senders_numbers

MAX_ROWS_DRAWN = 20_000
SAMPLED_ROWS = 3000
EXTREME_ROWS = 100
ROWS_FROM_EACH_GROUP = 5
MAX_GROUPS = 12
MAX_GROUPS_SAMPLED = 5000
SEED = 0


@dataclass(frozen=True, eq=False)
class Groups:
    """Rows by a text column. A row's code is its place in `names`, or -1 without a value."""

    codes: NDArray[np.intp]
    names: tuple[str, ...]

    @property
    def named(self) -> NDArray[np.intp]:
        """The codes that get a colour of their own."""
        return self.largest(MAX_GROUPS)

    def largest(self, count: int) -> NDArray[np.intp]:
        """The codes of the largest groups, in name order."""
        sizes = np.bincount(self.codes[self.codes >= 0], minlength=len(self.names))
        return np.sort(np.argsort(-sizes, kind="stable")[:count])


def colour_choices(table: Table) -> list[str]:
    return [
        *table.columns_with("group", "category"),
        *table.columns_with("supplementary", "date", "label"),
        *table.columns_with("measurement"),
    ]


def shape_choices(table: Table) -> list[str]:
    """Return the columns of groups, and those of dates, by which batches are often named."""
    return [*table.columns_with("group", "category"), *table.columns_with("date")]


def colour_column(table: Table, wish: str | None) -> str | None:
    """The column wished for or, without a wish, the first one that holds a few groups."""
    if wish is not None:
        return wish if wish in table.roles else None
    columns = table.variables
    is_group = columns.is_kind("group", "category")
    for name in columns.names_where(is_group & (columns.rules != PERSONAL.name)):
        count = table.frame[name].nunique()
        if 2 <= count <= MAX_GROUPS and 2 * count <= len(table.frame):
            return name
    return None


def colouring(table: Table, rows: NDArray[np.intp], column: str | None) -> Groups | Floats | None:
    """Return these rows' groups in a text column, or their numbers in a numeric one."""
    if column is None:
        return None
    cells = table.frame[column].iloc[rows]
    is_measured = table.roles[column] in NUMERIC_ROLES
    if _holds_numbers(cells) and (is_measured or cells.nunique() > MAX_GROUPS):
        numbers: Floats = cells.to_numpy(float)
        return numbers
    return groups_of(cells)


def times_of(table: Table, column: str | None, groups: Groups) -> Floats | None:
    """Return the rows' times if these are dates, and too many to have a colour each."""
    if table.roles.get(column or "") != "date" or len(groups.names) <= MAX_GROUPS:
        return None
    times = read_times(pd.Series(groups.names, dtype="str")).values
    return np.append(times, np.nan)[groups.codes] if np.isfinite(times).mean() > 0.5 else None


def row_labels(table: Table, rows: NDArray[np.intp], column: str | None) -> list[str]:
    """Return these rows' cells in a column or, without one, their names."""
    if column is None:
        return table.row_names(rows)
    labels = groups_of(table.frame[column].iloc[rows])
    return list(np.array([*labels.names, "–"], object)[labels.codes])


def row_titles(
    table: Table, rows: NDArray[np.intp], column: str | None, translator: Translator
) -> list[str]:
    """Return `row_labels` for a tooltip or a heading, where a row's number reads "Row 8"."""
    _, labels = translator, row_labels(table, rows, column)
    if column is not None or (table.schema.label is not None and not has_senders_numbers(table)):
        return labels
    prefix = _("Row")
    return [f"{prefix} {number}" for number in labels]


def groups_note(groups: Groups | None, translator: Translator) -> list[str]:
    _, text = translator, N_("The {shown} largest of {total} groups are told apart.")
    if groups is None or len(groups.names) <= MAX_GROUPS:
        return []
    return [_(text, shown=MAX_GROUPS, total=len(groups.names))]


def _holds_numbers(cells: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells)


def groups_of(cells: pd.Series) -> Groups:
    codes, names = pd.factorize(cells, sort=True)
    written = "{:.15g}".format if _holds_numbers(cells) else str
    return Groups(codes, tuple(map(written, names.tolist())))


def rows_to_draw(points: Floats, groups: Groups | None = None) -> NDArray[np.intp]:
    """Every row, or a seeded sample that keeps the extreme rows and some of every group."""
    count = len(points)
    if count <= MAX_ROWS_DRAWN:
        return np.arange(count)
    generator = np.random.default_rng(SEED)
    spread = points.std(axis=0)
    distance = (((points - points.mean(axis=0)) / np.where(spread > 0, spread, 1)) ** 2).sum(axis=1)
    chosen = [
        generator.choice(count, SAMPLED_ROWS, replace=False),
        np.argpartition(distance, -EXTREME_ROWS)[-EXTREME_ROWS:],
        points.argmin(axis=0),
        points.argmax(axis=0),
    ]
    # With more groups than points to spare, they are labels rather than groups.
    if groups is not None and len(groups.names) <= MAX_GROUPS_SAMPLED:
        each = ROWS_FROM_EACH_GROUP if len(groups.names) <= MAX_GROUPS**2 else 1
        by_group = np.argsort(groups.codes.astype(np.int16), kind="stable")
        sizes = np.bincount(groups.codes + 1)
        starts, sizes = (np.cumsum(sizes) - sizes)[sizes > 0], sizes[sizes > 0]
        chosen.append(by_group[starts + generator.integers(sizes, size=(each, len(sizes)))].ravel())
    return np.unique(np.concatenate(chosen))
