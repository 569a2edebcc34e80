"""What the shell hands to a page."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import streamlit as st

from pca_core.analysis import Analysis
from pca_core.notices import Notice
from pca_core.tables import Table
from pca_lens.choices import View
from pca_lens.present.charts.points import colour_column
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.translator import Translator
from pca_lens.web import caches
from pca_lens.web.caches import Memo, Result
from pca_lens.web.components import style_for
from pca_lens.web.state import Visit


@dataclass(frozen=True, eq=False)
class Study:
    """An analysis that succeeded, and the visitor who looks at it."""

    visit: Visit
    style: ChartStyle
    analysis: Analysis
    colour: str | None
    memo: Memo

    @property
    def translator(self) -> Translator:
        return self.style.translator

    @property
    def view(self) -> View:
        return self.visit.choices.view

    @property
    def key(self) -> str:
        """For widgets whose state must not outlive this fit."""
        return caches.fit_key(self.visit.source, self.visit.choices)

    def derived(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """`key` holds whatever the result depends on, besides the fit."""
        _ = self.translator

        def with_progress() -> Result:
            with st.spinner(_("Computing…"), show_time=True):
                return compute()

        return self.memo.get(key, with_progress)

    def drawn(self, key: Hashable, draw: Callable[[ChartStyle], Result]) -> Result:
        return self.derived((key, self.style), lambda: draw(self.style.in_markdown))


@dataclass(frozen=True, eq=False)
class Context:
    visit: Visit
    style: ChartStyle
    table: Table | None
    table_memo: Memo
    outcome: Study | Notice
    """A notice when the table could not be read or analysed."""

    @property
    def translator(self) -> Translator:
        return self.style.translator


def context_for(visit: Visit, translator: Translator) -> Context:
    _ = translator
    style = style_for(translator)
    source, choices = visit.source, visit.choices
    with st.spinner(_("Reading and analysing the table…"), show_time=True):
        table, table_memo = caches.table_of(source, choices.reading)
        if isinstance(table, Notice):
            return Context(visit, style, None, table_memo, table)
        fit, memo = caches.fit_of(table, source, choices)
    if isinstance(fit, Notice):
        return Context(visit, style, table, table_memo, fit)
    wish = choices.view.colour
    colour = table_memo.get(("colour", wish), lambda: colour_column(table, wish) or "") or None
    study = Study(visit, style, fit.with_settings(choices.settings), colour, memo)
    return Context(visit, style, table, table_memo, study)
