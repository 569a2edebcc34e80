"""Which component each item belongs to, and how clearly."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_core.axes import Axes

SALIENT = 0.3
"""A second loading below this is too small to compete."""


@dataclass(frozen=True)
class Criteria:
    """The usual ones in theses. Links store them by these field names."""

    least_loading: float = 0.5
    least_gap: float = 0.3
    """Between an item's two largest loadings."""


@dataclass(frozen=True)
class Placement:
    item: str
    position: int
    """Among the axes' columns."""
    axis: int
    """From 0."""
    largest: float
    second: float
    """Both without their signs."""
    fault: Literal["weak", "cross"] | None


def placements(axes: Axes, criteria: Criteria | None = None) -> tuple[Placement, ...]:
    """The items in the order of a sorted matrix: by component, then by size of loading.

    Parameters
    ----------
    axes : Axes
        After promax, its pattern is what counts.
    criteria : Criteria, optional
        When an item is weak, or loads on two components.
    """
    criteria = criteria or Criteria()
    sizes = np.abs(axes.pattern[:, : axes.kept])
    ranked = np.sort(np.pad(sizes, [(0, 0), (1, 0)]), axis=1)
    strongest, largest, second = sizes.argmax(axis=1), ranked[:, -1], ranked[:, -2]
    close = (second >= SALIENT) & (largest - second < criteria.least_gap)
    crossing = close | (second >= criteria.least_loading)
    return tuple(
        Placement(
            axes.columns[at],
            at,
            int(strongest[at]),
            float(largest[at]),
            float(second[at]),
            "weak" if largest[at] < criteria.least_loading else "cross" if crossing[at] else None,
        )
        for at in np.lexsort((-largest, strongest)).tolist()
    )


def worst_first(placed: tuple[Placement, ...]) -> tuple[Placement, ...]:
    """The faulty ones, in the order in which to drop them: weak, then least distinct."""
    weak = sorted((it for it in placed if it.fault == "weak"), key=lambda it: it.largest)
    cross = (it for it in placed if it.fault == "cross")
    return (*weak, *sorted(cross, key=lambda it: it.largest - it.second))


def lone_items(placed: tuple[Placement, ...]) -> tuple[Placement, ...]:
    """Those that have a component to themselves: they load highly, and share nothing."""
    members = Counter(it.axis for it in placed)
    return tuple(it for it in placed if members[it.axis] == 1 and not it.fault)
