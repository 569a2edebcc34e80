"""Bytes become text."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import chardet
import pyarrow as pa

from pca_core.notices import N_, Notice, refusal
from pca_core.tables.layout import not_a_table
from pca_core.tables.options import ReadOptions

ASCII_SAMPLE = 200_000
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1258", "cp932", "cp949", "gb18030"),
)


def guess_encoding(data: bytes) -> str:
    # One accent far down decides the matter. Without any, more bytes would say nothing new.
    judged = ASCII_SAMPLE if data.isascii() else len(data) + 1
    found = chardet.detect(data, max_bytes=judged, include_encodings=_ENCODINGS, compat_names=False)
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
    with open_bytes(source) as stream, refusing_other_encodings(encoding):
        yield io.TextIOWrapper(stream, encoding)


@contextmanager
def open_utf8(
    source: Path | bytes, encoding: str
) -> Iterator[tuple[pa.NativeFile, Callable[[], int]]]:
    """Open the source as UTF-8, with a function for the bytes read. UTF-8 itself is not checked."""
    stream = pa.BufferReader(source) if isinstance(source, bytes) else pa.OSFile(str(source))
    with stream, refusing_other_encodings(encoding):
        unsigned = encoding.removesuffix("-sig")
        yield pa.transcoding_input_stream(stream, unsigned, "utf-8"), stream.tell


@contextmanager
def refusing_other_encodings(encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise refusal(
            "wrong_encoding",
            N_("The file is not all {encoding} text. Name its encoding, or save it as UTF-8."),
            encoding=encoding,
        ) from error
