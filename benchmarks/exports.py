"""Writing a large table as CSV and as a workbook, beside pandas."""

import io

import numpy as np
import pandas as pd

from benchmarks.timing import compare, duration, print_table
from pca_lens.present.exports.spreadsheets import Sheet, csv_bytes, workbook_bytes
from pca_lens.present.translator import Translator

ROWS, COLUMNS = 10_000, 20


def main() -> None:
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(ROWS, COLUMNS))).add_prefix("PC")
    table.insert(0, "name", [f"row {row}" for row in range(ROWS)])
    cases = {
        "CSV": compare(lambda: csv_bytes(table), lambda: table.to_csv(io.BytesIO(), index=False)),
        "Workbook": compare(
            lambda: workbook_bytes([Sheet("Scores", table, COLUMNS)], Translator()),
            lambda: table.to_excel(io.BytesIO(), index=False, engine="xlsxwriter"),
        ),
    }
    print_table(
        "Exports",
        (f"{ROWS:,} × {COLUMNS}", "ours", "pandas", "ratio"),
        [
            (name, duration(case.ours), duration(case.peer), f"{case.ratio:.2f}")
            for name, case in cases.items()
        ],
    )


if __name__ == "__main__":
    main()
