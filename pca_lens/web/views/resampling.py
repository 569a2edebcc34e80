"""Noise levels and the bootstrap, computed beside the page and never in its way."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from streamlit.delta_generator import DeltaGenerator

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics import Stability, bootstrap
from pca_core.notices import N_, Notice
from pca_core.preparation import resampling_is_quick
from pca_lens.server.jobs import Job, Result
from pca_lens.web.context import Study

COPIES_IN_A_DRAW = 3


@dataclass(frozen=True)
class Resampling(Generic[Result]):
    name: str
    compute: Callable[..., Result]
    request: str
    working: str

    def job(self, study: Study) -> Job[Result] | None:
        """Return the job under way; one starts unasked only when it will be quick."""
        if resampling_is_quick(study.analysis.matrix):
            return self.start(study)
        return study.common.started(self.name)

    def ready(self, study: Study) -> Result | None:
        """Return the result if it is there already."""
        job: Job[Result] | None = study.common.started(self.name)
        outcome = job.ready() if job else None
        return None if isinstance(outcome, Notice) else outcome

    def obtain(self, study: Study, slot: DeltaGenerator) -> Result | None:
        """Return the result, after a progress bar; or show a button that asks, or the refusal.

        All of that goes into `slot`, an `st.empty()` that is the caller's to fill afterwards.
        """
        _ = study.translator.markdown
        job = self.job(study)
        if job is None:
            slot.button(_(self.request), key=self.name, on_click=lambda: self._ask(study))
            return None
        outcome = job.wait(slot, _(self.working))
        if isinstance(outcome, Notice):
            slot.markdown(_.say(outcome))
            return None
        return outcome

    def start(self, study: Study) -> Job[Result]:
        analysis = study.analysis
        is_quick = resampling_is_quick(analysis.matrix)
        return study.common.start(
            self.name,
            lambda progress: self.compute(analysis, progress),
            lane="quick" if is_quick else "long",
            needs=0 if is_quick else COPIES_IN_A_DRAW * analysis.matrix.values.nbytes,
        )

    def _ask(self, study: Study) -> None:
        self.start(study)


NOISE: Resampling[Floats] = Resampling(
    "noise", Analysis.noise_levels, N_("Compare with noise"), N_("Shuffling the columns…")
)
STABILITY: Resampling[Stability] = Resampling(
    "stability", bootstrap, N_("Compute intervals"), N_("Resampling the rows…")
)
