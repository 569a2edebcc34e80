"""The streamed fit, with each file read by a worker of a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pca_core.notices import N_, InputError, refusal
from pca_core.settings import Settings
from pca_core.streaming import (
    Part,
    Passes,
    Progress,
    Recipe,
    Result,
    Streamed,
    Tally,
    fit_parts,
    open_parts,
)
from pca_core.tables import ReadOptions

PATIENCE_SECONDS = 10


def fit_cluster(
    paths: Sequence[Path], options: ReadOptions, settings: Settings, scheduler: str
) -> Streamed:
    """Every worker needs this package, and must see the files under the same paths."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        text = N_("A cluster needs Dask. In the project's folder, run: pip install '.[dask]'")
        raise refusal("dask_missing", text) from error
    parts = open_parts(paths, options, settings)
    try:
        with Client(scheduler, timeout=PATIENCE_SECONDS, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
            return fit_parts(_OnCluster(parts, client), settings)
    except InputError:
        raise
    except (OSError, ValueError, KilledWorker) as error:
        text = N_(
            "The Dask scheduler at {address} did not answer, or its workers could not read the "
            "files: {reason}"
        )
        raise refusal("cluster_failed", text, address=scheduler, reason=str(error)) from error


class _OnCluster(Passes):
    """Results are merged in the order of the files, whichever worker finishes first."""

    def __init__(self, parts: list[Part], client: Any) -> None:
        super().__init__(parts)
        self._client = client

    def each(
        self, work: Callable[[Part, Progress | None], Result], last: bool = False
    ) -> list[Result]:
        futures = [self._client.submit(work, part, None, pure=False) for part in self.parts]
        return list(self._client.gather(futures))

    def tally(self, recipe: Recipe) -> Tally:
        import dask.dataframe as dd
        from dask.delayed import delayed

        meta = pd.DataFrame(np.empty((0, len(recipe.columns))))
        frame = dd.from_map(partial(_partition, recipe=recipe), self.parts, meta=meta)
        tallies = [delayed(partial(_tally, recipe=recipe))(piece) for piece in frame.to_delayed()]
        results: list[Tally] = self._client.gather(self._client.compute(tallies))
        return reduce(Tally.merge, results)


def _partition(part: Part, recipe: Recipe) -> pd.DataFrame:
    return pd.DataFrame(np.concatenate(list(recipe.blocks(part))), copy=False)


def _tally(partition: pd.DataFrame, recipe: Recipe) -> Tally:
    return Tally.of(partition.to_numpy(), recipe)
