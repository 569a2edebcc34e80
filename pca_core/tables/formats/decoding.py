"""Bytes become text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import chardet

from pca_core.notices import N_, Notice, refusal
from pca_core.tables.layout import not_a_table
from pca_core.tables.options import ReadOptions

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1258", "cp932", "cp949", "gb18030"),
)


def guess_encoding(data: bytes) -> str:
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    if found["encoding"] is None:
        raise not_a_table()
    return found["encoding"].replace("ascii", "utf-8")


def about_encoding(encoding: str, options: ReadOptions) -> list[Notice]:
    if options.encoding or codecs.lookup(encoding).name.startswith("utf"):
        return []
    text = N_(
        "The text was read as {encoding}, which is a guess. "
        "If names look wrong, choose another encoding."
    )
    return [Notice("guessed_encoding", text, {"encoding": encoding})]


def open_bytes(source: Path | bytes) -> BinaryIO:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


@contextmanager
def open_text(source: Path | bytes, encoding: str) -> Iterator["io.TextIOWrapper[BinaryIO]"]:
    """Open the source as text, in which every kind of line end reads as a line feed."""
    with open_bytes(source) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding)
        except UnicodeError as error:
            raise refusal(
                "wrong_encoding",
                N_("The file is not all {encoding} text. Name its encoding, or save it as UTF-8."),
                encoding=encoding,
            ) from error
