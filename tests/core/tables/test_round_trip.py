import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pca_core.notices import InputError
from pca_core.tables import read_table
from pca_core.tables.formats import delimited_body
from tests.core.tables.garden import BODY, CSV, codes, measured

STYLES = {
    "point": lambda value: f"{value:.2f}",
    "comma": lambda value: f"{value:.2f}".replace(".", ","),
    "english": lambda value: f"{value:,.2f}",
    "german": lambda value: f"{value:,.2f}".translate(str.maketrans(",.", ".,")),
    "french": lambda value: f"{value:,.2f}".translate(str.maketrans(",.", "\xa0,")),
    "exponent": lambda value: f"{value:.12e}",
    "percent": lambda value: f"{value:.2f}%",
    "accounting": lambda value: f"${value:,.2f}" if value >= 0 else f"(${-value:,.2f})",
}
LABELS = ["Hà Nội", "a, b", "x; y", 'the "old" one', "two\nlines", "Plot 7", "a|b", "Elm"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    seed=st.integers(0, 2**32),
    shape=st.tuples(st.integers(4, 30), st.integers(2, 6)),
    separator=st.sampled_from(",;\t|"),
    style=st.sampled_from(sorted(STYLES)),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    missing=st.sampled_from(["", "NA", "?", "#N/A"]),
    extras=st.sets(st.sampled_from(["labels", "header", "title", "trailing", "blank"])),
)
def test_random_tables_in_random_dialects(
    seed, shape, separator, style, quoting, line_end, encoding, missing, extras
):
    random = np.random.default_rng(seed)
    values = (random.normal(size=shape) * 10.0 ** random.integers(0, 6, shape[1])).round(2)
    values[random.integers(1, shape[0]), random.integers(shape[1])] = np.nan
    rows = [[missing if np.isnan(cell) else STYLES[style](cell) for cell in row] for row in values]
    if "labels" in extras:
        rows = [[random.choice(LABELS), *row] for row in rows]
    if "header" in extras:
        rows.insert(0, [f"trait {letter}" for letter in "abcdefg"[: len(rows[0])]])
    if "trailing" in extras:
        rows = [[*row, ""] for row in rows]
    if "blank" in extras:
        rows.insert(2, [])
    if "title" in extras:
        rows = [["Results of the trial"], [], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end).writerows(rows)
    np.testing.assert_array_equal(measured(read_table(text.getvalue().encode(encoding))), values)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.lists(
        st.sampled_from([*',,,;\t \n\n\n"#-.%(', "1", "23", "4.5", "a", "Total", "é", "e5", "NA"]),
        max_size=40,
    ),
    st.booleans(),
)
def test_any_text_is_read_or_refused(pieces, transpose):
    try:
        table = read_table("".join(pieces).encode(), transpose=transpose)
    except InputError as error:
        assert str(error)  # noqa: PT017
    else:
        assert set(table.roles) == set(table.frame)
        assert measured(table).dtype == np.float64 or not table.columns_with("measurement")
        assert all(notice.text for notice in table.notices)


@pytest.mark.parametrize(
    ("late", "told"),
    [
        ("Oak,oops,2,3\n", ["stray_words"]),
        ("plot,height,leaf,root\n", ["skipped_lines"]),
        ("Source: us,,,\n", ["skipped_lines"]),
        ('"Oak\n' + "\n" * 300 + 'tree",1,2,3\n', []),
        ("Oak,-999,2,3\n", ["missing_codes"]),
        ("\n,,,\n", []),
    ],
    ids=range(6),
)
def test_the_size_of_a_block_changes_nothing(late, told, monkeypatch):
    data = (CSV + BODY * 20 + late + BODY * 5).encode()
    whole = read_table(data)
    monkeypatch.setattr(delimited_body, "FIRST_BLOCK", 50)
    monkeypatch.setattr(delimited_body, "BLOCK", 200)
    pieces = read_table(data)
    assert pieces.frame.equals(whole.frame)
    assert pieces.notices == whole.notices
    assert codes(pieces) == told


def test_late_rows_overturn_what_the_head_suggested():
    table = read_table(b"a;b;c\n" + b"1.234;7;\n2.500;9;\n" * 5000 + b"1.234,5;8;clay\n" * 3)
    assert table.frame["a"].iloc[[0, -1]].tolist() == [1234, 1234.5]
    assert table.roles["c"] == "group"
