"""What is known of a table's columns before any rule has looked at their values."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from pca_core.notices import N_, Nn_, Notice, Value, refusal
from pca_core.tables.layout import TableSource, unique_names
from pca_core.tables.numbers import tidy
from pca_core.tables.options import ReadOptions, Role
from pca_core.tables.schema import CHOSEN, ColumnSchema, Schema

FROM_FORMAT = "format"


@dataclass(frozen=True, eq=False)
class KnownColumns:
    """The columns' names, and the roles that are settled already."""

    names: Sequence[str]
    written: Sequence[str]
    """As in the file, so perhaps blank or repeated."""
    reading: ReadOptions
    roles: Mapping[str, Role]
    """Those that the format, a stored schema or the person settled."""
    rules: Mapping[str, str]
    stored: Mapping[str, ColumnSchema] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    kept_codes: Collection[tuple[str, float]] = ()

    @classmethod
    def of(cls, source: TableSource, schema: Schema | None = None) -> "KnownColumns":
        names, repeated = unique_names(source.names)
        known = set(names)
        chosen = {
            name if name in known else tidy(str(name)): role
            for name, role in source.reading.roles.items()
        }
        if unknown := tuple(name for name in chosen if name not in known):
            raise refusal(
                "unknown_role_column",
                N_("No column is called {unknown}. The table has {columns}."),
                unknown=unknown,
                columns=tuple(names),
            )
        earlier = schema.columns if schema else ()
        stored = {column.name: column for column in earlier if column.name in known}
        roles = {**source.roles, **{name: column.role for name, column in stored.items()}, **chosen}
        rules = dict.fromkeys(source.roles, FROM_FORMAT)
        rules |= {name: column.rule for name, column in stored.items()}
        rules |= dict.fromkeys(chosen, CHOSEN)
        notices, kept = _about(repeated), source.kept_codes
        return cls(names, source.names, source.reading, roles, rules, stored, notices, kept)


def _about(repeated: list[str]) -> tuple[Notice, ...]:
    text = Nn_(
        "Several columns are called {names}. They were numbered to tell them apart.",
        "Several columns share the names {names}. They were numbered to tell them apart.",
    )
    values: dict[str, Value] = {"count": len(repeated), "names": tuple(repeated)}
    return (Notice("repeated_names", text, values),) if repeated else ()
