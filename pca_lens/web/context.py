"""What the shell hands to a page."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import streamlit as st

from pca_core.analysis import Analysis
from pca_core.notices import Notice
from pca_core.settings import Settings
from pca_core.tables import Table
from pca_lens.choices import Choices, View
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.translator import Translator
from pca_lens.server.caches import Arguments, Memo, call_key
from pca_lens.server.jobs import Result, or_refusal
from pca_lens.server.visit import Visit


@dataclass(frozen=True, eq=False)
class Study:
    """An analysis that succeeded, and the visitor who looks at it."""

    visit: Visit
    style: ChartStyle
    analysis: Analysis
    fitted: Analysis
    """Before the settings of the axes, and without added columns."""
    colour: str | None
    memo: Memo
    """This visitor's, for this fit."""
    common: Memo
    """For what depends on the fit alone. That of a sample or a link is all its visitors'."""
    key: str
    """For widgets whose state must not outlive this fit."""

    @property
    def translator(self) -> Translator:
        return self.style.translator

    @property
    def choices(self) -> Choices:
        return self.visit.choices

    @property
    def view(self) -> View:
        """Explore's view."""
        return self.visit.choices.view

    @property
    def uncut(self) -> Analysis:
        """The analysis for results that use every axis, which then outlast the slider's moves."""
        if self.analysis.settings.rotate or self.view.added_columns:
            return self.analysis
        settings = replace(self.analysis.settings, variance=Settings.variance, keep=None)
        return self._results.call(Analysis.with_settings, self.fitted, settings)

    def cached(
        self,
        function: Callable[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Return the function's result, computed once for these arguments; see `Memo.call`."""

        def with_spinner() -> Result:
            _ = self.translator
            with st.spinner(_("Computing…"), show_time=True):
                return function(*args, **kwargs)

        return self._results.get(call_key(function, args, kwargs), with_spinner)

    def attempt(
        self,
        function: Callable[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result | Notice:
        """Like `cached`, but return the notice of a refusal."""
        return or_refusal(lambda: self.cached(function, *args, **kwargs))

    @property
    def _results(self) -> Memo:
        return self.common if self.visit.is_untouched_sample else self.memo


@dataclass(frozen=True, eq=False)
class Context:
    visit: Visit
    style: ChartStyle
    table: Table | None
    table_memo: Memo
    outcome: Study | Notice
    """A notice when the table could not be read or analysed."""
    sheet_problem: Notice | None = None
    """Why `visit.sheet` is not in the table."""

    @property
    def translator(self) -> Translator:
        return self.style.translator
