"""A table that is packed by gzip, or alone in a zip archive."""

import gzip
import io
import re
import zipfile
import zlib
from typing import IO

from pca_core.notices import N_, refusal
from pca_core.tables import limits
from pca_core.tables.layout import not_a_table

GZIP_SIGNATURE, ZIP_SIGNATURE = b"\x1f\x8b", b"PK\x03\x04"
_WORKBOOK_PART = re.compile(r"\[Content_Types]\.xml|content\.xml|xl/workbook\.\w+")
_NO_TABLE = re.compile(r"(?i)(^|/)(__MACOSX/|\.[^./]|read_?me|licen[cs]e(\.txt|\.md)?$)|/$")


def unpacked(data: bytes) -> bytes:
    """Return the file inside an archive, and any other file as it is."""
    try:
        if data.startswith(GZIP_SIGNATURE):
            return _within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)))
        if data.startswith(ZIP_SIGNATURE):
            archive = zipfile.ZipFile(io.BytesIO(data))
            if not any(map(_WORKBOOK_PART.fullmatch, archive.namelist())):
                return _within_limit(archive.open(_only_table(archive)))
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, UnicodeError) as error:
        raise not_a_table() from error
    return data


def _only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    members = [member for member in archive.infolist() if not _NO_TABLE.search(member.filename)]
    if len(members) > 1:
        text = N_("The archive holds several files: {files}. Unpack it, and open one of them.")
        raise refusal("several_files", text, files=tuple(member.filename for member in members))
    # Python unpacks the rarer methods without a bound on the size.
    if not members or members[0].compress_type > zipfile.ZIP_DEFLATED:
        raise not_a_table()
    return members[0]


def _within_limit(stream: gzip.GzipFile | IO[bytes]) -> bytes:
    with stream:
        data = stream.read(limits.MAX_FILE_BYTES + 1)
    if len(data) > limits.MAX_FILE_BYTES:
        text = N_(
            "The file unpacks to more than the limit of {limit} MB. "
            "Unpack it, and use pca-lens fit --stream."
        )
        raise refusal("archive_too_big", text, limit=limits.MAX_FILE_BYTES // limits.MEGABYTE)
    return data
