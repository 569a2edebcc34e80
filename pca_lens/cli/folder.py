"""Writing the exports into a folder."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from pca_core.notices import N_, refusal
from pca_lens.present.exports.gallery import PNG_SCALE, Gallery

IMAGE_SCALES = {"svg": 1, "png": PNG_SCALE}


def protect(inputs: Sequence[Path], outputs: Iterable[Path]) -> None:
    """Earlier exports may be replaced, but never a file that is being read."""
    for output in outputs:
        if output.exists() and any(output.samefile(source) for source in inputs):
            template = N_("Writing {path} would overwrite the input. Choose another place.")
            raise refusal("would_overwrite", template, path=str(output))


def write_images(gallery: Gallery, folder: Path) -> None:
    """Plotly draws in a browser, so this needs Chrome or Chromium on the computer."""
    import kaleido
    from kaleido.errors import ChromeNotFoundError

    _ = gallery.translator
    jobs = []
    for name in gallery.names:
        figure = gallery.chart(name).figure
        size = {"width": figure.layout.width, "height": figure.layout.height}
        jobs += [
            {
                "fig": figure,
                "path": folder / f"{name}.{kind}",
                "opts": size | {"format": kind, "scale": scale},
            }
            for kind, scale in IMAGE_SCALES.items()
        ]
    try:
        # MathJax would be fetched from the network, and no chart needs it.
        kaleido.write_fig_from_object_sync(jobs, kopts={"mathjax": False}, cancel_on_error=True)
    except ChromeNotFoundError:
        note = _(
            "Chrome or Chromium was not found, so no SVG or PNG was written. The report has "
            "buttons that save each chart."
        )
        print(note, file=sys.stderr)
