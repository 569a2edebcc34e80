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


def test_tax_and_gross_restate_the_net_amount():
    assert independent_columns(invoices(100).T).sum() == 1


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


@pytest.mark.parametrize("summary", [np.sum, np.mean])
@pytest.mark.parametrize("refunds", [True, False])
def test_nameless_summaries_of_columns_in_proportion_go(refunds, summary):
    values = invoices(60)
    values[::7] *= -1 if refunds else 1
    groups = [[*part, summary(part, axis=0).round(2)] for part in np.split(values, [9, 20, 34, 48])]
    np.testing.assert_array_equal(measured(read(np.vstack(groups))), values)
