"""One parser reads every cell, and its fast path is a special case of the full one."""

import numpy as np
import pyarrow as pa
import pytest

from pca_core.tables import read_table
from pca_core.tables.numbers import TEXT, CellBlock, Kind
from pca_core.tables.numbers.parser import parse_in_full, parse_text
from tests.core.tables.garden import column


def test_the_fast_path_reads_what_the_full_one_does():
    rng = np.random.default_rng(0)
    letters = rng.choice(list("00123456789012345..,,-+eE "), (20_000, 9))
    cells = pa.array(["".join(row[: rng.integers(1, 10)]) for row in letters], TEXT)
    shapes, numbers = parse_text(cells)
    bare = shapes.where(lambda shape: shape.bare)
    assert bare.sum() > 5000
    fast = cells.filter(bare)
    np.testing.assert_array_equal(numbers[bare], parse_in_full(fast, shapes.take(bare)))
    assert numbers[bare].tolist() == [float(cell.replace(",", ".")) for cell in fast.to_pylist()]


def test_a_stored_number_has_its_type_beside_its_text():
    block = CellBlock.from_records([(1, [1.234, "1.234", 850.0, "oak"])], 4)
    assert block.kinds.tolist() == [[Kind.STORED, Kind.UNSURE_POINT, Kind.HUNDREDS, Kind.WORD]]
    assert block.row(0) == ["1.234", "1.234", "850", "oak"]


@pytest.mark.parametrize(("cell", "value"), [("25,4\u2063", 25.4), ("n/a\u2063", np.nan)])
def test_an_invisible_separator_is_only_padding(cell, value):
    table = read_table(f"cow;urea;fat\nK1\u2063;23,5;4,1\nK2;{cell};3,8\nK3;30,3;4,6\n".encode())
    np.testing.assert_array_equal(table.frame["urea"], [23.5, value, 30.3])
    assert table.frame["cow"].tolist() == ["K1", "K2", "K3"]


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_an_exponent_alone_is_no_vote_for_the_point(options):
    table = column(["1E-05", "2E-05", "0,5", "1,250", "3E-04"], separator=";", **options)
    assert table.frame["value"].tolist() == [1e-5, 2e-5, 0.5, 1.25, 3e-4]
