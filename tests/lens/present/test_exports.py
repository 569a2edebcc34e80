import csv
import io
import json
import re
import zipfile
from dataclasses import replace
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image
from python_calamine import CalamineWorkbook

from pca_core import InputError, Settings, analyze
from pca_lens.choices import Views
from pca_lens.choices.export import ChartWords, ExportView
from pca_lens.present.exports import cell_text
from pca_lens.present.exports.csv_file import csv_bytes
from pca_lens.present.exports.files import ARCHIVE, Exports
from pca_lens.present.exports.gallery import Gallery
from pca_lens.present.exports.workbook import SHEET_COLUMNS, Sheet, workbook_bytes
from pca_lens.present.translator import Translator
from tests.lens.sharing.test_excerpt import shared
from tests.lens.tables import TRICKY_COLUMNS, factors, labelled, shares, tricky


def exports_of(frame, language="en", view=None, **settings):
    analysis = analyze(frame, Settings(**settings))
    return Exports(Gallery(analysis, view or Views(), Translator(language)), "<b>table</b>.csv")


def files(frame, *arguments, **settings):
    exports = exports_of(frame, *arguments, **settings)
    return {name: partial(exports.make, name) for name in exports.names}


def table_in(name, frame, **choices):
    return pd.read_csv(io.BytesIO(exports_of(frame, **choices).make(name)))


def by_svd(frame):
    """Standard scores of the numbers, and their U, S and V."""
    numbers = frame.select_dtypes("number")
    standard = ((numbers - numbers.mean()) / numbers.std()).to_numpy()
    return standard, *np.linalg.svd(standard, full_matrices=False)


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


def test_the_rebuilt_table_is_the_best_one_of_its_rank_in_the_tables_own_units():
    logs = np.log(labelled().select_dtypes("number"))
    _standard, u, s, v = by_svd(logs)
    expected = np.exp((u[:, :2] * s[:2]) @ v[:2] * logs.std().to_numpy() + logs.mean().to_numpy())
    found = table_in("rebuilt.csv", labelled(), keep=2, log=True)[logs.columns]
    np.testing.assert_allclose(found, expected)
    assert not np.allclose(found, np.exp(logs))


def test_scores_and_loadings_hold_a_dropped_component_that_is_on_screen():
    choices = {"view": Views().changed(x=1, y=4), "keep": 1}
    scores = table_in("scores.csv", labelled(), **choices)
    assert list(scores)[3:6] == list(table_in("loadings.csv", labelled(), **choices))[1:]
    _standard, u, s, _v = by_svd(labelled())
    np.testing.assert_allclose(scores["PC4"].abs(), np.abs(u[:, 3] * s[3]))


def test_columns_that_were_not_among_the_most_variable_do_not_swamp_the_scores():
    assert list(table_in("scores.csv", labelled(20, 60), top=10, keep=2))[1:] == [
        *("name", "site", "PC1", "PC2")
    ]


def test_results_stand_beside_the_whole_table_row_for_row():
    frame, view = labelled(), Views().changed(export=ExportView(distances=True))
    frame.loc[7, "m1"] = np.nan
    choices = {"keep": 2, "missing": "drop", "left_out_rows": (2,)}
    found = table_in("table-with-scores.csv", frame, view=view, **choices)
    pd.testing.assert_frame_equal(found[frame.columns], frame)
    assert found.drop(columns=frame.columns).loc[[2, 7]].isna().all(axis=None)

    found = found.drop(index=[2, 7])
    standard, u, s, _v = by_svd(frame.drop(index=[2, 7]))
    np.testing.assert_allclose(found["PC2 standardized"].abs(), np.abs(u[:, 1]) * np.sqrt(37))
    np.testing.assert_allclose(found["T²"], 37 * (u[:, :2] ** 2).sum(axis=1))
    np.testing.assert_allclose(found["Q"], ((u * s)[:, 2:] ** 2).sum(axis=1))
    np.testing.assert_allclose(found["cos² PC1"], (u[:, 0] * s[0]) ** 2 / (standard**2).sum(axis=1))


def test_one_kept_component_is_an_index_in_fifths_that_follows_a_flip():
    plain = table_in("table-with-scores.csv", labelled(), keep=1)
    flipped = table_in("scores.csv", labelled(), keep=1, flipped_axes=(1,))
    assert plain["Fifth"].tolist() == (pd.qcut(plain["PC1"], 5, labels=False) + 1).tolist()
    np.testing.assert_allclose(flipped["Index"], -plain["PC1"] / plain["PC1"].std())
    assert "Index" not in table_in("table-with-scores.csv", labelled(), keep=2)


def test_a_questionnaire_gets_its_scale_means():
    items = [f"{scale}{number}" for scale in ("CL", "GC") for number in (1, 2, 3)]
    frame = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (60, 6)), columns=items)
    found = table_in("table-with-scores.csv", frame, reverse=("CL2",))
    np.testing.assert_allclose(
        found["CL mean"], (frame["CL1"] + 6 - frame["CL2"] + frame["CL3"]) / 3
    )


def figure_of(name, frame=None, **style):
    view = Views().changed(colour="site", ellipses=True, export=ExportView(**style))
    gallery = exports_of(labelled() if frame is None else frame, view=view).gallery
    return json.loads(gallery.figure(name).json)


def test_a_figure_has_axis_lines_and_a_grid_only_when_asked():
    figure = figure_of("projection")
    axis = figure["layout"]["xaxis"]
    assert not any("zorder" in trace for trace in figure["data"])
    assert (axis["showline"], axis["ticks"], axis["showgrid"]) == (True, "outside", False)
    layout = figure_of("projection", grid=True, legend=False)["layout"]
    assert (layout["xaxis"]["showgrid"], layout["showlegend"]) == (True, False)


def test_words_and_labels_reach_their_own_chart_as_text():
    words = (ChartWords("projection", "<i>Soil", "Size", "Shape"),)
    style = {"words": words, "labelled_rows": (4,), "labelled_columns": ("m2",)}
    layout = figure_of("projection", **style)["layout"]
    titles = [part["title"]["text"] for part in (layout, layout["xaxis"], layout["yaxis"])]
    assert titles == ["&#60;i&#62;Soil", "Size", "Shape"]
    assert {it["text"] for it in layout["annotations"]} == {"", "plot 5", "m2"}
    assert "title" not in figure_of("scree", **style)["layout"]


def test_greyscale_leaves_alone_a_name_that_looks_like_a_colour():
    frame = labelled().replace("Huế", "rgb(255,0,0)")
    traces = figure_of("projection", frame, greyscale=True)["data"]
    assert "rgb(255,0,0)" in {trace.get("name") for trace in traces}


def test_a_picture_of_another_size_is_refused_unopened():
    exports, picture = exports_of(labelled()), io.BytesIO()
    Image.new("RGB", (10, 10)).save(picture, "png")
    with pytest.raises(InputError, match="could not draw"):
        replace(exports, drawings={("scree", "png"): picture.getvalue()}).make("scree.png")


def test_charts_of_clusters_and_steps_join_when_the_analysis_has_them():
    extra = {"dendrogram", "cluster-profiles", "rows-before", "rows-after", "residual"}
    assert not extra & set(exports_of(labelled()).gallery.names)
    spectra = factors(30, 24, names=[str(400 + 2 * at) for at in range(24)])
    view = Views().changed(clusters=2, picked_row=3)
    gallery = exports_of(spectra, view=view, normalize="snv", keep=2).gallery
    assert extra < set(gallery.names)
    assert all(json.loads(gallery.figure(name).json)["data"] for name in extra)
    assert json.loads(exports_of(labelled(), keep=1).gallery.figure("index").json)["data"]


def test_a_long_csv_has_one_header_and_can_be_stopped():
    frame, told = factors(60_000, 4), []
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(csv_bytes(frame, told.append))), frame)
    assert len(told) == 3


def test_the_archive_holds_every_file_and_reports_its_progress():
    exports, told = exports_of(labelled(), log=True), []
    names = zipfile.ZipFile(io.BytesIO(exports.make(ARCHIVE, told.append))).namelist()
    assert {"thesis.docx", "before-steps.csv", "style.json", "report.html"} < set(names)
    assert told == sorted(told)
    assert told[-1] == pytest.approx(1)


def test_the_workbook_rounds_what_it_shows_and_keeps_the_digits():
    frame = labelled()
    workbook = openpyxl.load_workbook(io.BytesIO(files(frame)["results.xlsx"]()))
    share, correlation = workbook["Variance"]["C2"], workbook["Correlations"]["B2"]
    assert (share.number_format, correlation.number_format) == ("0.0%", "#,##0.000")
    assert share.value == pytest.approx(shares(frame)[0], rel=1e-12)
    standard, u, _s, _v = by_svd(frame)
    assert abs(correlation.value) == pytest.approx(abs(np.corrcoef(standard[:, 0], u[:, 0])[0, 1]))


def test_small_numbers_are_not_shown_as_zeros():
    sheet = Sheet("small", pd.DataFrame({"a": [0.00234], "b": [1e-9]}), results=2)
    page = openpyxl.load_workbook(io.BytesIO(workbook_bytes([sheet], Translator())))["small"]
    assert [cell.number_format for cell in page[2]] == ["#,##0.00000", "0.00E+00"]


@pytest.mark.parametrize("level", [0.95, 0.99])
def test_the_report_uses_the_limit_that_is_on_screen(level):
    report = files(labelled(), view=Views().changed(level=level))["report.html"]().decode()
    assert f"beyond a {level:.0%} limit" in report


def test_the_report_says_what_was_left_out_before_anything_else():
    report = files(labelled(), left_out_rows=(3,), axis_names=("<i>size",))[
        "report.html"
    ]().decode()
    left_out = re.search(r"left out[^.<]*\b4\b", report).start()
    assert left_out < report.index("What the axes mean") < report.index("&lt;i&gt;size")


@pytest.mark.parametrize("name", ["scores.csv", "loadings.csv", "rebuilt.csv", "clean.csv"])
def test_in_csv_only_numbers_begin_like_formulas(name):
    found = [cell for row in cells(files(tricky())[name]()) for cell in row]
    assert any(cell.startswith("'=") for cell in found)
    assert all(np.isfinite(float(cell)) for cell in found if cell.startswith(tuple("=+-@")))


def test_the_workbook_has_text_numbers_and_no_formula():
    frame = tricky().assign(note="{=1+1}")
    workbook = openpyxl.load_workbook(io.BytesIO(files(frame)["results.xlsx"]()))
    assert workbook.sheetnames[:4] == ["Scores", "Loadings", "Variance", "Rebuilt table"]
    every = [cell for sheet in workbook for row in sheet for cell in row]
    assert {cell.data_type for cell in every} == {"s", "n"}
    assert not any(cell.hyperlink for cell in every)
    assert {*TRICKY_COLUMNS, "{=1+1}"} <= {cell.value for cell in every}
    assert any(cell.data_type == "n" and cell.value < 0 for cell in every)


def test_a_table_too_wide_for_a_sheet_is_not_cut_in_silence():
    data = workbook_bytes(
        [Sheet("wide", pd.DataFrame(np.ones((1, SHEET_COLUMNS + 1))))], Translator()
    )
    assert "Use its CSV" in openpyxl.load_workbook(io.BytesIO(data))["wide"]["A1"].value


def test_the_report_says_everything_and_escapes_it():
    report = files(tricky())["report.html"]().decode()
    page = report[: report.index("<script>")]
    for part in ("components keep", "What the axes mean", "&lt;s&gt;flat", "divisor n − 1"):
        assert part in page
    assert not any(tag in page for tag in ("<b>ta", "<s>", "<i>", "<u>", "<a "))


@pytest.mark.parametrize("is_on", [False, True])
def test_the_scree_plot_has_the_noise_line_only_when_it_is_on(is_on):
    gallery = exports_of(factors(), view=Views().changed(noise_line=is_on)).gallery
    gallery = replace(gallery, noise=gallery.own.noise_levels())
    assert ('"name":"Noise"' in gallery.figure("scree").json) == is_on


def test_csv_is_written_as_pandas_writes_it():
    frame = pd.DataFrame(
        {
            "a, b": ['say "hi"', None, "two\nlines"],
            "x": [1 / 3, np.nan, 1e-7],
            "y": [np.inf, 3.0, 1e22],
            "n": pd.array([1, None, 2**53 + 1], "Int64"),
            "yes": [True, False, True],
        }
    )
    for table in (frame, frame[["x"]], frame[["x", "y"]], frame[:0]):
        assert csv_bytes(table) == table.to_csv(index=False, lineterminator="\r\n").encode(
            "utf-8-sig"
        )


def test_a_recipients_scores_have_one_column_of_rows_with_the_senders_numbers():
    _, theirs, _ = shared(analyze(factors(30, 4), Settings(left_out_rows=(1,))))
    header, *rows = cells(Exports(Gallery(theirs, Views(), Translator()), "").make("scores.csv"))
    assert header[:2] == ["Row", "PC1"]
    assert [row[0] for row in rows[:3]] == ["1", "3", "4"]


def test_a_tables_own_column_called_row_keeps_its_name():
    frame = factors(30, 4).assign(Row=["front", "back"] * 15)
    header, first = cells(exports_of(frame).make("scores.csv"))[:2]
    assert (header[:2], first[:2]) == (["Row (2)", "Row"], ["1", "front"])


def test_a_single_cloud_gets_an_uncut_dendrogram():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 4))).add_prefix("m")
    gallery = exports_of(frame, view=Views().changed(question="clusters")).gallery
    assert "cluster-profiles" not in gallery.names
    assert not json.loads(gallery.figure("dendrogram").json)["layout"]["showlegend"]


def test_every_size_of_number_is_written_as_python_writes_it():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(400, 3)) * 10.0 ** rng.integers(-12, 15, (400, 3))
    frame = pd.DataFrame(np.c_[values, values.round() + 0]).add_prefix("x")
    frame.insert(2, "name", [f"r{row}" for row in range(400)])
    assert csv_bytes(frame).decode("utf-8-sig") == frame.to_csv(index=False, lineterminator="\r\n")


def test_a_workbook_gives_back_every_cell_in_its_place(monkeypatch):
    monkeypatch.setattr(cell_text, "BATCH_CELLS", 70)
    texts = [" a & <b> ", "<r><t>x</t></r>", "Huế\n2", "_x0041_", "bell\x07", "inf", "007", None]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 30))).add_prefix("x")
    frame.insert(1, "<r>n</r>", pd.array([*range(7), None], "Int64"))
    frame.insert(3, "text", texts)
    frame.loc[2, "x5"] = np.nan
    data = workbook_bytes([Sheet("all", frame, results=4)], Translator())
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    header, *rows = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert header == list(frame)
    assert rows == frame.astype(object).where(frame.notna(), "").to_numpy().tolist()


def test_an_infinite_number_is_an_error_cell():
    sheet = Sheet("far", pd.DataFrame({"a": [-np.inf, 2.5]}))
    page = openpyxl.load_workbook(io.BytesIO(workbook_bytes([sheet], Translator())))["far"]
    assert [(cell.data_type, cell.value) for cell in page["A"][1:]] == [("e", "#NUM!"), ("n", 2.5)]
