"""The streamed fit, with each file read by a worker of a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pca_core.notices import N_, InputError, refusal
from pca_core.progress import Progress
from pca_core.settings import Settings
from pca_core.streaming import Streamed, fit_files
from pca_core.tables import ReadOptions

Result = TypeVar("Result")

TIMEOUT_SECONDS = 10


def fit_cluster(
    paths: Sequence[Path], options: ReadOptions, settings: Settings, scheduler: str
) -> Streamed:
    """`fit_stream`, with each pass shared out among the workers of a cluster.

    Parameters
    ----------
    paths, options, settings
        As for `fit_stream`. Every worker must see the files under the same paths.
    scheduler : str
        The address of a Dask scheduler. It and its workers need this package installed.
    """
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        text = N_("A cluster needs Dask. In the project's folder, run: pip install '.[dask]'")
        raise refusal("dask_missing", text) from error
    try:
        with Client(scheduler, timeout=TIMEOUT_SECONDS, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=TIMEOUT_SECONDS)
            return fit_files(paths, options, settings, _DaskRunner(client))
    except InputError:
        raise
    except (OSError, ValueError, KilledWorker) as error:
        text = N_(
            "The Dask scheduler at {address} did not answer, or its workers could not read the "
            "files: {reason}"
        )
        raise refusal("cluster_failed", text, address=scheduler, reason=str(error)) from error


class _DaskRunner:
    """Runs each task on a worker, which streams its file and so need not hold it whole."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def __call__(self, tasks: Sequence[Callable[[Progress | None], Result]]) -> list[Result]:
        """Return the results in the order of the files, whichever worker finishes first."""
        futures = [self._client.submit(task, None, pure=False) for task in tasks]
        return list(self._client.gather(futures))
