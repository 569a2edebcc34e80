"""What was decided about a file, kept so that nothing is guessed twice."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import msgspec

from pca_core.arrays import Mask, is_among
from pca_core.tables.options import ReadOptions, Role
from pca_core.tables.variables import Variables

CHOSEN = "chosen"
"""The rule of a column whose role a person gave."""
SAMPLE_SHEET = "sample sheet"
"""The rule of a column that came from a second file about the rows."""
NAMED_RULE = "named groups"
"""The rule of the column of groups that a person selected and named."""


class Notation(msgspec.Struct, frozen=True, omit_defaults=True):
    """How a column's cells become numbers, where their digits alone do not say."""

    rule: str = ""
    factors: tuple[tuple[str, float], ...] = ()
    """What a number is multiplied by, for each unit that may stand beside it."""
    answers: tuple[tuple[str, float], ...] = ()
    """The score of each level of a scale in words; an answer on no list stands after "="."""
    limit: float | None = None
    """A cell that says only "not detected" lies below this."""
    dash_is_zero: bool = False


class ColumnSchema(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """How one column is read, as it is stored."""

    name: str
    role: Role
    rule: str = ""
    """The rule that decided the role; none for plain numbers and plain text."""
    decimal: Literal[".", ","] | None = None
    """The mark by which 1.234 and 1,234 are read; None where the file gave no sign of one."""
    unit: str = ""
    codes: tuple[float, ...] = ()
    """Numbers that stand for a missing value."""
    bounds: tuple[float, float] | None = None
    """Round numbers well outside its values. In later rows, no new code is sought within them."""
    na_is_a_name: bool = False
    """Among region codes such as EU, NA is North America and no missing cell."""
    notation: Notation | None = None
    sizes: tuple[float, float] | None = None
    """The powers of ten, in halves, between which its numbers other than 0 lie."""
    stray_row: int = 0
    """The first row, from 1, with a word among its numbers; 0 if there is none."""


DoubtKind = Literal[
    "code",
    "counter",
    "rank",
    "serial",
    "coordinate",
    "setting",
    "uncertainty",
    "total",
    "mean",
    "copy",
]


class Doubt(msgspec.Struct, frozen=True, omit_defaults=True):
    """A measurement whose values suggest that it is something else."""

    column: str
    kind: DoubtKind
    others: tuple[str, ...] = ()
    """The columns that it sums, repeats or qualifies."""


class Schema(msgspec.Struct, frozen=True, omit_defaults=True, dict=True):
    """How a file is read. Model files and links store it, so its field names are fixed."""

    columns: tuple[ColumnSchema, ...]
    reading: ReadOptions = msgspec.field(default_factory=ReadOptions)
    """The layout, guesses filled in; None where an option does not apply to the format."""
    label: str | None = None
    """The column that names the rows."""
    content: Literal["gene counts", "spectra"] | None = None
    """What the file itself shows the measurements to be."""
    where: tuple[str, ...] = ()
    """The filter by which the sender of a link chose the rows. It is only told, never applied."""
    weights: str | None = None
    """The column by which the file says that its rows are weighted."""
    doubts: tuple[Doubt, ...] = ()

    @cached_property
    def variables(self) -> Variables:
        """The columns as arrays."""
        return Variables.of(
            [column.name for column in self.columns],
            kinds=[column.role for column in self.columns],
            units=[column.unit for column in self.columns],
            rules=[column.rule for column in self.columns],
        )

    def with_columns(self, added: Sequence[ColumnSchema], label: str | None) -> "Schema":
        """Return the schema with further columns, and with this one to name the rows."""
        schema = msgspec.structs.replace(self, columns=(*self.columns, *added), label=label)
        # Joining the arrays spares going through 60,000 genes again.
        vars(schema)["variables"] = self.variables + Schema(tuple(added)).variables
        return schema

    @cached_property
    def scored(self) -> frozenset[str]:
        """The columns whose answers in words were given scores."""
        return frozenset(
            column.name for column in self.columns if column.notation and column.notation.answers
        )

    @property
    def optional_categories(self) -> Mask:
        """Mark the groups that may be analysed as categories: those whose role no person gave."""
        given = is_among(self.variables.rules, (CHOSEN, SAMPLE_SHEET, NAMED_RULE))
        return self.variables.is_kind("group") & ~given
