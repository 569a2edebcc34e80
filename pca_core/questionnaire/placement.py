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
            axes.columns[index],
            index,
            int(strongest[index]),
            float(largest[index]),
            float(second[index]),
            "weak"
            if largest[index] < criteria.least_loading
            else "cross"
            if crossing[index]
            else None,
        )
        for index in np.lexsort((-largest, strongest)).tolist()
    )


def worst_first(placed: tuple[Placement, ...]) -> tuple[Placement, ...]:
    """Return the faulty items in the order in which to drop them: weak, then least distinct."""
    weak = sorted(
        (placement for placement in placed if placement.fault == "weak"),
        key=lambda placement: placement.largest,
    )
    cross = (placement for placement in placed if placement.fault == "cross")
    return (*weak, *sorted(cross, key=lambda placement: placement.largest - placement.second))


def lone_items(placed: tuple[Placement, ...]) -> tuple[Placement, ...]:
    """Return the items that have a component to themselves."""
    members = Counter(placement.axis for placement in placed)
    return tuple(
        placement for placement in placed if members[placement.axis] == 1 and not placement.fault
    )
