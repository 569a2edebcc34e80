"""What the shell hands to a page."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import streamlit as st

from pca_core.analysis import Analysis
from pca_core.notices import Notice
from pca_core.tables import Table
from pca_lens.choices import Choices, View
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.translator import Translator
from pca_lens.server.caches import Memo
from pca_lens.server.jobs import Result
from pca_lens.server.visit import Visit


@dataclass(frozen=True, eq=False)
class Study:
    """An analysis that succeeded, and the visitor who looks at it."""

    visit: Visit
    style: ChartStyle
    analysis: Analysis
    colour: str | None
    memo: Memo
    """This visitor's, for this fit."""
    common: Memo
    """For what depends on the fit alone. That of a sample is everyone's."""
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

    def derived(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """`key` holds whatever the result depends on, besides the fit and where its axes point.

        So it must hold `analysis.kept` if the number of axes matters.
        """
        _, analysis, settings = self.translator, self.analysis, self.analysis.settings
        follows_kept = settings.rotate or self.view.clusters
        axes = (
            *(settings.rotate, settings.flipped_axes, settings.axis_names),
            *(self.view.clusters, follows_kept and analysis.kept),
        )

        def with_progress() -> Result:
            with st.spinner(_("Computing…"), show_time=True):
                return compute()

        memo = self.common if self._is_everyones else self.memo
        return memo.get((key, axes), with_progress)

    def drawn(self, key: Hashable, draw: Callable[[ChartStyle], Result]) -> Result:
        return self.derived((key, self.style), lambda: draw(self.style.in_markdown))

    @property
    def _is_everyones(self) -> bool:
        """A sample as it opens, before the person has brought or chosen anything."""
        visit = self.visit
        untouched = Choices(settings=visit.source.known_defaults)
        return not visit.files and visit.choices == untouched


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
