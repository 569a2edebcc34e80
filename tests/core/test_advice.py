"""The net under the reader's rules: where it must speak, and look-alikes where it must not."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pca_core import Settings, analyze
from pca_core.tables import Doubt
from tests.core.simulated import analysis_of, blocks, codes, noise, notice, plane, table_of

SIZES = 50 + 5 * plane(0, 60, 5)


def mended(analysis, code):
    changes = notice(analysis, code).remedy.settings
    return analyze(analysis.table, replace(analysis.settings, **changes))


@pytest.mark.parametrize(
    ("rows", "column", "value"),
    [([7], slice(None), SIZES.sum(axis=0)), ([7], 2, 10 * SIZES[7, 2]), ([7, 20, 31], 0, 8888)],
    ids=["total", "slipped decimal", "code"],
)
def test_rows_that_make_a_component_are_named_with_their_share(rows, column, value):
    values = SIZES.copy()
    values[rows, column] = value
    analysis = analysis_of(values)
    said = notice(analysis, "few_rows_dominate")
    assert sorted(map(int, said.values["rows"])) == [row + 1 for row in rows]
    left = np.linalg.svd((values - values.mean(axis=0)) / values.std(axis=0))[0]
    share = (left[rows, int(said.values["component"][2:]) - 1] ** 2).sum()
    assert (said.level, said.values["share"]) == ("doubt", pytest.approx(share))
    assert "few_rows_dominate" not in codes(mended(analysis, "few_rows_dominate"))


def test_a_small_group_a_rare_yes_and_a_long_tail_are_no_artefacts():
    group = SIZES + 200 * (np.arange(60) < 10)[:, None]
    rare = np.column_stack([SIZES[:, :2], np.arange(60) == 3])
    tails = [np.exp(0.8 * plane(seed, 60, 5, 1) / 2) for seed in range(10)]
    small = [noise(seed, 8, 5) for seed in range(30)]
    fired = [
        "few_rows_dominate" in codes(analysis_of(values))
        for values in (group, rare, *tails, *small)
    ]
    assert not any(fired)


def test_a_first_component_of_dilution_is_named():
    values = np.exp(0.15 * noise(0, 40, 30) + 0.6 * noise(1, 40, 1) + noise(2, 1, 30))
    analysis = analysis_of(values)
    left = np.linalg.svd((values - values.mean(axis=0)) / values.std(axis=0))[0]
    expected = abs(np.corrcoef(left[:, 0], values.sum(axis=1))[0, 1])
    assert notice(analysis, "only_row_totals").values["correlation"] == round(expected, 3)
    assert "only_row_totals" not in codes(mended(analysis, "only_row_totals"))


def test_overall_size_and_a_questionnaires_general_factor_are_no_dilution():
    answers = (3 + blocks(0, 100, [25])).round().clip(1, 5)
    for values in answers, 50 + blocks(0, 100, [6]), 50 + plane(0, 100, 30):
        assert "only_row_totals" not in codes(analysis_of(values))


def test_a_column_that_sums_others_is_named_even_when_rounded():
    values = np.column_stack([SIZES.round(1), SIZES[:, 1:4].sum(axis=1).round(1)])
    analysis = analyze(pd.DataFrame(values).add_prefix("c"))
    assert analysis.table.schema.doubts == (Doubt("c5", "total", ("c1", "c2", "c3")),)
    assert mended(analysis, "doubtful_columns").matrix.columns == ("c0", "c1", "c2", "c3", "c4")


@pytest.mark.parametrize(
    "extra",
    [SIZES[:, 0] * 2.54, SIZES[:, :2] @ [1, 2], SIZES[:, :2].sum(axis=1) + noise(0, 60, 1)[:, 0]],
    ids=["another unit", "weighted", "nearly"],
)
def test_other_relations_are_no_sums(extra):
    doubts = analyze(pd.DataFrame(np.column_stack([SIZES, extra]))).table.schema.doubts
    assert "total" not in [doubt.kind for doubt in doubts]


def core_area(values):
    """The share of the first plane that the middle 80% take up, by NumPy's SVD."""
    scores = np.linalg.svd((values - values.mean(axis=0)) / values.std(axis=0), False)[0][:, :2]
    return np.prod(np.ptp(np.quantile(scores, [0.1, 0.9], axis=0), axis=0) / np.ptp(scores, axis=0))


@pytest.mark.parametrize("zeros", [0, 15])
def test_tails_that_squash_the_projection_are_a_doubt_which_its_remedy_ends(zeros):
    amounts = np.exp(1.5 * blocks(0, 150, [3, 3]))
    amounts[np.argsort(amounts[:, 0])[:zeros], 0] = 0
    children = np.arange(150) % 4
    analysis = analysis_of(np.column_stack([amounts, children]))
    said = notice(analysis, "skewed")
    assert said.level == "doubt"
    assert len(said.text) < 150
    after = mended(analysis, "skewed").matrix.values
    assert core_area(analysis.matrix.values) < 0.03 < 0.15 < core_area(after)
    assert (after[:, -1] == children).all()


def test_a_skewed_column_is_no_doubt_if_the_cloud_is_wide_or_a_typo_squashes_it():
    values = np.column_stack([50 + blocks(0, 150, [4, 4]), np.exp(noise(1, 150, 1))])
    assert notice(analysis_of(values), "skewed").level == "decided"
    values[3, :4] = 500
    assert core_area(values) < 0.03
    assert notice(analysis_of(values), "skewed").level == "decided"


def test_rows_that_mix_units_are_not_to_be_normalized_nor_are_series_of_years():
    values = np.exp(0.15 * noise(0, 40, 30) + 0.6 * noise(1, 40, 1) + noise(2, 1, 30))
    years = pd.DataFrame(values, columns=[str(1990 + year) for year in range(30)])
    assert "only_row_totals" not in codes(analyze(years))
    values[:, :2] = [7, 1.2] + [0.2, 0.02] * noise(3, 40, 2)
    assert "only_row_totals" not in codes(analysis_of(values))


def test_a_shared_baseline_is_still_a_rows_total():
    values = 0.1 * noise(0, 40, 30) + noise(1, 40, 1) + np.geomspace(5, 200, 30)
    assert "only_row_totals" in codes(analysis_of(values))


@pytest.mark.parametrize(("powers", "doubted"), [([0, 1, 6, 10], True), ([4, 5, 6, 8], False)])
def test_rows_in_different_units_are_a_doubt_and_large_and_small_countries_are_not(powers, doubted):
    values = (10 + noise(0, 80, 8)) * 10.0 ** np.repeat(powers, 20)[:, None]
    analysis = analysis_of(values)
    assert ("rows_in_mixed_units" in codes(analysis)) == doubted
    if doubted:
        assert mended(analysis, "rows_in_mixed_units").model.explained[0] < 0.3


def test_a_row_that_shares_its_name_is_also_given_its_number():
    values = SIZES.copy()
    values[[3, 9], 0] = np.nan
    names = ["ford", *(f"car {row}" for row in range(1, 60))]
    names[9] = "ford"
    analysis = analyze(table_of(values, name=("label", names)))
    assert notice(analysis, "missing_rows_dropped").values["rows"] == ("car 3", "ford (#10)")


def test_a_typo_is_doubted_beside_categories_and_a_rare_level_is_not():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(50, 4, (150, 3)), columns=["a", "b", "c"])
    frame["kind"] = [*random.choice(list("pqrstu"), 149), "rare"]

    def doubts():
        notices = analyze(frame, Settings(categories=True)).notices
        return [notice for notice in notices if notice.code == "few_rows_dominate"]

    assert not doubts()
    frame.loc[7, "b"] *= 10
    (doubt,) = doubts()
    assert (doubt.values["column"], doubt.remedy.settings) == ("b", {"left_out_rows": (7,)})
