"""Which items belong together, and each respondent's mean on them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.axes import Axes
from pca_core.preparation import Block, Matrix, Reverse
from pca_core.tables import MAX_ITEMS, families, items_among, only_counts

MAX_SLIDER_VALUE = 100
SAMPLE_ROWS = 5_000


@dataclass(frozen=True)
class Scale:
    name: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class Grouping:
    """A person's changes to how items form scales. Links store it by these field names."""

    by_components: bool = False
    """Even where the items' names would serve."""
    moved: tuple[tuple[str, str], ...] = ()
    """An item and its scale's name, or "" for no scale. The last entry for an item counts."""


def scales_of(analysis: Analysis, grouping: Grouping | None = None) -> tuple[Scale, ...]:
    """The analysed items by their names (CL1…CL4), or else by their rotated components.

    Parameters
    ----------
    analysis : Analysis
        A table that is no questionnaire has no scales, unless `grouping` makes some.
    grouping : Grouping, optional
        Changes to what is found. A scale needs two items.
    """
    grouping = grouping or Grouping()
    columns = analysed_numbers(analysis.axes)
    if len(columns) > MAX_ITEMS:
        return ()
    scale_of = _detect_scales(analysis, columns, grouping.by_components) | dict(grouping.moved)
    members: dict[str, list[str]] = {}
    for column in filter(scale_of.get, columns):
        members.setdefault(scale_of[column], []).append(column)
    return tuple(Scale(name, tuple(items)) for name, items in members.items() if len(items) > 1)


def scale_means(analysis: Analysis, grouping: Grouping | None = None) -> pd.DataFrame:
    """Each analysed row's mean of the items that it answered, after any reversal.

    Takes the parameters of `scales_of`. There is a column for each scale, and the index holds the
    rows' positions in the table.
    """
    scales = scales_of(analysis, grouping)
    if not scales:
        return pd.DataFrame(index=analysis.matrix.rows)
    given = answers(analysis.matrix)
    return pd.DataFrame({scale.name: given[list(scale.items)].mean(axis=1) for scale in scales})


def answers(matrix: Matrix, block: Block | None = None) -> pd.DataFrame:
    """The analysed rows, or a `block`, on their answer scale: reversed where asked, with gaps."""
    block = matrix.source if block is None else block
    if reverse := matrix.preparation.step(Reverse):
        block = reverse.apply(block)
    return pd.DataFrame(block.numbers, index=block.rows, columns=list(block.numeric_columns))


def analysed_numbers(axes: Axes) -> tuple[str, ...]:
    """The table's own numeric columns that shape the axes."""
    return axes.variables.names_where(~axes.variables.is_level)


def analysed_items(analysis: Analysis) -> tuple[str, ...]:
    """Return the analysed columns that share a short answer scale, if most do."""
    return items_among(analysis.table, tuple(analysed_numbers(analysis.axes)))


def is_questionnaire(analysis: Analysis, grouping: Grouping | None = None) -> bool:
    """Whether it analyses items or scales. Takes the parameters of `scales_of`."""
    return bool(analysed_items(analysis) or scales_of(analysis, grouping))


def _detect_scales(
    analysis: Analysis, columns: tuple[str, ...], by_components: bool
) -> dict[str, str]:
    named, items = families(columns), set(analysed_items(analysis))
    scale_of = {name: stem for stem, family in named.items() for name in family}
    covered = 2 * len(scale_of) > len(items or columns)
    if not (items or by_components):
        return (
            scale_of if covered and len(named) > 1 and _could_be_answers(analysis, scale_of) else {}
        )
    informative = covered and (len(named) > 1 or not only_counts(next(iter(named))))
    axes = analysis.axes
    if (informative and not by_components) or not axes.has_simple_structure:
        return scale_of
    strongest = np.abs(axes.pattern[:, : axes.kept]).argmax(axis=1)
    return {
        name: axes.names[axis]
        for name, axis in zip(axes.columns, strongest, strict=True)
        if name in items or not items
    }


def _could_be_answers(analysis: Analysis, columns: Iterable[str]) -> bool:
    """Whether the values are whole and up to 100, as sliders are and temperatures are not."""
    values = analysis.table.frame.head(SAMPLE_ROWS)[list(columns)].fillna(0).to_numpy()
    return bool(np.isin(values, np.arange(MAX_SLIDER_VALUE + 1)).all())
