import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LassoLars, LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from pca_core.analysis import analyze
from pca_core.notices import InputError
from pca_core.teaching.lasso import compare_with_lasso
from tests.core.simulated import analysis_of, codes, noise, plane, table_of, with_holes


def sparse_problem(rows=200, columns=8):
    """c0 = 2·c1 − c2 + noise of size 0.5."""
    values = noise(0, rows, columns)
    values[:, 0] = 2 * values[:, 1] - values[:, 2] + 0.5 * values[:, 0]
    return values


def test_lasso_drops_the_useless_columns_whatever_their_units():
    values = sparse_problem() * [10, 1e-6, 1, 1e6, 1, 1, 1, 1]
    found = compare_with_lasso(analysis_of(values, variance=0.5), "c0")
    assert found.droppable == ("c3", "c4", "c5", "c6", "c7")
    assert found.lasso_error == pytest.approx(5, rel=0.2)
    assert found.baseline_error == pytest.approx(values[:, 0].std(), rel=0.03)
    assert found.lasso_error < found.pcr_error
    assert not found.path[:, 0].any()
    exact = LassoLars(alpha=found.chosen_alpha).fit(scale(values[:, 1:]), scale(values[:, 0]))
    assert_allclose(found.weights, exact.coef_, atol=1e-3)
    eigenvalues = np.linalg.eigvalsh(np.corrcoef(values[:, 1:].T))[::-1]
    assert_allclose(found.predictor_model.eigenvalues, eigenvalues)


def test_regression_on_components_matches_a_scikit_learn_pipeline_on_the_measured_targets():
    values = with_holes(plane(0, 80, 6), 0.1)
    found = compare_with_lasso(analysis_of(values, missing="pca"), "c0")
    known = values[~np.isnan(values[:, 0])]
    assert found.rows == len(known) < 80
    assert codes(found) == ["lasso_rows", "lasso_filled"]
    folds = KFold(5, shuffle=True, random_state=0)
    steps = SimpleImputer(), StandardScaler(), PCA(found.components), LinearRegression()
    predicted = cross_val_predict(make_pipeline(*steps), known[:, 1:], known[:, 0], cv=folds)
    assert found.pcr_error == pytest.approx(np.sqrt(np.mean((predicted - known[:, 0]) ** 2)))


def test_wide_noise_is_not_mistaken_for_a_prediction():
    """A shortlist or a penalty chosen outside the folds would halve the error here."""
    found = compare_with_lasso(analysis_of(noise(0, 30, 1_500)), "c0")
    assert found.lasso_error > 0.9 * found.baseline_error
    assert found.path.shape == (1_499, len(found.alphas))
    assert "lasso_shortlist" in codes(found)


def test_a_tall_table_is_sampled_and_says_so():
    found = compare_with_lasso(analysis_of(sparse_problem(30_000, 4)), "c0")
    assert (found.rows, codes(found), found.droppable) == (5_000, ["lasso_sampled"], ("c3",))


def test_a_supplementary_column_can_be_predicted():
    values = sparse_problem()
    analysis = analyze(table_of(values[:, 1:], price=("supplementary", values[:, 0])))
    assert compare_with_lasso(analysis, "price").droppable == ("c2", "c3", "c4", "c5", "c6")


def test_columns_that_are_constant_within_a_fold_do_no_harm():
    found = compare_with_lasso(analysis_of(np.eye(10)[:, :2]), "c0")
    assert np.isfinite([found.lasso_error, found.pcr_error, *found.weights]).all()


@pytest.mark.parametrize(("rows", "target", "words"), [(9, "c0", "at least 10"), (20, "x", "x is")])
def test_what_cannot_be_compared_gets_a_sentence(rows, target, words):
    with pytest.raises(InputError, match=words):
        compare_with_lasso(analysis_of(noise(0, rows, 3)), target)
