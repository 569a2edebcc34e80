"""A look at a file's header, for choosing how to read it. A refused file gives an empty answer."""

from collections.abc import Iterable
from dataclasses import replace

from pca_core.notices import InputError
from pca_core.tables.formats import open_file
from pca_core.tables.layout import unique_names
from pca_core.tables.options import ReadOptions


def written_columns(data: bytes, options: ReadOptions) -> list[str]:
    """Return the file's columns before it is turned or spread, as `ReadOptions.long` names them.

    Parameters
    ----------
    data : bytes
        The file.
    options : ReadOptions
        The sheet, separator, header and encoding to go by.
    """
    try:
        return unique_names(open_file(data, options).names)[0]
    except InputError:
        return []


def headers_by_encoding(
    data: bytes, options: ReadOptions, encodings: Iterable[str]
) -> dict[str, list[str]]:
    """Return the columns' names under each encoding in which the start of the file can be read.

    Parameters
    ----------
    data : bytes
        The file.
    options : ReadOptions
        The separator and header to go by.
    encodings : iterable of str
        Names such as "cp1258".
    """
    headers = {name: written_columns(data, replace(options, encoding=name)) for name in encodings}
    return {name: header for name, header in headers.items() if header}
