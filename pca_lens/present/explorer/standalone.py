"""The explorer as one HTML file, with every part that its controls can ask for."""

import base64
import hashlib
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from plotly.offline import get_plotlyjs

from pca_core.analysis import Analysis, analyze
from pca_core.notices import N_, InputError, refusal
from pca_lens.choices import View
from pca_lens.present.charts.plane import shows_arrows
from pca_lens.present.charts.points import colour_column
from pca_lens.present.charts.style import NARROW_PLOT, ChartStyle
from pca_lens.present.explorer.bundle import pack
from pca_lens.present.explorer.index import index_of
from pca_lens.present.explorer.markup import html
from pca_lens.present.explorer.scene import MAX_PLANE_AXES, Controls, Scene, SceneSpec, rule_of
from pca_lens.present.explorer.script import script, stylesheet
from pca_lens.present.translator import Translator

MAX_POINTS = 200_000
"""Each scaling's. Rotated axes place every row anew for each number kept."""
MAX_SAVED_CELLS = 2_000_000
"""Of the columns to colour by."""
MAX_PLANES = 60
"""Laying out their arrows and labels takes most of the time, so this decides how many axes."""
MIN_AXES = 3


def standalone_page(
    analysis: Analysis,
    view: View,
    translator: Translator,
    title: str,
    head: str = "",
    foot: str = "",
) -> bytes:
    """Return the page, for wide screens and for phones. `head` is markup, and `foot` text."""
    _, fits = translator.plain, _scalings(analysis)
    controls = Controls.of(analysis, view, colour_column(analysis.table, view.colour))
    wide = SceneSpec("", analysis, rule_of(analysis.settings), view, ChartStyle(_), served=False)
    narrow = replace(wide, style=ChartStyle(_, plot_width=NARROW_PLOT))
    scenes = [Scene(spec, fit) for spec in (wide, narrow) for fit in fits]
    bases = max(scene.bases for scene in scenes)
    check_points(len(analysis.matrix.rows) * bases)
    colours = _colours(scenes, controls, len(analysis.table.frame))
    has_labels = view.row_labels or shows_arrows(analysis.axes, view)
    copies = bases * len(scenes[0].outlined(colours)) * (2 if has_labels else 1)
    numbers = _axis_numbers(analysis, controls, copies)
    targets = min((scene.targets for scene in scenes), key=len) or [controls.target]
    parts: dict[str, Any] = {}
    for scene, fit in zip(scenes, fits * 2, strict=True):
        wanted = scene.everything(controls, numbers, colours)
        if view.noise_line:
            wanted |= scene.noise(fit.noise_levels())
        parts |= {key: build() for key, build in wanted.items() if key not in parts}
    indexes = {
        name: index_of(spec, analysis, controls, colours, targets, has_switch=len(fits) > 1)
        for name, spec in (("wide", wide), ("narrow", narrow))
    }
    loader, scripts = script("loader"), [get_plotlyjs(), script("standalone")]
    page = html(
        "standalone",
        "document",
        language=_.language,
        title=title,
        head=head,
        foot=foot,
        hashes=[_base64(hashlib.sha256(code.encode()).digest()) for code in (loader, *scripts)],
        styles=stylesheet(),
        waiting=_("To see the charts, open this file in a web browser that runs JavaScript."),
        scene=_base64(zlib.compress(pack(parts, indexes))),
        scripts=map(_compressed, scripts),
        loader=loader,
    )
    return page.encode()


def check_points(count: int) -> None:
    if count > MAX_POINTS:
        text = N_(
            "A live page holds up to {limit} rows, and fewer on rotated axes. "
            "This analysis is too large for one."
        )
        raise refusal("page_too_large", text, limit=MAX_POINTS)


def _scalings(analysis: Analysis) -> list[Analysis]:
    """Return the analysis and, where it has one, that with the switch the other way."""
    settings, table = analysis.settings, analysis.table
    check_points(len(analysis.matrix.rows))
    if not analysis.matrix.preparation.scales:
        with suppress(InputError):
            other = analyze(table, replace(settings, standardize=not settings.standardize))
            _ = other.axes
            return [analysis, other]
    return [analysis]


def _colours(scenes: Sequence[Scene], controls: Controls, rows: int) -> list[str]:
    found = (name for scene in scenes for name in scene.colour_columns(controls))
    likeliest = list(dict.fromkeys(["", controls.colour, *found]))
    return likeliest[: 2 + MAX_SAVED_CELLS // rows]


def _axis_numbers(analysis: Analysis, controls: Controls, copies: int) -> list[int]:
    """Return the leading axes whose planes, each in so many copies, are not too many."""
    counts = range(MIN_AXES, MAX_PLANE_AXES + 1)
    affordable = [count for count in counts if count * (count - 1) * copies <= MAX_PLANES]
    shown = controls.view.x, controls.view.y, controls.view.z
    numbers = {*range(1, max(affordable, default=MIN_AXES) + 1), *shown}
    return sorted(number for number in numbers if number <= analysis.axes.total)


@cache
def _compressed(code: str) -> str:
    return _base64(zlib.compress(code.encode(), 9))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
