"""Parts of a scene as bytes: the length of some JSON, the JSON, and the arrays that it names."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import msgspec
import numpy as np

from pca_core.notices import InputError

Parts: TypeAlias = dict[str, Callable[[], Any]]
"""Under each key, what builds that part. Its NumPy arrays of the `BINARY` types travel as bytes."""

BINARY = ("float32", "uint32", "uint8")
ALIGNMENT = 4
BUNDLE_SECONDS = 0.15
"""What has been built is sent on this often, so that the browser never waits for all of it."""
BUNDLE_BYTES = 4_000_000
"""Or at this size, since a bundle is copied several times on its way out."""


def pack(parts: Mapping[str, Any], index: Mapping[str, Any] | None = None) -> bytes:
    """Return the bytes that `unpack` in scene.js reads."""
    places: list[tuple[list[str], str, int, int]] = []
    offsets: dict[int, int] = {}
    blocks = bytearray()

    def without_arrays(value: Any, path: list[str]) -> Any:
        if isinstance(value, dict):
            return {key: without_arrays(inner, [*path, str(key)]) for key, inner in value.items()}
        if not isinstance(value, np.ndarray) or value.dtype.name not in BINARY:
            return value
        if id(value) not in offsets:
            offsets[id(value)] = len(blocks)
            blocks.extend(np.ascontiguousarray(value).data)
            blocks.extend(bytes(-len(blocks) % ALIGNMENT))
        places.append((path, value.dtype.name, offsets[id(value)], len(value)))
        return None

    content = {"index": index, "parts": without_arrays(dict(parts), []), "arrays": places}
    text = msgspec.json.encode(content, enc_hook=_plain)
    text += b" " * (-len(text) % ALIGNMENT)
    return b"".join([len(text).to_bytes(ALIGNMENT, "little"), text, blocks])


def bundles(parts: Parts) -> Iterator[bytes]:
    """Build and pack the parts, a moment's work at a time.

    One that is refused is left out: the browser asks for it if it is wanted, and then hears why.
    """
    built, size, started = {}, 0, time.monotonic()
    for key, build in parts.items():
        with suppress(InputError):
            built[key] = part = build()
            size += _array_bytes(part)
        if size > BUNDLE_BYTES or time.monotonic() - started > BUNDLE_SECONDS:
            yield pack(built)
            built, size, started = {}, 0, time.monotonic()
    if built:
        yield pack(built)


def _array_bytes(part: Any) -> int:
    values = part.values() if isinstance(part, dict) else ()
    return sum(value.nbytes for value in values if isinstance(value, np.ndarray))


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return float(value) if isinstance(value, float) else str.__str__(value)
