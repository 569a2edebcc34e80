import numpy as np
import pytest

from pca_core.tables import read_table
from pca_core.tables.meaning.independence import independent_columns
from tests.core.tables.garden import lines, measured


def read(values):
    header = ["name", *(f"c{letter}" for letter in "abcdefghij"[: values.shape[1]])]
    return read_table(
        lines([header, *([f"r{at}", *row] for at, row in enumerate(values))]).encode()
    )


def invoices(rows, seed=0):
    net = np.random.default_rng(seed).lognormal(6, 1, rows).round(2)
    tax = (net * 0.19).round(2)
    return np.column_stack([net, tax, net + tax]).round(2)


def with_summaries(values, sizes, summary):
    parts = np.split(values, np.cumsum(sizes)[:-1])
    return np.vstack([[*part, summary(part, axis=0).round(2)] for part in parts])


def test_tax_and_gross_restate_the_net_amount():
    assert independent_columns(invoices(100).T).sum() == 1


def test_neither_few_rows_nor_a_column_that_is_mostly_empty_hide_it():
    assert independent_columns(invoices(5).T).sum() == 1
    discount = np.r_[3.217, 8.551, np.full(18, np.nan)]
    assert independent_columns(np.vstack([discount, invoices(20).T]))[1:].sum() == 1


def test_columns_that_are_only_strongly_correlated_are_independent():
    random = np.random.default_rng(0)
    readings = (random.normal(500, 100, 100) + random.normal(0, 1, (3, 100))).round(2)
    assert independent_columns(readings).all()


def test_flags_are_independent_though_any_guess_is_within_a_unit():
    assert independent_columns(np.random.default_rng(0).integers(0, 2, (4, 100)) * 1.0).all()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("signed", [True, False])
def test_columns_in_proportion_lose_no_row(signed, seed):
    random = np.random.default_rng(seed)
    amount = random.integers(-200, 200, 1000) if signed else random.lognormal(4, 1, 1000).round()
    values = np.outer(amount, random.integers(1, 10, 10))
    np.testing.assert_array_equal(measured(read(values)), values)


@pytest.mark.parametrize("refunds", [True, False])
@pytest.mark.parametrize("summary", [np.sum, np.mean])
@pytest.mark.parametrize("sizes", [(9, 11, 14, 26), (6, 4)])
def test_nameless_summaries_of_columns_in_proportion_go(sizes, refunds, summary):
    values = invoices(sum(sizes))
    values[::7] *= -1 if refunds else 1
    np.testing.assert_array_equal(measured(read(with_summaries(values, sizes, summary))), values)


def test_nameless_means_among_whole_numbers_and_their_sum_go():
    boys, girls = np.random.default_rng(0).poisson(12, (2, 48))
    values = np.column_stack([boys, girls, boys + girls])
    np.testing.assert_array_equal(measured(read(with_summaries(values, [6] * 8, np.mean))), values)


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 5, 6])
def test_a_few_prices_that_recur_lose_no_row(seed):
    net = np.random.default_rng(seed).choice([5, 7.5, 10, 12.5, 15, 20, 25, 30, 40, 50], 40)
    values = np.outer(net, [1, 0.19, 1.19, 1.0843]).round(2)
    np.testing.assert_array_equal(measured(read(values)), values)


@pytest.mark.parametrize("seed", range(4))
def test_unrounded_conversions_of_whole_numbers_lose_no_row(seed):
    heights = np.random.default_rng(seed).normal(170, 10, (15, 1)).round() / [1, 2.54, 30.48]
    assert independent_columns(heights.T).tolist() == [True, False, False]
    assert len(read(heights).frame) == 15
