"""What a person can say about how a file is to be read."""

import io
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from pca_core.declaration import setting, validate

Role = Literal["measurement", "label", "group", "date", "supplementary", "ignored", "category"]
"""Measurements and categories are analysed. Labels name rows; the others can colour them."""
ROLES: tuple[Role, ...] = get_args(Role)
NUMERIC_ROLES: tuple[Role, ...] = ("measurement", "supplementary")
ANSWER_SEPARATOR = "|"
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def _is_separator(text: str) -> bool:
    return len(text) == 1 and text not in '"\r\n'


def _is_encoding(name: str) -> bool:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        return False
    return True


@dataclass(frozen=True)
class ReadOptions:
    """Overrides of the reader's guesses; None leaves the guess to the reader."""

    separator: str | None = setting(
        None,
        "--separator CHARACTER",
        "One character; a space means runs of white space. The flag also takes tab and space.",
        valid=_is_separator,
        parse=lambda text: SEPARATOR_NAMES.get(text, text),
    )
    decimal: Literal[".", ","] | None = setting(
        None, "--decimal MARK", "A point or a comma. A number written the other way is missing."
    )
    header_row: int | None = setting(
        None, "--header-row LINE", "The header's line or row, from 1; 0 for no header.", minimum=0
    )
    encoding: str | None = setting(
        None, "--encoding NAME", "Such as utf-8 or cp1258.", valid=_is_encoding
    )
    sheet: str | None = setting(
        None, "--sheet NAME", "By default, the first visible sheet that can be analysed."
    )
    transpose: bool | None = setting(None, "--transpose", "Whether the variables are in rows.")
    roles: Mapping[str, Role] = setting({}, "--role COLUMN=ROLE", "What a column is for.")
    missing_codes: bool = setting(
        True,
        "--keep-codes",
        "A code such as -999 is read as missing; the flag keeps it as a number.",
        inverted=True,
    )
    totals: Literal["grand", "all", "none"] = setting(
        "all", "--totals", "Which total rows to leave out; grand keeps subtotals and names them."
    )
    without_rules: tuple[str, ...] = setting(
        (), "--without-rule RULE", "Undo a decision of the reader, by the name of its rule."
    )
    long: tuple[str, str, str] | None = setting(
        None,
        "--long NAME,VARIABLE,VALUE",
        "The columns of a table that has one value in each row; quote a name with a comma.",
        valid=lambda names: len(set(names)) == 3,
    )
    skip_hidden: bool = setting(
        False, "--skip-hidden", "Leave out a sheet's hidden rows and columns."
    )
    answers: tuple[str, ...] = setting(
        (),
        "--answers ORDER",
        "A scale's answers from lowest to highest, with an upright bar between them.",
        valid=lambda orders: all(ANSWER_SEPARATOR in order for order in orders),
    )
    samples_key: str | None = setting(
        None, "--samples-key COLUMN", "The sample sheet's column that holds the rows' names."
    )
    dash_is_zero: bool = setting(
        False, "--dash-is-zero", "Read every dash among numbers as zero, whatever the values."
    )

    def __post_init__(self) -> None:
        validate(self, "bad_reading_option")
        object.__setattr__(self, "without_rules", tuple(sorted(set(self.without_rules))))

    def amended(self, with_rules: Collection[str] = (), **changes: Any) -> "ReadOptions":
        """Return a changed copy. `roles` and `without_rules` add to what is there.

        `with_rules` switches undone rules on again.
        """
        roles = {**self.roles, **changes.pop("roles", {})}
        undone = {*self.without_rules, *changes.pop("without_rules", ())}.difference(with_rules)
        return replace(self, roles=roles, without_rules=tuple(undone), **changes)
