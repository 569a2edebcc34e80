"""The library in a notebook: arrays in, labelled DataFrames out, and a transformer for tables."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from pca_core import InputError, Settings, analyze, read_table
from pca_core.estimator import TablePCA
from tests.lens.tables import csv_of, factors, labelled, shares

FRAME = labelled(60).set_axis(np.arange(60)[::-1] * 10)
NUMBERS = [f"m{column}" for column in range(5)]
TARGET = FRAME["m0"] + np.random.default_rng(1).normal(size=60)


def reference_scores(frame, count):
    return PCA(count).fit_transform((frame - frame.mean()) / frame.std())


def test_repr_is_one_line():
    share = shares(FRAME)[:2].sum()
    assert repr(analyze(FRAME, Settings(keep=2))) == (
        f"<Analysis of 60 rows × 5 columns: 2 of 5 components keep {share:.1%} of the variance>"
    )


def test_scores_join_back_to_their_rows_when_some_were_dropped():
    frame = FRAME.copy()
    frame.loc[[30, 570], "m1"] = np.nan
    scores = analyze(frame, Settings(keep=2, missing="drop")).score_frame()
    complete = frame.dropna()
    assert list(scores.columns) == ["PC1", "PC2"]
    assert scores.index.equals(complete.index)
    assert_allclose(abs(scores), abs(reference_scores(complete[NUMBERS], 2)))


def test_a_files_scores_and_loadings_have_its_names():
    analysis = analyze(read_table(csv_of(FRAME)), Settings(keep=2, axis_names=("size",)))
    assert list(analysis.score_frame(3).index) == list(FRAME["name"])
    loadings = analysis.loading_frame()
    assert (list(loadings.index), list(loadings.columns)) == (NUMBERS, ["size", "PC2"])
    assert_allclose(abs(loadings), abs(np.linalg.eigh(FRAME[NUMBERS].corr())[1][:, :-3:-1]))


def test_an_arrays_columns_are_all_measurements_and_no_spectrum():
    array = factors(50, 30).to_numpy().copy()
    array[:, 0] = np.arange(1, 51)
    analysis = analyze(array)
    assert_allclose(analysis.model.explained, shares(pd.DataFrame(array)))
    assert not analysis.axes.variables.on_axis.any()
    assert_allclose(analysis.transform(array[:3]), analysis.scores()[:3], atol=1e-9)
    with pytest.raises(InputError, match="matched by name"):
        analysis.transform(array[:3, 1:])


@pytest.mark.parametrize("array", [np.ones(5), np.ones((4, 3, 2)), np.ones((5, 3), complex)])
def test_an_array_that_is_no_matrix_of_numbers_is_refused(array):
    with pytest.raises(InputError, match="numbers in rows and columns"):
        analyze(array)


def test_cross_validation_equals_the_same_steps_in_scikit_learn():
    ours = make_pipeline(TablePCA(2, Settings(log=True), {"m4": "ignored"}), LinearRegression())
    theirs = make_pipeline(
        FunctionTransformer(np.log), StandardScaler(), PCA(2), LinearRegression()
    )
    assert_allclose(
        cross_val_predict(ours, FRAME, TARGET),
        cross_val_predict(theirs, FRAME[NUMBERS[:4]], TARGET),
    )


@pytest.mark.parametrize("missing", ["auto", "drop", "mean", "pca"])
def test_every_row_gets_scores_whatever_its_gaps(missing):
    frame = FRAME.copy()
    frame.loc[10, "m1"] = frame.loc[20, NUMBERS[1:]] = frame.loc[30, NUMBERS] = np.nan
    transformer = clone(TablePCA(2, Settings(missing=missing)).set_output(transform="pandas"))
    scores = transformer.fit_transform(frame)
    assert scores.index.equals(frame.index)
    assert list(scores.columns) == ["PC1", "PC2"]
    assert np.isfinite(scores.to_numpy()).all()
    assert_allclose(scores.loc[30], 0, atol=1e-4)  # Filling from the components iterates.
    assert np.corrcoef(scores["PC1"], reference_scores(FRAME[NUMBERS], 1)[:, 0])[0, 1] ** 2 > 0.9


def test_a_fitted_search_can_be_stored_and_matches_columns_by_name():
    pipeline = make_pipeline(TablePCA(), LinearRegression())
    search = GridSearchCV(pipeline, {"tablepca__n_components": [1, 0.999]}, error_score="raise")
    search.fit(FRAME, FRAME["m0"])
    assert search.best_params_ == {"tablepca__n_components": 0.999}
    restored = pickle.loads(pickle.dumps(search))
    assert_allclose(restored.predict(FRAME[FRAME.columns[::-1]]), FRAME["m0"])


def test_the_transformer_takes_an_array():
    scores = TablePCA(2).fit_transform(FRAME[NUMBERS].to_numpy())
    assert_allclose(abs(scores), abs(reference_scores(FRAME[NUMBERS], 2)))


@pytest.mark.parametrize("setting", [{"left_out_rows": (1,)}, {"changes": "difference"}])
def test_settings_that_depend_on_a_folds_rows_are_refused(setting):
    with pytest.raises(ValueError, match="each fold"):
        TablePCA(settings=Settings(**setting)).fit(FRAME)
