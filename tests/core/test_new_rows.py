"""New rows are read and prepared as the fitted ones were, or refused."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core import InputError, Settings, analyze, dump_model, load_model, project, read_table
from pca_core.fitted import privacy_notice
from tests.core.simulated import analysis_of, codes, noise, plane, table_of, with_holes

FRAME = pd.DataFrame(np.exp(plane(0, 30, 3)), columns=list("abc"))
RANDOM = np.random.default_rng(0)
SHOP = pd.DataFrame(
    {
        "price": RANDOM.integers(600, 9000, 40),
        "weight": RANDOM.integers(5, 60, 40),
        "rating": RANDOM.integers(10, 90, 40),
    }
)


def first_score(fitted, rows):
    """By LAPACK, up to the sign."""
    axis = np.linalg.eigh(fitted.corr())[1][:, -1]
    return np.abs(((rows - fitted.mean()) / fitted.std())[fitted.columns] @ axis)


def placed_every_way(analysis, data):
    saved = load_model(dump_model(analysis.saved_model()))
    yield analysis.transform(data, 1)[:, 0]
    yield project(saved, data).frame.PC1
    yield project(saved, read_table(data)).frame.PC1


def test_transform_takes_the_logarithm_and_matches_columns_by_name():
    analysis = analyze(FRAME, Settings(log=True))
    found = analysis.transform(FRAME[["c", "a", "b"]].assign(note="x"), 1)[:, 0]
    assert_allclose(np.abs(found), first_score(np.log(FRAME), np.log(FRAME)))


def test_the_bare_model_is_right_or_refuses():
    logged = analyze(FRAME, Settings(log=True)).model
    for call in (logged.transform, logged.inverse_transform):
        for rows in (FRAME, FRAME.to_numpy()):
            with pytest.raises(InputError, match=r"analysis\.transform"):
                call(rows)
    with pytest.raises(InputError, match=r"analysis\.transform"):
        logged.scores_of(FRAME)
    found = analyze(FRAME).model.transform(FRAME[["c", "a", "b"]], 1)[:, 0]
    assert_allclose(np.abs(found), first_score(FRAME, FRAME))


def test_transform_refuses_rather_than_lose_a_row():
    with pytest.raises(InputError, match=r"logarithm.*Row: 2"):
        analyze(FRAME, Settings(log=True)).transform(FRAME[:3].assign(a=[1, -1, 2]))


@pytest.mark.parametrize("policy", ["mean", "pca"])
def test_a_filled_table_comes_back_to_its_own_scores(policy):
    values = with_holes(plane(0, 40, 8), 0.1)
    analysis = analysis_of(values, missing=policy)
    assert_allclose(analysis.transform(analysis.table), analysis.scores(), atol=1e-12)


@pytest.mark.parametrize(
    ("line", "price"),
    [("4.500;20;50", 4500), ("4.5;20;50", 4.5), ("4.500,5;20;50", 4500.5), ("4,500;20;50", 4500)],
)
def test_the_stored_number_format_holds_unless_the_cell_says_otherwise(line, price):
    written = SHOP.assign(price=[f"{it:,}".replace(",", ".") for it in SHOP.price])
    analysis = analyze(read_table(written.to_csv(index=False, sep=";").encode()))
    expected = first_score(SHOP, pd.DataFrame({"price": [price], "weight": 20, "rating": 50}))
    for found in placed_every_way(analysis, f"price;weight;rating\n{line}\n".encode()):
        assert_allclose(np.abs(found), expected)


def test_a_price_of_999_within_the_fitted_range_is_a_price():
    analysis = analyze(read_table(SHOP.to_csv(index=False).encode()))
    rows = pd.DataFrame(
        {"price": [110, 120, 115, 105, 125, 999, 999], "weight": 20, "rating": range(50, 64, 2)}
    )
    for found in placed_every_way(analysis, rows.to_csv(index=False).encode()):
        assert_allclose(np.abs(found), first_score(SHOP, rows))


@pytest.mark.parametrize("line", ["900,{},50", "900,20,{}"])
def test_the_fitted_files_code_is_a_gap_in_any_column_of_a_lone_row(line):
    coded = SHOP.assign(weight=[-999, -999, *SHOP.weight[2:]])
    analysis = analyze(read_table(coded.to_csv(index=False).encode()))
    header = "price,weight,rating\n"
    blank = analysis.transform((header + line.format("")).encode(), 1)[:, 0]
    assert abs(blank[0]) < 3
    for found in placed_every_way(analysis, (header + line.format(-999)).encode()):
        assert_allclose(found, blank)


def test_one_spectrum_under_numeric_headers_is_placed():
    spectra = pd.DataFrame(
        plane(0, 20, 30).round(4), columns=[str(850 + 2 * at) for at in range(30)]
    )
    analysis = analyze(read_table(spectra.to_csv(index=False).encode()))
    for found in placed_every_way(analysis, spectra[:1].to_csv(index=False).encode()):
        assert_allclose(np.abs(found), first_score(spectra, spectra[:1]))


def test_new_rows_of_a_turned_table_may_come_either_way_round():
    frame = pd.DataFrame(plane(0, 8, 5).round(3), [f"s{at}" for at in range(8)], list("vwxyz"))
    analysis = analyze(read_table(frame.T.to_csv().encode(), transpose=True))
    for rows in (frame[:2], frame[:2].T):
        assert_allclose(
            np.abs(analysis.transform(rows.to_csv().encode(), 1)[:, 0]),
            first_score(frame, frame[:2]),
        )


def test_a_model_file_has_too_few_axes_to_rebuild_a_row():
    values = plane(0, 12, 200, scatter=1)
    saved = analysis_of(values, keep=2).saved_model()
    file = json.loads(dump_model(saved))
    axes = np.array(file["loadings"]) * np.array(file["spread"])[:, None]
    assert axes.shape == (200, 2)
    row = values[0] - file["mean"]
    best = axes @ np.linalg.lstsq(axes, row)[0]
    assert np.std(row - best) > 0.7
    assert (privacy_notice(12, 2).level, privacy_notice(500, 2).level) == ("doubt", "decided")


def test_a_model_file_says_nothing_of_other_columns():
    frame = FRAME.assign(
        **{"home address": [f"{at} Main St" for at in range(30)], "diagnosis": ["x", "y"] * 15}
    )
    frame.insert(0, "name", [f"person {at}" for at in range(30)])
    text = dump_model(
        analyze(
            read_table(frame.to_csv(index=False).encode(), roles={"diagnosis": "group"})
        ).saved_model()
    )
    assert not any(word in text for word in ("address", "diagnosis", "person"))


def test_left_out_rows_are_placed_without_shaping_the_axes():
    analysis = analyze(FRAME, Settings(left_out_rows=(4, 7)))
    rows, prepared = analysis.left_out_rows()
    assert rows.tolist() == [4, 7]
    expected = first_score(FRAME.drop(index=[4, 7]), FRAME.loc[[4, 7]])
    assert_allclose(np.abs(analysis.axes.scores(1, prepared)[:, 0]), expected)


@pytest.mark.parametrize(
    "change",
    [
        {"steps": [{"step": "run this"}]},
        {"steps": [{"step": "pareto", "divisors": [1, 2]}]},
        {"steps": [{"step": "varying", "dropped": ["c0"]}]},
        {"inputs": ["c0", "c1", "other"]},
        {"turn": [[1, 1], [1, 1]]},
        {"loadings": [[1], [0], [0]]},
    ],
)
def test_a_damaged_format_2_file_is_refused(change):
    file = json.loads(dump_model(analysis_of(noise(0, 20, 3), keep=2).saved_model()))
    assert (
        codes(project(load_model(json.dumps(file)), FRAME.set_axis(file["inputs"], axis=1))) == []
    )
    with pytest.raises(InputError, match="damaged"):
        load_model(json.dumps(file | change))


SPECTRA = pd.DataFrame(plane(1, 30, 25).round(4), columns=[str(400 + 2 * at) for at in range(25)])


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("in_columns", [False, True])
@pytest.mark.parametrize("ending", ["", ".0"])
def test_a_few_new_spectra_are_placed_however_they_are_saved(count, in_columns, ending):
    new = SPECTRA[:count].rename(index="s{}".format)
    saved = new.add_suffix(ending)
    data = (saved.T.rename_axis("Wavelength") if in_columns else saved).to_csv().encode()
    found = analyze(SPECTRA).transform(data, 1)[:, 0]
    assert_allclose(np.abs(found), first_score(SPECTRA, new))


def test_another_wavelength_is_not_taken_for_a_fitted_one():
    with pytest.raises(InputError, match="lacks: 400"):
        analyze(SPECTRA).transform(SPECTRA.rename(columns={"400": "400.5"}))


@pytest.mark.parametrize(
    ("cells", "gaps"), [("900,-999,50", 1), ("900,9999,50", 1), ("999,20,99", 0)]
)
def test_a_lone_new_row_is_searched_for_codes_by_the_fitted_range(cells, gaps):
    saved = analyze(read_table(SHOP.to_csv(index=False).encode())).saved_model()
    placed = project(saved, f"price,weight,rating\n{cells}\n".encode())
    assert placed.table.frame.isna().to_numpy().sum() == gaps


def test_rows_without_names_are_refused():
    with pytest.raises(InputError, match="matched by name"):
        analyze(FRAME).transform(FRAME.to_numpy())


def test_a_zero_in_a_new_row_is_replaced_even_if_the_fitted_rows_had_none():
    values = np.exp(plane(0, 30, 4))
    analysis = analysis_of(values, log=True, replace_zeros=True)
    saved = load_model(dump_model(analysis.saved_model()))
    new = np.array([values[0], values[0]])
    new[:, 1] = 0, values[:, 1].min() / 2
    placed = project(saved, table_of(new)).frame
    assert placed.iloc[0, :2].tolist() == pytest.approx(placed.iloc[1, :2].tolist())
    assert "zeros_replaced" not in [notice.code for notice in analysis.notices]
