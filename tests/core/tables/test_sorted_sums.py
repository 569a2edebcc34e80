"""Sums that stand among their parts, with nothing to say which parts are whose."""

import numpy as np
import pandas as pd
import pytest

from pca_core.tables import read_table, rules_newer_than

PARTS = np.random.default_rng(0).integers(200, 3000, (21, 5))
SUMS = np.add.reduceat(PARTS, [0, 3, 9, 14])


def read(values, **options):
    frame = pd.DataFrame(values, columns=list("abcde")).rename("zona {}".format)
    return read_table(frame.to_csv(index_label="Zona").encode(), **options)


def by_size(values):
    return values[np.argsort(-values[:, 1])]


@pytest.mark.parametrize("order", [by_size, np.random.default_rng(1).permutation])
@pytest.mark.parametrize("totals", [[], [PARTS.sum(axis=0)]])
def test_sums_among_their_parts_are_left_out(order, totals):
    table = read(order(np.vstack([PARTS, SUMS, *totals])))
    assert sorted(table.frame[list("abcde")].to_numpy().tolist()) == sorted(PARTS.tolist())


def test_an_older_link_keeps_them():
    table = read(by_size(np.vstack([PARTS, SUMS])), without_rules=rules_newer_than("0.2.0"))
    assert len(table.frame) == 25


def test_large_rows_that_only_nearly_balance_the_rest_stay():
    nearly = SUMS + np.array([90, -70, 40, 0, 150])
    assert len(read(by_size(np.vstack([PARTS, nearly]))).frame) == 25


def test_columns_in_proportion_are_one_piece_of_evidence():
    assert len(read(by_size(np.outer(PARTS[:, 0], [1, 2, 3, 5, 7]))).frame) == 21


def test_the_two_sides_of_a_balance_stay():
    shares = np.random.default_rng(2).dirichlet([9, 9, 9], 5).T
    other_side = (shares * PARTS.sum(axis=0)).round()
    assert len(read(np.vstack([PARTS, other_side])).frame) == 24
