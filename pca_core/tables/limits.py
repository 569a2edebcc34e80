"""How big a table may be."""

from pca_core.notices import N_, refusal

MEGABYTE = 1024**2
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 1024 * MEGABYTE
MAX_CELLS = 50_000_000
MAX_SHEET_CELLS = 20_000_000
"""Loading a sheet takes about 100 bytes for each cell, whatever it holds."""
MAX_COLUMNS = 100_000
MAX_SMALLER_SIDE = 4_000


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise refusal(
            "file_too_big",
            N_("The file is over the limit of {limit} MB. Use pca-lens fit --stream for it."),
            limit=MAX_FILE_BYTES // MEGABYTE,
        )


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise refusal(
            "unpacks_too_big",
            N_("The file unpacks to more than the limit of 1 GB. Save only the table you need."),
        )


def check_cells(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise refusal(
            "too_many_columns",
            N_("The table has {columns} columns, and the limit is {limit}."),
            columns=columns,
            limit=MAX_COLUMNS,
        )
    if rows * columns > MAX_CELLS:
        raise refusal(
            "too_many_cells",
            N_("The table is over the limit of {limit} million cells. Use fewer rows or columns."),
            limit=MAX_CELLS // 1_000_000,
        )


def check_sheet(rows: int, columns: int) -> None:
    check_cells(rows, columns)
    if rows * columns > MAX_SHEET_CELLS:
        raise refusal(
            "sheet_too_big",
            N_("The sheet is over the limit of {limit} million cells. Save it as a CSV file."),
            limit=MAX_SHEET_CELLS // 1_000_000,
        )


def check_turned(variables: int, samples: int) -> None:
    if variables > MAX_COLUMNS:
        raise refusal(
            "too_many_variables",
            N_(
                "The table has its samples in columns and more than {limit} variables in rows, "
                "which is the limit. Remove the rows that are nearly empty or vary least."
            ),
            limit=MAX_COLUMNS,
        )
    check_cells(samples, variables)


def check_smaller_side(rows: int, numeric_columns: int) -> None:
    if min(rows, numeric_columns) > MAX_SMALLER_SIDE:
        raise refusal(
            "too_big_both_ways",
            N_("The table has more than {limit} rows and columns. One side must be within that."),
            limit=MAX_SMALLER_SIDE,
        )
