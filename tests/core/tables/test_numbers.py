import numpy as np
import pytest

from pca_core.tables import read_table
from tests.core.tables.garden import (
    CSV,
    VALUES,
    codes,
    column,
    lines,
    measured,
    notice,
    with_column,
)

NAN = np.nan


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "0,232", "1,234"], [1.5, 0.232, 1.234]),
        (["1,234.5", "1,234", "12"], [1234.5, 1234, 12]),
        (["1.234,5", "1.234", "12"], [1234.5, 1234, 12]),
        (["1 234,5", "1\xa0234", "1\u202f000,25"], [1234.5, 1234, 1000.25]),
        (["1'234.5", "12,34,567", "3"], [1234.5, 1234567, 3]),
        (["1e-3", "2.5E+4", "1,5e2", "1.234e2"], [0.001, 25000, 150, 123.4]),
        ([".28", "3504.", "+7", "-.5"], [0.28, 3504, 7, -0.5]),
        (["−1.5", "–2", "(3.5)", "4-", "1e−2"], [-1.5, -2, -3.5, -4, 0.01]),
        (["82.6%", "5 %", "-1.2%", "0"], [82.6, 5, -1.2, 0]),
        (["$1,200.50 ", "-$3", "($4.00)", "$-5", "$ -"], [1200.5, -3, -4, -5, NAN]),
        (["1.234.567 ₫", "850.000 ₫", "900 ₫"], [1234567, 850000, 900]),
        (["12.000đ", "15.500đ", "9.000đ"], [12000, 15500, 9000]),
        (["2,5 tỷ", "3 tỷ", "1,75 tỷ"], [2.5, 3, 1.75]),
        (["45 m2", "60.5 m2", "80m2"], [45, 60.5, 80]),
        (["21.5 °C", "-3 °C", "0 °C"], [21.5, -3, 0]),
        (["5 mg/L", "7 mg/L", "2 mg/L"], [5, 7, 2]),
        (["Rs. 1,200.5", "Rs. 30", "Rs. 4"], [1200.5, 30, 4]),
        (["1 year", "2 years", "10 years"], [1, 2, 10]),
        (["1.5*", "2.5 p", "3[1]", "4"], [1.5, 2.5, 3, 4]),
        (["１３．２", "4", "５"], [13.2, 4, 5]),
        (["1.2 ± 0.1", "3.4±0.25a", "5"], [1.2, 3.4, 5]),
        (["08", "12", "07", "03"], [8, 12, 7, 3]),
    ],
)
def test_ways_to_write_numbers(cells, values):
    table = column(cells)
    assert table.roles["value"] == "measurement"
    np.testing.assert_array_equal(table.frame["value"], values)
    assert not table.notices


def test_quoted_decimal_commas():
    assert column(['"0,232"', '"1,500"', "3"], ",").frame["value"].tolist() == [0.232, 1.5, 3]


def test_other_columns_settle_an_ambiguous_one():
    assert read_table(b"a;b\n1,234;0,5\n2,345;1,25\n").frame["a"].tolist() == [1.234, 2.345]
    assert read_table(b"a;b\n1.234;0,5\n2.345;1,25\n").frame["a"].tolist() == [1234, 2345]
    assert read_table(b"a;b\n1,234;0.5\n2,345;1.25\n").frame["a"].tolist() == [1234, 2345]


@pytest.mark.parametrize(
    ("cells", "separator", "guess", "other"),
    [
        (["1,234", "2,345", "850"], "\t", 1234, 1.234),
        (["1,234", "2,345", "3,456"], ";", 1.234, 1234),
        (["1.234", "2.345", "12.500", "850", "920"], "\t", 1234, 1.234),
    ],
)
def test_what_stays_ambiguous_is_said_and_can_be_turned(cells, separator, guess, other):
    table = column(cells, separator)
    assert table.frame["value"][0] == guess
    remedy = notice(table, "ambiguous_numbers").remedy
    turned = column(cells, separator, **remedy.reading)
    assert turned.frame["value"][0] == other
    assert not turned.notices


def test_three_decimals_in_a_tidy_file_raise_no_doubt():
    table = column(["1.234", "2.345", "3.456"], ",")
    assert table.frame["value"][0] == 1.234
    assert not table.notices


@pytest.mark.parametrize(
    "cell",
    [
        "",
        " ",
        "NA",
        "n/a",
        "N.A.",
        "?",
        "..",
        "...",
        "-",
        "—",
        ":",
        "#DIV/0!",
        "#N/A",
        "#VALUE!",
        "#NAME?",
        "Inf",
        "-inf",
        "Infinity",
        "NaN",
        "null",
        "None",
        "1e999",
        "\\N",
        "missing",
    ],
)
def test_marks_for_a_missing_value(cell):
    table = column(["1.5", cell, "2.5"])
    np.testing.assert_array_equal(table.frame["value"], [1.5, NAN, 2.5])
    assert not table.notices


@pytest.mark.parametrize("word", ["broken", "7.6.2", "12 kg", "40%", "ND"])
def test_a_stray_word_is_a_missing_cell_with_an_address(word):
    table = read_table(CSV.replace("7.62", word).encode())
    np.testing.assert_array_equal(measured(table), np.where(VALUES == 7.62, NAN, VALUES))
    assert f"“{word}” in row Birch (line 3), column leaf" in notice(table, "stray_words").text


@pytest.mark.parametrize(
    "cells", [["5 kg", "300 g", "2 kg", "4 kg"], ["1138", "A/5 211", "349", "PC 175", "330"]]
)
def test_mixed_units_and_codes_are_text_and_said_to_be(cells):
    table = column(cells)
    assert table.roles["value"] != "measurement"
    assert codes(table) == ["mixed_columns"]


def test_every_digit_counts():
    values = 1e9 + np.random.default_rng(0).normal(size=(3000, 3))
    table = read_table(lines([["a", "b", "c"], *values.tolist()]).encode())
    np.testing.assert_array_equal(measured(table), values)


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ([3.1, 4.5, -999, 2.2, 5.0, 3.3, 4.1, 2.9, 3.6], -999),
        ([310, 4500, -999, 220, 5000, 33, 4100, 290, 3600], -999),
        ([-9999, -9999, -9999, -9999, -9999, -9999, -9999, -2.9, 3.6], -9999),
        ([13.6, -1.9, -200, 22.5, -200, 30.1, 8.2, 17.0, 11.4], -200),
        ([3.1, 4.5, 9999, 2.2, 5.0, 3.3, 4.1, 2.9, 3.6], 9999),
        *(
            ([3.1, 4.5, code, 2.2, 5.0, 3.3, 4.1, code, 3.6], code)
            for code in (-9.99, -999.999, -6999, -1e34)
        ),
        ([1, 4, 99, 2, 5, 3, 4, 2, 3], 99),
        ([3.1, 4.5, -99, 2.2, 5.0, 3.3, 4.1, 2.9, 3.6], -99),
    ],
)
def test_a_code_that_stands_apart_is_missing_until_undone(cells, code):
    data = with_column("x", cells)
    table = read_table(data)
    np.testing.assert_array_equal(table.frame["x"], [NAN if c == code else c for c in cells])
    assert str(code) in notice(table, "missing_codes").text
    assert read_table(data, **table.notices[0].remedy.reading).frame["x"].tolist() == cells


def test_a_code_is_missing_wherever_it_is_outside_and_nowhere_else():
    rows = [[1.5, 900, -350], [-200, -200, -200], [2.5, 20, 40], [-200, 2500, 7], [2, 40, 1]]
    table = read_table(lines([["a", "b", "c"], *rows, [3, 7, 2], [1, 9, 3]]).encode())
    np.testing.assert_array_equal(measured(table)[1], [NAN, NAN, -200])


@pytest.mark.parametrize(
    "cells",
    [
        [71, 85, 99, 64, 99, 90, 77, 58, 93],
        [-99, -87, -95, -74, -99, -81, -90, -78, -85],
        [-99, 40, -12, 65, 3, -55, 20, 81, -30],
        [499, 999, 249, 799, 999, 349, 599, 699, 149],
        [12.5, 14.1, 99, 18.2, 11.9, 16.4, 13.3, 15.0, 17.7],
        [12, -100, -8, 4, -100, 10, 9, -6, 15],
        [120, 80, -200, 45, 300, 10, 95, 60, 150],
    ],
)
def test_real_values_that_look_like_codes_stay(cells):
    table = read_table(with_column("x", cells))
    assert table.frame["x"].tolist() == cells
    assert not table.notices


@pytest.mark.parametrize(
    "form", ["'{}'", "~{}", "{} mg/100g", "{} (0.4)", "{} +/- 0.4", "{}a", "{}bc"]
)
def test_what_stands_beside_a_number(form):
    assert column(["1.25", form.format(2.5), form.format(7.25)]).frame["value"].sum() == 11


def test_a_word_that_fills_half_a_column_of_fractions():
    table = column(["x", "1.5", "x", "2.5", "x", "4.5", "x"])
    assert table.frame["value"].sum() == 8.5
    assert codes(table) == ["stray_words"]


def test_thousands_that_first_show_far_down():
    text = "a;b\n" + "850;3\n920;5\n" * 4000 + "1.234;4\n2.345;6\n12.500;7\n"
    assert read_table(text.encode()).frame["a"].tolist()[-3:] == [1234, 2345, 12500]
