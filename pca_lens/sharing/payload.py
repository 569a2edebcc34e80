"""A table and every choice about it, as versioned, compressed bytes.

The bytes `PL`, the format number, then a zlib stream that begins with a line of JSON.

Format 3: that line is a `_Header`. The columns of text follow as JSON lists, then the numeric
columns as `numbers` lays them out. No file is in it, so no change to the reader can alter it.
Format 2: the same, but its table is to be prepared as release 0.2.0 did.
Format 1: that line is a `_FileHeader`, and the table's file follows.
"""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Annotated

import msgspec
import numpy as np
import pandas as pd

from pca_core.notices import N_, InputError, Level, Notice, refusal
from pca_core.tables import MAX_FILE_BYTES, NUMERIC_ROLES, Schema, Table, check_cells
from pca_lens.choices import Choices, StoredChoices
from pca_lens.multilingual import MultilingualText
from pca_lens.sharing import format_1, numbers

MAGIC = b"PL"
FORMAT = 3
MAX_HEADER_BYTES = 64 * 2**20
MAX_TEXT_BYTES = 2 * MAX_FILE_BYTES
"""JSON's quotation marks make short cells longer than they were in a file."""
# Above this, only the quickest compression is worth a person's wait.
SMALL_CELLS = 100_000
FROM_LINK = N_("From the sender: {text}")


@dataclass(frozen=True)
class Note:
    """A notice as finished sentences by language. A link's own words are never a template."""

    level: Level
    texts: Mapping[str, str]

    @property
    def notice(self) -> Notice:
        return Notice(
            "from_link", FROM_LINK, {"text": MultilingualText.of(self.texts)}, level=self.level
        )


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What goes into a link."""

    name: str
    frame: pd.DataFrame = field(repr=False)
    schema: Schema
    choices: Choices
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False)
class OpenedLink:
    """What comes out of a link."""

    name: str
    choices: Choices
    data: bytes = field(repr=False)
    """The file of format 1. Beside a `table`, it only tells this link from others."""
    table: Table | None = field(default=None, repr=False)


@dataclass(frozen=True)
class _FileHeader:
    """Format 1's header. It spells out every choice, `transpose` and `totals` among them."""

    name: str
    choices: StoredChoices


@dataclass(frozen=True)
class _Header:
    name: str
    choices: StoredChoices
    schema: Schema
    notes: tuple[Note, ...]
    rows: Annotated[int, msgspec.Meta(ge=1)]
    text_bytes: Annotated[int, msgspec.Meta(ge=1)]
    decimals: tuple[Annotated[int, msgspec.Meta(ge=0, le=numbers.MAX_DECIMALS)], ...]


def pack(snapshot: Snapshot) -> bytes:
    frame, schema = snapshot.frame, snapshot.schema
    numeric, written = _by_kind(schema)
    texts = msgspec.json.encode(
        [frame[name].to_numpy(object, na_value=None).tolist() for name in written]
    )
    whole, decimals = numbers.as_whole_numbers(frame[numeric].to_numpy(np.float64).T)
    header = msgspec.json.encode(
        _Header(
            *(snapshot.name, StoredChoices.of(snapshot.choices), schema, snapshot.notes),
            *(len(frame), len(texts), tuple(decimals)),
        )
    )
    if len(header) >= MAX_HEADER_BYTES or len(texts) > MAX_TEXT_BYTES:
        raise _too_large()
    packer = zlib.compressobj(9 if frame.size <= SMALL_CELLS else 1)
    parts = [MAGIC, bytes([FORMAT]), packer.compress(header + b"\n" + texts)]
    for plane in numbers.byte_planes(whole):
        # A block of its own gives each plane its own code table.
        parts += [packer.flush(zlib.Z_BLOCK), packer.compress(plane)]
    return b"".join([*parts, packer.flush()])


def unpack(payload: bytes) -> OpenedLink:
    if not payload.startswith(MAGIC) or len(payload) <= len(MAGIC):
        raise damaged()
    if (version := payload[len(MAGIC)]) > FORMAT:
        raise refusal(
            "link_newer",
            N_("This link was made by a newer version of PCA Lens. Update the app to open it."),
        )
    stream = _Stream(payload[len(MAGIC) + 1 :])
    try:
        opened = _of_format_1(stream) if version < 2 else _of_table(stream, payload)
        stream.require_end()
    except InputError:
        raise
    except (zlib.error, msgspec.MsgspecError, ValueError):
        raise damaged() from None
    return replace(opened, choices=as_stored(opened.choices, version))


def as_stored(choices: Choices, version: int) -> Choices:
    """Return choices that give today what they gave when they were stored in this format."""
    return choices.changed(as_of="0.2.0") if version < 3 else choices


class _Stream:
    """A zlib stream that unpacks no more than is asked for."""

    def __init__(self, packed: bytes) -> None:
        self._unpacker, self._packed, self._ahead = zlib.decompressobj(), packed, b""

    def line(self) -> bytes:
        start = self.read(MAX_HEADER_BYTES)
        line, newline, self._ahead = start.partition(b"\n")
        if not newline and len(start) == MAX_HEADER_BYTES:
            raise _too_large()
        return line

    def read(self, size: int) -> bytes:
        taken, self._ahead = self._ahead[:size], self._ahead[size:]
        if len(taken) < size:
            taken += self._unpacker.decompress(self._packed, size - len(taken))
            self._packed = self._unpacker.unconsumed_tail
        return taken

    def require_end(self) -> None:
        if self.read(1) or not self._unpacker.eof:
            raise damaged()


def _of_format_1(stream: _Stream) -> OpenedLink:
    header = msgspec.json.decode(stream.line(), type=_FileHeader)
    if len(data := stream.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
        raise _too_large()
    return OpenedLink(header.name, format_1.migrated(header.choices.restored()), data)


def _of_table(stream: _Stream, payload: bytes) -> OpenedLink:
    header = msgspec.json.decode(stream.line(), type=_Header)
    schema, rows = header.schema, header.rows
    names, (numeric, written) = [column.name for column in schema.columns], _by_kind(schema)
    # One more, for the column of the sender's row numbers.
    check_cells(rows, len(names) - 1)
    if header.text_bytes > MAX_TEXT_BYTES:
        raise _too_large()
    is_sound = len(set(names)) == len(names) and len(header.decimals) == len(numeric)
    if not is_sound or len(names) < 2 or schema.label not in (None, *names):
        raise damaged()
    texts = msgspec.json.decode(stream.read(header.text_bytes), type=list[list[str | None]])
    planes: Iterator[bytes] = map(stream.read, repeat(rows * len(numeric)))
    values = numbers.restored(planes, header.decimals, rows)
    if np.isinf(values).any():
        raise damaged()
    cells = {
        name: pd.array(column, dtype="str") for name, column in zip(written, texts, strict=True)
    }
    parts = [
        pd.DataFrame(values.T, columns=pd.Index(numeric, dtype="str"), copy=False),
        pd.DataFrame(cells, index=range(rows)),
    ]
    notices = tuple(note.notice for note in header.notes)
    table = Table(pd.concat(parts, axis=1)[names], schema, notices)
    return OpenedLink(header.name, header.choices.restored(), payload, table)


def _by_kind(schema: Schema) -> tuple[list[str], list[str]]:
    """Return the names of the columns of numbers, and of those of text."""
    return (
        [column.name for column in schema.columns if column.role in NUMERIC_ROLES],
        [column.name for column in schema.columns if column.role not in NUMERIC_ROLES],
    )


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
