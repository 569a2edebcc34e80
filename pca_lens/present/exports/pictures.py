"""What a browser has drawn, as files that state their size.

The browser is the visitor's own in the app, and Chrome or Chromium on this computer otherwise.
"""

import io
import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from PIL import Image

from pca_core.notices import N_, InputError, Notice, refusal
from pca_lens.choices.export import Format
from pca_lens.present.exports.paper import MM_PER_INCH, Figure

Picture: TypeAlias = tuple[str, Format]
"""A chart's name and a format."""
Drawings: TypeAlias = Mapping[Picture, bytes]
"""As they come from a browser."""

DRAWING_SECONDS = 120
CSS_PIXELS_PER_INCH = 96
NOT_DRAWN = Notice(
    "not_drawn", N_("The browser could not draw the picture. Try a lower resolution or width.")
)
_SVG_SIZE = re.compile(rb'width="[\d.]+" height="[\d.]+"')


def drawn_as(kind: Format) -> Format:
    """Return the format to ask a browser for, since none writes TIFF."""
    return "png" if kind == "tiff" else kind


def finish_picture(drawing: bytes, figure: Figure, kind: Format) -> bytes:
    if kind == "pdf":
        return drawing
    if kind == "svg":
        size = f'width="{figure.width_mm:g}mm" height="{figure.height_mm:.2f}mm"'
        return _SVG_SIZE.sub(size.encode(), drawing, count=1)
    with Image.open(io.BytesIO(drawing), formats=["PNG"]) as image:
        # It comes from a visitor's browser, so it is measured before it is unpacked.
        if any(abs(a - b) > 2 for a, b in zip(image.size, figure.pixels, strict=True)):
            raise InputError(NOT_DRAWN)
        output = io.BytesIO()
        options = {"compression": "tiff_lzw"} if kind == "tiff" else {}
        image.convert("RGB").save(output, kind, dpi=(figure.dpi, figure.dpi), **options)
    return output.getvalue()


@contextmanager
def _flags_hidden() -> Iterator[None]:
    """Hide the command line, which Kaleido's logger parses on import, exiting over --log."""
    flags, sys.argv = sys.argv, sys.argv[:1]
    try:
        yield
    finally:
        sys.argv = flags


def has_browser() -> bool:
    with _flags_hidden():
        from choreographer.browsers import Chromium

    path = Chromium.find_browser(skip_local=False)
    return path is not None and Path(path).is_file()


def draw_locally(figures: Mapping[str, Figure], wanted: Sequence[Picture]) -> Drawings:
    """Draw with this computer's Chrome or Chromium. Raise `InputError` if neither works."""
    import asyncio

    with _flags_hidden():
        import kaleido

    async def draw() -> Drawings:
        # MathJax would be fetched from the network, and no chart needs it.
        async with kaleido.Kaleido(mathjax=False, timeout=DRAWING_SECONDS) as browser:
            return {
                (name, kind): await browser.calc_fig(*_kaleido_arguments(figures[name], kind))
                for name, kind in wanted
            }

    if not has_browser():
        raise refusal("no_browser", N_("Chrome or Chromium was not found."))
    try:
        return asyncio.run(draw())
    except Exception as error:  # A browser fails in many ways, which share no class.
        text = N_("Chrome or Chromium could not draw the charts ({reason}).")
        raise refusal("browser_failed", text, reason=type(error).__name__) from error


def _kaleido_arguments(figure: Figure, kind: Format) -> tuple[dict[str, Any], dict[str, Any]]:
    on_the_page = figure.width_mm / MM_PER_INCH * CSS_PIXELS_PER_INCH / figure.width
    scale = {"png": figure.scale, "pdf": on_the_page}.get(kind, 1)
    options = {"format": kind, "width": figure.width, "height": figure.height, "scale": scale}
    return json.loads(figure.json), options
