"""A large workbook beside pandas with calamine."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

from benchmarks.timing import Comparison, compare, duration, print_table, verdict
from pca_core import read_table

WORKBOOK_TARGET = 1.25
SHEETS = ((50_000, 20), (200, 3_000))


def write_workbook(path: Path, rows: int, columns: int) -> Path:
    values = np.random.default_rng(0).normal(20, 3, (rows, columns)).round(5)
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", *(f"v{column}" for column in range(columns))])
        for number, row in enumerate(values.tolist(), 1):
            sheet.write_row(number, 0, [f"row {number}", *row])
    return path


def cases(folder: Path) -> Iterator[list[str]]:
    for rows, columns in SHEETS:
        path = write_workbook(folder / "table.xlsx", rows, columns)
        found = compare(partial(read_table, path), partial(pd.read_excel, path, engine="calamine"))
        yield _row(f"Reading a {rows:,} × {columns:,} workbook", found, WORKBOOK_TARGET)


def _row(case: str, found: Comparison, target: float) -> list[str]:
    times = duration(found.ours), duration(found.peer)
    return [case, *times, f"{found.ratio:.2f}", verdict(found.ratio, target)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        header = ["case", "PCA Lens", "peer", "ratio", "target"]
        print_table("Workbooks", header, cases(Path(folder)))


if __name__ == "__main__":
    main()
