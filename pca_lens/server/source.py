"""A table as it was given, and reading it."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import msgspec

from pca_core.notices import InputError
from pca_core.preparation import settings_for
from pca_core.progress import Progress
from pca_core.settings import Settings
from pca_core.tables import CHOSEN, Doubt, ReadOptions, Table, read_table, table_from_frame
from pca_lens.choices import Choices
from pca_lens.present.samples import SAMPLES, Sample
from pca_lens.saved_page import open_page

PACKED = (b"PK", b"PAR1")
"""How workbooks and Parquet files begin."""
TEXT_GROWTH, PACKED_GROWTH = 3, 12
"""About how many bytes reading takes for each byte of the file."""


@dataclass(frozen=True, eq=False)
class Source:
    """A table's file, and where it came from."""

    name: str
    data: bytes = field(repr=False)
    sample: Sample | None = None
    link: Mapping[str, str] = field(default_factory=dict)
    """The query parameters that opened it."""
    table: Table | None = field(default=None, repr=False)
    """A table that needs no reading, as from a link. `data` then only tells it from others."""

    @staticmethod
    @cache
    def of_sample(key: str) -> "Source":
        return Source(key, SAMPLES[key].read_bytes(), SAMPLES[key])

    def opened(self) -> tuple["Source", Choices | None]:
        """Return a saved page's table and choices. Any other file is itself, and has none."""
        with suppress(InputError):  # `read` refuses it again, as it does any unreadable file.
            if page := open_page(self.data):
                return Source(page.name, page.data, table=page.table), page.choices
        return self, None

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def own_sheet(self) -> "Source | None":
        """The sample sheet that comes with a sample."""
        if self.sample is None or (data := self.sample.read_sheet()) is None:
            return None
        return Source(str(self.sample.sheet), data, self.sample)

    @cached_property
    def known_defaults(self) -> Settings:
        """The table's own settings, as far as they are known before a person's file is read."""
        if self.sample is None and self.table is None:
            return Settings()
        return settings_for(self.read(ReadOptions()).schema)

    @property
    def memory_to_read(self) -> int:
        """About how many bytes reading takes; none for a sample, which is read once for all."""
        if self.sample is not None:
            return 0
        return len(self.data) * (PACKED_GROWTH if self.data.startswith(PACKED) else TEXT_GROWTH)

    def read(self, options: ReadOptions, progress: Progress | None = None) -> Table:
        """Read the table with these options.

        A role for a column that it lacks is passed over: another header may bring it back.
        """
        if (table := (open_page(self.data) or self).table) is not None:
            return _with_roles(table, options)
        try:
            return read_table(self.data, progress=progress, **vars(options))
        except InputError:
            if not options.roles:
                raise
        table = self.read(replace(options, roles={}), progress)
        if not (
            roles := {name: role for name, role in options.roles.items() if name in table.roles}
        ):
            return table
        return read_table(self.data, progress=progress, **vars(replace(options, roles=roles)))


def _with_roles(table: Table, options: ReadOptions) -> Table:
    """Apply the options' roles, which alone mean anything without a file."""
    roles = options.roles
    doubts = tuple(doubt for doubt in table.schema.doubts if doubt.column not in roles)
    if all(roles.get(name, role) == role for name, role in table.roles.items()):
        return _with_doubts(table, doubts)
    columns = tuple(
        msgspec.structs.replace(column, role=roles[column.name], rule=CHOSEN)
        if column.name in roles
        else column
        for column in table.schema.columns
    )
    schema = msgspec.structs.replace(table.schema, columns=columns)
    table = replace(table_from_frame(table.frame, schema), notices=table.notices)
    return _with_doubts(table, doubts)


def _with_doubts(table: Table, doubts: tuple[Doubt, ...]) -> Table:
    if doubts == table.schema.doubts:
        return table
    return replace(table, schema=msgspec.structs.replace(table.schema, doubts=doubts))
