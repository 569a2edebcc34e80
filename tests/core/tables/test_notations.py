"""Cells that are more than digits: where each rule must fire, and look-alikes where it must not."""

import numpy as np
import pytest

from pca_core.tables import read_table
from pca_core.tables.numbers.rules import NUMBER_RULES
from tests.core.tables.garden import codes, column, lines, notice

NAN = np.nan


def assert_read(table, values, name="value"):
    assert table.roles[name] == "measurement"
    np.testing.assert_allclose(table.frame[name], values, rtol=1e-15)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["<0.4", "0.5", "< 0.4", "<0.4", "0.7"], [0.2, 0.5, 0.2, 0.2, 0.7]),
        (["1,5", "<0,05", "≤0,1", "<=2", ">2400"], [1.5, 0.025, 0.05, 1, 2400]),
        (["1,200.5", "<1,000", ">24,000", "3"], [1200.5, 500, 24000, 3]),
        (["3 mg/L", "<1 mg/L", "<1", "<8 µg/L", "2 mg/L"], [3, 0.5, 0.5, NAN, 2]),
        (["5", "ND", "<2", "BDL", "KPH", "n.d.", "<4", "<LOD"], [5, 1, 1, 1, 1, 1, 2, 1]),
        (["0,5", "KPH (LOD=0,02)", "KPH", "ND(<0,1)", "0,7"], [0.5, 0.01, 0.01, 0.05, 0.7]),
        (["0.8", "BDL", "0", "Không phát hiện", "0.6"], [0.8, 0.3, 0, 0.3, 0.6]),
        (["0.8", "ND", "0.6"], [0.8, NAN, 0.6]),
        (["0.8", "ND", ">5", "0.6"], [0.8, NAN, 5, 0.6]),
        (["0.8", "<0.2", "NA", "not measured", ""], [0.8, 0.1, NAN, NAN, NAN]),
        (["<0.4", "<0.4", "0.9", "lost"], [0.2, 0.2, 0.9, NAN]),
        (["-3", "<-20", "4"], [-3, -20, 4]),
        (["0", "1", "3+", "2", "3+"], [0, 1, 3, 2, 3]),
    ],
)
def test_limits(cells, values):
    assert_read(column(cells), values)


def test_limits_are_counted_and_each_kind_has_its_own_undo():
    cells = ["5", "<2", "<2", "ND", ">9", "7"]
    table = column(cells)
    assert codes(table) == ["detection_limits", "upper_limits", "not_detected"]
    assert table.notices[0].text.startswith("2 values in value are given as below a limit")
    left = [[5, NAN, NAN, NAN, 9, 7], [5, 1, 1, 1, NAN, 7], [5, 1, 1, NAN, 9, 7]]
    for said, values in zip(table.notices, left, strict=True):
        assert_read(column(cells, **said.remedy.reading), values)


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("visits", ["1.5K", "900", "12K", "2.1M"], [1500, 900, 12e3, 2.1e6]),
        ("visits", ["1.5K", "2.5K", "12K"], [1500, 2500, 12e3]),
        ("price", ["25k", "30k", "120k"], [25e3, 30e3, 120e3]),
        ("value", ["$1.5M", "$2B", "$300K", "$950"], [1.5e6, 2e9, 3e5, 950]),
        ("value", ["€110.5m", "€565k", "€0"], [110.5e6, 565e3, 0]),
        ("value", ["1.2M", "850,000", "3.5M"], [1.2e6, 850e3, 3.5e6]),
        ("giá", ["2,5 tỷ", "850 triệu", "3 tỷ"], [2.5e9, 850e6, 3e9]),
        ("value", ["1.2 billion", "40 million", "3 billion"], [1.2e9, 40e6, 3e9]),
        ("temperature", ["300K", "310K", "295.5K"], [300, 310, 295.5]),
        ("furnace", ["300 K", "310 K", "295.5 K"], [300, 310, 295.5]),
        ("salary (K)", ["45K", "50K", "60"], [45, 50, 60]),
        ("salt", ["0.5M", "1.5M", "0"], [0.5, 1.5, 0]),
        ("depth", ["1.5m", "2m", "900"], [1.5, 2, 900]),
        ("share", ["45%", "0.52", "61%", "0.3", "1"], [0.45, 0.52, 0.61, 0.3, 1]),
        ("share", ["0.45", "0.52", "61%", "0.3"], [0.45, 0.52, 0.61, 0.3]),
        ("share", ["45", "52", "61%", "30"], [45, 52, 61, 30]),
        ("share", ["1.2%", "0.7", "3.5%", "0.4%"], [1.2, 0.7, 3.5, 0.4]),
        ("share", ["45%", "3", "60%", "0"], [45, 3, 60, 0]),
        ("load", ["10A", "16A", "32A"], [10, 16, 32]),
        ("current", ["10A", "11A", "12A"], [10, 11, 12]),
        ("supply", ["5V", "12V", "9V"], [5, 12, 9]),
        ("low", ["5C", "12C", "9C"], [5, 12, 9]),
        ("1500m", ["4:45.60", "3:59,5", "10:02.1"], [285.6, 239.5, 602.1]),
        ("time", ["59.5", "1:02.25", "1:00.5"], [59.5, 62.25, 60.5]),
        ("time", ["45:10", "1:02:03", "23:59"], [2710, 3723, 1439]),
        ("duration", ["0:03:20", "1:00:00", "0:45:05"], [200, 3600, 2705]),
        ("pace", ["4:45", "5:10", "6:00"], [285, 310, 360]),
        ("sleep hours", ["7:30", "6:15", "8:00"], [27000, 22500, 28800]),
        ("film", ["1h 30m", "2h", "45m", "2 h 5 min"], [5400, 7200, 2700, 7500]),
        ("đi", ["1 giờ 30 phút", "20 phút", "2 giờ"], [5400, 1200, 7200]),
        ("video", ["PT4M13S", "PT1H", "PT30S"], [253, 3600, 30]),
        ("gap", ["0 days 01:00:00", "1 day, 0:00:30", "2 days 00:01:00"], [3600, 86430, 172860]),
    ],
)
def test_one_scale_for_a_column(name, cells, values):
    assert_read(column(cells, name=name), values, name)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("age", ["<18", ">65", "<18", ">65"]),
        ("age", ["<18", "18-25", "26-40", "65+"]),
        ("age", ["24-", "25+", "24-", "25+"]),
        ("protein", ["1+", "2+", "3+", "1+"]),
        ("x", ["10A", "11A", "12A", "10A"]),
        ("x", ["10A", "10B", "11A", "11B"]),
        ("x", ["10A1", "10A1", "11A1", "12A1"]),
        ("lớp", ["10C", "11C", "12C", "10C"]),
        ("time", ["9:10", "14:30", "23:05"]),
        ("time", ["09:10:00", "14:30:05", "23:05:59"]),
        ("race start", ["9:10", "9:30", "10:05"]),
        ("timestamp", ["45:12.3", "46:01.0", "47:30.9"]),
        ("mix", ["30:70", "50:50", "70:30"]),
        ("height", ["5'11\"", "6'10\"", "5'10\""]),
        ("point", ["30 min", "1 h", "2 h"] * 4),
        ("plot", ["Ô1", "Ô2", "Ô3"]),
        ("plot", ["Đ1", "Đ2", "Đ3"]),
    ],
)
def test_what_is_no_measurement(name, cells):
    table = column(cells, name=name)
    assert table.roles[name] in ("group", "label", "date")
    assert table.frame[name].tolist() == cells


def test_short_times_beside_a_duration_are_durations_unless_they_are_called_moments():
    rows = [["Ann", "9:10", "35:10", "2:10", 31], ["Bo", "9:15", "41:05", "1:55", 45]] * 2
    table = read_table(lines([["name", "start", "leg", "change", "age"], *rows]).encode())
    assert table.columns_with("measurement") == ["leg", "change", "age"]
    assert notice(table, "durations").text.endswith("in seconds, so that 1:30 is 90.")


def test_a_person_can_ask_for_a_time_to_be_measured():
    assert_read(column(["2:10:05", "3:00:00"], roles={"value": "measurement"}), [7805, 10800])


@pytest.mark.parametrize(
    ("cells", "undone"),
    [
        (["1.5K", "2.5K", "900"], [1.5, 2.5, 900]),
        (["45%", "0.52", "61%"], [45, 0.52, 61]),
        (["10A", "11A", "12A"], [10, 11, 12]),
        (["4:45.6", "4:50.1", "4:40.0"], ["4:45.6", "4:50.1", "4:40.0"]),
    ],
)
def test_a_rule_is_said_and_can_be_undone(cells, undone):
    table = column(cells)
    rule = table.schema.columns[1].notation.rule
    assert rule in [known.name for known in NUMBER_RULES]
    assert column(cells, **notice(table, rule).remedy.reading).frame["value"].tolist() == undone


@pytest.mark.parametrize("read_as", ["cp1250", "cp1251", "cp1252", "cp1258", "cp932", "gb18030"])
@pytest.mark.parametrize(
    ("form", "written_in", "scale"),
    [
        ("£{}50", "cp1252", 1),
        ("-£{}50", "cp1252", -1),
        ("¥{}50", "cp1252", 1),
        ("€{}50", "cp1252", 1),
        ("{}50 €", "cp1252", 1),
        ("{}50°C", "cp1252", 1),
        ("{}50 µg", "cp1252", 1),
        ("{}50 m²", "cp1252", 1),
        ("{}50 zł", "cp1250", 1),
        ("£{}50", "utf-8", 1),
    ],
)
def test_no_number_depends_on_the_code_page(form, written_in, scale, read_as):
    rows = [["value", "n"], *([form.format(f"{it}."), it % 5] for it in (12, 7, 30))]
    data = lines(rows).encode(written_in)
    if data.decode(read_as, "ignore") != data.decode(read_as, "replace"):
        data, read_as = lines(rows).encode(), "utf-8"  # No guess could be this one.
    assert_read(read_table(data, encoding=read_as), np.array([12.5, 7.5, 30.5]) * scale)


@pytest.mark.parametrize("read_as", ["cp1252", "cp1258"])
@pytest.mark.parametrize("sign", ["đ", " ₫"])
def test_the_dong_has_no_fractions_under_either_code_page(sign, read_as):
    data = lines([["value", "n"], [f"12.500{sign}", 2], [f"7.500{sign}", 5]]).encode("cp1258")
    assert_read(read_table(data, encoding=read_as), [12_500, 7500])


@pytest.mark.parametrize(
    ("cells", "off", "is_measured"),
    [
        (["Ł12.50", "Ł7", "Ł30.25"], (), True),
        (["Ł12.50", "Ł7", "Ł30.25"], ("misread symbols",), False),
        (["Ô4", "Ô12", "Ô7"], (), False),
        (["Ô1.1", "Ô1.2", "Ô2.1"], (), False),
    ],
)
def test_a_sign_beside_every_amount_is_its_unit(cells, off, is_measured):
    assert (column(cells, without_rules=off).roles["value"] == "measurement") == is_measured


@pytest.mark.parametrize(
    ("name", "fitted", "new", "values"),
    [
        ("v", ["8.655", "850", "920", "12.500", "1.200"], ["4.500"], [4500]),
        ("v", ["8.655", "850", "920", "12.500", "1.200"], ["4.5"], [4.5]),
        ("v", ["8.655", "1.25"], ["4.500"], [4.5]),
        ("v", ["8.655", "61.25"], ["59,091"], [59.091]),
        ("v", ["8,65", "1,25"], ["4.500"], [4.5]),
        ("v", ["8,650.5", "1,250"], ["4,500"], [4500]),
        ("v", ["5 kg", "7 kg"], ["300 g", "6", "4 kg"], [NAN, 6, 4]),
        ("v", ["5", "7"], ["300 g", "200 g"], [NAN, NAN]),
        ("v (kg)", ["5", "7"], ["6 kg", "200 g"], [6, NAN]),
        ("v", ["$5", "$7"], ["€6", "$8"], [NAN, 8]),
        ("v", ["0.45", "0.6"], ["52%"], [0.52]),
        ("v", ["45", "60"], ["52%"], [52]),
        ("v", ["45%", "60%"], ["0.52"], [52]),
        ("v", ["45%", "60%"], ["52"], [52]),
        ("v", ["0.4%", "60%"], ["0.52"], [0.52]),
        ("v", ["45%", "0.6", "30%"], ["52%", "0.1"], [0.52, 0.1]),
        ("v", ["1.5K", "900"], ["2M", "3K", "40"], [2e6, 3000, 40]),
        ("v", ["1500", "900"], ["3K"], [3000]),
        ("v", ["300 K", "310 K"], ["305K"], [305]),
        ("v", ["2,5 tỷ", "3 tỷ"], ["850 triệu"], [0.85]),
        ("v", ["4:45.6", "4:50.1"], ["4:40", "5 min", "281.5"], [280, 300, 281.5]),
        ("v", ["285.6", "290.1"], ["4:40.5", "281.5"], [NAN, 281.5]),
        ("v", ["<0.4", "0.9"], ["ND", "<0.2"], [0.2, 0.1]),
        ("v", ["0.5", "0.9"], ["<0.2"], [0.1]),
        ("v", ["0.5", "0.9"], ["BDL", "0.8"], [NAN, 0.8]),
    ],
)
def test_later_rows_are_read_in_the_stored_unit_or_not_at_all(name, fitted, new, values):
    table = column(new, name=name, schema=column(fitted, name=name).schema)
    assert_read(table, values, name)
    assert ("stray_words" in codes(table)) == bool(np.isnan(values).any())
