"""What a person can say about how a file is to be read."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from pca_core.notices import N_, refusal

Role = Literal["measurement", "label", "group", "date", "supplementary", "ignored", "category"]
"""Measurements and categories are analysed. Labels name rows; the others can colour them."""
ROLES: tuple[Role, ...] = get_args(Role)
NUMERIC_ROLES: tuple[Role, ...] = ("measurement", "supplementary")


@dataclass(frozen=True)
class ReadOptions:
    """Overrides of the reader's guesses; None leaves the guess to the reader."""

    separator: str | None = None
    """One character; a space stands for runs of white space."""
    decimal: Literal[".", ","] | None = None
    header_row: int | None = None
    """The header's line in the file or row in the sheet, from 1; 0 for no header."""
    encoding: str | None = None
    sheet: str | None = None
    transpose: bool | None = None
    """Whether the variables are in rows."""
    roles: Mapping[str, Role] = field(default_factory=dict)
    missing_codes: bool = True
    """Read a code such as -999 as missing."""
    totals: Literal["grand", "all", "none"] = "all"
    """Which total rows to leave out; "all" includes subtotals."""
    without_rules: tuple[str, ...] = ()
    """Rules of the reader that must not apply, by name. This is how one decision is undone."""
    long: tuple[str, str, str] | None = None
    """A long table's columns for the name of the row, the name of the variable, and the value."""
    skip_hidden: bool = False
    """Leave out a sheet's hidden rows and columns."""

    def __post_init__(self) -> None:
        separator, line = self.separator, self.header_row
        checks = [
            ("separator", separator, separator is None or _is_separator(separator)),
            ("decimal", self.decimal, self.decimal in (None, ".", ",")),
            ("header_row", line, line is None or (isinstance(line, int) and line >= 0)),
            ("encoding", self.encoding, self.encoding is None or _is_encoding(self.encoding)),
            ("totals", self.totals, self.totals in ("grand", "all", "none")),
            ("without_rules", self.without_rules, not isinstance(self.without_rules, str)),
            ("long", self.long, self.long is None or len(self.long) == len(set(self.long)) == 3),
            *(("role", role, role in ROLES) for role in self.roles.values()),
        ]
        for option, value, valid in checks:
            if not valid:
                raise refusal(
                    "bad_reading_option",
                    N_("“{value}” is not a possible value for {option}."),
                    option=option,
                    value=str(value),
                )
        object.__setattr__(self, "without_rules", tuple(sorted(set(self.without_rules))))
        object.__setattr__(self, "long", self.long and tuple(self.long))

    def amended(self, **changes: Any) -> "ReadOptions":
        """With these changes; `roles` and `without_rules` add to what is there."""
        roles = {**self.roles, **changes.pop("roles", {})}
        without_rules = (*self.without_rules, *changes.pop("without_rules", ()))
        return replace(self, roles=roles, without_rules=without_rules, **changes)


def _is_separator(text: str) -> bool:
    return len(text) == 1 and text not in '"\r\n'


def _is_encoding(name: str) -> bool:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        return False
    return True
