import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_core.notices import InputError
from pca_core.preparation.prepare import prepare
from pca_core.settings import Settings
from pca_core.tables import Table
from tests.core.simulated import codes, noise, notice, plane, table_of, with_holes

NAN = np.nan


def prepared(values, **settings):
    return prepare(table_of(values), Settings(**settings))


def refused(table, **settings):
    with pytest.raises(InputError) as caught:
        prepare(table, Settings(**settings))
    return caught.value.notice


def test_a_clean_table_passes_untouched_and_is_copied_at_most_once():
    values = noise(0, 20_000, 10)
    table = table_of(values, kind=("group", "a"))
    tracemalloc.start()
    matrix = prepare(table, Settings())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * values.nbytes
    assert_array_equal(matrix.values, values)
    assert (matrix.filled, matrix.fill_rank, matrix.notices) == (None, None, ())


def test_constant_and_empty_columns_are_named_and_cost_no_rows():
    values = noise(0, 10, 5)
    values[:, 1], values[:, 3] = 7, NAN
    values[2, 1] = NAN
    matrix = prepared(values, missing="drop")
    assert matrix.columns == ("c0", "c2", "c4")
    assert len(matrix.rows) == 10
    assert notice(matrix, "constant_columns").values["columns"] == ("c1",)
    assert notice(matrix, "empty_columns").values["columns"] == ("c3",)


@pytest.mark.parametrize(("hole", "left_out"), [(NAN, ()), (1.0, (4,))])
def test_a_column_that_varies_only_in_a_lost_row_is_left_out(hole, left_out):
    values = noise(0, 10, 3)
    values[:, 2] = 1
    values[4] = [hole, 0.5, 2]
    matrix = prepared(values, left_out_rows=left_out)
    assert matrix.columns == ("c0", "c1")
    assert "c2" in notice(matrix, "constant_columns").text


def test_left_out_rows_are_named_and_can_be_put_back():
    values = noise(0, 5, 3)
    table = table_of(values, name=("label", list("vwxyz")))
    matrix = prepare(table, Settings(left_out_rows=(3, 1)))
    assert_array_equal(matrix.values, values[[0, 2, 4]])
    assert matrix.rows.tolist() == [0, 2, 4]
    said = notice(matrix, "rows_left_out")
    assert said.text == "2 rows were left out by choice: w and y."
    assert len(prepare(table, Settings(**said.remedy.settings)).rows) == 5


def test_a_long_list_of_rows_is_counted_to_the_end():
    text = notice(prepared(noise(0, 50, 3), left_out_rows=range(30)), "rows_left_out").text
    assert text == "30 rows were left out by choice: 1, 2, 3, 4, 5, 6, 7 and 23 more."


def test_auto_drops_while_four_rows_in_five_stay():
    values = plane(0, 20, 4)
    values[:4, 0] = values[0, 1] = NAN
    matrix = prepared(values)
    assert matrix.filled is None
    assert notice(matrix, "missing_rows_dropped").text == (
        "4 rows of 20 were left out because of 5 missing cells in c0 and c1. Rows: 1, 2, 3 and 4."
    )
    values[4, 0] = NAN
    matrix = prepared(values)
    assert_array_equal(matrix.filled, np.isnan(values))
    text = notice(matrix, "missing_filled").text
    assert text.startswith("In 5 rows")
    assert text.endswith("6 missing cells of c0 and c1. Rows: 1, 2, 3, 4 and 5.")


def test_auto_leaves_out_sparse_columns_before_it_judges_rows():
    values = plane(0, 20, 6)
    values[:11, 4:] = NAN  # more than half
    values[10:, 3] = NAN  # exactly half
    values[0, :2] = NAN  # exactly half of the four columns that stay
    values[1, :3] = NAN
    matrix = prepared(values)
    assert matrix.columns == ("c0", "c1", "c2", "c3")
    assert matrix.rows.tolist() == [0, *range(2, 20)]
    assert codes(matrix) == ["missing_sparse_columns", "missing_sparse_rows", "missing_filled"]
    assert "22 missing cells" in matrix.notices[0].text


@pytest.mark.parametrize("policy", ["drop", "mean", "pca"])
def test_an_explicit_policy_keeps_a_sparse_column(policy):
    values = plane(0, 20, 4)
    values[5:, 3] = NAN
    assert len(prepared(values, missing=policy).columns) == 4


@pytest.mark.parametrize("policy", ["auto", "drop", "mean", "pca"])
def test_no_policy_fills_a_row_without_a_measured_value(policy):
    values = with_holes(plane(0, 40, 5), 0.15)
    values[7] = NAN
    # A value in a column that is left out measures nothing.
    matrix = prepared(np.column_stack([values, np.ones(40)]), missing=policy)
    assert 7 not in matrix.rows
    assert np.isfinite(matrix.values).all()
    lost = [n for n in matrix.notices if "rows" in n.code and n.code.startswith("missing_")]
    assert sum(n.values["count"] for n in lost) == 40 - len(matrix.rows)


def test_means_are_taken_after_the_logarithm():
    matrix = prepared([[1, 1], [100, 2], [NAN, 4]], missing="mean", log=("c0",))
    assert_allclose(matrix.in_own_units(matrix.values), [[1, 1], [100, 2], [10, 4]])
    assert (matrix.logged, matrix.fill_rank) == (("c0",), 0)


def test_a_refused_logarithm_names_the_columns_and_its_remedy_works():
    values = np.exp(noise(0, 10, 4))
    values[2, 1], values[3, 3] = 0, -1
    said = refused(table_of(values), log=True)
    assert "c1 and c3" in said.text
    matrix = prepared(values, **said.remedy.settings)
    assert matrix.logged == ("c0", "c2")
    assert_allclose(matrix.values[:, 2], np.log(values[:, 2]))


def test_values_outside_the_analysis_do_not_block_a_logarithm():
    values = np.exp(noise(0, 10, 3))
    values[0, 0], values[:, 2] = -1, 0
    assert prepared(values, log=True, left_out_rows=(0,)).logged == ("c0", "c1")


def test_preparing_never_changes_the_table():
    table = table_of(with_holes(np.exp(plane(0, 30, 4)), 0.2))
    before = table.frame.copy()
    prepare(table, Settings(log=True, missing="pca"))
    pd.testing.assert_frame_equal(table.frame, before)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (Table.of(pd.DataFrame(), {}), "no rows"),
        (Table.of(pd.DataFrame({"a": ["x", "y"]}), {"a": "label"}), "numeric"),
        (table_of([[1], [2], [3]]), "only c0"),
        (table_of([[1, 2]]), "one row"),
        (table_of([[1, 2], [1, 2]]), "c0 and c1"),
        (table_of([[1, 2], [3, 2]]), "c1"),
    ],
)
def test_a_table_that_cannot_be_analysed_gets_the_reason(table, words):
    assert words in refused(table).text


@pytest.mark.parametrize(
    ("values", "settings"),
    [
        (np.where(np.eye(4), NAN, noise(0, 4, 4)), Settings(missing="drop")),
        (np.where(np.eye(3).repeat(4, axis=0), noise(0, 12, 3), NAN), Settings()),
        (noise(0, 3, 3), Settings(left_out_rows=(0, 1))),
        (noise(0, 3, 3), Settings(left_out_rows=(3,))),
        (noise(0, 3, 3), Settings(left_out_rows=(-1,))),
        ([[1, 2], [1, 2], [3, 4]], Settings(left_out_rows=(2,))),
        (noise(0, 3, 3), Settings(log=("typo",))),
    ],
)
def test_a_refusal_caused_by_settings_carries_a_remedy_that_works(values, settings):
    said = refused(table_of(values), **vars(settings))
    matrix = prepare(table_of(values), replace(settings, **said.remedy.settings))
    assert matrix.values.shape == np.shape(values)
