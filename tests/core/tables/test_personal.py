"""What identifies people never names the rows unasked."""

import numpy as np
import pandas as pd
import pytest

from pca_core import read_table
from pca_lens.present.charts.points import colour_column

ROWS = 24
WORDS = [f"{a}{b}" for a in ("Ba", "Ke", "Lo", "Mi", "Tru", "Vo") for b in ("ri", "na", "fu", "do")]
NAMES = [f"{first} {last}n" for first, last in zip(WORDS, reversed(WORDS), strict=True)]
MOMENTS = [f"2024-03-{row + 1:02} 10:{row:02}:00" for row in range(ROWS)]


def read(texts, answers=False, **options):
    rng = np.random.default_rng(0)
    numbers = rng.integers(1, 6, (ROWS, 5)) if answers else rng.normal(50, 9, (ROWS, 5)).round(2)
    frame = pd.DataFrame(texts).join(pd.DataFrame(numbers, columns=list("abcde")))
    return read_table(frame.to_csv(index=False).encode(), **options)


def cells(pattern):
    return [pattern.format(n=row * 3 + 11, word=word) for row, word in enumerate(WORDS)]


@pytest.mark.parametrize(
    "pattern",
    [
        "{word}.x@example.org",
        "192.0.2.{n}",
        "2001:db8::{n}",
        "+84 90 555 01{n}",
        "09055501{n}",
        "0905.550.1{n}",
        "(202) 555-01{n}",
        "{n} {word} Street",
        "Số {n}/4 đường {word}",
        "{n} Trần {word}, Ba Đình, Hà Nội",
        "{word}weg {n}, 10115 Berlin",
    ],
)
def test_contact_details_do_not_name_the_rows_whatever_the_header(pattern):
    assert read({"kolom": cells(pattern)}).schema.label is None
    assert read({"kolom": cells(pattern), "id": cells("S{n}")}).schema.label == "id"


@pytest.mark.parametrize(
    "pattern",
    [
        "2.7.11.{n}",
        "00000001{n}",
        "{n} Angry {word}s",
        "{n} mg, day 3, rep 1",
        "Au@{word}",
        "chr1:{n}",
    ],
)
def test_look_alikes_do(pattern):
    assert read({"kolom": cells(pattern)}).schema.label == "kolom"


def test_a_telephone_number_that_lost_its_zero_needs_its_header():
    assert read({"SĐT": cells("9055501{n}")}).schema.label is None
    assert read({"id": cells("9055501{n}")}).schema.label == "id"


@pytest.mark.parametrize(
    ("texts", "answers", "label"),
    [
        ({"Zeitstempel": MOMENTS, "Wie heißt du?": NAMES}, True, None),
        ({"Họ và tên": NAMES}, True, None),
        ({"Name": NAMES}, True, None),
        (
            {
                "StartDate": MOMENTS,
                "RecordedDate": MOMENTS,
                "ResponseId": cells("R_{n}"),
                "X": WORDS,
            },
            False,
            "ResponseId",
        ),
        ({"Name": NAMES}, False, "Name"),
        ({"Họ và tên": NAMES}, False, "Họ và tên"),
        ({"Started": MOMENTS, "Name": NAMES, "Mail": cells("{word}@example.org")}, False, "Name"),
        ({"Distillery": WORDS}, True, "Distillery"),
    ],
)
def test_names_are_personal_only_in_a_survey(texts, answers, label):
    assert read(texts, answers).schema.label == label


def test_a_person_can_ask_for_them():
    texts = {"mail": cells("{word}@example.org")}
    (notice,) = (notice for notice in read(texts).notices if notice.code == "personal_columns")
    assert read(texts, **notice.remedy.reading).schema.label == "mail"
    assert read(texts, roles={"mail": "label"}).schema.label == "mail"


def test_a_few_repeated_addresses_do_not_colour_the_rows():
    table = read({"by": cells("{word}@example.org")[:3] * 8, "site": ["north", "south"] * 12})
    assert colour_column(table, None) == "site"
    assert colour_column(table, "by") == "by"
