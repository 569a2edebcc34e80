"""From a visit to the context of its page: read, fit, and resolve the axes, each once."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import attrgetter

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_core.added_columns import added_columns, with_named_groups
from pca_core.analysis import Analysis, analyze
from pca_core.diagnostics import ward_tree, with_clusters
from pca_core.notices import N_, InputError, Notice
from pca_core.preparation import cells_to_prepare
from pca_core.progress import Progress
from pca_core.sample_sheet import with_sample_sheet
from pca_core.settings import Settings
from pca_core.tables import ReadOptions, Table
from pca_lens.present.charts.points import colour_column
from pca_lens.present.explorer import LIVE_SETTINGS
from pca_lens.present.translator import Translator
from pca_lens.server import caches
from pca_lens.server.caches import SAMPLE_RESULTS, Anchor, Memo, VisitResults
from pca_lens.server.housekeeping import VISITS
from pca_lens.server.jobs import Result
from pca_lens.server.source import Source
from pca_lens.server.visit import Visit
from pca_lens.web.components import style_for
from pca_lens.web.context import Context, Study
from pca_lens.web.views.resampling import NOISE

BYTES_TO_FIT_A_CELL = 24


def context_for(visit: Visit, translator: Translator) -> Context:
    run, style = _Run(visit, translator), style_for(translator)
    read = run.table()
    table_memo = run.results.table
    if isinstance(read, Notice):
        return Context(visit, style, None, table_memo, read)
    table, sheet_problem = read
    outcome: Study | Notice
    try:
        analysis = run.analysis(table)
    except InputError as error:
        outcome = error.notice
    else:
        colour = table_memo.call(colour_column, analysis.table, visit.choices.view.colour)
        style = replace(
            style, translator=translator.also_naming(added_columns(analysis.table).values())
        )
        outcome = Study(visit, style, analysis, run.fitted, colour, run.memo, run.common, run.key)
    return Context(visit, style, table, table_memo, outcome, sheet_problem)


def in_other_scaling(study: Study, slot: DeltaGenerator) -> Study | None:
    """Fit the study with its switch the other way, if it has one and there is memory to spare.

    The result has only a fit: no settings of the axes, and no added columns.
    """
    results, table, settings = study.visit.results, study.fitted.table, study.fitted.settings
    if study.fitted.matrix.preparation.scales:
        return None
    settings = replace(settings, standardize=not settings.standardize)
    key = caches.fit_key(results.key, replace(study.choices, settings=settings))
    memo = results.fits[key]
    common = _common(study.visit, key, memo)
    needs = 0 if _is_sample(study.visit) else BYTES_TO_FIT_A_CELL * table.frame.size
    fit = common.start("fit", partial(analyze, table, settings), None, "long", needs).wait(slot, "")
    if isinstance(fit, Notice):
        return None
    other = replace(study, analysis=fit, fitted=fit, memo=memo, common=common, key=key)
    if study.analysis.settings.keep == "noise" and isinstance(
        NOISE.start(other).wait(slot, ""), Notice
    ):
        return None
    return other


class _Run:
    """One rerun's way through the caches. `key`, `memo` and `common` are those of the fit."""

    fitted: Analysis
    key: str
    memo: Memo
    common: Memo

    def __init__(self, visit: Visit, translator: Translator) -> None:
        self._visit, self._translator, self._slot = visit, translator, st.empty()
        key = caches.reading_key(visit.source, visit.sheet, visit.choices)
        if visit.results.key != key:
            visit.results.replace(key)
        self.results: VisitResults = visit.results

    def table(self) -> tuple[Table, Notice | None] | Notice:
        visit, results = self._visit, self.results
        memo = _common(visit, results.key, results.table)
        read = partial(_read, visit.source, visit.sheet, visit.choices.reading)
        outcome = self._obtain(
            memo, "table", read, N_("Reading the table…"), visit.source.memory_to_read
        )
        if not isinstance(outcome, Notice):
            visit.settle_on(outcome[0])
        return outcome

    def analysis(self, table: Table) -> Analysis:
        """Return the analysis as chosen. Raise InputError if the fit or its axes are refused."""
        visit = self._visit
        fit = self.fitted = self._fit(table)
        analysis = self._aligned(self._with_axes(fit, settings := visit.choices.settings))
        # A newer rerun may have changed them meanwhile.
        if analysis.settings != settings and visit.choices.settings is settings:
            visit.choices = replace(visit.choices, settings=analysis.settings)
        if groups := visit.choices.view.named_groups:
            named = self.results.table.call(with_named_groups, table, groups)
            analysis = self.memo.call(replace, analysis, table=named)
        count = visit.choices.view.clusters
        return self._with_clusters(analysis, count) if count else analysis

    def _aligned(self, analysis: Analysis) -> Analysis:
        """An axis that barely moved keeps its direction and name, unless a person changed them."""
        anchor, settings, key = self.results.anchor, analysis.settings, self.results.key
        own = attrgetter("flipped_axes", "axis_names")
        if anchor is not None and own(settings) == own(anchor.shown):
            if settings != anchor.shown or anchor.reading_key != key:
                aligned = analysis.aligned_with(anchor.analysis).settings
                analysis = self._with_axes(self.fitted, aligned)
            if anchor.reading_key == key and _but_for_live(settings) == _but_for_live(anchor.shown):
                self.results.anchor = replace(anchor, shown=analysis.settings)
                return analysis
        self.results.anchor = Anchor(analysis, key, analysis.settings)
        return analysis

    def _fit(self, table: Table) -> Analysis:
        choices = self._visit.choices
        table = self.results.table.call(with_named_groups, table, choices.filtered_groups)
        self.key = caches.fit_key(self.results.key, choices)
        self.memo = self.results.fit(self.key)
        self.common = _common(self._visit, self.key, self.memo)
        settings, needs = choices.settings.for_fitting(), 0
        if not _is_sample(self._visit):
            needs = BYTES_TO_FIT_A_CELL * self.memo.call(cells_to_prepare, table, settings)
        compute = partial(analyze, table, settings)
        return _unless_refused(
            self._obtain(self.common, "fit", compute, N_("Analysing the table…"), needs)
        )

    def _with_axes(self, fit: Analysis, settings: Settings) -> Analysis:
        if settings.keep == "noise":
            _unless_refused(
                self._obtain(self.common, NOISE.name, fit.noise_levels, NOISE.working, 0)
            )
        memo = self.common if self._visit.is_untouched_sample else self.memo
        analysis = memo.call(Analysis.with_settings, fit, settings)
        _ = analysis.axes
        return analysis

    def _with_clusters(self, analysis: Analysis, count: int) -> Analysis:
        """Add the column of clusters, unless the rows cannot form so many."""
        version, text = (analysis.kept, analysis.settings.rotate), N_("Computing…")
        with suppress(InputError):
            tree = _unless_refused(
                self._obtain(self.memo, "tree", lambda _: ward_tree(analysis), text, 0, version)
            )
            return self.memo.call(with_clusters, analysis, count, tree=tree)
        return analysis

    def _obtain(
        self,
        memo: Memo,
        name: str,
        compute: Callable[[Progress], Result],
        text: str,
        needs: int,
        version: Hashable = None,
    ) -> Result | Notice:
        if needs and ((job := memo.started(name, version)) is None or job.failed):
            VISITS.make_room(needs)
        job = memo.start(name, compute, version, "page", needs)
        if (outcome := job.ready()) is None:
            outcome = job.wait(self._slot, self._translator(text))
            # This also ends a rerun that a newer one has replaced, before it touches the visit.
            self._slot.empty()
        return outcome


def _is_sample(visit: Visit) -> bool:
    return all(file is None or file.sample for file in (visit.source, visit.sheet))


def _common(visit: Visit, key: str, own: Memo) -> Memo:
    """Return the memo for what depends on this key alone, which holds every choice that matters.

    A link's is found only by those who have opened that link, and goes with the last of them.
    """
    if _is_sample(visit):
        return SAMPLE_RESULTS[key]
    if visit.source.link and visit.sheet is None:
        return own.shared((key, *visit.source.link.items()))
    return own


def _read(
    source: Source, sheet: Source | None, options: ReadOptions, progress: Progress
) -> tuple[Table, Notice | None]:
    """Read a table with its sample sheet. A sheet that does not suit it gives only a notice."""
    table = source.read(replace(options, samples_key=None), progress)
    try:
        if sheet:
            table = with_sample_sheet(table, sheet.data, options.roles, options.samples_key)
        return table, None
    except InputError as error:
        return table, error.notice


def _but_for_live(settings: Settings) -> Settings:
    """Return the settings without what the switch and the slider change, or cause to change."""
    names = (*LIVE_SETTINGS, "flipped_axes", "axis_names")
    return replace(settings, **{name: getattr(Settings, name) for name in names})


def _unless_refused(outcome: Result | Notice) -> Result:
    if isinstance(outcome, Notice):
        raise InputError(outcome)
    return outcome
