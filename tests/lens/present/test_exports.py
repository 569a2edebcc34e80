import csv
import io
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pca_core import Settings, analyze
from pca_lens.choices import View
from pca_lens.present.exports.files import export_files
from pca_lens.present.exports.gallery import Gallery
from pca_lens.present.exports.spreadsheets import SHEET_COLUMNS, workbook_bytes
from pca_lens.present.translator import Translator
from tests.lens.tables import TRICKY_COLUMNS, factors, labelled, shares, tricky


def files(frame, language="en", **settings):
    analysis = analyze(frame, Settings(**settings))
    return export_files(Gallery(analysis, View(), Translator(language)), "<b>table</b>.csv")


def cells(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def test_scores_keep_labels_and_accents_and_open_in_excel():
    data = files(labelled())["scores.csv"]()
    assert data.startswith(b"\xef\xbb\xbf")
    header, first = cells(data)[:2]
    assert (header[:5], first[:3]) == (
        ["Row", "name", "site", "PC1", "PC2"],
        ["1", "plot 1", "Huế"],
    )


def test_variance_matches_lapack():
    table = pd.read_csv(io.BytesIO(files(labelled())["variance.csv"]()))
    np.testing.assert_allclose(table["Share of variance"], shares(labelled()))


def test_with_every_component_the_rebuilt_table_is_the_table():
    table = pd.read_csv(io.BytesIO(files(labelled(), variance=1, log=True)["rebuilt.csv"]()))
    pd.testing.assert_frame_equal(table.drop(columns="Row"), labelled())


@pytest.mark.parametrize("name", ["scores.csv", "loadings.csv", "rebuilt.csv", "clean.csv"])
def test_in_csv_only_numbers_begin_like_formulas(name):
    found = [cell for row in cells(files(tricky())[name]()) for cell in row]
    assert any(cell.startswith("'=") for cell in found)
    assert all(np.isfinite(float(cell)) for cell in found if cell.startswith(tuple("=+-@")))


def test_the_workbook_has_text_numbers_and_no_formula():
    frame = tricky().assign(note="{=1+1}")
    workbook = openpyxl.load_workbook(io.BytesIO(files(frame)["results.xlsx"]()))
    assert workbook.sheetnames == ["Scores", "Loadings", "Variance", "Rebuilt table"]
    every = [cell for sheet in workbook for row in sheet for cell in row]
    assert {cell.data_type for cell in every} == {"s", "n"}
    assert not any(cell.hyperlink for cell in every)
    assert {*TRICKY_COLUMNS, "{=1+1}"} <= {cell.value for cell in every}
    assert any(cell.data_type == "n" and cell.value < 0 for cell in every)


def test_a_table_too_wide_for_a_sheet_is_not_cut_in_silence():
    data = workbook_bytes({"wide": pd.DataFrame(np.ones((1, SHEET_COLUMNS + 1)))}, Translator())
    assert "Use its CSV" in openpyxl.load_workbook(io.BytesIO(data))["wide"]["A1"].value


def test_the_report_says_everything_and_escapes_it():
    report = files(tricky())["report.html"]().decode()
    page = report[: report.index("<script>")]
    for part in ("components keep", "What the axes mean", "&lt;s&gt;flat", "divisor n − 1"):
        assert part in page
    assert not any(tag in page for tag in ("<b>", "<s>", "<i>", "<u>", "<a "))


def with_holes():
    frame = labelled(30, 5)
    frame.iloc[::3, 3] = np.nan
    frame.loc[:1, "name"] = ["NA", "plot 3"]
    return frame


CASES = {
    "standardized": (tricky(), "en", {}),
    "raw": (labelled(), "vi", {"standardize": False}),
    "logged and filled": (with_holes(), "en", {"log": ("m0",), "left_out_rows": (4,)}),
    "wide": (factors(6, 20), "en", {}),
    "tied signs": (factors(14, 2, seed=3), "en", {}),
    "two rows": (factors(2, 3), "en", {}),
}
SAVE = {
    "reproduce.py": '\nscores.to_csv("s.csv"); loadings.to_csv("l.csv")\n',
    "reproduce.R": '\nwrite.csv(scores, "s.csv"); write.csv(loadings, "l.csv")\n',
}


@pytest.mark.parametrize("script", SAVE)
@pytest.mark.parametrize("case", CASES)
def test_scripts_reproduce_the_numbers_with_their_signs(script, case, tmp_path, request):
    program = request.getfixturevalue("rscript") if script.endswith("R") else sys.executable
    frame, language, settings = CASES[case]
    made = files(frame, language, variance=1, **settings)
    assert not any(name.encode() in made[script]() for name in TRICKY_COLUMNS)
    (tmp_path / "clean.csv").write_bytes(made["clean.csv"]())
    (tmp_path / script).write_bytes(made[script]() + SAVE[script].encode())
    subprocess.run([program, script], cwd=tmp_path, check=True, capture_output=True)
    for theirs, ours in (("s.csv", "scores.csv"), ("l.csv", "loadings.csv")):
        expected = pd.read_csv(tmp_path / theirs).filter(regex=r"^PC\d")
        found = pd.read_csv(io.BytesIO(made[ours]())).filter(regex=r"^PC\d")
        np.testing.assert_allclose(found, expected, atol=1e-8)
