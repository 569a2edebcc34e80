"""From a file to the analysis: time beside pandas and scikit-learn, and peak memory."""

import multiprocessing
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.tables import untidy
from benchmarks.timing import compare, duration, elapsed, print_table, verdict
from pca_core.analysis import analyze
from pca_core.arrays import Floats
from pca_core.fitting import fit
from pca_core.settings import Settings
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions, read_table

TIME_TARGET, PEAK_TARGET = 1.0, 400
UNTIDY_TARGET = 2
ROWS_TO_AN_ODD_CELL = 5000
TALL = (570_000, 20)
SHAPES = {"tall": TALL, "medium": (100_000, 20), "small": (2_000, 10), "wide": (60, 10_000)}
MIXED = (200_000, 20)
"""With names, times, groups and gaps."""
BLOCKS_IN_A_GIGABYTE = 10


def values(shape: tuple[int, int], seed: int) -> Floats:
    random = np.random.default_rng(seed)
    shared = random.normal(size=(shape[0], 1)) * np.linspace(0, 2, shape[1])
    return np.asarray((random.normal(size=shape) + shared + 20).round(5))


def write(path: Path, shape: tuple[int, int], blocks: int = 1) -> Path:
    names = [f"v{column}" for column in range(shape[1])]
    with path.open("wb") as stream:
        for block in range(blocks):
            table = pa.table(list(values(shape, block).T), names=names)
            csv.write_csv(table, stream, csv.WriteOptions(include_header=block == 0))
    return path


def megabytes(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:,.1f} MB"


def ours(path: Path) -> Floats:
    return analyze(read_table(path)).model.eigenvalues


def peer(path: Path) -> object:
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    numbers = pd.read_csv(path).select_dtypes("number")
    numbers = numbers.dropna() if path.stem == "mixed" else numbers
    return PCA().fit(StandardScaler().fit_transform(numbers))


def streamed(path: Path) -> Floats:
    return fit_stream([path], ReadOptions(), Settings()).model.eigenvalues


def _measured(work: Callable[[Path], Floats], path: Path) -> tuple[Floats, float, float]:
    results: list[Floats] = []
    seconds = elapsed(lambda: results.append(work(path)))
    # Unlike getrusage, this peak does not carry over from the parent process.
    status = Path("/proc/self/status").read_text()
    return results[0], seconds, int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def in_new_process(work: Callable[[Path], Floats], path: Path) -> tuple[Floats, float, float]:
    """Return the result, its seconds, and the whole process's peak memory in MB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, work, path).result()


def time_rows(folder: Path) -> Iterator[list[str]]:
    for name, shape in (SHAPES | {"mixed": MIXED}).items():
        path = folder / f"{name}.csv"
        if name == "mixed":
            untidy(*shape).to_csv(path, index=False)
        else:
            write(path, shape)
        times = compare(partial(ours, path), partial(peer, path))
        table = f"{name}, {shape[0]:,} × {shape[1]:,}, {megabytes(path)}"
        ratio = [f"{times.ratio:.2f}", verdict(times.ratio, TIME_TARGET)]
        yield [table, duration(times.ours), duration(times.peer), *ratio]


def with_limits(tidy: bytes, columns: int) -> bytes:
    """Put "<0.5" in one cell of every 5,000 rows, going round so many columns."""
    lines = tidy.split(b"\n")
    for turn, row in enumerate(range(ROWS_TO_AN_ODD_CELL, len(lines) - 1, ROWS_TO_AN_ODD_CELL)):
        cells = lines[row].split(b",")
        cells[turn % columns] = b"<0.5"
        lines[row] = b",".join(cells)
    return b"\n".join(lines)


def untidy_rows(folder: Path) -> Iterator[list[str]]:
    tidy = (folder / "medium.csv").read_bytes()
    cases: dict[str, Callable[[], bytes]] = {
        "semicolons and decimal commas": lambda: tidy.replace(b",", b";").replace(b".", b","),
        "one <0.5 in 5,000 rows, in one column": lambda: with_limits(tidy, 1),
        "one <0.5 in 5,000 rows, in any column": lambda: with_limits(tidy, TALL[1]),
    }
    for name, make in cases.items():
        times = compare(partial(read_table, make()), partial(read_table, tidy))
        ratio = [f"{times.ratio:.2f}", verdict(times.ratio, UNTIDY_TARGET)]
        yield [name, duration(times.ours), duration(times.peer), *ratio]


def memory_rows(folder: Path) -> Iterator[list[str]]:
    tall = folder / "tall.csv"
    _, seconds, peak = in_new_process(ours, tall)
    yield [
        f"{megabytes(tall)} in memory",
        duration(seconds),
        f"{peak:.0f}",
        verdict(peak, PEAK_TARGET),
        "",
    ]

    big = write(folder / "big.csv", TALL, BLOCKS_IN_A_GIGABYTE)
    eigenvalues, seconds, peak = in_new_process(streamed, big)
    whole = np.concatenate([values(TALL, block) for block in range(BLOCKS_IN_A_GIGABYTE)])
    error = float(np.abs(eigenvalues / fit(whole).eigenvalues - 1).max())
    agreement = f"{error:.1e} ({verdict(error, 1e-10)})"
    yield [
        f"{megabytes(big)} streamed",
        duration(seconds),
        f"{peak:.0f}",
        verdict(peak, 600),
        agreement,
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            "From a CSV file to the analysis, beside read_csv + StandardScaler + PCA()",
            ["table", "ours", "peer", "ratio", "target"],
            time_rows(Path(folder)),
        )
        print_table(
            "Reading an untidy file, beside reading the tidy one of 100,000 rows",
            ["file", "untidy", "tidy", "ratio", "target"],
            untidy_rows(Path(folder)),
        )
        print_table(
            "Peak memory of the whole process (Linux)",
            ["CSV file", "time", "peak MB", "target", "eigenvalues against the in-memory fit"],
            memory_rows(Path(folder)),
        )


if __name__ == "__main__":
    main()
