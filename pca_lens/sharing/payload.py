"""A table and every choice about it, as versioned, compressed bytes.

Format 1: the bytes `PL`, the format number, then a zlib stream of one line of JSON (the table's
name and the choices) followed by the table's file.
"""

import zlib
from dataclasses import dataclass, field

import msgspec

from pca_core.notices import N_, InputError, refusal
from pca_core.tables import MAX_FILE_BYTES
from pca_lens.choices import Choices

MAGIC = b"PL"
FORMAT = 1
MAX_HEADER_BYTES = 16 * 2**20
# Above this, only the quickest compression is worth a person's wait.
SMALL_BYTES = 2**20


@dataclass(frozen=True)
class Snapshot:
    name: str
    data: bytes = field(repr=False)
    choices: Choices


@dataclass(frozen=True)
class _Header:
    name: str
    choices: Choices


def pack(snapshot: Snapshot) -> bytes:
    header = msgspec.json.encode(_Header(snapshot.name, snapshot.choices))
    if len(header) > MAX_HEADER_BYTES or len(snapshot.data) > MAX_FILE_BYTES:
        raise _too_large()
    packer = zlib.compressobj(9 if len(snapshot.data) <= SMALL_BYTES else 1)
    parts = [packer.compress(header + b"\n"), packer.compress(snapshot.data), packer.flush()]
    return b"".join([MAGIC, bytes([FORMAT]), *parts])


def unpack(payload: bytes) -> Snapshot:
    if not payload.startswith(MAGIC) or len(payload) <= len(MAGIC):
        raise damaged()
    if payload[len(MAGIC)] > FORMAT:
        raise refusal(
            "link_newer",
            N_("This link was made by a newer version of PCA Lens. Update the app to open it."),
        )
    unpacker = zlib.decompressobj()
    limit = MAX_HEADER_BYTES + MAX_FILE_BYTES + 1
    try:
        body = unpacker.decompress(memoryview(payload)[len(MAGIC) + 1 :], limit + 1)
    except zlib.error:
        raise damaged() from None
    if len(body) > limit:
        raise _too_large()
    line, _newline, data = body.partition(b"\n")
    if len(line) > MAX_HEADER_BYTES or len(data) > MAX_FILE_BYTES:
        raise _too_large()
    if not unpacker.eof:
        raise damaged()
    try:
        header = msgspec.json.decode(line, type=_Header)
    except (msgspec.MsgspecError, UnicodeDecodeError):
        raise damaged() from None
    return Snapshot(header.name, data, header.choices)


def damaged() -> InputError:
    return refusal(
        "link_damaged",
        N_("This link is cut short or damaged. Ask its sender for the whole address."),
    )


def _too_large() -> InputError:
    return refusal(
        "link_too_large",
        N_("The table in this link is past the limit of {limit} MB."),
        limit=MAX_FILE_BYTES // 2**20,
    )
