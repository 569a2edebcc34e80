from functools import reduce

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from pca_core.fitting.moments import Moments, constant_columns
from pca_core.fitting.solving import fit_moments


def correlated(rows, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, 4)) + rng.normal(size=(rows, 1))


def merged(parts):
    return reduce(Moments.merge, map(Moments.of, parts))


def assert_describes(moments, values):
    assert moments.count == len(values)
    assert_allclose(moments.spread, values.std(axis=0, ddof=1), rtol=1e-13)
    assert_allclose(moments.correlation, np.corrcoef(values.T), atol=1e-13)


@pytest.mark.parametrize("form", [np.ascontiguousarray, np.asfortranarray, pd.DataFrame])
def test_a_table_of_several_blocks(form):
    values = correlated(20_001) + 3
    moments = Moments.of(form(values))
    assert_describes(moments, values)
    assert_allclose(moments.mean, values.mean(axis=0), rtol=1e-13)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.integers(0, 60), max_size=8), st.sampled_from([0, 1e9]), st.integers(0, 99))
def test_merging_any_split_gives_the_whole(cuts, offset, seed):
    values = correlated(60, seed) + offset
    moments = merged(np.split(values, sorted(cuts)))
    assert_describes(moments, values - offset)
    assert_allclose(moments.mean, (values - offset).mean(axis=0) + offset, rtol=1e-15, atol=1e-14)


@pytest.mark.parametrize("size", [1e-250, 1e-19, 1e150, 1e250])
@pytest.mark.parametrize("parts", [1, 3, 30])
def test_extreme_columns_merge_even_with_parts_that_are_all_zero(size, parts):
    values = correlated(30)
    values[:10, 0] = 0
    scales = np.array([size, 1, size, 1])
    moments = merged(np.split(values * scales, parts))
    assert_allclose(moments.spread / scales, values.std(axis=0, ddof=1), rtol=1e-13)
    assert_allclose(moments.correlation, np.corrcoef(values.T), atol=1e-13)


@pytest.mark.parametrize("seed", range(3))
def test_many_merges_invent_no_component(seed):
    values = correlated(20_000, seed)
    values[:, 3] = values[:, 0] - 0.3 * values[:, 1]
    assert len(fit_moments(merged(np.split(values, 1_000))).eigenvalues) == 3


def test_a_wild_first_row_costs_no_accuracy():
    values = correlated(50_000)
    values[0] = 1e8
    assert_allclose(
        Moments.of(values).spread,
        values.astype(np.longdouble).std(axis=0, ddof=1).astype(float),
        rtol=1e-13,
    )


def test_select_keeps_the_marked_columns():
    values, mask = correlated(30), np.array([True, False, True, True])
    assert_describes(Moments.of(values).select(mask), values[:, mask])


@pytest.mark.parametrize(
    ("column", "constant"),
    [
        ([0.0] * 100, True),
        ([0.1] * 100, True),
        ([1e200] * 100, True),
        ([0.3, 0.1 + 0.2] * 50, True),
        ([1.6e-19, 3.2e-19] * 50, False),
        ([1e-200, -1e-200] * 50, False),
        ([1e9, 1e9 + 0.001] * 50, False),
        ([0.0] * 99 + [1e-30], False),
    ],
)
def test_constant_is_one_rule_relative_to_the_columns_size(column, constant):
    values = np.array(column)[:, None]
    assert constant_columns(values).tolist() == [constant]
    assert constant_columns(np.vstack([[np.nan], values])).tolist() == [constant]
    assert Moments.of(values).constant.tolist() == [constant]
    assert merged(np.split(values, 20)).constant.tolist() == [constant]


def test_columns_with_one_value_or_none_are_constant():
    values = np.array([[np.nan, np.nan, 1], [np.nan, 5, np.nan], [np.nan, np.nan, 2]])
    assert_array_equal(constant_columns(values), [True, True, False])
    assert_array_equal(constant_columns(values[:0]), [True, True, True])
