"""Noise levels and the bootstrap, computed beside the page and never in its way."""

from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass
from typing import Any, Generic

from streamlit.delta_generator import DeltaGenerator

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics import Stability, bootstrap
from pca_core.notices import N_, Notice
from pca_core.preparation import resampling_is_quick
from pca_lens.web.caches import Job, Result
from pca_lens.web.context import Study

GLANCE_SECONDS = 0.25


@dataclass(frozen=True)
class Resampling(Generic[Result]):
    name: str
    compute: Callable[..., Result]
    request: str
    working: str

    def job(self, study: Study) -> Job[Result] | None:
        """The job under way; one starts unasked only when it will be quick."""
        if resampling_is_quick(study.analysis.matrix):
            self._start(study)
        return study.memo.jobs.get(self.name)

    def ready(self, study: Study) -> Result | None:
        """The result if it is there already."""
        job: Job[Result] | None = study.memo.jobs.get(self.name)
        outcome = job.outcome.result() if job and job.outcome.done() else None
        return None if isinstance(outcome, Notice) else outcome

    def obtain(self, study: Study, slot: DeltaGenerator) -> Result | None:
        """The result, after a progress bar; or else a button that asks for it, or the refusal.

        All of that goes into `slot`, an `st.empty()` that is the caller's to fill afterwards.
        """
        _ = study.translator.markdown
        job = self.job(study)
        if job is None:
            slot.button(_(self.request), key=self.name, on_click=lambda: self._start(study))
            return None
        # Each update of the bar also lets a newer rerun take over.
        while not wait([job.outcome], GLANCE_SECONDS).done:
            slot.progress(min(job.fraction, 1.0), _(self.working))
        outcome = job.outcome.result()
        if isinstance(outcome, Notice):
            slot.markdown(_.say(outcome))
            return None
        return outcome

    def _start(self, study: Study) -> None:
        analysis = study.analysis
        if self.name not in study.memo.jobs:
            job: Job[Any] = Job(lambda progress: self.compute(analysis, progress))
            study.memo.jobs[self.name] = job


NOISE: Resampling[Floats] = Resampling(
    "noise", Analysis.noise_levels, N_("Compare with noise"), N_("Shuffling the columns…")
)
STABILITY: Resampling[Stability] = Resampling(
    "stability", bootstrap, N_("Compute intervals"), N_("Resampling the rows…")
)
