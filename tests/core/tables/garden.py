"""One small table, and ways to write it and to check that it came back."""

import numpy as np

from pca_core.tables import read_table

HEADER = ["plot", "height", "leaf", "root"]
PLOTS = ["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Ginkgo", "Hazel", "Ivy"]
VALUES = np.array(
    [
        [49.8, 9.5, 3.25],
        [41.3, 7.62, 5.83],
        [35.8, 8.1, 6.09],
        [41.0, 7.91, 5.71],
        [50.0, 9.04, 5.29],
        [44.4, 8.75, 4.5],
        [38.2, 6.9, 6.4],
        [47.1, 9.9, 4.12],
        [43.6, 8.33, 5.05],
    ]
)
ROWS = [[plot, *row] for plot, row in zip(PLOTS, VALUES.tolist(), strict=True)]


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


HEAD, BODY = lines([HEADER]), lines(ROWS)
CSV = HEAD + BODY


def with_column(name, cells, first=False, separator=","):
    rows = zip([HEADER, *ROWS], [name, *cells], strict=True)
    return lines(
        [[cell, *row] if first else [*row, cell] for row, cell in rows], separator
    ).encode()


def column(cells, separator="\t", name="value", **options):
    """A table in which these cells stand between row names and small numbers."""
    rows = [["name", name, "n"], *([f"r{at}", cell, at * at % 7] for at, cell in enumerate(cells))]
    return read_table(lines(rows, separator).encode(), **options)


def measured(table):
    return table.frame[table.columns_with("measurement")].to_numpy()


def codes(table):
    return [notice.code for notice in table.notices]


def notice(table, code):
    (found,) = (notice for notice in table.notices if notice.code == code)
    return found


def assert_garden(table, names=tuple(HEADER[1:])):
    np.testing.assert_array_equal(measured(table), VALUES)
    if names:
        assert table.columns_with("measurement") == list(names)
