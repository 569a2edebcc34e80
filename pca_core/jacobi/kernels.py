"""How functions are compiled, and kept on disk for the next run."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any, TypeVar, cast
from zlib import crc32

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

SIMD_VERSION = crc32((files("pca_core.jacobi") / "simd.py").read_bytes())


def kernel(function: Function) -> Function:
    """Compile serially, with a cache. Numba's parallel pool aborts when two visitors use it."""
    # Numba files its cache under this name, and watches only the function's own source file.
    function.__qualname__ += f"_{SIMD_VERSION:08x}"
    try:
        compiled = njit(nogil=True, cache=True, error_model="numpy")(function)
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written to.
        compiled = njit(nogil=True, error_model="numpy")(function)
    return cast(Function, compiled)
