"""Settings that are drawn together must give the same numbers on every page and in every file."""

import io
import re
import runpy
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from docx import Document

from pca_core import InputError, Settings, analyze, load_model, project, read_table
from pca_lens.choices import Choices
from pca_lens.choices.diagnostics import Question
from pca_lens.present.exports.files import Exports
from pca_lens.present.exports.gallery import Gallery
from pca_lens.present.translator import Translator
from pca_lens.saved_page import open_page, saved_page
from tests.lens.explorer import screen
from tests.lens.tables import csv_of, labelled
from tests.lens.test_saved_page import scene_of
from tests.lens.web.test_app import PAGES, app_with, words

FEATURES = [
    [{"categories": True}],
    [{"log": True}, {"pareto": True}, {"normalize": "sum"}, {"top": 4}, {"standardize": False}],
    [{"rotate": "varimax", "keep": 3}, {"rotate": "promax", "keep": 2}],
    [{"where": ("site != Huế",)}, {"where": ("day >= 2024-01-15",)}],
    [{"weights": "people"}],
    [{"changes": kind, "time": "day"} for kind in ("difference", "percent", "log")],
    [{"remove_effect": ("batch",)}, {"remove_effect": ("batch",), "protect": ("site",)}],
    [{"robust": True}],
]
NO_NUMBER = re.compile(r"\b(nan|inf)\b")


def drawn(seed):
    """A table with gaps and a typo, and settings. Seeds 2k and 2k + 1 share out the features."""
    random = np.random.default_rng(seed // 2)
    is_on = random.integers(2, size=len(FEATURES)) == seed % 2
    settings = {}
    for ways, on in zip(FEATURES, is_on, strict=True):
        settings |= ways[random.integers(len(ways))] if on else {}
    frame = labelled(72, 5, seed).assign(
        batch=random.choice(["early", "late"], 72),
        day=pd.date_range("2024-01-01", periods=72).strftime("%Y-%m-%d"),
        people=random.uniform(1, 9, 72).round(2),
    )
    frame.loc[[20, 41], "m1"] = np.nan
    frame.loc[31, "m2"] *= 10
    return csv_of(frame), Settings(**settings)


def shares_by_lapack(matrix):
    covariance = np.cov(matrix.values.T, aweights=matrix.weights)
    spread = np.sqrt(covariance.diagonal()) if matrix.preparation.standardize else np.ones(1)
    eigenvalues = np.linalg.eigvalsh(covariance / np.outer(spread, spread))[::-1]
    return eigenvalues / eigenvalues.sum()


def check_pages(data, analysis, shares, headline):
    app = app_with(data, Choices(settings=analysis.settings).changed(step=10**6))
    assert screen(app).headline.endswith(headline)
    # A robust fit's odd rows are drawn after the others.
    shown = screen(app).scores(1)[: len(analysis.matrix.rows)]
    np.testing.assert_allclose(shown, analysis.scores()[:, 0], 1e-4, 1e-4)
    said = {}
    for page in PAGES:
        for question in get_args(Question) if page == "diagnostics" else ["axes"]:
            app.session_state["visit"].change_view(question=question)
            app.switch_page(f"pages/{page}.py").run()
            assert not app.exception, (page, question)
            said[page] = words(app)
            assert not app.error, said[page]
            assert not NO_NUMBER.search(said[page]), said[page]
            for table in app.dataframe:
                cells = table.value.select_dtypes("floating").to_numpy(float)
                assert not ((cells < 0) & (cells > -1e-13)).any(), table.value
    assert f"This axis keeps {shares[0]:.1%}" in said["new_axes"]
    assert f"PC1 keeps {shares[0]:.1%}" in said["why_standardize"]


def check_exports(analysis, shares, headline, folder):
    gallery = Gallery(analysis, Choices().views, Translator())
    exports = Exports(gallery, "mine.csv")
    files = {name: exports.make(name) for name in exports.names}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    names, scores = list(analysis.axes.names[: analysis.kept]), analysis.scores(analysis.kept)
    placed = project(load_model(files["model.json"].decode()), files["table-with-scores.csv"])
    for found in (
        pd.read_csv(folder / "scores.csv"),
        pd.read_csv(folder / "table-with-scores.csv").iloc[analysis.matrix.rows],
        pd.read_excel(folder / "results.xlsx", "Scores", engine="openpyxl"),
    ):
        # The rows that a robust fit sets aside have scores too, and are marked.
        fitted = found[found["Set aside as odd"] == 0] if "Set aside as odd" in found else found
        np.testing.assert_allclose(fitted[names], scores, atol=1e-8)
    is_whole = analysis.table.frame.iloc[analysis.matrix.rows].notna().all(axis=1).to_numpy()
    again = placed.frame.loc[analysis.matrix.rows, names]
    np.testing.assert_allclose(again[is_whole], scores[is_whole], atol=1e-8)
    script = runpy.run_path(str(folder / "reproduce.py"))
    np.testing.assert_allclose(np.asarray(script["scores"])[:, : len(names)], scores, atol=1e-6)
    found = pd.read_csv(folder / "loadings.csv")[names]
    np.testing.assert_allclose(found, analysis.axes.loadings[:, : len(names)], atol=1e-12)
    found = pd.read_csv(folder / "variance.csv")["Share of variance"]
    np.testing.assert_allclose(found, shares[: len(found)], atol=1e-10)
    assert headline in files["report.html"].decode()
    text = " ".join(part.text for part in Document(io.BytesIO(files["thesis.docx"])).paragraphs)
    assert f"{100 * shares[: len(names)].sum():.1f}" in text
    assert not NO_NUMBER.search(text), text

    page = saved_page(gallery.excerpt, "mine.csv", Translator())
    parts = scene_of(page)["parts"].values()
    assert any(str(part.get("headline")).endswith(headline) for part in parts)
    opened = open_page(page)
    reopened = analyze(opened.table, opened.choices.settings)
    np.testing.assert_allclose(reopened.scores(len(names)), scores, atol=1e-8)


@pytest.mark.parametrize("seed", range(4))
def test_pages_and_exports_agree_with_the_analysis(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data, settings = drawn(seed)
    try:
        analysis = analyze(read_table(data), settings)
        kept = analysis.kept
    except InputError as error:
        shown = app_with(data, Choices(settings=settings)).error
        assert shown[0].value == Translator().markdown.say(error.notice)  # noqa: PT017
        return
    shares = shares_by_lapack(analysis.matrix)
    headline = f"{shares[:kept].sum():.1%} of the variance"
    check_pages(data, analysis, shares, headline)
    check_exports(analysis, shares, headline, tmp_path)
