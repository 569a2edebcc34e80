import io
import json
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import numpy as np
import pandas as pd
import pytest

from pca_lens.cli import commands, main
from scripts.browser import ROOT
from tests.lens.tables import answer, labelled, shares, tricky

FRAME = labelled(50)


@pytest.fixture
def table(tmp_path):
    FRAME.to_csv(tmp_path / "soil.csv", index=False)
    return tmp_path / "soil.csv"


@pytest.fixture
def run(capsys):
    def command(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return command


def test_fit_prints_the_answer_and_the_loadings(run, table):
    status, out, err = run("fit", table, "--no-standardize", "--variance", "0.99")
    assert (status, err) == (0, "")
    assert out.startswith(answer(FRAME, standardize=False, target=0.99))
    assert "m4" in out


def test_json_has_the_documented_keys(run, table):
    result = json.loads(run("fit", table, "--json")[1])
    assert (result["rows_read"], result["rows_used"], result["notices"]) == (50, 50, [])
    assert len(result["loadings"]) == len(result["columns"]) == len(result["eigenvalues"]) == 5
    np.testing.assert_allclose(result["explained"], shares(FRAME))
    assert answer(FRAME).startswith(f"{result['kept']} of")


def test_flags_reach_the_reader_and_the_analysis(run, tmp_path):
    text = FRAME.set_index("name").T.to_csv(sep="\t")
    (tmp_path / "wide.txt").write_text(f"Survey\n{text}", "utf-16")
    reading = "--separator tab --decimal . --header-row 2 --encoding utf-16 --transpose"
    choices = "--role m4=ignored --log m0 --leave-out 1 --json"
    result = json.loads(run("fit", tmp_path / "wide.txt", *reading.split(), *choices.split())[1])
    expected = FRAME.drop(index=0, columns="m4").assign(m0=np.log(FRAME["m0"]))
    np.testing.assert_allclose(result["explained"], shares(expected))


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--variance", "90"], "at most 1"),
        (["--role", "nope=group"], "nope"),
        (["--stream", "--transpose"], "transpose"),
        (["--out", "{table}"], "soil.csv"),
    ],
)
def test_bad_input_is_one_line_on_standard_error(run, table, flags, reason):
    status, out, err = run("fit", table, *(flag.format(table=table) for flag in flags))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert reason in err


def test_a_file_that_is_not_there_is_named(run):
    assert run("fit", "absent.csv") == (1, "", "There is no file called absent.csv.\n")


def test_exports_never_overwrite_the_table(run, table):
    source = table.rename(table.with_name("clean.csv"))
    before = source.read_bytes()
    assert "overwrite" in run("fit", source, "--out", source.parent)[2]
    assert source.read_bytes() == before


def test_out_writes_every_export_and_project_agrees_with_it(run, tmp_path, chromium_program):
    table, out = tmp_path / "in.csv", tmp_path / "out"
    tricky().to_csv(table, index=False)
    assert run("fit", table, "--out", out)[0] == 0
    written = {path.name for path in out.iterdir()}
    assert {"report.html", "results.xlsx", "reproduce.R", "scree.png", "odd-rows.svg"} < written
    assert "%{x} $a$ :smile:" in "".join(
        ElementTree.parse(out / "loadings.svg").getroot().itertext()
    )

    status, placed, said = run("project", out / "model.json", table)
    assert (status, "of 30 new rows" in said) == (0, True)
    columns = ["name", "PC1", "PC2"]
    expected = pd.read_csv(out / "scores.csv")[columns]
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(placed))[columns], expected)

    tricky().drop(columns="=1+1").to_csv(table, index=False)
    status, _out, said = run("project", out / "model.json", table)
    assert (status, "=1+1" in said) == (1, True)


def test_past_the_upload_limit_it_streams_and_writes_scores(run, table, tmp_path, monkeypatch):
    monkeypatch.setattr(commands, "MAX_FILE_BYTES", 100)
    monkeypatch.delattr(commands, "read_table")
    result = json.loads(run("fit", table, "--json", "--out", tmp_path / "out")[1])
    np.testing.assert_allclose(result["explained"], shares(FRAME))
    scores = pd.read_csv(tmp_path / "out" / "scores.csv")
    assert scores["name"].tolist() == FRAME["name"].tolist()
    assert scores["PC1"].var() == pytest.approx(5 * shares(FRAME)[0])


def test_a_pattern_reads_its_files_as_one_table(run, tmp_path):
    for start in (0, 25):
        FRAME[start : start + 25].to_parquet(tmp_path / f"{start}.parquet", index=False)
    assert run("fit", tmp_path / "*.parquet")[1].startswith(answer(FRAME))


def test_importing_the_library_loads_nothing_heavy():
    heavy = "{'sklearn', 'numba', 'dask', 'streamlit', 'plotly'}"
    code = f"import sys, pca_core; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"
