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
    built, started = {}, time.monotonic()
    for key, build in parts.items():
        with suppress(InputError):
            built[key] = build()
        if time.monotonic() - started > BUNDLE_SECONDS:
            yield pack(built)
            built, started = {}, time.monotonic()
    if built:
        yield pack(built)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return float(value) if isinstance(value, float) else str.__str__(value)
