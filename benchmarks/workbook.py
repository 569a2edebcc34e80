"""A large workbook beside pandas with calamine, and a count matrix beside scikit-learn."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

from benchmarks.timing import Comparison, compare, duration, print_table, verdict
from pca_core import Settings, analyze, read_table

WORKBOOK_TARGET = 1.25
COUNTS_TARGET = 1.0
SHEETS = ((50_000, 20), (200, 3_000))
GENES, SAMPLES = 64_000, 8


def write_workbook(path: Path, rows: int, columns: int) -> Path:
    values = np.random.default_rng(0).normal(20, 3, (rows, columns)).round(5)
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", *(f"v{column}" for column in range(columns))])
        for at, row in enumerate(values.tolist(), 1):
            sheet.write_row(at, 0, [f"row {at}", *row])
    return path


def write_counts(path: Path) -> Path:
    random = np.random.default_rng(0)
    counts = random.poisson(random.lognormal(2, 2.5, (GENES, 1)), (GENES, SAMPLES))
    genes = [f"ENSG{gene:011}" for gene in range(GENES)]
    pd.DataFrame(counts, genes).add_prefix("sample ").to_csv(path)
    return path


def counts_by_us(path: Path) -> object:
    return analyze(read_table(path), Settings()).model


def counts_by_peer(path: Path) -> object:
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    return PCA().fit(StandardScaler().fit_transform(pd.read_csv(path, index_col=0).T))


def cases(folder: Path) -> Iterator[list[str]]:
    for rows, columns in SHEETS:
        path = write_workbook(folder / "table.xlsx", rows, columns)
        found = compare(partial(read_table, path), partial(pd.read_excel, path, engine="calamine"))
        yield _row(f"Reading a {rows:,} × {columns:,} workbook", found, WORKBOOK_TARGET)
    path = write_counts(folder / "counts.csv")
    found = compare(partial(counts_by_us, path), partial(counts_by_peer, path))
    yield _row(f"{GENES:,} genes × {SAMPLES} samples, turned and analysed", found, COUNTS_TARGET)


def _row(case: str, found: Comparison, target: float) -> list[str]:
    times = duration(found.ours), duration(found.peer)
    return [case, *times, f"{found.ratio:.2f}", verdict(found.ratio, target)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        header = ["case", "PCA Lens", "peer", "ratio", "target"]
        print_table("Workbooks and count matrices", header, cases(Path(folder)))


if __name__ == "__main__":
    main()
