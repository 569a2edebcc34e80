"""Which rows a scatter draws, and how they are coloured."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.tables import Table
from pca_lens.present.charts.style import GROUP_COLOURS

# Up to the first number every row is drawn; past it, a sample of the second.
ON_SCREEN = (2000, 1000)  # every marker slows each redraw of the page
ON_PAPER = (5000, 4000)
EXTREME_ROWS = 100
ROWS_FROM_EACH_GROUP = 5
MOST_GROUPS = 12
MOST_GROUPS_SAMPLED = 5000
SEED = 0


@dataclass(frozen=True, eq=False)
class Groups:
    """Rows by a text column. A row's code is its place in `names`, or -1 without a value."""

    codes: NDArray[np.intp]
    names: tuple[str, ...]

    @property
    def named(self) -> NDArray[np.intp]:
        """The codes that get a colour of their own: the largest groups, in name order."""
        sizes = np.bincount(self.codes[self.codes >= 0], minlength=len(self.names))
        return np.sort(np.argsort(-sizes, kind="stable")[:MOST_GROUPS])


def colour_choices(table: Table) -> list[str]:
    return [
        *table.columns_with("group"),
        *table.columns_with("supplementary", "date", "label"),
        *table.columns_with("measurement"),
    ]


def colour_column(table: Table, wish: str | None) -> str | None:
    """The column wished for or, without a wish, the first one that holds a few groups."""
    if wish is not None:
        return wish if wish in table.roles else None
    for name in table.columns_with("group"):
        count = table.frame[name].nunique()
        if 2 <= count <= MOST_GROUPS and 2 * count <= len(table.frame):
            return name
    return None


def colouring(analysis: Analysis, column: str | None) -> Groups | Floats | None:
    """Groups for a text column, numbers for a numeric one."""
    if column is None:
        return None
    cells = analysis.table.frame[column].iloc[analysis.matrix.rows]
    is_number = pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells)
    role = analysis.table.roles[column]
    if is_number and (role in ("measurement", "supplementary") or cells.nunique() > MOST_GROUPS):
        numbers: Floats = cells.to_numpy(float)
        return numbers
    codes, names = pd.factorize(cells, sort=True)
    return Groups(codes, tuple(f"{name:.15g}" if is_number else str(name) for name in names))


def group_colour(order: int) -> str:
    return GROUP_COLOURS[order % len(GROUP_COLOURS)]


def rows_to_draw(
    points: Floats, groups: Groups | None = None, limits: tuple[int, int] = ON_SCREEN
) -> NDArray[np.intp]:
    """Every row, or a seeded sample that keeps the extreme rows and some of every group."""
    count, (most, sample_size) = len(points), limits
    if count <= most:
        return np.arange(count)
    generator = np.random.default_rng(SEED)
    spread = points.std(axis=0)
    distance = (((points - points.mean(axis=0)) / np.where(spread > 0, spread, 1)) ** 2).sum(axis=1)
    chosen = [
        generator.choice(count, sample_size, replace=False),
        np.argpartition(distance, -EXTREME_ROWS)[-EXTREME_ROWS:],
        points.argmin(axis=0),
        points.argmax(axis=0),
    ]
    # With more groups than points to spare, they are labels rather than groups.
    if groups is not None and len(groups.names) <= MOST_GROUPS_SAMPLED:
        each = ROWS_FROM_EACH_GROUP if len(groups.names) <= MOST_GROUPS**2 else 1
        by_group = np.argsort(groups.codes.astype(np.int16), kind="stable")
        sizes = np.bincount(groups.codes + 1)
        starts, sizes = (np.cumsum(sizes) - sizes)[sizes > 0], sizes[sizes > 0]
        chosen.append(by_group[starts + generator.integers(sizes, size=(each, len(sizes)))].ravel())
    return np.unique(np.concatenate(chosen))
