import numpy as np
import pytest

from pca_core.tables import read_table
from tests.core.tables.garden import (
    BODY,
    CSV,
    HEAD,
    HEADER,
    PLOTS,
    ROWS,
    VALUES,
    assert_garden,
    codes,
    lines,
    measured,
    notice,
    with_column,
)

ALL = [HEADER, *ROWS]
TOP, REST = lines(ROWS[:4]), lines(ROWS[4:])


def wrapped(text):
    return "".join('"' + line.replace('"', '""') + '"\n' for line in text.splitlines())


QUIET = {
    "whole lines in quotes": wrapped(CSV),
    "quotes within quoted lines": wrapped(lines(ALL, ";").replace("Elm", '"Elm"')),
    "some lines in quotes": HEAD + wrapped(TOP) + REST,
    "leftover semicolons": CSV.replace("\n", ";;\n"),
    "quoted lines and leftovers": wrapped(CSV).replace("\n", ";\n"),
    "tidy": CSV,
    "semicolons": lines(ALL, ";"),
    "tabs": lines(ALL, "\t"),
    "bars": lines(ALL, "|"),
    "spaces": lines(ALL, " "),
    "aligned": "".join("".join(f"{cell:>10}" for cell in row) + "\n" for row in ALL),
    "spaces and decimal commas": lines(ALL, " ").replace(".", ","),
    "semicolons and decimal commas": lines(ALL, ";").replace(".", ","),
    "uneven tabs": lines(ALL, "\t").replace("Elm\t", "Elm\t\t"),
    "sep line": "sep=:\n" + lines(ALL, ":"),
    "windows": CSV.replace("\n", "\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "no last line end": CSV.rstrip(),
    "blank rows": "\n" + HEAD + "\n" + TOP + "  \n,,,\n" + REST + "\n,,,\n",
    "trailing separators": CSV.replace("\n", ",,\n"),
    "trailing separators in the body": HEAD + BODY.replace("\n", ",\n"),
    "padded": lines(ALL, " , "),
    "quoted": lines([[f'"{cell}"' for cell in row] for row in ALL], ", "),
    "offset": ",,,,,\n" + lines([["", "", *row] for row in ALL]),
    "markdown": "| plot | height | leaf | root |\n|---|--:|--:|--:|\n"
    + lines([["", *row, ""] for row in ROWS], " | "),
    "commented header": "# " + lines(ALL, " "),
}
TOLD = {
    "title": ("Garden trial\n\n" + CSV, "title_lines"),
    "padded title": ("Garden trial,,,\n,,,\n" + CSV, "title_lines"),
    "title with commas": ("Garden, north bed\n" + CSV, "title_lines"),
    "title over spaces": ("A trial of nine plots in 2024\n" + lines(ALL, " "), "title_lines"),
    "export details": ("Exported,2024-01-02\nRows,9\nGain,1.5\n\n" + CSV, "title_lines"),
    "many details": (lines([f"setting {n}", n] for n in range(60)) + CSV, "title_lines"),
    "comments": ("# one, two, three, four, five\n# by hand\n" + CSV, "title_lines"),
    "many comments": ("#made by hand\n" * 6 + CSV, "title_lines"),
    "group names above": (",shoot,,soil\n" + CSV, None),
    "units": (HEAD + ",cm,cm,g\n" + BODY, "annotation_rows"),
    "units with numbers": (HEAD + ",1000 t,1000 ha,1000 t\n" + BODY, "annotation_rows"),
    "a unit of 1": (HEAD + ",1,cm,\n" + BODY, "annotation_rows"),
    "quoted title": ('"Plots by height, leaf, root, and year"\n' + CSV, "title_lines"),
    "long rule": (CSV + "-" * 80 + " end\n", "skipped_lines"),
    "no units": (HEAD + ",-,-,-\n" + BODY, "skipped_lines"),
    "wide details": ("Made,2024,1,5\nGains,1,2,3\n\n" + CSV, "title_lines"),
    "logger line": ("TOA5,north,CR1000,v2,std,program\n" + CSV, "title_lines"),
    "tagged comments": ("% trial\n@kind {a,b}\n" + CSV, "title_lines"),
    "one unit": (HEAD + ",(cm),,\n" + BODY, "annotation_rows"),
    "annotations": (HEAD + "kind,a,b,a\nlab,x,y,z\n" + BODY, "annotation_rows"),
    "footnotes": (
        CSV + "\nSource: our garden\n* dried, weighed, ground, and, so on\n",
        "skipped_lines",
    ),
    "padded footnotes": (CSV + ",,,\nNote: estimates,,,\nRows:,9,,\n", "skipped_lines"),
    "comment in the body": (HEAD + TOP + "# after rain, 2 days\n" + REST, "skipped_lines"),
    "repeated header": (HEAD + TOP + "\n" + HEAD + REST, "skipped_lines"),
    "end-of-file mark": (CSV + "\x1a", None),
    "code fence": ("```csv\n" + CSV + "```\n", "skipped_lines"),
}


@pytest.mark.parametrize("form", QUIET)
def test_harmless_forms_give_the_clean_table_and_no_notice(form):
    table = read_table(QUIET[form].encode())
    assert_garden(table)
    assert table.row_names(range(9)) == PLOTS
    assert list(table.frame) == HEADER
    assert not table.notices


@pytest.mark.parametrize("form", TOLD)
def test_lines_that_are_not_data_are_skipped_and_named(form):
    text, code = TOLD[form]
    table = read_table(text.encode())
    assert_garden(table)
    assert code is None or code in codes(table)


@pytest.mark.parametrize("form", [*QUIET, *TOLD])
def test_the_reported_reading_reads_the_same(form):
    data = (QUIET.get(form) or TOLD[form][0]).encode()
    assert_garden(read_table(data, **vars(read_table(data).reading)))


@pytest.mark.parametrize("row", ["Label,0,0,1", "Batch,1,1,2", ",2020,2020,2019", "1,2,3,4"])
def test_a_row_of_class_numbers_is_an_annotation_unless_the_header_is_named(row):
    data = (HEAD + row + "\n" + BODY).encode()
    assert_garden(read_table(data))
    assert len(read_table(data, header_row=1).frame) == 10


def test_no_header_and_its_undo():
    table = read_table(BODY.encode())
    assert_garden(table, ["column 2", "column 3", "column 4"])
    undone = read_table(BODY.encode(), **notice(table, "no_header").remedy.reading)
    np.testing.assert_array_equal(measured(undone), VALUES[1:])


@pytest.mark.parametrize("first", ["1,2,3", "5.1,3.5,1.4", "10,20,30"])
def test_an_orderly_first_row_is_still_data(first):
    assert len(read_table(f"{first}\n4,25,6\n7,8,19\n2,1,33\n12,6,2\n".encode()).frame) == 5


def test_header_one_cell_short():
    table = read_table((lines([HEADER[1:]], " ") + lines(ROWS, " ")).encode())
    assert_garden(table)
    assert table.row_names([0]) == ["Alder"]


@pytest.mark.parametrize(
    "header",
    [
        "plot,2019,2020,2021",
        ",400.5,401.1,402.7",
        "specimen,1100,1102,1104",
        ",0,1,2",
        "bed,1,2,3",
        "Sample ID,5,10,40",
        "bed,5 mM,1 mM,20 mM",
    ],
)
def test_header_of_numbers(header):
    table = read_table(f"{header}\n{BODY}".encode())
    assert_garden(table, header.split(",")[1:])
    assert notice(table, "numeric_header").remedy.reading == {"header_row": 0}


def test_header_of_numbers_without_labels():
    assert_garden(read_table(lines([[400, 450, 500], *VALUES]).encode()), ["400", "450", "500"])


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("plot,size,,root\n,height,leaf,\n", ["size height", "size leaf", "root"]),
        (",May,,June\nplot,low,high,low\n", ["May low", "May high", "June low"]),
        (",Yield,,\nplot,2019,2020,2021\n", ["2019", "2020", "2021"]),
        ("plot,Yield,Yield,Yield\n,2019,2020,2021\n", ["2019", "2020", "2021"]),
        (HEAD + "A,(1),(2),(3)\n", HEADER[1:]),
    ],
)
def test_two_header_rows(header, names):
    table = read_table((header + BODY).encode())
    assert_garden(table, names)
    assert table.columns_with("label") == ["plot"]


def test_repeated_names_and_labels():
    table = read_table(("plot,a,a,a (2)\n" + BODY.replace("Birch", "Alder")).encode())
    assert_garden(table, ["a", "a (3)", "a (2)"])
    assert table.row_names([0, 1]) == ["Alder", "Alder"]
    assert codes(table) == ["repeated_names"]


def test_names_with_spaces_in_aligned_columns():
    text = "".join(f"{row[0]:<12}{row[1]:>8}{row[2]:>8}{row[3]:>8}\n" for row in ALL)
    table = read_table(text.replace("Elm    ", "Red Elm").encode())
    assert_garden(table)
    assert table.row_names([4]) == ["Red Elm"]


def test_names_that_start_with_a_hash_are_not_comments():
    rows = [[f"#{at}", *row[1:]] for at, row in enumerate(ROWS)]
    assert_garden(read_table(lines([["#", *HEADER[1:]], *rows]).encode()))


def test_quoted_separators_and_line_breaks():
    table = read_table(CSV.replace("Elm", '"Elm, ""old""\ntree"').replace("Fir", 'Fir 5"').encode())
    assert_garden(table)
    assert table.row_names([4, 5]) == ['Elm, "old"\ntree', 'Fir 5"']


def test_a_short_row_is_kept_and_named():
    table = read_table(CSV.replace(",5.29", "").encode())
    np.testing.assert_array_equal(measured(table)[4], [50, 9.04, np.nan])
    assert "Line 6 " in notice(table, "short_lines").text


@pytest.mark.parametrize("row", ["Oak,,,", "Oak,NA,NA,NA", "Oak,oops,2.5,", "Oak,ND,ND,ND"])
def test_a_first_row_with_few_numbers_is_a_row(row):
    assert read_table(f"{HEAD}{row}\n{BODY}".encode()).row_names([0, 1]) == ["Oak", "Alder"]


def test_a_side_note_is_not_a_measurement():
    table = read_table(CSV.replace("\n", ",\n").replace("5.83,", "5.83,43.4").encode())
    assert_garden(table)
    assert codes(table) == ["unnamed_columns"]


def test_overrides():
    data = ("a,b,c,d\n1,2,3,4\n" + lines(ALL, ":")).encode()
    assert_garden(read_table(data, separator=":", header_row=3))
    assert len(read_table(CSV.encode(), header_row=0).frame) == 10


def test_transpose():
    tissues = ["Tissue: liver", "Tissue: lung", "Tissue: liver"] * 3
    rows = [["", "", *PLOTS], ["", "", *tissues]]
    rows += [[name, "organ", *values] for name, values in zip(HEADER[1:], VALUES.T, strict=True)]
    table = read_table(lines(rows, "\t").encode(), transpose=True)
    assert_garden(table)
    assert table.row_names(range(9)) == PLOTS
    assert table.columns_with("group") == ["Tissue"]
    assert table.frame["Tissue"].tolist() == tissues
    assert codes(table) == ["transposed_text"]


def test_transpose_reads_each_variable_by_its_own_cells():
    text = (
        "sample,a,b,c,d\nshare,5%,7%,9%,4%\nsoil,clay,sand,clay,sand\nmass,1.5,2.5,4,3\nn,3,8,1,2\n"
    )
    table = read_table(text.encode(), transpose=True, roles={"n": "ignored"})
    assert table.frame["share"].tolist() == [5, 7, 9, 4]
    assert table.columns_with("measurement") == ["share", "mass"]
    assert table.columns_with("group") == ["soil"]


def test_names_that_start_with_digits():
    table = read_table(f"plot,13C,15N,2-Hexanol\n{BODY}".encode())
    assert_garden(table, ["13C", "15N", "2-Hexanol"])


def test_ordered_masses_above_rows_that_go_up_and_down():
    values = np.random.default_rng(0).integers(0, 300, (9, 14))
    rows = [[plot, *row] for plot, row in zip(PLOTS, values, strict=True)]
    table = read_table(lines([["vial", *(n * n + 0.5 for n in range(14))], *rows]).encode())
    np.testing.assert_array_equal(measured(table), values)


def test_numbers_for_names_beside_numbered_rows():
    rows = [[at, *row] for at, row in enumerate(VALUES, 1)]
    assert_garden(read_table(lines([["", 2, 5, 40], *rows]).encode()), ["2", "5", "40"])


def test_a_blank_corner_above_numbered_rows_and_one_measurement():
    table = read_table(lines([["", "height"], *enumerate(VALUES[:, 0], 1)]).encode())
    assert table.columns_with("measurement") == ["height"]


@pytest.mark.parametrize(
    "top", ["Giant,900,700,800\n", "Nam,4,7,9\n", HEAD + "Group,40.5,8.5,5.5\n"]
)
def test_a_first_row_that_only_resembles_a_heading_is_data(top):
    assert len(read_table((top + BODY).encode()).frame) == 10


def test_aligned_text_with_numbers_in_it():
    ages = ["< 12 years", "12-15 years", "16 or more"] * 3
    rows = [[age, *row] for age, row in zip(ages, VALUES, strict=True)]
    assert_garden(read_table(lines([HEADER, *rows], "   ").encode()))


def test_very_long_cells():
    for cell in ("ACGT" * 50_000, "1 " * 50_000 + "!"):
        assert_garden(read_table(CSV.replace("Elm", f'"{cell}"').encode()))


@pytest.mark.parametrize("name", ["Transform:", "Multiplier", "LOD", "factors"])
def test_a_row_of_settings_under_the_header(name):
    dated = lines([[f"2020-01-0{at}", *row] for at, row in enumerate(VALUES, 1)])
    data = f"{HEAD}{name},5,2,1\n{dated}".encode()
    table = read_table(data)
    assert_garden(table)
    assert len(read_table(data, **notice(table, "annotation_rows").remedy.reading).frame) == 10


@pytest.mark.parametrize(
    "body", ["weight,5,2,1\n" + BODY, lines([[f"{it[0]}:", *it[1:]] for it in [*ROWS, ROWS[0]]])]
)
def test_a_first_row_that_is_named_like_the_others_is_data(body):
    assert len(read_table((HEAD + body).encode()).frame) == 10


@pytest.mark.parametrize("copies", [1, 600])
@pytest.mark.parametrize(("first", "last"), [('"', '"'), ('"tall', 'about 5"')])
def test_two_stray_quotes_swallow_no_rows(copies, first, last):
    rows = [[*row, "ok"] for row in ROWS * copies]
    rows[2][-1], rows[-3][-1] = first, last
    table = read_table(lines([[*HEADER, "note"], *rows]).encode())
    np.testing.assert_array_equal(measured(table), np.tile(VALUES, (copies, 1)))


def test_a_note_of_several_lines_with_numbers_is_one_cell():
    table = read_table(with_column("note", ['"cut on\n3, 4, 5, 6, 7\nand 9 May"', *"abcdefgh"]))
    assert_garden(table)


def test_two_lines_of_prose_with_commas_are_one_cell():
    text = 'id,n,say,a,b\n1,2,"we, you, they\nhere, there, far",3,4\n2,5,no,1,9\n3,1,so,2,2\n'
    assert len(read_table(text.encode()).frame) == 3


def test_a_first_row_of_answers_in_words_is_data():
    text = "a,b,c\n5 - Always,5 - Always,1 - Never\n" + "2,3,4\n3,3,2\n4,2,2\n2,4,3\n"
    table = read_table((text + "1 - Never,5 - Always,5 - Always\n").encode())
    assert measured(table)[0].tolist() == [5, 5, 1]
