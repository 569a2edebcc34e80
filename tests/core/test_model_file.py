import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core.fitted import dump_model, load_model, project
from pca_core.notices import InputError
from pca_core.tables import read_table
from tests.core.simulated import analysis_of, codes, noise, notice, plane, table_of, with_holes

# R's `trees`, standardized, with the logarithm of Volume.
FORMAT_1 = (Path(__file__).parents[1] / "fixtures" / "format-1" / "model.json").read_bytes()
TREES = load_model(FORMAT_1)
NEW_TREES = b"Girth,Height,Volume\n12,75,22\n9,85,14\n20,76,12\n"
# predict(prcomp(transform(trees, Volume = log(Volume)), scale. = TRUE), new), with our signs.
FROM_R = [
    [-0.5330627155687, 0.1310262917553, 0.1481337535445, 0.0007526953446115],
    [-0.8640789437536, 2.1187040422511, 8.6241773205177, 0.0421307622790429],
    [0.3528392833614, -0.6242901761854, 0.7731992283446, 6.3556252161507274],
]
NUMBERS = ["PC1", "PC2", "t2", "q"]


def saved_model(values, **settings):
    return load_model(dump_model(analysis_of(values, **settings).saved_model()))


def test_a_format_1_file_places_new_rows_where_r_does():
    frame = project(TREES, read_table(NEW_TREES)).frame
    assert_allclose(frame[NUMBERS], FROM_R, rtol=1e-10)
    assert frame.unlike[[0, 2]].tolist() == [False, True]


@pytest.mark.parametrize("standardize", [True, False])
def test_fitted_rows_return_to_their_scores(standardize):
    values = np.exp(plane(0, 30, 5))
    analysis = analysis_of(values, standardize=standardize, log=("c1",), variance=0.1)
    frame = project(load_model(dump_model(analysis.saved_model())), table_of(values)).frame
    assert frame.columns.tolist() == [*NUMBERS, "unlike"]
    assert_allclose(frame[["PC1", "PC2"]], analysis.scores(2), atol=1e-12)


def test_the_file_holds_no_row():
    values = plane(0, 50, 3)
    text = dump_model(analysis_of(values).saved_model())
    assert not any(repr(cell) in text for cell in values.ravel().tolist())


def test_a_single_row_is_matched_by_name_in_any_order():
    frame = project(TREES, read_table(b"Volume;note;Height;Girth\n22,0;tall;75;12,0\n")).frame
    assert_allclose(frame[NUMBERS], FROM_R[:1])


@pytest.mark.parametrize("role", ["label", "group", "date", "supplementary", "ignored"])
def test_the_role_that_a_column_was_given_does_not_matter(role):
    table = read_table(
        NEW_TREES.replace(b",", b";").replace(b"75", b"75,0"), roles={"Height": role}
    )
    assert_allclose(project(TREES, table).frame[NUMBERS], FROM_R)


def test_a_column_that_looks_like_row_numbers_is_used_and_not_called_unused():
    values = np.column_stack([np.arange(1, 21), plane(0, 20, 3)])
    table = read_table(table_of(values).frame.to_csv(index=False).encode())
    assert table.roles["c0"] != "measurement"
    placed = project(saved_model(values), table)
    assert_allclose(placed.frame.PC1, analysis_of(values).scores(1)[:, 0])
    assert placed.notices == ()


def test_words_in_a_short_column_are_missing_cells():
    placed = project(TREES, read_table(b"Girth,Height,Volume\n12,75,22\n9,broken,14\n9,lost,14\n"))
    assert_allclose(placed.frame[NUMBERS].loc[0], FROM_R[0])
    assert notice(placed, "new_rows_estimated").text.endswith("in Height. Rows: 2 and 3.")


def test_a_missing_column_is_refused_by_name():
    with pytest.raises(InputError, match="lacks: Height and Volume"):
        project(TREES, pd.DataFrame({"Girth": [12.0]}))


def test_every_row_is_placed_or_named():
    rows = {"ash": [12, 75, 22], "elm": [9, None, 14], "fir": [None, None, 9], "oak": [9, 70, 0]}
    placed = project(TREES, pd.DataFrame(rows, index=list(TREES.columns), dtype=float).T)
    assert placed.frame.index.tolist() == [0, 1]
    assert placed.frame.notna().all(axis=None)
    assert {said.code: said.values["rows"] for said in placed.notices} == {
        "new_rows_estimated": ("elm",),
        "new_rows_sparse": ("fir",),
        "new_rows_refused": ("oak",),
    }
    with pytest.raises(InputError, match=r"logarithm .*Volume"):
        project(TREES, read_table(b"Girth,Height,Volume\n12,75,-1\n"))


def test_a_row_with_a_gap_lands_on_the_regression_estimate():
    values = plane(0, 50, 4)
    saved, complete = saved_model(values, variance=1), np.array([[0.0, 1.0, -1.0, 0.5]])
    slopes = np.linalg.lstsq(np.column_stack([np.ones(50), values[:, 1:]]), values[:, 0])[0]
    complete[0, 0] = slopes @ [1, *complete[0, 1:]]
    gappy = project(saved, table_of(complete * [np.nan, 1, 1, 1])).frame
    assert_allclose(gappy[["PC1", "PC2"]], saved.fit.model.transform(complete, 2))


@pytest.mark.parametrize("make", [noise, plane])
@pytest.mark.parametrize(
    ("rows", "columns", "tables", "missing"),
    [(15, 4, 60, 0), (200, 5, 15, 0), (30, 200, 25, 0), (60, 5, 15, 0.1)],
)
def test_about_one_ordinary_new_row_in_twenty_is_flagged(make, rows, columns, tables, missing):
    flagged = []
    for seed in range(tables):
        values = make(seed, rows + 100, columns)
        saved = saved_model(with_holes(values[:rows], missing, seed), variance=0.7, missing="pca")
        flagged.append(project(saved, table_of(values[rows:])).frame.unlike.mean())
    assert 0.02 <= np.mean(flagged) <= 0.09


def test_odd_rows_are_flagged_even_when_a_gross_row_was_fitted():
    values = plane(0, 41, 100, scatter=0.1)
    values[3] += 30 * noise(1, 1, 100)[0]
    new = [values[40] + noise(2, 1, 100)[0], 30 * values[40]]
    assert project(saved_model(values[:40], variance=0.999), table_of(new)).frame.unlike.all()


def test_a_total_that_holds_is_ordinary_and_one_that_fails_is_not():
    values = noise(0, 60, 3) @ np.column_stack([np.eye(3), np.ones(3)])
    saved = saved_model(values, variance=1)
    frame = project(saved, table_of([[0.1, 0.2, 0.3, 0.6], [0.1, 0.2, 0.3, 0.61]])).frame
    assert frame.unlike.tolist() == [False, True]


@pytest.mark.parametrize("rows", [2, 3])
def test_a_model_of_a_few_rows_places_but_says_it_cannot_judge(rows):
    placed = project(saved_model(noise(0, rows, 4)), table_of(with_holes(noise(1, 5, 4), 0.1)))
    assert "new_rows_no_limits" in codes(placed)
    assert placed.frame.notna().all(axis=None)
    assert not placed.frame.unlike.any()


def refusal_code(data):
    with pytest.raises(InputError) as caught:
        load_model(data)
    return caught.value.notice.code


@pytest.mark.parametrize(
    "data", [b"", NEW_TREES, b"\xff\x00\xfe", "[]", '{"a": 1}', FORMAT_1[:-40]]
)
def test_another_kind_of_file_or_a_cut_one_is_refused(data):
    assert refusal_code(data) == "not_a_model"


def test_a_newer_format_asks_for_an_update():
    assert refusal_code(json.dumps({"kind": "pca-lens-model", "format": 3})) == "model_newer"


@pytest.mark.parametrize(
    "change",
    [
        {"format": "1"},
        {"kept": 4},
        {"kept": 1.5},
        {"mean": [1, 2]},
        {"mean": [1, None, 2]},
        {"spread": [1, 0, 1]},
        {"eigenvalues": 3},
        {"loadings": [[1, 1, 1]] * 3},
        {"loadings": [[1], [1, 2]]},
        {"columns": ["Volume"] * 3},
        {"logged": ["Age"]},
        {"standardized": "no"},
        {"q_limit": "1"},
        {"t2_limit": float("nan")},
    ],
)
def test_a_damaged_file_is_refused(change):
    assert refusal_code(json.dumps(json.loads(FORMAT_1) | change)) == "model_damaged"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_still_opens(encoding):
    assert load_model(FORMAT_1.decode().encode(encoding)).columns == ("Girth", "Height", "Volume")


def test_a_format_2_file_reads_and_places_new_rows_as_r_does():
    """Twelve trees, with thousands marked by points, a logarithm and a category of two levels."""
    saved = load_model((Path(__file__).parents[1] / "fixtures/format-2/model.json").read_bytes())
    frame = project(saved, b"Girth;Height;Volume;soil\n10,2;77;1.500;sand\n").frame
    assert_allclose(frame[["PC1", "PC2"]].abs(), [[0.127095854124, 0.779547815894]], rtol=1e-9)
    assert saved.axes.flipped == (2,)
