"""The robust fit, on tables whose odd rows are known."""

import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.covariance import MinCovDet
from sklearn.decomposition import PCA

from pca_core import InputError, Settings, analyze, dump_model, load_model, project
from pca_core.diagnostics import explain_row, odd_distances
from pca_core.fitting import oddness
from pca_core.offers import offers_from_axes
from tests.core.simulated import analysis_of, codes, noise, notice, plane, table_of


def spoilt(rows, columns, kind="shifted", share=0.25):
    values, count = plane(1, rows, columns), int(share * rows)
    away = 8 * np.resize([1, -1, -1], columns)
    values[:count] = {
        "shifted": values[:count] + away,
        "one point": values[:count] / 50 + away,
        "scattered": values[:count] + 12 * noise(2, count, columns),
    }[kind]
    return values, count


@pytest.mark.parametrize("kind", ["shifted", "one point", "scattered"])
@pytest.mark.parametrize("shape", [(24, 5), (200, 12), (40, 300), (12, 2000), (5000, 6)])
def test_a_quarter_of_odd_rows_is_found(shape, kind):
    values, count = spoilt(*shape, kind)
    odd = oddness(values) > 1
    assert odd[:count].all()
    assert odd[count:].sum() <= 1 + 0.02 * len(values)


def test_rows_that_are_odd_in_no_single_column_are_found_as_by_mcd():
    values = plane(3, 200, 6, scatter=0.05)
    values[:50] += 0.8 * np.linalg.svd(values - values.mean(axis=0))[2][-1]
    theirs = MinCovDet(random_state=0).fit(values).dist_
    assert set(np.argsort(-oddness(values))[:50]) == set(np.argsort(-theirs)[:50]) == set(range(50))
    assert (oddness(values)[:50] > 1).all()


@pytest.mark.parametrize(
    ("rows", "columns", "most"), [(20, 4, 0.02), (300, 10, 0.01), (40, 200, 0.05)]
)
def test_normal_rows_are_seldom_flagged(rows, columns, most):
    assert np.mean([oddness(plane(seed, rows, columns)) > 1 for seed in range(30)]) < most


@pytest.mark.parametrize("shape", [(60, 5), (30, 80), (4000, 3)])
def test_the_order_of_the_rows_does_not_matter(shape):
    values, order = (
        np.exp(noise(0, *shape)).round(1),
        np.random.default_rng(1).permutation(shape[0]),
    )
    np.testing.assert_allclose(oddness(values)[order], oddness(values[order]), rtol=1e-7)


def test_a_yes_or_no_column_makes_no_row_odd_but_a_gross_cell_among_zeros_does():
    values = np.column_stack([plane(0, 100, 4), np.arange(100) % 5 == 0, np.arange(100) % 4 == 0])
    values[8, -1] = 999
    assert np.flatnonzero(oddness(values) > 1).tolist() == [8]


def test_the_fit_is_the_ordinary_one_of_the_regular_rows(monkeypatch):
    values, count = spoilt(80, 6)
    whole, regular = (PCA().fit(zscore(part, ddof=1)) for part in (values, values[count:]))
    for solver in ("svd", "eig", "eigh", "eigvalsh"):
        monkeypatch.delattr(np.linalg, solver)
    analysis = analysis_of(values, robust=True, keep=2)
    assert analysis.to_dict()["odd_rows"] == list(range(1, count + 1))
    np.testing.assert_allclose(analysis.model.eigenvalues, regular.explained_variance_)

    angle = np.degrees(np.arccos(abs(whole.components_[0] @ regular.components_[0])))
    before, after = (fit.explained_variance_ratio_[0] for fit in (whole, regular))
    said = notice(analysis, "odd_rows_pull").text
    assert (
        f"by {angle:.0f}°, and it kept {before:.1%} of the variance instead of {after:.1%}" in said
    )

    standard = (values[:count] - values[count:].mean(axis=0)) / values[count:].std(axis=0, ddof=1)
    scores = regular.transform(standard)
    t2 = (scores**2 / regular.explained_variance_)[:, :2].sum(axis=1)
    np.testing.assert_allclose(odd_distances(analysis), np.c_[t2, (scores[:, 2:] ** 2).sum(axis=1)])


def test_every_number_kept_and_both_scalings_share_the_odd_rows():
    values = np.exp(plane(0, 90, 7) / 2) * np.arange(1, 8) ** 3
    first, second = (
        analysis_of(values, robust=True),
        analysis_of(values, robust=True, keep=1, standardize=False),
    )
    assert first.matrix.odd_rows.tolist() == second.matrix.odd_rows.tolist() != []
    assert "odd_rows" not in analysis_of(values).to_dict()


def test_the_steps_are_learnt_without_the_odd_rows():
    values, batch = plane(0, 60, 5), np.repeat(["a", "b", "c"], 20)
    values[:4] += 30
    table = table_of(values, batch=("group", batch), w=("measurement", np.linspace(1, 3, 60)))
    common = {"remove_effect": ("batch",), "weights": "w"}
    robust = analyze(table, Settings(robust=True, **common))
    assert robust.matrix.odd_rows.tolist() == [0, 1, 2, 3]
    plain = analyze(table, Settings(left_out_rows=(0, 1, 2, 3), **common))
    np.testing.assert_allclose(robust.scores(), plain.scores())


def test_a_saved_model_flags_odd_new_rows_and_one_in_twenty_others():
    values, count = spoilt(4000, 6, share=0.02)
    saved = load_model(dump_model(analysis_of(values[:500], robust=True, keep=2).saved_model()))
    unlike = project(saved, table_of(values).frame).frame["unlike"]
    assert unlike[:count].all()
    assert 0.025 < unlike[500:].mean() < 0.08


def test_a_table_without_odd_rows_says_so():
    values = np.random.default_rng(0).uniform(size=(100, 3))
    assert "no_odd_rows" in codes(analysis_of(values, robust=True))


def test_few_rows_and_categories_are_refused():
    with pytest.raises(InputError, match="at least 8 rows"):
        analysis_of(noise(0, 7, 3), robust=True)
    with pytest.raises(InputError, match="for measurements"):
        analyze(
            table_of(noise(0, 20, 3), kind=("category", list("ab") * 10)), Settings(robust=True)
        )


def offered(values, **outside):
    return [offer.code for offer in offers_from_axes(analyze(table_of(values, **outside)))]


def test_rows_that_mask_each_other_are_offered_a_robust_fit():
    assert offered(spoilt(80, 6, share=0.15)[0]) == ["looks_masked"]


def test_look_alikes_of_masked_rows_get_no_offer():
    assert not offered(spoilt(80, 6, share=0.15)[0], kind=("group", ["ox"] * 12 + ["hen"] * 68))
    assert not offered(spoilt(80, 6, share=0.02)[0])
    assert not offered(spoilt(80, 6, share=0.45)[0])
    assert not offered(np.exp(plane(0, 200, 6)))


def test_a_row_that_was_set_aside_is_explained():
    values = plane(1, 80, 6)
    true, values[7, 2] = values[7, 2], 500
    analysis = analysis_of(values, robust=True, keep=2)
    assert 7 in analysis.matrix.odd_rows
    first = explain_row(analysis, 7).iloc[0]
    assert (first.name, first["suspect"]) == (analysis.matrix.columns[2], True)
    assert first["actual"] == pytest.approx(500)
    assert first["expected"] == pytest.approx(true, abs=analysis.model.spread[2])
