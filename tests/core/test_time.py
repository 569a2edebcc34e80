"""Changes over time, against pandas, and the order that they are taken in."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core import InputError, Settings, analyze, read_table
from pca_core.diagnostics import bootstrap, clear_relations, compare_groups, outside_relations
from pca_core.fitted import dump_model, load_model, project
from pca_core.offers import offers
from pca_core.preparation import read_times
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions, parse_dates

GROWTH = Settings(changes="log", time="year", within="firm")
COLUMNS = ["m0", "m1", "m2"]


def panel(units=6, years=15, seed=0):
    random = np.random.default_rng(seed)
    steps = random.normal(0.05, 0.05, (units, years, 3))
    levels = np.exp(steps.cumsum(axis=1) + random.normal(5, 2, (units, 1, 3)))
    frame = pd.DataFrame(levels.reshape(-1, 3), columns=COLUMNS)
    firms = np.repeat([f"firm {chr(65 + unit)}" for unit in range(units)], years)
    frame = frame.assign(firm=firms, year=np.tile(1990 + np.arange(years), units))
    return frame.sample(frac=1, random_state=0).reset_index(drop=True)


def series(values):
    days = pd.date_range("2020-01-01", periods=len(values)).strftime("%Y-%m-%d")
    return pd.DataFrame(values).add_prefix("m").assign(day=days)


def refusal(table, settings):
    with pytest.raises(InputError) as caught:
        analyze(table, settings)
    return caught.value.notice


def notice_of(analysis, code):
    return next((notice for notice in analysis.notices if notice.code == code), None)


@pytest.mark.parametrize("kind", ["difference", "percent", "log"])
def test_changes_are_taken_within_each_unit_before_any_row_is_left_out(kind):
    frame = panel()
    frame.loc[10, "m1"] = np.nan
    before = frame.sort_values("year").groupby("firm")[COLUMNS].shift().sort_index()
    now = frame[COLUMNS]
    expected = {
        "difference": now - before,
        "percent": 100 * (now / before - 1),
        "log": np.log(now / before),
    }[kind]
    expected = expected[frame.year >= 1993].drop(20, errors="ignore").dropna()
    settings = Settings(
        changes=kind, time="year", within="firm", where="year >= 1993", left_out_rows=(20,)
    )
    matrix = analyze(frame, settings).matrix
    assert matrix.rows.tolist() == expected.index.tolist()
    assert_allclose(matrix.values, expected)


def test_blanks_that_mean_zero_are_zeros_before_the_change():
    frame = pd.DataFrame({"rain": [5, None, 7, 1], "snow": [1, 4, None, 2]})
    matrix = analyze(frame, Settings(changes="difference", missing="zero")).matrix
    assert matrix.values.tolist() == [[-5, 3], [7, -4], [-6, 2]]


@pytest.mark.parametrize(
    "cells",
    [
        ["9/1/2020", "10/1/2020", "2/2/2020", "13/2/2020"],
        ["1/13/2020", "2/1/2020", "10/1/2020", "1/2/2021"],
        ["11/01/2020", "12/01/2020", "01/01/2021", "02/01/2021"],
        ["12/30/99", "12/31/99", "01/03/00"],
        ["11.2019", "12.2019", "01.2020"],
        ["2019Q4", "2020Q1", "2020Q2"],
        ["Dec 2019", "Jan 2020", "Apr 2020"],
        ["wave 2", "wave 10", "wave 11"],
        ["2", "10", "10,5"],
        ["2020-10-25T02:30+02:00", "2020-10-25T02:15+01:00"],
    ],
)
def test_times_are_read_in_their_order(cells):
    assert (np.diff(read_times(pd.Series(cells, dtype="str")).values) > 0).all()


def test_repeated_times_name_the_column_that_tells_them_apart():
    frame = panel().assign(name=lambda table: "r" + table.index.astype(str))
    frame["size"] = np.where(frame.firm < "firm C", "large", "small")
    notice = refusal(frame, Settings(changes="log", time="year"))
    assert (notice.code, notice.values["column"]) == ("repeated_times", "firm")
    assert notice.remedy.settings == {"within": ("firm",)}
    first, second = (int(row) - 1 for row in notice.values["rows"])
    assert frame.year[first] == frame.year[second]


def test_a_second_column_may_be_needed_or_none_may_help():
    both = pd.concat([panel().assign(line="home"), panel(seed=1).assign(line="abroad")])
    assert refusal(both, GROWTH).remedy.settings == {"within": ("firm", "line")}
    assert "no column tells" in refusal(both.drop(columns="line"), GROWTH).text


def test_a_time_that_no_row_has_is_refused():
    assert refusal(panel().assign(year=np.nan), Settings(time="year")).code == "no_times"


def test_impossible_changes_and_unreadable_times_are_refused_by_row():
    frame = series(np.random.default_rng(0).uniform(1, 2, (30, 3)))
    frame.loc[6, "m1"] = 0
    assert refusal(frame, Settings(changes="log")).values["rows"] == ("7", "8")
    assert refusal(frame, Settings(changes="percent")).values["rows"] == ("8",)
    assert len(analyze(frame, Settings(changes="percent", left_out_rows=(7,))).matrix.rows) == 28
    frame.loc[3, "day"] = "soon"
    notice = refusal(frame, Settings(time="day"))
    assert notice.code == "unreadable_times"
    assert len(notice.values["rows"]) == 1


def test_a_file_that_runs_backwards_or_skips_a_year_is_doubted():
    frame, down = (
        series(np.random.default_rng(0).normal(size=(30, 3))),
        Settings(changes="difference"),
    )
    assert notice_of(analyze(frame, down), "changes_out_of_order") is None
    assert (
        notice_of(analyze(frame[::-1], down), "changes_out_of_order").remedy.settings["time"]
        == "day"
    )
    assert notice_of(analyze(panel(), GROWTH), "changes_span_gaps") is None
    holed = panel().query("not (firm == 'firm B' and year == 1995)").reset_index(drop=True)
    rows = notice_of(analyze(holed, GROWTH), "changes_span_gaps").remedy.settings["left_out_rows"]
    assert holed.loc[list(rows), ["firm", "year"]].to_numpy().tolist() == [["firm B", 1996]]


def test_new_rows_and_left_out_rows_get_their_own_changes():
    frame = panel()
    analysis = analyze(frame, Settings(**vars(GROWTH) | {"where": "year < 2000", "keep": 2}))
    logs = np.log(frame.sort_values("year").set_index("firm", append=True)[COLUMNS])
    changes = logs.groupby("firm").diff().droplevel(1).sort_index()
    model = analysis.model
    expected = ((changes - model.mean) / model.spread).to_numpy() @ model.loadings[:, :2]
    positions, values = analysis.left_out_rows()
    assert positions.tolist() == np.flatnonzero(frame.year >= 2000).tolist()
    assert_allclose(values, changes.loc[positions])
    assert_allclose(analysis.transform(frame, 2), expected)
    saved = load_model(dump_model(analysis.saved_model()))
    placed = project(saved, frame.to_csv(index=False).encode())
    assert_allclose(placed.frame.iloc[:, :2], expected[frame.year > 1990])
    assert [notice.values["count"] for notice in placed.notices if "first" in notice.code] == [6]
    with pytest.raises(InputError, match="lacks: firm"):
        project(saved, frame.drop(columns="firm"))
    with pytest.raises(InputError, match="no earlier row"):
        project(saved, frame.head(1))


@pytest.mark.parametrize(
    ("name", "value"), [("changes", "log"), ("time", "year"), ("within", "firm")]
)
def test_a_stream_refuses_by_name(name, value, tmp_path):
    panel().to_csv(path := tmp_path / "panel.csv", index=False)
    with pytest.raises(InputError, match=f"--{name} needs the whole table"):
        fit_stream([path], ReadOptions(), Settings(**{name: value}))


def test_tests_are_withheld_for_wandering_rows_and_made_for_their_changes():
    frame = series(np.random.default_rng(0).normal(size=(400, 4)).cumsum(axis=0))
    frame["half"] = np.repeat(["early", "late"], 200)
    levels = analyze(frame, Settings(time="day"))
    for work in (lambda: compare_groups(levels, "half"), lambda: bootstrap(levels)):
        with pytest.raises(InputError, match=r"depends on the one before|wander"):
            work()
    assert clear_relations(outside_relations(levels)) == {}
    changes = analyze(frame, Settings(time="day", changes="difference"))
    assert not compare_groups(changes, "half").differ
    assert bootstrap(changes).draws


def test_unrelated_random_walks_seldom_rise_above_noise_once_their_time_is_known():
    random = np.random.default_rng(0)
    walks = [series(random.normal(size=(80, 4)).cumsum(axis=0)) for _ in range(12)]
    found = [
        sum(bool(analyze(walk, settings).above_noise()) for walk in walks)
        for settings in (Settings(), Settings(time="day"))
    ]
    assert found[0] >= 10
    assert found[1] <= 2


def offered(frame):
    found = offers(read_table(frame.to_csv(index=False).encode()), Settings())
    return [offer.remedy.settings for offer in found if offer.code == "looks_like_series"]


def test_changes_are_offered_for_series_that_wander_and_not_for_look_alikes():
    noise = np.random.default_rng(0).normal(size=(600, 4))
    walks = series(noise.cumsum(axis=0))
    assert offered(walks) == [{"changes": "difference", "time": "day"}]
    assert offered(panel()) == [{"changes": "log", "time": "year", "within": ("firm",)}]
    assert offered(series(noise)) == []
    assert offered(series(pd.DataFrame(noise).ewm(alpha=0.15).mean())) == []
    assert offered(walks.drop(columns="day")) == []
    steady = panel()
    steady[COLUMNS] = steady.groupby("firm")[COLUMNS].transform("mean") + noise[:90, :3]
    assert offered(steady) == []


@pytest.mark.parametrize("written", ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M", "%d.%m.%y %Hh%M"])
@pytest.mark.parametrize("step", ["37min", "1min"], ids=["past the 12th", "either order reads"])
def test_many_timestamps_are_read_in_their_order(written, step):
    moments = pd.date_range("2021-03-01", periods=5000, freq=step)
    times = read_times(pd.Series(moments.strftime(written)))
    assert np.array_equal(times.values, moments.as_unit("s").asi8)


@pytest.mark.parametrize(
    ("where", "kept", "first"), [("year >= 2000", 30, 0), ("year < 1995", 30, 6)]
)
def test_only_first_rows_that_pass_the_filter_are_counted(where, kept, first):
    analysis = analyze(panel(), replace(GROWTH, where=(where,)))
    assert notice_of(analysis, "rows_filtered").values["count"] == kept
    left_out = notice_of(analysis, "first_rows")
    assert (left_out.values["count"] if left_out else 0) == first
    assert len(analysis.matrix.rows) == kept - first


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["2019Q4", "2019-q4", "Q4 2019", "4Q2019", "4Q19"])
def test_a_quarter_is_read_as_its_first_day(text):
    moments = parse_dates(pd.Series([text, "quite", None]), day_first=True)
    assert moments.tolist() == [pd.Timestamp("2019-10-01"), pd.NaT, pd.NaT]
