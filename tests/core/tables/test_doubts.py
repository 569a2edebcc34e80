"""Values decide and names only hint: what is doubted, and what no name may remove."""

import numpy as np
import pandas as pd
import pytest

from pca_core import ReadOptions, Settings, analyze, read_table
from pca_core.streaming import fit_stream
from pca_core.tables import Doubt, rules_newer_than
from pca_core.tables.meaning import ColumnStats
from pca_core.tables.meaning import rows as sampling
from pca_core.tables.numbers import Chunk

ROWS = 60
RANDOM = np.random.default_rng(0)
FACTOR = RANDOM.normal(size=ROWS)
INDEX = np.arange(ROWS)


def measure(mean, spread, decimals=0):
    return (mean + spread * (0.8 * FACTOR + 0.6 * RANDOM.normal(size=ROWS))).round(decimals)


def unrelated(low, high, decimals=0):
    return RANDOM.uniform(low, high, ROWS).round(decimals)


def rating():
    return measure(3, 1.2).clip(1, 5)


BASE = {"u": measure(50, 9, 1), "v": measure(7, 1, 2), "w": measure(300, 60, 1)}
ITEMS = {f"q{number}": rating() for number in range(4)}
PARTS = {name: measure(20, 4, 3) for name in "abc"}
OXIDES = {f"oxide{number}": measure(10, 2, 2) for number in range(7)}


def written(columns):
    return pd.DataFrame(columns | BASE).to_csv(index=False, float_format="%.12g").encode()


def with_errors(word):
    return {
        name: values
        for element in ("Fe", "Zn", "Pb")
        for name, values in (
            (element, measure(900, 90)),
            (f"{element} {word}", unrelated(9, 30, 1)),
        )
    }


def doubt_in(notices):
    return next((notice for notice in notices if notice.code == "doubtful_columns"), None)


@pytest.mark.parametrize(
    ("kind", "columns", "beside"),
    [
        ("code", {"Rasse": np.repeat([1, 5, 8], [25, 14, 21])}, {}),
        ("code", {"Betrieb": np.repeat([112, 347, 351, 908], [20, 9, 17, 14])}, {}),
        ("code", {"Ô": 201 + INDEX // 3}, {}),
        ("code", {"Engrais": INDEX // 2 % 3 + 1}, {}),
        ("code", {"Bodem": RANDOM.permutation(INDEX % 4 + 1)}, {}),
        ("code", {"Ca": INDEX // 12 + 1}, ITEMS),
        ("counter", {"Blatt": np.concatenate([np.arange(n) + 1 for n in (12, 9, 15, 24)])}, {}),
        ("counter", {"Messung": 400 + RANDOM.integers(1, 4, ROWS).cumsum()}, {}),
        ("counter", {"Beleg": 880_000 + RANDOM.integers(1, 90, ROWS).cumsum()}, {}),
        ("rank", {"Puesto": RANDOM.permutation(ROWS) + 1}, {}),
        ("serial", {"Liên hệ": unrelated(903e6, 989e6)}, {}),
        ("coordinate", {"RW": unrelated(512e3, 519e3), "HW": unrelated(4641e3, 4649e3)}, {}),
        ("coordinate", {"X": unrelated(102, 109, 5), "Y": unrelated(9, 23, 5)}, {}),
        ("coordinate", {"x": unrelated(0, 500, 1), "y": unrelated(0, 300, 1)}, {}),
        ("setting", {"Messzeit": unrelated(59, 60, 2)}, {}),
        ("setting", {"Shots": RANDOM.choice([5, 5, 5, 5, 3, 10], ROWS)}, OXIDES),
    ],
)
def test_values_alone_raise_a_doubt(kind, columns, beside):
    table = read_table(written(columns | beside if kind != "rank" else BASE | columns))
    assert table.schema.doubts == tuple(Doubt(name, kind) for name in columns)
    assert set(columns) <= set(table.columns_with("measurement"))


@pytest.mark.parametrize("word", ["Error", "±", "Fehler"])
def test_uncertainties_are_doubted_with_their_values(word):
    expected = [Doubt(f"{name} {word}", "uncertainty", (name,)) for name in ("Fe", "Zn", "Pb")]
    assert list(read_table(written(with_errors(word))).schema.doubts) == expected


@pytest.mark.parametrize(
    ("values", "doubted"),
    [
        (np.repeat([10, 20, 30], 20), True),
        (np.repeat([100, 200, 300, 400], [11, 19, 14, 16]), True),
        (np.repeat([0, 10, 20], 20), False),
        (np.repeat([10, 20, 40, 80], 15), False),
    ],
)
def test_codes_in_tens_unlike_doses(values, doubted):
    assert (
        read_table(written({"Finca": values})).schema.doubts == (Doubt("Finca", "code"),) * doubted
    )


def test_equal_blocks_in_tens_with_an_effect_are_doses():
    dose = np.repeat([10, 20, 30], 20)
    assert (
        read_table(written({"Abono": dose, "grano": BASE["u"] + dose + INDEX % 7})).schema.doubts
        == ()
    )


@pytest.mark.parametrize("weights", [(1, 1, 1), (2, 2, 1)])
def test_a_mean_beside_its_parts(weights):
    parts = {name: values.round(1) for name, values in PARTS.items()}
    mean = np.average(list(parts.values()), axis=0, weights=weights).round(1)
    doubts = read_table(written(parts | {"ĐTB": mean})).schema.doubts
    assert doubts == (Doubt("ĐTB", "mean", ("a", "b", "c")),)


def test_neither_a_point_of_a_curve_nor_a_near_mean_is_one():
    curve = np.linspace(PARTS["a"], PARTS["b"], 3).round(3)
    near = (sum(PARTS.values()) / 3 + np.cos(INDEX) / 2).round(2)
    for columns in (dict(zip("abc", curve, strict=True)), PARTS | {"exam": near}):
        assert read_table(written(columns)).schema.doubts == ()


@pytest.mark.parametrize("is_size", [True, False])
def test_a_long_tail_outweighs_the_name_of_an_identifier(is_size):
    random = np.random.default_rng(1)
    two_series = random.permutation(np.r_[1:51, 501:511])
    values = random.lognormal(4, 1.2, ROWS).round() + 1 if is_size else two_series
    role = read_table(written({"Employee number": values})).roles["Employee number"]
    assert (role == "measurement") == is_size


def test_a_total_of_rounded_parts_and_a_rounded_copy():
    parts = {name: values.round() for name, values in PARTS.items()}
    extra = {"Gesamt": sum(PARTS.values()).round(), "F": (BASE["u"] * 1.8 + 32).round()}
    assert read_table(written(parts | extra)).schema.doubts == (
        Doubt("Gesamt", "total", ("a", "b", "c")),
        Doubt("u", "copy", ("F",)),
    )


@pytest.mark.parametrize(
    "columns",
    [
        {"eggs": RANDOM.poisson(3, ROWS), "nests": RANDOM.poisson(0.4, ROWS)},
        {"eggs": np.sort(RANDOM.poisson(4, ROWS))},
        {"pupils": np.sort(measure(25, 4))},
        {"taste": np.sort(rating())} | ITEMS,
        {"taste": np.sort(rating())},
        {"Alter": np.sort(RANDOM.integers(18, 40, ROWS))},
        {"pressure": unrelated(1003, 1022)},
        {"Stickstoff": INDEX // 15 * 50},
        {"Dienstjahre": np.repeat(RANDOM.permutation(12) * 2, 5) + INDEX % 5},
        {"herd": np.repeat(RANDOM.permutation(12) * 7 + 31, 5)},
        {name: RANDOM.permutation(ROWS) + 1 for name in "abc"},
        {"turnover": measure(5e8, 9e7), "budget": unrelated(2e8, 9e8, -5)},
        {"X": measure(40, 9, 4), "Y": measure(3, 9, 4)},
        {"wage": measure(52e3, 9e3), "house": measure(41e4, 8e4)},
        {"density": measure(0.996, 0.002, 4)},
        {"pulse": measure(70, 9), "fever": unrelated(36.4, 37.3, 1)},
        {"children": RANDOM.poisson(1.5, ROWS)} | OXIDES,
        {"As": measure(20, 3, 1), "Se": measure(2, 0.3, 2)},
        {"again": (BASE["u"] + RANDOM.normal(0, 0.5, ROWS)).round(1)},
        PARTS | {"most": sum(PARTS.values()) + unrelated(0, 9, 3)},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_look_alikes_raise_none(columns):
    table = read_table(written(columns))
    assert table.schema.doubts == ()
    assert table.columns_with("measurement") == [*columns, *BASE]


CODED = written({"Rasse": INDEX // 20 + 1, "Gen": INDEX % 20 + 1})


def test_one_button_sets_them_aside_and_a_role_settles_each():
    table = read_table(CODED)
    told = doubt_in(analyze(table).notices)
    assert (told.text, told.level) == ("These may not be measurements: Rasse and Gen.", "doubt")
    mended = analyze(table, Settings(**told.remedy.settings))
    expected = np.linalg.eigvalsh(pd.DataFrame(BASE).corr())[::-1]
    np.testing.assert_allclose(mended.model.eigenvalues, expected)
    assert doubt_in(mended.notices) is None
    kept = analyze(read_table(CODED, roles={"Rasse": "measurement"}))
    assert doubt_in(kept.notices).text == "This may not be a measurement: Gen."


def test_an_array_is_doubted_for_a_total_but_not_for_a_counter():
    parts = np.column_stack([INDEX + 1, *PARTS.values()])
    assert doubt_in(analyze(parts).notices) is None
    told = doubt_in(analyze(np.column_stack([parts, sum(PARTS.values())])).notices)
    assert told.values["columns"] == ("V5",)


def test_a_total_among_the_variables_of_a_long_table():
    wide = pd.DataFrame(PARTS | {"Summe": sum(PARTS.values()), "Sample": [f"s{n}" for n in INDEX]})
    data = wide.melt("Sample").to_csv(index=False).encode()
    assert read_table(data).schema.doubts == (Doubt("Summe", "total", ("a", "b", "c")),)
    assert read_table(data, roles={"Summe": "measurement"}).schema.doubts == ()


def test_a_total_without_its_parts_is_a_measurement():
    table = read_table(written(PARTS | {"all": sum(PARTS.values())}))
    assert doubt_in(analyze(table).notices)
    assert not doubt_in(analyze(table, Settings(left_out_columns=("a", "b", "c"))).notices)


@pytest.mark.parametrize("last", [[3], [1, 2]], ids=["blocks", "a count that starts steady"])
def test_blocks_past_the_first_rows_in_memory_and_in_a_stream(last, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "ROWS_SAMPLED", 15)
    path = tmp_path / "long.csv"
    path.write_bytes(written({"k": np.r_[np.repeat([1, 2], 20), np.resize(last, 20)]}))
    told = doubt_in(analyze(read_table(path)).notices)
    assert (told is not None) == (last == [3])
    assert doubt_in(fit_stream([path], ReadOptions(), Settings()).notices) == told


@pytest.mark.parametrize("cut", range(7))
def test_runs_merge_wherever_the_rows_are_cut(cut):
    values = np.array([[1.0, 1, 2, 2, 2, 1]])
    first, second = (ColumnStats.of(Chunk(part, [])) for part in np.hsplit(values, [cut]))
    assert first.merge(second).runs.tolist() == [3]


@pytest.mark.parametrize(
    ("name", "measured", "coded", "beside"),
    [
        ("Phone", RANDOM.integers(0, 4, ROWS), unrelated(2e9, 9e9), {}),
        ("Điện thoại", measure(20, 5), unrelated(9e8, 9.9e8), {}),
        ("Employee number", np.exp(measure(5, 1, 3)).round(), unrelated(10_000, 99_999), {}),
        ("Patient", measure(31, 6), INDEX // 4 + 18, {}),
        ("Subject", rating(), RANDOM.integers(1, 6, ROWS), ITEMS),
        ("Lớp", measure(38, 4), RANDOM.integers(10, 13, ROWS), {}),
        ("Class", rating(), RANDOM.integers(1, 6, ROWS), ITEMS),
        ("Religion", rating(), RANDOM.integers(1, 6, ROWS), ITEMS),
        ("Consumer", measure(240, 40), RANDOM.integers(1, 9, ROWS), {}),
        ("Hour", measure(9, 2), INDEX % 24, {"year": 2001 + INDEX % 3}),
        ("Hang", measure(45, 8), RANDOM.permutation(ROWS) + 1, {}),
    ],
)
def test_a_name_removes_a_column_only_if_its_values_agree(name, measured, coded, beside):
    table = read_table(written(beside | {name: measured}))
    assert table.frame[name].tolist() == measured.tolist()
    assert (table.roles[name], table.schema.doubts) == ("measurement", ())
    assert read_table(written(beside | {name: coded})).roles[name] != "measurement"


def test_a_link_of_the_first_release_still_goes_by_the_name():
    data = written({"Phone": measure(20, 5), "Class": measure(28, 4)})
    old = read_table(data, without_rules=rules_newer_than("0.1.0"))
    assert old.columns_with("measurement") == list(BASE)


@pytest.mark.parametrize("is_sorted_score", [True, False])
def test_a_sorted_score_is_no_rank(is_sorted_score):
    finish = np.sort(measure(8, 3).clip(1, 15)) if is_sorted_score else INDEX + 1
    order = INDEX if is_sorted_score else RANDOM.permutation(ROWS)
    columns = {"No": INDEX + 1, "points": 900 - 7.5 * order, "Finish": finish[order]}
    role = read_table(written(columns)).roles["Finish"]
    assert role == ("measurement" if is_sorted_score else "supplementary")
