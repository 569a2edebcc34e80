import json
import os
import socket
import sys

import numpy as np
import pandas as pd
import pytest

from pca_core import cluster
from pca_core.cluster import fit_cluster
from pca_core.notices import InputError
from pca_core.settings import Settings
from pca_core.streaming import passes
from pca_core.tables import ReadOptions
from pca_lens.cli import main

distributed = pytest.importorskip("distributed")

VALUES = np.random.default_rng(0).normal(size=(4000, 3)) @ [[1, 2, 0], [0, 1, 1], [1, 0, 3]]
COMPLETE = np.delete(VALUES, 3500, axis=0)
EIGENVALUES = np.linalg.eigvalsh(np.corrcoef(COMPLETE.T))[::-1]


@pytest.fixture
def paths(tmp_path):
    frame = pd.DataFrame(VALUES, columns=list("abc"))
    frame.loc[3500, "a"] = -999
    paths = [tmp_path / f"{part}.parquet" for part in range(8)]
    for part, path in enumerate(paths):
        frame[part * 500 : part * 500 + 500].to_parquet(path)
    return paths


@pytest.fixture(scope="module")
def workers():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as local:
        yield local


def test_two_workers(paths, workers):
    streamed = fit_cluster(paths, ReadOptions(), Settings(), workers.scheduler_address)
    np.testing.assert_allclose(streamed.model.eigenvalues, EIGENVALUES, rtol=1e-10)
    assert sum(map(len, streamed.scores())) == len(COMPLETE)


def test_two_workers_weigh_the_rows(paths, workers):
    weights = np.random.default_rng(1).lognormal(size=len(VALUES))
    for path, own in zip(paths, np.split(weights, len(paths)), strict=True):
        pd.read_parquet(path).assign(w=own).to_parquet(path)
    settings = Settings(standardize=False, weights="w")
    streamed = fit_cluster(paths, ReadOptions(), settings, workers.scheduler_address)
    expected = np.linalg.eigvalsh(np.cov(COMPLETE.T, aweights=np.delete(weights, 3500)))[::-1]
    np.testing.assert_allclose(streamed.model.eigenvalues, expected, rtol=1e-10)


def test_the_command_takes_a_pattern_and_a_scheduler(paths, workers, capsys):
    pattern = str(paths[0].with_name("*.parquet"))
    assert main(["fit", pattern, "--scheduler", workers.scheduler_address, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["eigenvalues"]
    np.testing.assert_allclose(found, EIGENVALUES, rtol=1e-10)


def test_a_refusal_on_a_worker_arrives_as_itself(workers, tmp_path):
    path = tmp_path / "broken.csv"
    path.write_text("a,b\n" + "1.5,2\n3,1\n" * 10_000 + "1,2,3\n")
    with pytest.raises(InputError, match="Line 20002 has 3 values"):
        fit_cluster([path], ReadOptions(), Settings(), workers.scheduler_address)


def test_losing_a_worker_midway(paths, workers, tmp_path, monkeypatch):
    mark = tmp_path / "lost"
    measured = passes._measured

    def die_once(file, *arguments):
        if next(file(None)).frame.index[0] == 2000 and not mark.exists():
            mark.touch()
            os._exit(1)
        return measured(file, *arguments)

    monkeypatch.setattr(passes, "_measured", die_once)
    streamed = fit_cluster(paths, ReadOptions(), Settings(), workers.scheduler_address)
    assert mark.exists()
    assert streamed.model.rows == len(COMPLETE)
    np.testing.assert_allclose(streamed.model.eigenvalues, EIGENVALUES, rtol=1e-10)


def test_a_scheduler_that_does_not_answer(paths, monkeypatch):
    monkeypatch.setattr(cluster, "TIMEOUT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match=f"{address} did not answer"):
            fit_cluster(paths, ReadOptions(), Settings(), address)


def test_without_the_extra(paths, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"install .\.\[dask\]"):
        fit_cluster(paths, ReadOptions(), Settings(), "unused")
