"""The filter chooses the rows that pandas would, and the fit is NumPy's on those rows."""

import json
import unicodedata

import numpy as np
import pandas as pd
import pytest

from pca_core import InputError, Settings, analyze, read_table
from pca_core.fitted import dump_model, load_model, project
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions

ROWS = 120
MEASURED = ["a", "a<b", "body mass = g"]
DAYS = pd.Series(pd.date_range("2019-12-20", periods=ROWS))
HOURS = pd.Series(pd.date_range("2020-01-11", periods=ROWS, freq="h"))


def farm(**more):
    values = np.random.default_rng(0).normal([0, 5, 1500], [1, 2, 300], (ROWS, 3)).round(2)
    return pd.DataFrame(values, columns=MEASURED).assign(
        city=["Huế", "Hà Nội", "<5 km", None] * 30,
        gene=["AA", "Aa", "aa"] * 40,
        year=np.repeat(np.arange(1980, 1992), 10),
        **more,
    )


def read(frame, **form):
    return read_table(frame.to_csv(index=False, **form).encode())


def chosen(table, *where):
    return analyze(table, Settings(where=where)).matrix.rows.tolist()


def eigenvalues(frame):
    return np.linalg.eigvalsh(frame[MEASURED].corr())[::-1]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (["a>0.13"], lambda f: f.a > 0.13),
        (["a >= 0.13"], lambda f: f.a >= 0.13),
        (["a<-0,5"], lambda f: f.a < -0.5),
        (["a<b <= 5"], lambda f: f["a<b"] <= 5),
        (["Body Mass = g > 1,500"], lambda f: f["body mass = g"] > 1500),
        (["city = <5 km"], lambda f: f.city == "<5 km"),
        ([unicodedata.normalize("NFD", "city == 'HUẾ'")], lambda f: f.city == "Huế"),
        (["city != Huế"], lambda f: f.city.isin(["Hà Nội", "<5 km"])),
        (["gene = Aa"], lambda f: f.gene == "Aa"),
        (["year > 1985.1"], lambda f: f.year > 1985),
        (
            ["year = 1986", "gene != aa", "year = 1980", "gene != AA"],
            lambda f: f.year.isin([1980, 1986]) & (f.gene == "Aa"),
        ),
    ],
)
def test_the_chosen_rows_alone_shape_the_axes(where, expected):
    frame = farm()
    analysis, wanted = analyze(read(frame), Settings(where=where)), frame[expected(frame)]
    assert analysis.matrix.rows.tolist() == wanted.index.tolist()
    np.testing.assert_allclose(analysis.model.eigenvalues, eigenvalues(wanted))


@pytest.mark.parametrize("value", ["1.500", "1500,0", "1.500,00", "1500.0"])
def test_a_number_may_be_written_as_a_file_with_decimal_commas_writes_it(value):
    frame = farm()
    rows = chosen(read(frame, sep=";", decimal=","), f"body mass = g < {value}")
    assert rows == frame.index[frame["body mass = g"] < 1500].tolist()


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%Y%m%d"]
)
def test_dates_are_compared_in_iso_and_in_the_columns_own_form(form):
    table, day = read(farm(date=DAYS.dt.strftime(form))), pd.Timestamp("2020-02-03")
    for value in ("2020-02-03", day.strftime(form)):
        assert chosen(table, f"date <= {value}") == DAYS.index[day >= DAYS].tolist()
    assert chosen(table, "date = 2020-03") == DAYS.index[DAYS.dt.month == 3].tolist()
    assert chosen(table, "date < 2020") == list(range(12))


@pytest.mark.parametrize("form", ["%Y-%m-%dT%H:%M:%S+07:00", "%m/%d/%Y %I:%M %p", "%d/%m/%Y %H:%M"])
def test_a_day_holds_all_its_hours(form):
    table = read(farm(time=HOURS.dt.strftime(form)))
    assert chosen(table, "time <= 2020-01-12") == list(range(48))
    assert chosen(table, "time < 2020-01-11 15:00") == list(range(15))


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%m/%Y"])
def test_monthly_dates_are_told_from_the_first_days_of_january(form):
    months = pd.Series(pd.date_range("2000-01-01", periods=ROWS, freq="MS"))
    assert chosen(read(farm(date=months.dt.strftime(form))), "date < 2000-06-01") == [0, 1, 2, 3, 4]


def test_dates_that_read_both_ways_are_a_doubt_only_where_the_rows_would_differ():
    table = read(farm(date=["02/03/2020", "04/02/2020", "05/06/2021"] * 40))
    for where, is_doubtful in (("date >= 2020-03-01", True), ("date = 2020", False)):
        notices = analyze(table, Settings(where=where)).notices
        assert any(notice.code == "date_order" for notice in notices) == is_doubtful


@pytest.mark.parametrize(
    ("where", "code"),
    [
        ("height > 3", "unknown_filter_column"),
        ("__import__('os').getcwd() == 1", "unknown_filter_column"),
        ("city", "bad_condition"),
        ("= 3", "bad_condition"),
        ("a > 1 + 1", "bad_filter_value"),
        ("a > nan", "bad_filter_value"),
        ("a =", "bad_filter_value"),
        ("city > 3", "bad_filter_value"),
        ("date > soon", "bad_filter_value"),
        ("date > 13/01/2020", "bad_filter_value"),
        ("city = Paris", "unknown_group"),
        ("city != Paris", "unknown_group"),
        ("a > 100", "too_few_filtered"),
        ("date <= 2019-12-21", "too_few_filtered"),
    ],
)
def test_a_filter_that_cannot_work_is_refused_with_its_removal(where, code):
    with pytest.raises(InputError) as raised:
        chosen(read(farm(date=DAYS.dt.strftime("%m/%d/%Y"))), where)
    notice = raised.value.notice
    assert (notice.code, notice.remedy.settings) == (code, {"where": ()})


def test_other_rows_are_placed_on_the_axes_and_the_model_tells_its_filter():
    frame = farm()
    table, inside = read(frame), frame.year < 1984
    analysis = analyze(table, Settings(where="year < 1984", variance=1))
    fitted = frame.loc[inside, MEASURED]
    expected = ((frame[MEASURED] - fitted.mean()) / fitted.std()) @ analysis.axes.loadings
    rows, values = analysis.left_out_rows()
    assert rows.tolist() == frame.index[~inside].tolist()
    np.testing.assert_allclose(analysis.axes.scores(3, values), expected[~inside])
    text = dump_model(analysis.saved_model())
    assert json.loads(dump_model(load_model(text)))["where"] == ["year < 1984"]
    np.testing.assert_allclose(project(load_model(text), table).frame.iloc[:, :3], expected)


def test_a_stream_reads_dates_by_all_its_files_and_passes_over_one_without_chosen_rows(tmp_path):
    frame = farm(date=DAYS.dt.strftime("%m/%d/%Y"))
    parts = {"1.csv": frame[:12], "2.csv": frame[12:24], "3.csv": frame[24:]}
    for name, part in parts.items():
        part.to_csv(tmp_path / name, index=False)
    paths, where = [tmp_path / name for name in parts], ("date >= 2020-01-05", "gene != aa")
    streamed = fit_stream(paths, ReadOptions(), Settings(where=where))
    wanted = frame[(DAYS >= "2020-01-05") & (frame.gene != "aa")]
    np.testing.assert_allclose(streamed.model.eigenvalues, eigenvalues(wanted))
    assert pd.concat(streamed.scores()).index.tolist() == wanted.index.tolist()
    assert streamed.saved_model().fit.preparation.where == where
    with pytest.raises(InputError, match="too few rows"):
        fit_stream(paths, ReadOptions(), Settings(where="a > 100"))
