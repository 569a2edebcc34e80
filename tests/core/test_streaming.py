import numpy as np
import pandas as pd
import pytest

from pca_core.analysis import analyze
from pca_core.fitted import dump_model, load_model, project
from pca_core.notices import InputError
from pca_core.settings import Settings
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions, read_table
from pca_core.tables.formats import delimited, delimited_body, frames

ROWS = 3000


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited_body, "FIRST_BLOCK", 2000)
    monkeypatch.setattr(delimited_body, "BLOCK", 40_000)
    monkeypatch.setattr(delimited, "ENCODING_SAMPLE", 5000)
    monkeypatch.setattr(frames, "BLOCK_CELLS", 1000)


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    values = random.normal(size=(ROWS, 4)) @ random.normal(size=(4, 4)) + [30, 40, 50, 1e9]
    frame = pd.DataFrame(values, columns=list("abcd"))
    frame.insert(0, "name", [f"r{row}" for row in range(ROWS)])
    frame.insert(0, "serial", np.arange(1, ROWS + 1))
    return frame


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.csv"


def stream(path, settings=None, **options):
    return fit_stream([path], ReadOptions(**options), settings or Settings(), None)


def assert_agrees(path, settings=None, **options):
    streamed = stream(path, settings, **options)
    analysis = analyze(read_table(path, **options), settings)
    found, expected = streamed.to_dict(), analysis.to_dict()
    for key in ("rows_read", "rows_used", "columns", "kept", "logged", "cells_filled"):
        assert found[key] == expected[key]
    np.testing.assert_allclose(found["eigenvalues"], expected["eigenvalues"], rtol=1e-10)
    scores = pd.concat(streamed.scores())
    np.testing.assert_allclose(
        scores.filter(regex="^[PR]C"), analysis.scores(analysis.kept), rtol=0, atol=1e-6
    )
    assert scores["name"].tolist() == analysis.table.frame["name"][analysis.matrix.rows].tolist()
    assert found["notices"] == expected["notices"]
    return {notice.code for notice in streamed.notices}


def test_eigenvalues_are_those_of_the_correlation_matrix(frame, path):
    frame.to_csv(path, index=False)
    streamed = stream(path)
    expected = np.linalg.eigvalsh(np.corrcoef(frame[list("abcd")].T))[::-1]
    np.testing.assert_allclose(streamed.model.eigenvalues, expected, rtol=1e-9)
    first = next(streamed.scores())
    assert list(first)[:3] == ["serial", "name", "PC1"]
    assert first["serial"][0] == "1"


@pytest.mark.parametrize("written", [{}, {"sep": ";", "decimal": ","}, {"encoding": "utf-16"}])
def test_dialects(frame, path, written):
    frame.to_csv(path, index=False, **written)
    assert assert_agrees(path, Settings(standardize=False)) == {"identifier_columns"}


def test_parquet(frame, path):
    frame.loc[2900, "a"] = -999
    frame.to_parquet(path, row_group_size=700)
    assert "missing_codes" in assert_agrees(path)


@pytest.mark.parametrize("policy", ["auto", "drop", "mean"])
@pytest.mark.parametrize("log", [False, ("a", "c")])
def test_trouble_far_down(frame, path, policy, log):
    frame["flat"] = np.where(np.arange(ROWS) % 2, np.nan, 1 + np.arange(ROWS) % 4 * 1e-16)
    frame.loc[2500, list("abcd")] = np.nan
    frame.loc[2600, "b"] = np.nan
    frame.loc[ROWS] = [np.nan, "Total", *frame[list("abcd")].sum(), np.nan]
    frame = frame.astype({"c": object})
    frame.loc[2700, "a"], frame.loc[2800, "c"] = -999, "broken"
    path.write_text(frame.to_csv(index=False) + "\nSource: a test\n")
    told = assert_agrees(path, Settings(missing=policy, log=log))
    assert {"missing_codes", "stray_words", "total_rows", "skipped_lines"} <= told
    assert {
        "constant_columns",
        "missing_filled" if policy == "mean" else "missing_rows_dropped",
    } <= told


def test_late_rows_change_a_columns_role(frame, path):
    frame.loc[2990, "serial"] = 5
    frame["soil"] = [""] * 2900 + ["clay"] * 100
    frame.rename(columns={"serial": "e"}).to_csv(path, index=False)
    assert_agrees(path, roles={"b": "supplementary"})
    assert stream(path).columns == ("e", "a", "b", "c", "d")


def test_several_files_are_one_table_and_each_may_have_a_total(frame, path, tmp_path):
    frame.to_csv(path, index=False)
    paths = [tmp_path / f"{start}.csv" for start in (0, 1000, 2000)]
    for at, part_path in enumerate(paths):
        part = frame[at * 1000 : at * 1000 + 1000].copy()
        part.loc[ROWS] = [np.nan, "Total", *part[list("abcd")].sum()]
        part.to_csv(part_path, index=False)
    seen = []
    streamed = fit_stream(paths, ReadOptions(), Settings(), seen.append)
    np.testing.assert_allclose(streamed.model.eigenvalues, stream(path).model.eigenvalues, 1e-10)
    assert streamed.rows_read == ROWS
    assert seen == sorted(seen)
    assert seen[0] < 0.1
    assert seen[-1] == pytest.approx(1)


def test_auto_stops_when_too_many_rows_would_go(frame, path):
    frame.loc[: ROWS // 5 - 1, "a"] = np.nan
    frame.to_csv(path, index=False)
    assert stream(path).model.rows == 0.8 * ROWS
    frame.loc[ROWS - 1, "b"] = np.nan
    frame.to_csv(path, index=False)
    with pytest.raises(InputError, match="--missing drop or --missing mean"):
        stream(path)


@pytest.mark.parametrize(
    ("settings", "options", "named"),
    [
        (Settings(missing="pca"), {}, "--missing pca"),
        (Settings(normalize="pqn"), {}, "--normalize pqn"),
        (Settings(top=2), {}, "--top"),
        (Settings(pareto=True), {}, "--pareto"),
        (Settings(keep="noise"), {}, "--keep noise"),
        (Settings(), {"transpose": True}, "--transpose"),
        (Settings(), {"sheet": "one"}, "--sheet"),
        (Settings(log=("z",)), {}, "lacks: z"),
        (Settings(log=True), {}, "negative values in b"),
        (Settings(), {"roles": dict.fromkeys("abc", "ignored")}, "only d"),
    ],
)
def test_refusals_name_their_cause(frame, path, settings, options, named):
    frame.loc[2000, "b"] = -1.5
    frame.to_csv(path, index=False)
    with pytest.raises(InputError, match=named):
        stream(path, settings, **options)


def test_files_that_cannot_stream(frame, path, tmp_path):
    frame[:9].to_csv(path, index=False)
    frame[:9].drop(columns="a").to_csv(tmp_path / "other.csv", index=False)
    frame[:9].to_excel(tmp_path / "book.xlsx")
    for name in ("other.csv", "book.xlsx", "absent.csv"):
        with pytest.raises(InputError, match=name):
            fit_stream([path, tmp_path / name], ReadOptions(), Settings(), None)


def test_a_late_accent_is_read_or_its_encoding_asked_for(frame, path):
    frame.loc[2999, "name"] = "Café"
    frame.to_csv(path, index=False)
    assert_agrees(path)
    frame.to_csv(path, index=False, encoding="cp1252")
    with pytest.raises(InputError, match="Name its encoding"):
        stream(path)
    assert_agrees(path, encoding="cp1252")


def test_each_file_has_its_own_number_format(tmp_path):
    values = pd.DataFrame(
        np.random.default_rng(0).uniform(10, 99, (40, 3)).round(3), columns=list("abc")
    )
    values[:20].to_csv(tmp_path / "a.csv", index=False)
    values[20:].to_csv(tmp_path / "b.csv", index=False, sep=";", decimal=",", float_format="%.3f")
    streamed = fit_stream([tmp_path / "a.csv", tmp_path / "b.csv"], ReadOptions(), Settings())
    np.testing.assert_allclose(streamed.model.mean, values.mean())


@pytest.mark.parametrize(
    "settings",
    [
        Settings(normalize="snv", standardize=False),
        Settings(normalize="clr", left_out_rows=(3, 2900), left_out_columns=("d",)),
        Settings(log=True, log_offset=1, keep=2, rotate="varimax", flipped_axes=(1,)),
        Settings(reverse=("a",)),
    ],
)
def test_steps_that_work_row_by_row_stream(frame, path, settings):
    frame.assign(d=frame["d"] - 1e9 + 60).to_csv(path, index=False)
    assert_agrees(path, settings)


def test_a_stream_gives_the_warnings_of_a_table_in_memory(frame, path):
    frame["a"] *= 100
    frame["skew"] = np.exp(2 * np.random.default_rng(1).normal(size=ROWS)) / 100
    frame.loc[2500, "b"] *= 1000
    frame.to_csv(path, index=False)
    told = assert_agrees(path, Settings(standardize=False))
    assert {"unit_dominates", "few_rows_dominate", "skewed"} <= told


def test_a_streams_model_places_new_rows_and_flags_one_in_twenty(frame, path):
    frame[:2000].to_csv(path, index=False)
    saved = load_model(dump_model(stream(path, Settings(keep=2)).saved_model()))
    placed, fitted = project(saved, frame[2000:]).frame, frame[:2000][list("abcd")]
    axis = np.linalg.eigh(fitted.corr())[1][:, -1]
    expected = (frame[2000:][list("abcd")] - fitted.mean()) / fitted.std() @ axis
    np.testing.assert_allclose(placed.PC1.abs(), expected.abs(), atol=1e-5)
    assert 0.025 < placed.unlike.mean() < 0.08
