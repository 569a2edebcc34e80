import numpy as np
import pandas as pd
import pytest

from pca_core.tables import column_summary, read_table, table_from_frame
from tests.core.tables.garden import (
    CSV,
    HEADER,
    PLOTS,
    ROWS,
    VALUES,
    assert_garden,
    codes,
    lines,
    with_column,
)

COUNTER = list(range(1, 10))
SCATTERED = [5012, 873, 4410, 92, 7731, 1506, 388, 6620, 2947]
YEARS = [2019, 2021, 2020, 2019, 2021, 2020, 2019, 2021, 2020]


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        *((name, SCATTERED, "label") for name in ("id", "CustomerID", "sample_no", "Zip Code")),
        *((name, SCATTERED, "label") for name in ("Mã", "Mã số", "MSSV", "Unnamed: 0", "")),
        *((name, COUNTER, "label") for name in ("STT", "No.", "#", "Sample", "anything")),
        ("ref", ["007", "012", "113", "045", "208", "033", "090", "151", "064"], "label"),
        ("id", [str(2**60 + n) for n in SCATTERED], "label"),
        *((name, YEARS, "date") for name in ("year", "Năm", "fiscal_year")),
        ("date", [20240101 + n for n in COUNTER], "date"),
        ("logged_at", [1767000000000 + n for n in SCATTERED], "date"),
        *((name, SCATTERED, "label") for name in ("Subject", "Patient #", "Area Code (M49)")),
        ("YYYYMMDD", [20240101 + 2 * n for n in COUNTER], "date"),
        ("Replicate", [1, 2, 3] * 3, "group"),
        ("class", [1, 2, 3] * 3, "group"),
        *((name, SCATTERED, "label") for name in ("pidnum", "PTID", "USUBJID", "idno", "MRN")),
        *((name, [0, 1, 1] * 3, "group") for name in ("Outcome", "target", "diagnosis")),
    ],
)
def test_numbers_that_are_not_measurements_keep_their_text(name, cells, role):
    data = with_column(name, cells, first=True)
    table = read_table(data)
    assert_garden(table)
    column = name or "column 1"
    assert table.roles[column] == role
    assert table.frame[column].tolist() == [str(cell) for cell in cells]
    assert table.row_names([0]) == ["Alder"]
    (told,) = table.notices
    assert column in told.text
    assert read_table(data, **told.remedy.reading).frame[column].tolist() == list(map(float, cells))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, COUNTER) for name in ("age", "dose", "number of rooms", "Tuổi", "depth (m)")),
        *((name, SCATTERED) for name in ("width", "lipid", "acid", "lines_of_code", "mA", "NO")),
        *((name, SCATTERED) for name in ("index", "time", "Mã lực", "Nam", "phones")),
        ("yield", sorted(SCATTERED)),
        ("weight", YEARS),
        *((name, SCATTERED) for name in ("target", "outcome", "rapid", "PID")),
        *((name, SCATTERED) for name in ("ID50", "ID (mm)", "sample", "block")),
        ("hours/year", YEARS),
        ("rain_year", [1100 + n // 10 for n in SCATTERED]),
        ("sales at cost", [1_400_000_000 + n for n in SCATTERED]),
        ("years", [3, 1, 4, 1, 5, 9, 2, 6, 5]),
        ("ID", VALUES[:, 1]),
        ("population", [1_400_000_000 + n for n in SCATTERED]),
        ("flat", [3] * 9),
        ("empty", [""] * 9),
    ],
)
def test_real_measurements_stay(name, cells):
    table = read_table(with_column(name, cells, first=True))
    assert table.roles[name] == "measurement"
    assert not table.notices


@pytest.mark.parametrize(
    ("cells", "role"),
    [
        (["clay", "sand", "NA"] * 3, "group"),
        (["TRUE", "FALSE", "TRUE"] * 3, "group"),
        (["<6", ">6", "<6"] * 3, "group"),
        (["1/2", "2/2", "1/1"] * 3, "group"),
        ([f"S{n}" for n in COUNTER], "label"),
        ([f"2024-03-0{n}" for n in COUNTER], "date"),
        ([f"{n}.03.2024" for n in COUNTER], "date"),
        ([f"1{n}:30" for n in COUNTER], "date"),
        ([f"{n} Mar 2024" for n in COUNTER], "date"),
    ],
)
def test_roles_of_text(cells, role):
    table = read_table(with_column("x", cells))
    assert table.roles["x"] == role
    assert not table.notices


def test_identifiers_that_pandas_wrote_as_floats():
    table = read_table(with_column("area_code", [float(n) for n in SCATTERED]))
    assert_garden(table)
    assert table.frame["area_code"][0] == "5012"


def test_an_identifier_with_a_letter_loses_no_row():
    table = read_table(with_column("subject", [*SCATTERED[:8], "207a"]))
    assert table.frame["subject"][8] == "207a"
    assert codes(table) == ["identifier_columns"]


def test_the_parts_of_a_date():
    rows = "".join(f"2020,{day % 2 + 1},{day},{day % 3}.5,{day % 4}\n" for day in range(1, 6))
    table = read_table(f"YEAR,MO,DY,heat,rain\n{rows}".encode())
    assert table.columns_with("measurement") == ["heat", "rain"]


def test_na_is_missing_in_a_group_but_a_name_in_a_label():
    table = read_table(with_column("soil", ["clay", "sand", "NA"] * 3).replace(b"Elm", b"NA"))
    assert table.frame["soil"].isna().sum() == 3
    assert table.frame["plot"][4] == "NA"


def test_roles_can_be_overridden():
    data = with_column("x", ["1", "2", "a", "b", "c", "d", "e", "f", "g"])
    table = read_table(data, roles={"x": "measurement", "leaf": "group", "root": "supplementary"})
    assert table.frame["x"].sum() == 3
    assert table.frame["leaf"][0] == "9.5"
    assert table.frame["root"].dtype == np.float64
    assert table.columns_with("measurement") == ["height", "x"]
    assert codes(table) == ["stray_words"]


def test_a_frame_gets_the_same_roles_and_is_left_alone():
    frame = pd.DataFrame(ROWS, columns=HEADER).set_index("plot")
    frame = frame.assign(id=SCATTERED, year=YEARS, wet=True, when=pd.Timestamp("2024-03-01"))
    frame["batch"] = pd.Categorical([1, 2, 3] * 3)
    frame[7] = [np.inf, *range(8)]
    frame["n"] = pd.array([None, 4, 1, 7, 2, 9, 3, 3, 5], dtype="Int64")
    frame["mixed"] = [1.5, "2.5", None, 4, 5, 1, 2, 8, 3]
    before = frame.copy()
    table = table_from_frame(frame)
    assert table.columns_with("measurement") == [*HEADER[1:], "7", "n", "mixed"]
    assert table.columns_with("date") == ["year", "when"]
    assert table.columns_with("group") == ["wet", "batch"]
    assert table.row_names(range(9)) == PLOTS
    assert table.frame["id"][0] == "5012"
    assert np.isnan(table.frame["7"][0])
    np.testing.assert_array_equal(table.frame["mixed"][:4], [1.5, 2.5, np.nan, 4])
    pd.testing.assert_frame_equal(frame, before)


def test_leftover_row_numbers_in_an_index_are_not_a_column():
    assert list(table_from_frame(pd.DataFrame(VALUES).iloc[[5, 2, 7]]).frame) == ["0", "1", "2"]


def test_column_summary():
    table = read_table(with_column("empty", [""] * 9).replace(b"7.62", b""))
    summary = column_summary(table)
    leaf = np.delete(VALUES[:, 1], 1)
    assert summary.loc["leaf"].tolist()[:5] == ["measurement", 1, 6.9, 9.9, 8]
    assert summary.loc["height", "histogram"] == np.histogram(VALUES[:, 0], 12)[0].tolist()
    assert sum(summary.loc["leaf", "histogram"]) == len(leaf)
    assert summary.loc["empty", ["missing", "distinct"]].tolist() == [9, 0]
    assert summary.loc["plot", "histogram"] is None
    assert list(column_summary(read_table(CSV.encode())).index) == HEADER


@pytest.mark.parametrize(
    ("low", "high", "step", "role"),
    [(10**4, 10**8, 1, "label"), (100, 10**5, 1000, "measurement"), (1000, 9000, 1, "measurement")],
)
def test_without_a_header_only_long_unrounded_numbers_are_serials(low, high, step, role):
    random = np.random.default_rng(0)
    rows = np.c_[random.integers(low, high, 30) * step, random.integers(1, 11, (30, 6))]
    assert read_table(lines(rows).encode()).roles["column 1"] == role


def study(**columns):
    """Three measurements on 24 rows, after these columns."""
    values = np.random.default_rng(0).normal(50, 9, (24, 3)).round(1)
    frame = pd.DataFrame(columns).assign(**dict(zip("uvw", values.T, strict=True)))
    return frame.to_csv(index=False).encode()


LEVELS = np.tile([1, 3, 2], 8)
WORDS = np.array(["", "Alba", "Brio", "Cora"])[LEVELS]
SHUFFLED = np.random.default_rng(0).permutation(24) + 1
DEGREES = np.random.default_rng(0).uniform(10, 20, 24).round(3)
RISING = 70200 + np.arange(24) ** 2
SCORES = 9000 - 37 * SHUFFLED


@pytest.mark.parametrize(
    ("columns", "claimed", "rule", "role"),
    [
        *(
            ({name: LEVELS}, [name], "class_code", "group")
            for name in ("labels", "Class variable (1, 2 or 3)", "soil type", "Giới tính", "race")
        ),
        ({"maker": WORDS, "k": LEVELS}, ["k"], "twin_of_text", "ignored"),
        ({"maker": WORDS, "makercode": LEVELS * 110}, ["makercode"], "twin_of_text", "ignored"),
        ({"Session": LEVELS, "Judge": 101 + SHUFFLED % 6}, ["Session", "Judge"], "design", "group"),
        ({"RunOrder": SHUFFLED}, ["RunOrder"], "design", "label"),
        ({"Rank": SHUFFLED % 12 + 1}, ["Rank"], "rank", "supplementary"),
        ({"points": SCORES, "Pos": SHUFFLED}, ["Pos"], "rank", "supplementary"),
        ({"Lat": DEGREES, "Long": DEGREES + 90}, ["Lat", "Long"], "coordinates", "supplementary"),
        (
            {"Vĩ độ": DEGREES, "Kinh độ": DEGREES},
            ["Vĩ độ", "Kinh độ"],
            "coordinates",
            "supplementary",
        ),
        ({"": range(24), "X": RISING}, ["X"], "saved_row_names", "label"),
        ({"": range(24), "Unnamed: 0.1": RISING}, ["Unnamed: 0.1"], "saved_row_names", "label"),
        (
            {
                "ResponseId": WORDS,
                "Progress": SCORES,
                "Duration (in seconds)": SCORES,
                "Finished": 1,
            },
            ["Progress", "Duration (in seconds)", "Finished"],
            "program_columns",
            "ignored",
        ),
        (
            {"FID": WORDS, "IID": WORDS, "PAT": 0, "MAT": 0, "SEX": LEVELS, "PHENOTYPE": -9},
            ["PAT", "MAT", "SEX", "PHENOTYPE"],
            "program_columns",
            "ignored",
        ),
    ],
)
def test_each_rule_is_recorded_told_and_can_be_undone(columns, claimed, rule, role):
    table = read_table(data := study(**columns))
    by_rule = [column for column in table.schema.columns if column.rule == rule]
    assert [(it.name, it.role) for it in by_rule] == [(name, role) for name in claimed]
    (told,) = (it for it in table.notices if claimed[0] in it.values["columns"])
    expected = table.roles | dict.fromkeys(claimed, "measurement")
    assert read_table(data, **told.remedy.reading).roles == expected
    switched_off = read_table(data, without_rules=(rule,))
    assert switched_off.roles == expected


@pytest.mark.parametrize(
    "columns",
    [
        {"hours in class": LEVELS, "type 1": LEVELS % 2, "age group": LEVELS * 10},
        {"maker": WORDS, "dose": LEVELS, "strength": LEVELS**3},
        {"maker": WORDS, "k": np.roll(LEVELS[::-1], 5) % 2 + (SHUFFLED > 12) + 1},
        {"maker": WORDS, "q1": LEVELS, "q2": SHUFFLED % 3 + 1, "q3": SHUFFLED[::-1] % 3 + 1},
        {
            "Judge 1": LEVELS,
            "sessions": LEVELS,
            "order": SCORES,
            "run": [0] * 18 + [1, 1, 1, 2, 2, 3],
        },
        {f"rank of {it}": np.roll(SHUFFLED % 4 + 1, at) for at, it in enumerate("abcd")},
        {"position": SHUFFLED, "percentile rank": DEGREES},
        {"latitude": DEGREES, "long jump": DEGREES},
        {"": range(24), "X": RISING, "Y": SCORES},
        {"Status": LEVELS, "Progress": SCORES, "Duration (in seconds)": SCORES},
    ],
)
def test_look_alikes_are_measurements(columns):
    found = read_table(study(**columns)).columns_with("measurement")
    assert found == [name for name in [*columns, *"uvw"] if name not in ("", "maker")]


def test_coordinates_stay_if_little_else_was_measured():
    data = pd.DataFrame({"lat": DEGREES, "lon": DEGREES[::-1], "depth": SCORES}).to_csv(index=False)
    assert not read_table(data.encode()).notices


@pytest.mark.parametrize(
    ("name", "levels", "is_a_name"),
    [
        ("zone", ["EU", "APAC", "NA"], True),
        ("country", ["ZA", "BW", "NA"], True),
        ("region", ["north", "south", "NA"], False),
        ("smoker", ["YES", "NO", "NA"], False),
        ("genotype", ["AA", "AB", "NA"], False),
    ],
)
def test_a_region_called_na_keeps_its_name(name, levels, is_a_name):
    table = read_table(with_column(name, levels * 3))
    later = read_table(with_column(name, ["NA"] * 9), schema=table.schema)
    assert (table.frame[name] == "NA").sum() == 3 * is_a_name
    assert later.frame[name].notna().all() == is_a_name


def test_a_column_of_yes_and_no_identifies_nothing():
    owners = read_table(b"phone,tv,rooms\n1,0,2\n0,0,1\n1,1,4\n1,1,2\n")
    assert owners.roles["phone"] == "measurement"
