"""A button that makes another table of a file gives one, or is not offered."""

import io

import numpy as np
import pandas as pd
import pytest

from pca_core import InputError, read_table

NUMBERS = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 4)).round(3), columns=list("abcd"))
NOTES = pd.DataFrame({"Read me": ["Taken in spring.", "Ask the lab."]})


def remedy(data, code):
    return next(notice.remedy for notice in read_table(data).notices if notice.code == code)


def workbook(**sheets):
    output = io.BytesIO()
    with pd.ExcelWriter(output) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return output.getvalue()


def test_the_other_sheet_is_one_with_a_table():
    assert remedy(workbook(about=NOTES, first=NUMBERS, notes=NOTES), "sheet") is None
    data = workbook(about=NOTES, first=NUMBERS, notes=NOTES, second=NUMBERS)
    assert remedy(data, "sheet").reading == {"sheet": "second"}


def test_a_long_table_may_stay_long_only_with_two_columns_of_numbers():
    long = NUMBERS.rename(index="s{}".format).reset_index(names="sample").melt("sample")
    assert remedy(long.to_csv(index=False).encode(), "spread") is None
    long["depth"] = long["sample"].str[1:].astype(int) ** 2 * 1.5
    data = long.to_csv(index=False).encode()
    assert len(read_table(data, **remedy(data, "spread").reading).frame) == 48


def test_a_refusal_can_be_overruled_only_where_that_gives_a_table():
    wrapped = "".join(
        f"{a} {b} {c} {a + b:.3f}\n{d} {c + d:.3f}\n" for a, b, c, d in NUMBERS.values
    )
    with pytest.raises(InputError, match="wrapped") as error:
        read_table(wrapped.encode())
    assert error.value.notice.remedy is None
    with pytest.raises(InputError, match="correlation matrix") as error:
        read_table(NUMBERS.corr().to_csv().encode())
    assert error.value.notice.remedy.label == "Read it as it is"
