"""Writing long and wide tables as CSV and as a workbook, in processor time, beside pandas."""

import io
from collections.abc import Callable
from functools import partial
from time import process_time

import numpy as np
import pandas as pd

from benchmarks.timing import compare, duration, print_table
from pca_core import analyze
from pca_lens.choices import Views
from pca_lens.present.exports.csv_file import csv_bytes
from pca_lens.present.exports.results import ResultTables
from pca_lens.present.exports.workbook import workbook_bytes
from pca_lens.present.translator import Translator

CSV_SHAPES = (10_000, 20), (12, 60_000)
WORKBOOK_SHAPES = (3_000, 20), (6, 3_000)


def row(kind: str, shape: tuple[int, int]) -> tuple[str, ...]:
    """Time the table with scores. Ours also puts it together, which pandas is spared."""
    table = pd.DataFrame(np.random.default_rng(0).normal(size=shape)).add_prefix("x")
    names = pd.Series([f"row {row}" for row in range(len(table))], name="name")
    results = ResultTables(analyze(pd.concat([names, table], axis=1)), Views(), Translator())
    whole = results.whole_table().table
    sides: dict[str, tuple[Callable[[], object], Callable[..., object]]] = {
        "CSV": (lambda: csv_bytes(results.whole_table().table), whole.to_csv),
        "Workbook": (
            lambda: workbook_bytes([results.whole_table()], Translator()),
            partial(whole.to_excel, engine="xlsxwriter"),
        ),
    }
    ours, write = sides[kind]
    case = compare(ours, lambda: write(io.BytesIO(), index=False), clock=process_time)
    size = f"{shape[0]:,} × {shape[1]:,}"
    return kind, size, duration(case.ours), duration(case.peer), f"{case.ratio:.2f}"


def main() -> None:
    cases = {"CSV": CSV_SHAPES, "Workbook": WORKBOOK_SHAPES}
    print_table(
        "Exports",
        ("file", "table", "ours", "pandas", "ratio"),
        (row(kind, shape) for kind, shapes in cases.items() for shape in shapes),
    )


if __name__ == "__main__":
    main()
