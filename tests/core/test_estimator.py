import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from pca_core.estimator import JacobiPCA

WINE, CULTIVAR = load_wine(return_X_y=True, as_frame=True)


@parametrize_with_checks([JacobiPCA(), JacobiPCA(0.9, standardize=False)])
def test_scikit_learns_own_checks(estimator, check, monkeypatch):
    # Without this, the array API check skips itself.
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


@pytest.mark.parametrize("wanted", [None, 1, 3, np.int64(4), 0.9, 0.9999])
def test_raw_it_stands_in_for_pca(wanted):
    ours = JacobiPCA(wanted, standardize=False).fit(WINE)
    peer = PCA(wanted, svd_solver="full").fit(WINE)
    for name in (
        "n_components_",
        "components_",
        "explained_variance_",
        "explained_variance_ratio_",
        "mean_",
    ):
        assert_allclose(getattr(ours, name), getattr(peer, name), atol=1e-10)
    scores = peer.transform(WINE)
    assert_allclose(ours.transform(WINE), scores, atol=1e-9)
    assert_allclose(ours.inverse_transform(scores), peer.inverse_transform(scores), atol=1e-9)


def test_in_a_pipeline_it_replaces_the_scaler_too():
    ours = make_pipeline(JacobiPCA(0.8), KNeighborsClassifier())
    peer = make_pipeline(StandardScaler(), PCA(0.8), KNeighborsClassifier())
    assert_allclose(*(cross_val_predict(model, WINE, CULTIVAR) for model in (ours, peer)))


def test_pandas_output_keeps_the_index_and_names_the_components():
    frame = WINE[::-2]
    pca = JacobiPCA(2).set_output(transform="pandas")
    scores = pca.fit_transform(frame)
    assert list(scores.columns) == ["jacobipca0", "jacobipca1"]
    assert scores.index.equals(frame.index)
    assert list(pca.feature_names_in_) == list(frame.columns)
    with pytest.raises(ValueError, match="same order"):
        pca.transform(frame.iloc[:, ::-1])


def test_a_share_of_one_keeps_everything_and_inverts_exactly():
    pca = JacobiPCA(1.0)
    assert_allclose(pca.inverse_transform(pca.fit_transform(WINE)), WINE, rtol=1e-12)
    with pytest.raises(ValueError, match="2 columns, not 13"):
        pca.inverse_transform(np.ones((1, 2)))


@pytest.mark.parametrize("wanted", [0, -1, 14, 1.5, 0.0, "mle"])
def test_an_impossible_number_of_components_is_refused(wanted):
    with pytest.raises(ValueError, match="from 1 to 13"):
        JacobiPCA(wanted).fit(WINE)


def test_standardize_must_be_a_truth_value():
    with pytest.raises(ValueError, match="True or False"):
        JacobiPCA(standardize="no").fit(WINE)
