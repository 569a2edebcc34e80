"""A scene's index: where the controls stand, which parts belong to it, and the page around them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from pca_core.analysis import Analysis
from pca_lens.choices import View
from pca_lens.present.charts.loadings import KINDS, shown_kind
from pca_lens.present.charts.outlines import OUTLINES
from pca_lens.present.charts.over_time import unit_titles
from pca_lens.present.charts.plane import shows_arrows
from pca_lens.present.charts.points import colour_choices, shape_choices
from pca_lens.present.charts.style import ORANGE, PURPLE
from pca_lens.present.explorer.fit import TARGETS
from pca_lens.present.explorer.markup import html
from pca_lens.present.explorer.scene import LIVE_VIEW, Controls, SceneSpec
from pca_lens.present.translator import Translator

LIVE_SETTINGS = ("standardize", "variance", "keep")
"""What the switch and the slider change."""
LIVE = ("standardize", "target", "rule", *LIVE_VIEW)
MAX_COLOURS_LISTED = 500
MANY_COLUMNS = 30
"""With more, a table of loadings is searched rather than read."""
SELECTION_COLOURS = (ORANGE, PURPLE)


@dataclass(frozen=True)
class Option:
    """A line of the menu: a switch, a list to pick from, or with an `action` a button."""

    label: str
    name: str = ""
    titles: Mapping[str, str] | None = None
    action: str = ""


def index_of(
    spec: SceneSpec,
    analysis: Analysis,
    controls: Controls,
    colours: Sequence[str] = (),
    targets: Sequence[int] = TARGETS,
    has_switch: bool = True,
    can_undo: bool = False,
) -> dict[str, Any]:
    """Without `colours`, the table's columns are listed."""
    _, axes, view = spec.style.translator.plain, analysis.axes, controls.view
    choices = {name: "" if value is None else value for name, value in vars(view).items()} | {
        "standardize": analysis.settings.standardize,
        "target": controls.target,
        "rule": spec.rule is not None,
        "arrows": shows_arrows(axes, view),
        "loadings": shown_kind(axes, view.loadings),
        "stretch": view.stretch or axes.total == 1,
    }
    menu = {
        _("Projection"): _projection_options(analysis, view, _),
        _("Scree plot"): [
            Option(_("Noise line"), "noise_line"),
            Option(_("Eigenvalues"), action="eigenvalues"),
        ],
        _("Loadings"): _loadings_options(analysis, _),
    }
    if not spec.served:
        menu = {
            _("Projection"): [
                line for line in menu[_("Projection")] if line.name in ("three_d", "pairs")
            ]
        }
    colours = [*(colours or colour_choices(analysis.table)[:MAX_COLOURS_LISTED]), controls.colour]
    titles = {"": _("No colour")} | {name: _.name(name) for name in colours if name}
    page = html(
        "page",
        "page",
        _,
        targets=targets,
        has_switch=has_switch and not analysis.matrix.preparation.scales,
        served=spec.served,
        ground=spec.style.ground,
        selections=SELECTION_COLOURS,
    )
    return {
        "choices": choices,
        "live": LIVE,
        "fits": {"true": spec.stem(True), "false": spec.stem(False)},
        "stems": [
            spec.rows_stem,
            *map(spec.stem, (True, False)),
            *map(spec.axes_stem, (True, False)),
        ],
        "language": _.language,
        "dark": spec.style.dark,
        "html": {
            "page": page,
            "undo": html("parts", "undo", _) if can_undo else "",
            "menu": html("parts", "menu", {title: list(lines) for title, lines in menu.items()}),
            "colours": html("parts", "options", titles.items()),
        },
    }


def changes_for(name: str, value: Any) -> dict[str, Any] | None:
    """Return the changes to the choices for what a control reports, or None if it is no choice.

    Raises msgspec's error for a value of the wrong type.
    """
    if name == "target":
        return {"variance": max(msgspec.convert(value, int), TARGETS[0]) / 100, "keep": None}
    if name == "rule":
        return {"keep": None}
    if name == "standardize":
        return {name: msgspec.convert(value, bool)}
    if name not in View.__dataclass_fields__:
        return None
    is_unset = value == "" and name != "colour"
    return {name: getattr(msgspec.convert({name: None if is_unset else value}, View), name)}


def _projection_options(analysis: Analysis, view: View, translator: Translator) -> Iterator[Option]:
    _, table, axes = translator, analysis.table, analysis.axes

    def columns(unset: str, names: list[str]) -> dict[str, str]:
        return {"": unset} | {name: _.name(name) for name in names[:MAX_COLOURS_LISTED]}

    if groups := shape_choices(table):
        yield Option(_("Shape by"), "shape", columns(_("(nothing)"), groups))
    yield Option(_("Arrows for columns"), "arrows")
    yield Option(_("Row labels"), "row_labels")
    if view.row_labels and (labels := table.columns_with("label", "group", "category", "date")):
        yield Option(_("Label by"), "label", columns(_("Row"), labels))
    yield Option(_("Centres and outlines of groups"), "ellipses")
    if view.ellipses:
        titles = {str(kind): _(wording.title) for kind, wording in OUTLINES.items()}
        yield Option(_("Outline"), "outline", {"": _("Decide for me"), **titles})
    if paths := unit_titles(analysis, _):
        yield Option(_("Path over time"), "path", paths)
    if len(analysis.matrix.rows) < len(table.frame):
        yield Option(_("Rows that were left out"), "show_left_out")
    yield Option(_("Stretch the axes"), "stretch")
    if axes.total > 2:
        yield Option(_("3D view"), "three_d")
        yield Option(_("Pairs"), "pairs")
    yield Option(_("Flip the horizontal axis"), action="flip_x")
    if axes.total > 1:
        yield Option(_("Flip the vertical axis"), action="flip_y")


def _loadings_options(analysis: Analysis, translator: Translator) -> Iterator[Option]:
    _, are_many = translator, len(analysis.matrix.columns) > MANY_COLUMNS
    titles = {str(kind): _(wording.title) for kind, wording in KINDS.items()}
    yield Option(_("Show the loadings as"), "loadings", titles)
    yield Option(_("Top columns") if are_many else _("Full table"), action="loadings_table")
