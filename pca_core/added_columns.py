"""Columns of groups that are made from the picture: clusters, and groups that a person names."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.declaration import setting
from pca_core.notices import N_
from pca_core.tables import NAMED_RULE, ColumnSchema, Table

CLUSTERS_RULE = "clusters"
USUAL_NAMES = {CLUSTERS_RULE: N_("Cluster"), NAMED_RULE: N_("Named group")}
"""Each added column's name, by its rule in the schema."""


@dataclass(frozen=True)
class NamedGroup:
    name: str
    rows: tuple[int, ...] = setting((), refers_to="rows")
    """Positions in the table."""

    def __len__(self) -> int:
        return len(self.rows)


def regrouped(
    groups: Iterable[NamedGroup], name: str, rows: Iterable[int]
) -> tuple[NamedGroup, ...]:
    """Return the groups with exactly these rows under `name`. A group with no row left is gone."""
    taken = set(map(int, rows))
    members = {group.name: set(group.rows) - taken for group in groups} | {name: taken}
    return tuple(NamedGroup(name, tuple(sorted(rows))) for name, rows in members.items() if rows)


def with_named_groups(table: Table, groups: Sequence[NamedGroup]) -> Table:
    """Return the table with a column of the groups' names, blank for the other rows."""
    if not groups:
        return table
    codes = np.full(len(table.frame), -1)
    for code, group in enumerate(groups):
        codes[table.frame.index.isin(group.rows)] = code
    return with_groups(table, NAMED_RULE, codes, [group.name for group in groups])


def with_groups(
    table: Table, rule: str, codes: NDArray[np.intp], names: Sequence[str], title: str = ""
) -> Table:
    """Return the table with a column of groups, in place of an earlier one of this `rule`.

    Each row's code is its group's place in `names`, or -1 for none.
    """
    earlier = added_columns(table).get(rule)
    frame = table.frame.drop(columns=[earlier] if earlier else [])
    title = unused_name(title or USUAL_NAMES[rule], frame.columns)
    cells = pd.array([*names, None], dtype="str").take(codes)
    frame = pd.concat([frame, pd.Series(cells, frame.index, name=title)], axis=1)
    others = (column for column in table.schema.columns if column.name != earlier)
    columns = (*others, ColumnSchema(title, "group", rule))
    return replace(
        table, frame=frame, schema=msgspec.structs.replace(table.schema, columns=columns)
    )


def added_columns(table: Table) -> dict[str, str]:
    """Return the names of the table's added columns, by their rules."""
    added = table.variables[np.isin(table.variables.rules, list(USUAL_NAMES))]
    return dict(zip(added.rules, added.names, strict=True))


def unused_name(name: str, taken: Collection[str]) -> str:
    """Return `name`, with the least number after it that makes it differ from those `taken`."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate
