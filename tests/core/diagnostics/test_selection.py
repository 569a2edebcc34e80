import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from pca_core import InputError, Settings, analyze
from pca_core.diagnostics import describe_row, describe_selection, nearest_rows
from pca_lens.present.selection_words import contrast_sentence, place_sentence, quality_sentence
from pca_lens.present.translator import Translator
from tests.lens.tables import factors, scores_of

_ = Translator()


def standardized(frame):
    return (frame - frame.mean()) / frame.std()


@pytest.mark.parametrize("others", [None, range(30, 45)])
def test_differences_are_of_measured_cells_in_standard_deviations(others):
    frame = factors(60, 5)
    frame.iloc[[2, 40], 1] = np.nan
    analysis = analyze(frame, Settings(missing="mean", standardize=False))
    rest = frame[10:] if others is None else frame.loc[others]
    expected = (frame[:10].mean() - rest.mean()) / frame.fillna(frame.mean()).std()
    found = describe_selection(analysis, range(10), others).differences
    pd.testing.assert_series_equal(found, expected.sort_values(key=lambda gaps: -gaps.abs()))


def test_rows_that_were_left_out_can_be_described_and_all_rows_cannot():
    frame = factors(40, 4)
    analysis = analyze(frame, Settings(left_out_rows=(0, 1)))
    expected = (frame[:3].mean() - frame[3:].mean()) / frame[2:].std()
    found = describe_selection(analysis, [0, 1, 2]).differences
    np.testing.assert_allclose(found[expected.index], expected)
    with pytest.raises(InputError, match="no other rows"):
        describe_selection(analysis, range(40))


def test_the_sentence_names_what_differs_and_the_group_in_excess_not_the_commonest():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)), columns=["a", "b", "c"])
    frame.loc[:99, ["a", "b"]] += [3, -2]
    frame["region"] = ["South"] * 80 + ["North"] * 290 + ["South"] * 30
    frame["kind"] = np.resize(["common"] * 9 + ["rare"], 400)
    analysis = analyze(frame)
    assert contrast_sentence(describe_selection(analysis, range(100)), _) == (
        "Higher in a; lower in b. 80% are South (region), against 10% of the others."
    )
    north = describe_selection(analysis, np.flatnonzero(frame["region"] == "North"))
    assert contrast_sentence(north, _).endswith(
        " 100% are North (region), against 0% of the others."
    )
    assert contrast_sentence(describe_selection(analysis, range(1, 400, 4)), _) == (
        "No column differs by as much as half a standard deviation."
    )


def test_higher_is_said_of_a_reversed_item_as_the_file_has_it():
    answers = np.random.default_rng(1).integers(1, 6, (90, 4)).astype(float)
    frame = pd.DataFrame(answers, columns=["A1", "A2", "A3", "A4"])
    analysis = analyze(frame, Settings(reverse=("A2",)))
    contrast = describe_selection(analysis, np.flatnonzero(frame["A2"] == 5))
    assert contrast_sentence(contrast, _).startswith("Higher in A2")


@pytest.mark.parametrize("rotate", [None, "promax"])
def test_neighbours_are_nearest_on_the_kept_components(rotate):
    frame = factors(80, 6)
    scores = scores_of(frame)[:, :3]
    distances, rows = NearestNeighbors().fit(scores).kneighbors(scores[[9]], 6)
    on_screen = NearestNeighbors().fit(scores[:, :2]).kneighbors(scores[[9], :2], 6)[1]
    found = nearest_rows(analyze(frame, Settings(keep=3, rotate=rotate)), 9)
    assert found.index.tolist() == rows[0, 1:].tolist() != on_screen[0, 1:].tolist()
    np.testing.assert_allclose(found, distances[0, 1:])


def test_a_rows_parts_sum_to_its_scores_and_its_quality_is_cos2():
    frame = factors(50, 5)
    fitted, row = PCA(svd_solver="full").fit(standardized(frame)), standardized(frame).loc[4]
    scores = fitted.transform(row.to_frame().T)[0]
    profile = describe_row(analyze(frame), 4, (0, 2))
    np.testing.assert_allclose(profile.parts, (row.to_numpy() * fitted.components_[[0, 2]]).T)
    np.testing.assert_allclose(profile.deviations[row.index], row)
    cos2 = (scores[[0, 2]] ** 2).sum() / (row**2).sum()
    assert f"{cos2:.1%}" in quality_sentence(profile, _)
    rotated = analyze(frame, Settings(keep=2, rotate="promax", flipped_axes=(2,)))
    np.testing.assert_allclose(describe_row(rotated, 4).parts.sum(), rotated.scores(2)[4])


def test_a_rows_place_is_put_down_to_the_columns_that_push_it_there():
    size = np.linspace(-2, 2, 41)
    noise = np.random.default_rng(0).normal(size=(41, 4)) * [0.05, 0.4, 0.5, 1]
    frame = pd.DataFrame(size[:, None] * [1, 1, -1, 0] + noise, columns=["a", "b", "c", "d"])
    frame.loc[20], frame.loc[0] = 0.0, [-2.0, 0.1, 3.0, 9.0]
    analysis = analyze(frame)
    assert place_sentence(describe_row(analysis, 20), "PC1", _) == "Near the middle of PC1."
    sentence = place_sentence(describe_row(analysis, 0), "PC1", _)
    assert ("high c" in sentence, "low a" in sentence, " b" in sentence) == (True, True, False)
    assert sentence.startswith("Low" if scores_of(frame)[0, 0] < 0 else "High")
