"""Overriding the reader's guesses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from pca_core.notices import N_, InputError
from pca_core.tables import ROW_RULES, ReadOptions, Table, totals_in_force
from pca_lens.present.translator import Translator
from pca_lens.web.controls import bound

AUTOMATIC = ""
SEPARATORS = {
    ",": N_("Comma"),
    ";": N_("Semicolon"),
    "\t": N_("Tab"),
    "|": N_("Bar"),
    " ": N_("Spaces"),
}
DECIMAL_MARKS = {".": N_("Point (1,234.5)"), ",": N_("Comma (1.234,5)")}
ENCODINGS = {
    "utf-8": N_("UTF-8"),
    "utf-16": N_("UTF-16"),
    "cp1252": N_("Western (cp1252)"),
    "cp1258": N_("Vietnamese (cp1258)"),
    "cp1250": N_("Central European (cp1250)"),
    "cp1251": N_("Cyrillic (cp1251)"),
    "cp932": N_("Japanese (cp932)"),
    "cp949": N_("Korean (cp949)"),
    "gb18030": N_("Chinese (gb18030)"),
}
TOTALS = {
    "all": N_("Leave out totals and subtotals"),
    "grand": N_("Leave out the grand total"),
    "none": N_("Keep every row"),
}
HEADER_ROWS_LISTED = 100
WIDTH = 232


@dataclass(frozen=True)
class ReadingControls:
    """The options that a person chose, the table that they gave, and where changes go."""

    chosen: ReadOptions
    table: Table | None
    change: Callable[..., None]
    translator: Translator
    sheets: Sequence[str] = ()
    """Those of a workbook that was refused, and so gave no table."""

    def show(self, more_toggles: Callable[[], None] = lambda: None) -> None:
        _ = self.translator
        header_rows = {0: _("No header")} | {
            row: _("Line {number}", number=row) for row in range(1, HEADER_ROWS_LISTED + 1)
        }
        with st.container(horizontal=True):
            sheets = self.table.sheets if self.table else self.sheets
            if sheets or self.chosen.sheet is not None:
                self._guess(_("Sheet"), "sheet", {sheet: sheet for sheet in sheets})
            else:
                self._guess(_("Separator"), "separator", self._named(SEPARATORS), typed=True)
                self._guess(_("Encoding"), "encoding", self._named(ENCODINGS), typed=True)
            self._guess(_("Decimal mark"), "decimal", self._named(DECIMAL_MARKS))
            self._guess(_("Header"), "header_row", header_rows)
            self._totals()
        in_effect = self.table.reading if self.table else self.chosen
        with st.container(horizontal=True, gap="small"):
            turned = self._bound("transpose", shown=in_effect)
            st.toggle(_("Transpose: my variables are in rows"), **turned)
            more_toggles()
            st.toggle(_("Codes such as −999 are missing"), **self._bound("missing_codes"))

    def _totals(self) -> None:
        """Show what becomes of total rows, which undone rules decide too."""
        _, titles, shown = self.translator, self._named(TOTALS), totals_in_force(self.chosen)
        if shown is None:
            titles[AUTOMATIC] = _("Keep some total rows")

        def changed(new: str) -> None:
            if new != AUTOMATIC:
                self.change(totals=new, with_rules=[rule.name for rule in ROW_RULES])

        arguments = bound("totals", shown or AUTOMATIC, changed, titles)
        st.selectbox(_("Total rows"), width=WIDTH, **arguments)

    def _named(self, templates: Mapping[str, str]) -> dict[Any, str]:
        return {value: self.translator(template) for value, template in templates.items()}

    def _bound(self, name: str, shown: ReadOptions | None = None) -> dict[str, Any]:
        value = bool(getattr(shown or self.chosen, name))
        return bound(name, value, lambda new: self.change(**{name: new}))

    def _guess(self, label: str, name: str, titles: dict[Any, str], typed: bool = False) -> None:
        """Show a select box whose first option is the reader's own guess."""
        _ = self.translator
        chosen = getattr(self.chosen, name)
        guessed = getattr(self.table.reading, name) if self.table else None
        if chosen is None and guessed is None and self.table is not None:
            return  # It does not apply to this format.
        automatic = _("Automatic")
        if chosen is None and guessed is not None:
            automatic = _("Automatic: {guess}", guess=titles.get(guessed, str(guessed)))
        options = {AUTOMATIC: automatic} | titles
        if chosen is not None:
            options.setdefault(chosen, str(chosen))

        def changed(new: Any) -> None:
            try:
                self.change(**{name: None if new == AUTOMATIC else new})
            except InputError as error:
                st.toast(_.markdown.say(error.notice), duration="long")

        st.selectbox(
            label,
            accept_new_options=typed,
            width=WIDTH,
            **bound(name, AUTOMATIC if chosen is None else chosen, changed, options),
        )
