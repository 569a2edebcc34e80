import numpy as np
import pandas as pd
import pytest

from pca_core.settings import Settings
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions, read_table
from pca_core.tables.meaning import rows as sampling
from tests.core.tables.garden import codes, measured, notice


def read(frame, **options):
    return read_table(frame.to_csv(index=False).encode(), **options)


def answers():
    return pd.DataFrame(np.random.default_rng(0).integers(1, 6, (60, 4)), columns=list("abcd"))


def amounts(rows=60):
    values = np.random.default_rng(0).normal([20, 150, 900], [4, 30, 120], (rows, 3)).round(1)
    return pd.DataFrame(values, columns=list("abc"))


def with_cells(frame, cells):
    frame = frame.copy()
    for row, (column, value) in enumerate(cells, 5):
        frame.loc[row, column] = value
    return frame


@pytest.mark.parametrize(
    ("clean", "cells"),
    [
        (answers(), [("a", 98), ("a", 99), ("b", 98)]),
        (answers(), [("a", 77), ("b", 88), ("c", 99)]),
        (answers(), [("a", 77), ("b", 88)]),
        (answers(), [("a", -8), ("a", -9), ("b", -7)]),
        (answers(), [("a", 9), ("b", 9), ("c", 9), ("c", 8)]),
        (answers(), [("a", -1), ("b", -1), ("c", -1)]),
        (amounts(), [("a", 998), ("a", 999), ("b", 999)]),
        (amounts(), [("a", -8), ("b", -9)]),
        (amounts(), [("b", -1)]),
    ],
)
def test_codes_are_missing_until_undone(clean, cells):
    frame = with_cells(clean, cells)
    table = read(frame)
    expected = with_cells(clean.astype(float), [(column, np.nan) for column, _ in cells])
    np.testing.assert_array_equal(measured(table), expected)
    (told,) = table.notices
    assert told.values["count"] == len(cells)
    np.testing.assert_array_equal(measured(read(frame, **told.remedy.reading)), frame)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("price", [49, 59, 79, 129, 149, 199, 249, 999, 999, 999]),
        ("x", [4.99, 9.99, 14.99, 19.99, 7.49, 99.99, 99.99, 99.99]),
        ("visitors", [3, 12, 40, 7, 95, 210, 18, 999, 60]),
        ("x", [-1, 0, 1, 1, 0, -1, -1]),
        ("x", [-1, 1, 1, -1, -1, 1]),
        ("x", [-1, 0, 2, 5, 1, 8, 3, -1, 4]),
        ("x", [-1, 3, 25, 14, 9, 18, 6, 11]),
        ("x", [-1, -0.4, 12.5, 30.2, 22.1, 18.4]),
        ("temperature", [-1, 12, 15, 19, 14, 17, -1]),
        ("weight change", [-1, 3, 5, 4, 6, 8]),
        ("x", [1, 2, 3, 2, 5, 4, 88, 3]),
    ],
)
def test_look_alikes_stay(name, cells):
    frame = amounts(len(cells)).assign(**{name: cells})
    np.testing.assert_array_equal(measured(read(frame)), frame)


def test_old_people_are_no_codes_where_answers_use_them():
    ages = [*np.random.default_rng(0).integers(18, 66, 57), 77, 88, 99]
    table = read(with_cells(answers(), [("a", 99), ("b", 88)]).assign(age=ages))
    assert table.frame["age"].tolist() == ages
    assert notice(table, "missing_codes").values["columns"] == ("a", "b")


@pytest.mark.parametrize("mean", [0.5, 2, 15])
def test_among_thousands_of_counts_some_are_99_or_9_by_chance(mean):
    random = np.random.default_rng(0)
    counts = random.negative_binomial(0.4, 0.4 / (0.4 + mean), (24, 2000))
    counts[:, :3] = np.minimum(counts[:, :3], 6)
    counts[0, :3] = 99 if mean > 10 else 9
    np.testing.assert_array_equal(measured(read(pd.DataFrame(counts).add_prefix("g"))), counts)


def test_each_kind_of_code_has_its_own_undo():
    frame = with_cells(amounts(), [("a", -999), ("b", -1)])
    for code, kept, missing in (("missing_codes", "a", "b"), ("minus_one", "b", "a")):
        table = read(frame, **notice(read(frame), code).remedy.reading)
        assert table.frame[[kept, missing]].isna().sum().tolist() == [0, 1]


def test_a_glitch_hides_no_code_in_memory_or_in_a_stream(tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "ROWS_SAMPLED", 100)
    frame = with_cells(amounts(300), [("c", -999)] * 3 + [("c", -1873)])
    frame.loc[250, "c"] = -999
    frame.to_csv(path := tmp_path / "glitch.csv", index=False)
    table = read_table(path)
    np.testing.assert_array_equal(table.frame["c"], frame["c"].replace(-999, np.nan))
    assert table.notices[0].values["count"] == 4
    assert fit_stream([path], ReadOptions(), Settings()).notices[0] == table.notices[0]


def test_a_code_amid_real_values_stays():
    frame = amounts().assign(c=np.random.default_rng(0).integers(-3000, 3000, 60))
    assert codes(read(with_cells(frame, [("c", -999)] * 3))) == []


def test_new_rows_go_by_the_first_table():
    first = amounts(8).assign(price=[49, 59, 79, 129, 149, 199, 249, 999], growth=[3, 5] * 4)
    schema = read(with_cells(first, [("b", -1)])).schema
    later = pd.DataFrame({"a": [-1, 21], "b": 150, "c": 900, "price": [9, 999], "growth": [-1, 4]})
    np.testing.assert_array_equal(
        measured(read(later, schema=schema)), later.assign(a=[np.nan, 21])
    )


def test_small_negative_codes_below_a_rating_scale_are_missing():
    frame = with_cells(answers(), [("a", -1), ("a", -3), ("b", -2), ("c", -2), ("d", -3)])
    np.testing.assert_array_equal(measured(read(frame)), frame.where(frame > 0))


@pytest.mark.parametrize("levels", [(-2, -1, 0, 1, 2, 3, 4), (-4, -3, -2, -1, 1, 2, 3, 4)])
def test_mostly_positive_answers_on_a_signed_scale_stay(levels):
    weights = np.where(np.array(levels) < 0, 1, 8)
    values = np.random.default_rng(0).choice(levels, (60, 4), p=weights / weights.sum())
    np.testing.assert_array_equal(
        measured(read(pd.DataFrame(values, columns=list("abcd")))), values
    )


@pytest.mark.parametrize(
    ("name", "cells", "is_code"),
    [
        ("Luft in 2 m height", [-1, 0, 1, 2, 3, 4, 5, 6, 7, 8] * 3, False),
        ("Tiefstwert", [-1, -1, 1, 2, 3, 4, 5, 6, 7, 3] * 3, False),
        ("Tiefstwert", [-1, -1, 12, 14, 13, 19, 15, 16, 17, 13] * 3, True),
        ("egg count", [-1, 0, 0, 0, 0, 0, 1, 2, 4, 9] * 3, True),
    ],
)
def test_minus_one_is_real_where_the_values_lead_down_to_it(name, cells, is_code):
    found = read(amounts(30).assign(**{name: cells})).frame[name]
    assert found.isna().tolist() == [is_code and cell == -1 for cell in cells]


@pytest.mark.parametrize("is_scale", [False, True])
def test_minus_one_among_genotypes_is_no_call_but_on_a_scale_an_answer(is_scale):
    random = np.random.default_rng(0)
    answers = (1 + random.normal(0, 0.8, (80, 1)) + random.normal(0, 0.6, (80, 14))).round()
    calls = np.where(random.random((80, 14)) < 0.05, -1, random.binomial(2, 0.4, (80, 14)))
    values = answers.clip(-1, 2) if is_scale else calls
    found = measured(read(pd.DataFrame(values).add_prefix("m")))
    np.testing.assert_array_equal(np.isnan(found), (values == -1) & (not is_scale))
