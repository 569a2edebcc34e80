import errno
import io
import json
import re
import shlex
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from pca_lens.cli import commands, main
from pca_lens.present.exports import pictures
from pca_lens.present.exports.files import Exports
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
    assert (result["rows_read"], result["rows_used"]) == (50, 50)
    assert [(it["level"], "site" in it["text"]) for it in result["notices"]] == [("decided", True)]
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
        (["--colour", "nope", "--json"], "nope"),
        (["--stream", "--clusters", "2"], "--clusters"),
        (["--width", "5"], "from 50 to 300"),
        (["--style", "{table}"], "not a style file"),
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
    assert run("fit", table, "--out", out, "--dpi", "72")[0] == 0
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


@pytest.fixture
def no_browser(monkeypatch):
    monkeypatch.setattr(pictures, "has_browser", lambda: False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_sample_sheet_colours_and_its_groups_are_compared(run, tmp_path):
    FRAME.drop(columns="site").to_csv(tmp_path / "soil.csv", index=False)
    FRAME[["name", "site"]][::-1].to_csv(tmp_path / "sheet.csv", index=False)
    flags = ["--samples", tmp_path / "sheet.csv", "--colour", "site", "--clusters", "3", "--json"]
    result = json.loads(run("fit", tmp_path / "soil.csv", *flags)[1])
    numbers = FRAME.select_dtypes("number")
    between = numbers.groupby(FRAME["site"]).transform("mean").var() / numbers.var()
    assert result["groups"]["r2"] == pytest.approx(between.mean())
    assert (len(result["cluster_sizes"]), sum(result["cluster_sizes"])) == (3, 50)
    assert result["bartlett"]["df"] == 10


def test_an_offer_or_a_refusal_names_flags_that_work(run, tmp_path):
    said = run("fit", ROOT / "data/spectra.csv")[1]
    assert "look like spectra. [Use that routine: --kind spectra]" in said
    result = json.loads(run("fit", ROOT / "data/spectra.csv", "--kind", "spectra", "--json")[1])
    assert all(name.isdecimal() for name in result["columns"])

    FRAME.assign(m1=FRAME["m1"].where(FRAME.index > 0, 0)).to_csv(
        tmp_path / "zero.csv", index=False
    )
    status, _out, said = run("fit", tmp_path / "zero.csv", "--log")
    mend = shlex.split(re.search(r": (--.*)]", said)[1])
    assert (status, run("fit", tmp_path / "zero.csv", "--log", *mend)[0]) == (1, 0)


def test_a_long_table_is_spread_by_the_columns_that_are_named(run, tmp_path):
    long = FRAME.drop(columns="site").melt("name", var_name="what, exactly")
    long.to_csv(tmp_path / "long.csv", index=False)
    out = run("fit", tmp_path / "long.csv", "--long", 'name,"what, exactly",value')[1]
    assert out.startswith(answer(FRAME))


@pytest.mark.parametrize("flags", [[], ["--stream"]])
def test_out_never_overwrites_a_persons_file(run, table, tmp_path, flags):
    (tmp_path / "scores.csv").write_text("marks of my class")
    before = contents(tmp_path)
    status, out, err = run("fit", table, "--out", tmp_path, *flags)
    assert (status, out, "scores.csv" in err, contents(tmp_path)) == (1, "", True, before)


def test_out_replaces_all_of_an_earlier_run_and_nothing_else(run, table, tmp_path, no_browser):
    out = tmp_path / "out"
    status, _out, err = run("fit", table, "--out", out)
    assert (status, "was not found" in err, "holds no row" in err) == (0, True, True)
    for name in ("notes.txt", "reproduce.R"):
        (out / name).write_text("mine")
    assert run("fit", table, "--out", out, "--stream", "--no-standardize")[0] == 0
    left = {name for name in contents(out) if not name.startswith(".")}
    assert left == {*commands.STREAMED_FILES, "notes.txt", "reproduce.R"}
    assert json.loads((out / "model.json").read_text())["standardized"] is False
    assert "reproduce.R" in run("fit", table, "--out", out)[2]


@pytest.mark.parametrize(
    ("trouble", "status", "words"),
    [
        (KeyboardInterrupt(), 130, "Stopped."),
        (OSError(errno.ENOSPC, "No space left on device"), 1, "out: No space left"),
    ],
)
def test_a_run_that_breaks_off_leaves_the_earlier_one_whole(
    run, table, tmp_path, monkeypatch, no_browser, trouble, status, words
):
    out = tmp_path / "out"
    run("fit", table, "--out", out, "--stream")
    before = contents(out)

    def make(self, name, progress):
        if name == "loadings.csv":
            raise trouble
        return b"new"

    monkeypatch.setattr(Exports, "make", make)
    found, printed, said = run("fit", table, "--out", out)
    assert (found, words in said, contents(out)) == (status, True, before)
    assert printed.startswith(answer(FRAME))


@pytest.mark.parametrize("stage", ["_streamed", "_write_streamed"])
def test_a_file_that_grows_between_passes_is_noticed(run, table, tmp_path, monkeypatch, stage):
    original = getattr(commands, stage)

    def after_growing(*arguments):
        FRAME[:3].to_csv(table, mode="a", header=False, index=False)
        return original(*arguments)

    monkeypatch.setattr(commands, stage, after_growing)
    status, _out, said = run("fit", table, "--stream", "--out", tmp_path / "out")
    assert (status, "changed while" in said) == (1, True)
    assert not list(tmp_path.glob("out/*"))


def test_a_browser_that_fails_costs_only_the_pictures(run, table, tmp_path, monkeypatch):
    def fail(**_options):
        raise TimeoutError

    monkeypatch.setattr(pictures, "has_browser", lambda: True)
    monkeypatch.setattr("kaleido.Kaleido", fail)
    status, out, err = run("fit", table, "--out", tmp_path / "out")
    assert (status, out.startswith(answer(FRAME)), "could not draw" in err) == (0, True, True)
    assert (tmp_path / "out" / "thesis.docx").exists()


def test_figures_have_the_size_and_style_that_were_asked_for(
    run, table, tmp_path, chromium_program
):
    style = {"export": {"width": 183, "words": [{"chart": "scree", "title": "<b>Soil"}]}}
    (tmp_path / "mine.json").write_text(json.dumps(style))
    flags = "--width 89 --font-size 6 --dpi 300 --greyscale --format svg --format tiff --format pdf"
    out = tmp_path / "out"
    assert (
        run("fit", table, "--out", out, "--style", tmp_path / "mine.json", *flags.split())[0] == 0
    )

    svg = ElementTree.parse(out / "scree.svg").getroot()
    assert (svg.get("width"), "<b>Soil" in "".join(svg.itertext())) == ("89mm", True)
    tick = svg.find(".//{*}g[@class='ytick']/{*}text").get("style")
    pixels = float(re.search(r"font-size: ([\d.]+)px", tick)[1])
    points = pixels / float(svg.get("viewBox").split()[2]) * 89 / 25.4 * 72
    assert points == pytest.approx(6, abs=0.02)
    with Image.open(out / "projection.tiff") as image:
        assert (image.width, image.info["dpi"]) == (round(89 / 25.4 * 300), (300, 300))
        assert np.ptp(np.asarray(image), axis=2).max() == 0
    page = re.search(rb"/MediaBox \[0 0 ([\d.]+)", (out / "scree.pdf").read_bytes())
    assert float(page[1]) / 72 * 25.4 == pytest.approx(89, abs=0.5)


def test_project_lists_every_row_and_replaces_only_its_own_file(run, table, tmp_path):
    run("fit", table, "--stream", "--out", tmp_path / "out")
    FRAME.assign(**{name: FRAME[name].drop(2) for name in ("m0", "m1", "m2")}).to_csv(
        table, index=False
    )
    command = "project", tmp_path / "out" / "model.json", table, "--out", tmp_path / "placed.csv"
    assert "1 could not be placed" in run(*command)[2]
    assert run(*command)[0] == 0
    placed = pd.read_csv(tmp_path / "placed.csv")
    assert placed["name"].tolist() == FRAME["name"].tolist()
    assert placed.index[placed["Unlike the fit"] == "not placed"].tolist() == [2]
    (tmp_path / "placed.csv").write_text("mine")
    assert (run(*command)[0], (tmp_path / "placed.csv").read_text()) == (1, "mine")


def test_a_model_of_few_rows_does_not_call_new_rows_ordinary(run, table, tmp_path):
    FRAME[:4].to_csv(tmp_path / "few.csv", index=False)
    assert (
        "share it only"
        in run("fit", tmp_path / "few.csv", "--stream", "--out", tmp_path / "out")[2]
    )
    _status, placed, said = run("project", tmp_path / "out" / "model.json", table)
    assert set(pd.read_csv(io.StringIO(placed))["Unlike the fit"]) == {"cannot tell"}
    assert said.startswith("50 of 50 new rows were placed")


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


def test_a_small_table_is_answered_without_the_libraries_that_are_slow_to_load():
    slow = "{'scipy', 'sklearn', 'numba', 'plotly.basedatatypes', 'docx', 'jinja2', 'streamlit'}"
    fit = "from pca_lens.__main__ import run; sys.argv += ['fit', 'data/apartments.csv']; run()"
    code = f"import sys; {fit}; print({slow} & set(sys.modules))"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT)
    assert printed.startswith(b"3 of 5 components")
    assert printed.splitlines()[-1] == b"set()"


def test_the_drawing_library_does_not_see_the_commands_flags():
    code = "from pca_lens.present.exports import pictures; pictures.has_browser(); import sys"
    command = [sys.executable, "-c", f"{code}; print(sys.argv[1:])", "--log"]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == "['--log']\n"
