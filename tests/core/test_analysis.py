import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from pca_core.analysis import analyze
from pca_core.notices import Notice
from pca_core.settings import Settings
from tests.core.simulated import analysis_of, codes, noise, notice, plane, table_of

APARTMENTS = Path(__file__).parents[2] / "data" / "apartments.csv"


def test_a_frame_with_a_gap_gives_scikit_learns_answer_for_its_complete_rows():
    frame = pd.DataFrame(plane(0, 30, 4), columns=list("abcd"))
    frame.loc[3, "b"] = np.nan
    complete = frame.dropna()
    reference = PCA(svd_solver="full")
    scores = reference.fit_transform((complete - complete.mean()) / complete.std())
    analysis = analyze(frame.assign(kind=["x", "y"] * 15))
    assert_allclose(analysis.scores(), scores, atol=1e-10)
    assert_allclose(analysis.scores(2), scores[:, :2], atol=1e-10)

    summary = json.loads(json.dumps(analysis.to_dict(), allow_nan=False))
    assert (summary["rows_read"], summary["rows_used"]) == (30, 29)
    assert summary["columns"] == list("abcd")
    assert_allclose(summary["eigenvalues"], reference.explained_variance_)
    assert_allclose(summary["explained"], reference.explained_variance_ratio_)
    assert_allclose(summary["loadings"], reference.components_.T, atol=1e-10)
    assert summary["kept"] == np.argmax(reference.explained_variance_ratio_.cumsum() >= 0.9) + 1
    levels = {it["code"]: it["level"] for it in summary["notices"]}
    assert levels == {"missing_rows_dropped": "changed", "unused_text": "decided"}


def test_another_target_only_slices_the_same_fit():
    # The correlation is 0.6, so PC1 holds exactly 80%.
    analysis = analysis_of([[3, 1], [1, 3], [-3, -1], [-1, -3]])
    lower = analysis.with_variance(0.8)
    assert lower.model is analysis.model
    assert (analysis.kept, lower.kept) == (2, 1)
    assert lower.kept_share == pytest.approx(0.8)


def test_the_readers_notices_come_first():
    table = replace(table_of(noise(0, 9, 3)), notices=(Notice("read", "Read."),))
    assert codes(analyze(table, Settings(left_out_rows=(0,)))) == ["read", "rows_left_out"]


def test_the_raw_apartments_name_the_area_and_offer_to_standardize():
    frame = pd.read_csv(APARTMENTS)
    said = notice(analyze(frame, Settings(standardize=False)), "unit_dominates")
    variances = frame.var(numeric_only=True)
    assert said.values["column"] == variances.idxmax()
    assert said.values["share"] == pytest.approx(variances.max() / variances.sum())
    assert "unit_dominates" not in codes(analyze(frame, Settings(**said.remedy.settings)))


def test_columns_in_one_unit_get_no_advice_to_standardize():
    peak = np.exp(-(np.linspace(-8, 8, 200) ** 2))
    spectra = noise(0, 30, 1) * peak + 0.01 * noise(1, 30, 200)
    for values in spectra, noise(0, 100, 4) * [2, 1, 1, 1]:
        assert "unit_dominates" not in codes(analysis_of(values, standardize=False))


def test_a_logarithm_is_offered_only_where_it_is_allowed_and_would_help():
    values = noise(0, 400, 5)
    values[:, :3] = np.exp(1.5 * values[:, :3])
    values[0, 2] = -0.1
    values[:, 3:] += 100
    values[0, 4] = 130  # one stray value, which a logarithm would not mend
    said = notice(analysis_of(values, log=("c3",)), "skewed")
    assert said.values["count"] == 2
    assert said.remedy.settings == {"log": ("c0", "c1", "c3")}
    assert "skewed" not in codes(analysis_of(values, **said.remedy.settings))


@pytest.mark.parametrize("shape", [(24, 5_000), (20_000, 4)])
def test_symmetric_columns_are_never_called_skewed(shape):
    assert codes(analysis_of(noise(0, *shape) + 20)) == []
