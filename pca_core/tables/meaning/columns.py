"""What is known of a table's columns before any rule has looked at their values."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from pca_core.arrays import Texts
from pca_core.notices import N_, Nn_, Notice, Value, refusal
from pca_core.tables.layout import TableSource, unique_names
from pca_core.tables.numbers import tidy
from pca_core.tables.options import ReadOptions
from pca_core.tables.schema import CHOSEN, ColumnSchema, Schema

FROM_FORMAT = "format"


@dataclass(frozen=True, eq=False)
class KnownColumns:
    """The columns' names, and the roles that are settled already."""

    names: Sequence[str]
    written: Sequence[str]
    """As in the file, so perhaps blank or repeated."""
    reading: ReadOptions
    roles: Texts
    """By column, the role that the format, a stored schema or the person settled; or ""."""
    rules: Texts
    stored: Mapping[str, ColumnSchema] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    kept_codes: Collection[tuple[str, float]] = ()

    @classmethod
    def of(cls, source: TableSource, schema: Schema | None = None) -> "KnownColumns":
        names, repeated = unique_names(source.names)
        earlier, chosen = schema.columns if schema else (), source.reading.roles
        known = dict(zip(names, count())) if earlier or chosen else {}
        chosen = {name if name in known else tidy(str(name)): role for name, role in chosen.items()}
        if unknown := tuple(name for name in chosen if name not in known):
            raise refusal(
                "unknown_role_column",
                N_("No column is called {unknown}. The table has {columns}."),
                unknown=unknown,
                columns=tuple(names),
            )
        stored = {column.name: column for column in earlier if column.name in known}
        roles, rules = source.given_roles, np.full(len(names), "", object)
        rules[roles.astype(bool)] = FROM_FORMAT
        for name, column in stored.items():
            roles[known[name]], rules[known[name]] = column.role, column.rule
        for name, role in chosen.items():
            roles[known[name]], rules[known[name]] = role, CHOSEN
        notices, kept = _about(repeated), source.kept_codes
        return cls(names, source.names, source.reading, roles, rules, stored, notices, kept)


def _about(repeated: list[str]) -> tuple[Notice, ...]:
    text = Nn_(
        "Several columns are called {names}. They were numbered to tell them apart.",
        "Several columns share the names {names}. They were numbered to tell them apart.",
    )
    values: dict[str, Value] = {"count": len(repeated), "names": tuple(repeated)}
    return (Notice("repeated_names", text, values),) if repeated else ()
