import numpy as np
import pandas as pd
import pytest

from pca_core import Settings, analyze
from pca_core.fitted import Limits
from pca_core.teaching.lessons import column_pair
from pca_lens.present import lessons, sentences, verdicts
from pca_lens.present.methods import methods
from pca_lens.present.translator import Translator
from tests.lens.tables import factors, sample

ENGLISH = Translator()


@pytest.mark.parametrize(
    ("standardize", "target", "expected"),
    [
        (True, 0.9, "3 of 5 components keep 98.0% of the variance"),
        (True, 0.8, "2 of 5 components keep 80.6% of the variance"),
        (False, 0.9, "1 of 5 components keeps 97.9% of the variance"),
    ],
)
def test_the_answer_for_the_reference_apartments(standardize, target, expected):
    axes = sample("apartments", standardize=standardize).with_variance(target).axes
    assert sentences.headline(axes, ENGLISH) == expected


def test_meaning_says_which_columns_pull_which_way():
    rng = np.random.default_rng(0)
    size = rng.normal(size=200)
    noisy = {name: sign * size + spread * rng.normal(size=200) for name, sign, spread in [
        ("up", 1, 0.05), ("down", -1, 0.6), ("along", 1, 0.4), ("apart", 0, 1)]}  # fmt: skip
    analysis = analyze(pd.DataFrame(noisy))
    said = sentences.axis_meaning(analysis.axes, 0, ENGLISH)
    assert said.startswith("Rises with up and along, and falls with down.")
    assert sentences.axis_meaning(analysis.axes, 1, ENGLISH).startswith("Follows apart")


def test_pure_noise_is_called_noise_whatever_the_target_keeps():
    analysis = analyze(
        pd.DataFrame(np.random.default_rng(1).normal(size=(12, 200))).add_prefix("g")
    )
    assert analysis.kept > 5
    said = verdicts.noise_verdict(analysis, analysis.noise_levels(), ENGLISH)
    assert said.startswith("No component rises above noise")


def test_chance_counts_both_limits():
    flags = pd.DataFrame({"t2_beyond": np.arange(200) < 3, "q_beyond": np.arange(200) < 5})
    said = verdicts.outlier_verdict(flags, 0.95, Limits(t2=6.0, q=1.0), ENGLISH)
    assert said == "5 of 200 rows lie beyond a 95% limit. Chance alone would put about 19.5 there."


def test_basis_and_methods_account_for_every_row_and_cell():
    frame = factors(30, 4)
    frame.iloc[[3, 4], 1] = np.nan
    frame.iloc[5] = np.nan
    analysis = analyze(frame, Settings(missing="mean", left_out_rows=(0,), log=("m2",)))
    assert sentences.input_summary(analysis, ENGLISH) == (
        "28 of 30 rows · 4 columns · standardized · log of 1 column · "
        "cells filled in: 2, rows affected: 2"
    )
    said = methods(analysis, ENGLISH)
    for fact in (
        "28 observations of 4 variables",
        "excluded by choice (n = 1) and for missing values (n = 1).",
        "logarithm was taken of m2",
        "variable's mean. The imputation concerned 2 missing cells in 2 of the observations.",
    ):
        assert fact in said


def test_pc1_is_written_out_and_flips():
    analysis = sample("apartments")
    written = [
        lessons.weighted_sum(analysis.axes, sign, ENGLISH).replace("\u00a0", " ").replace("*", "")
        for sign in (1, -1)
    ]
    assert written[0].startswith("PC1 = 0.567 × area (m²) + 0.557 × rooms − 0.112 × distance")
    assert written[1].startswith("PC1 = − 0.567 × area (m²) − 0.557 × rooms + 0.112 × distance")


def test_a_round_cloud_has_no_peak_to_claim():
    analysis = analyze(pd.DataFrame({"a": [1.5, 1.5, -1.5, -1.5], "b": [2.5, -2.5, 2.5, -2.5]}))
    assert "every angle" in lessons.peak(column_pair(analysis.axes, 0, 1), True, ENGLISH)


def test_equal_loadings_are_an_overall_level():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(30, 1)) + 0.1 * rng.normal(size=(30, 12)))
    said = sentences.axis_meaning(analyze(frame.add_prefix("m")).axes, 0, ENGLISH)
    assert said.startswith("Rises with all 12 columns")


def test_methods_name_every_logged_column():
    names = tuple(f"m{index}" for index in range(11))
    said = methods(analyze(factors(30, 12), Settings(log=names)), ENGLISH)
    assert f"taken of {', '.join(names[:-1])} and m10." in said


def test_a_flipped_axis_is_described_the_other_way():
    rng = np.random.default_rng(0)
    level = pd.DataFrame(rng.normal(size=(30, 1)) + 0.1 * rng.normal(size=(30, 12)))
    flipped = Settings(flipped_axes=(1,))
    for count, start in ((12, "Falls with all 12 columns"), (3, "Falls with m")):
        analysis = analyze(level.add_prefix("m").iloc[:, :count], flipped)
        assert sentences.axis_meaning(analysis.axes, 0, ENGLISH).startswith(start)
    raw = sample("apartments", standardize=False, flipped_axes=(1,))
    assert sentences.axis_meaning(raw.axes, 0, ENGLISH).startswith("Runs against area")


def test_an_axis_does_not_follow_a_column_that_it_hardly_correlates_with():
    rng = np.random.default_rng(0)
    size = rng.normal(size=100)
    frame = pd.DataFrame({"big": 5 * size, "small": size + 0.1 * rng.normal(size=100)})
    second = np.linalg.eigh(frame.cov())[1][:, 0]
    assert second[1] ** 2 > 0.9
    assert abs(np.corrcoef(frame @ second, frame["small"])[0, 1]) < 0.2
    said = sentences.axis_meaning(analyze(frame, Settings(standardize=False)).axes, 1, ENGLISH)
    assert abs(np.corrcoef(frame @ second, frame["big"])[0, 1]) < 0.01
    assert said == "Rises with small. That is for a given big."


def test_a_spectrum_is_described_by_its_bands():
    rng = np.random.default_rng(0)
    band = np.zeros(40)
    band[5:10], band[20:26] = 1.2, -1
    values = rng.normal(size=(30, 1)) * band + 0.01 * rng.normal(size=(30, 40))
    frame = pd.DataFrame(values, columns=[f"{400 + 10 * step} nm" for step in range(40)])
    said = sentences.axis_meaning(analyze(frame, Settings(standardize=False)).axes, 0, ENGLISH)
    assert said == "Rises with 450 nm to 490 nm, and falls with 600 nm to 650 nm."


def test_a_category_is_named_with_its_level_and_its_gap_is_one_cell():
    size = np.random.default_rng(0).normal(size=60)
    frame = pd.DataFrame({"income": size, "roof": np.where(size > 0, "tile", "grass")})
    frame.loc[3, "roof"] = None
    analysis = analyze(frame, Settings(categories=True, missing="mean"))
    assert sentences.axis_meaning(analysis.axes, 0, ENGLISH) == "Rises with income and roof (tile)."
    assert "cells filled in: 1, rows affected: 1" in sentences.input_summary(analysis, ENGLISH)


def test_long_questions_are_named_by_what_sets_them_apart():
    names = [f"How satisfied are you with the {it} of our service" for it in ("speed", "price")]
    said = sentences.axis_meaning(analyze(factors(30, 2, names=names)).axes, 0, ENGLISH)
    assert "…speed…" in said
    assert "satisfied" not in said


def test_after_promax_a_column_is_named_only_on_the_side_of_its_correlation():
    frame = factors(20, 3).drop(index=0, columns="m1")
    analysis = analyze(frame, Settings(standardize=False, keep=2, rotate="promax"))
    for index, scores in enumerate(analysis.scores().T):
        said = sentences.axis_meaning(analysis.axes, index, ENGLISH).lower()
        rising = said.split("falls")[0].split("against")[0]
        named = {
            name: r
            for name, r in frame.corrwith(pd.Series(scores, frame.index)).items()
            if name in said
        }
        assert named
        assert all((r > 0) == (name in rising) for name, r in named.items())
