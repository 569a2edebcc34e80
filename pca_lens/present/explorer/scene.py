"""A scene: all that the explorer can show without a new fit, in parts that are sent one by one.

A part's key says all that it depends on, so the browser never gets one twice. `Scene.picture` in
scene.js composes the same keys.
"""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import permutations
from typing import Any, TypeAlias

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import MAX_ROTATED, Retention, choose_retention
from pca_core.notices import Notice
from pca_core.offers import open_offers
from pca_core.settings import KeepRule, Settings
from pca_lens.choices import View
from pca_lens.present import sentences
from pca_lens.present.charts.loadings import components_note
from pca_lens.present.charts.points import colour_choices
from pca_lens.present.charts.projection import shown_components
from pca_lens.present.charts.style import WIDE_PLOT, ChartStyle
from pca_lens.present.explorer import fit
from pca_lens.present.explorer.bundle import Parts
from pca_lens.present.explorer.components import ComponentParts, keeping, loading_components
from pca_lens.present.explorer.markup import html
from pca_lens.present.explorer.rows import RowParts

Rule: TypeAlias = tuple[int | KeepRule | None, float]
"""The settings `keep` and `variance`."""

LIVE_VIEW = ("x", "y", "z", "colour", "three_d", "pairs", "noise_line")
"""The fields of the view that the browser changes by itself."""
MAX_PAIRED = 5
# What is sent unasked. Anything further is sent when it is chosen.
MAX_AXES, MAX_SCORES = 50, 5_000_000
MAX_COLOURS, MAX_COLOURED_CELLS = 60, 12_000_000
MAX_PLANE_AXES, MAX_PLANE_AXES_WITH_LABELS = 8, 4


@dataclass(frozen=True)
class Controls:
    """Where the explorer's controls stand."""

    target: int
    """In percent."""
    view: View
    """With a colour, and with three different components that exist as far as there are three."""

    @classmethod
    def of(cls, analysis: Analysis, view: View, colour: str | None) -> "Controls":
        axes, percent = analysis.axes, round(100 * analysis.settings.variance)
        shown = [component + 1 for component in shown_components(axes, replace(view, three_d=True))]
        x, y, z = [*shown, *range(len(shown) + 1, 4)]
        view = replace(view, x=x, y=y, z=z, colour=colour or "")
        if axes.total < 3:
            view = replace(view, three_d=False, pairs=False)
        return cls(max(percent, fit.TARGETS[0]), view)

    @property
    def colour(self) -> str:
        return self.view.colour or ""


def rule_of(settings: Settings) -> Rule | None:
    """Return what decides the number kept, unless that is a position of the slider."""
    is_on_slider = settings.keep is None and round(100 * settings.variance, 9) in fit.TARGETS
    return None if is_on_slider else (settings.keep, settings.variance)


@dataclass(frozen=True)
class SceneSpec:
    """What the scenes of both scalings share."""

    key: Hashable
    """Stands for the table and for `anchor`."""
    anchor: Analysis = field(compare=False)
    """In either scaling and with any number kept, the axes point like these."""
    rule: Rule | None
    view: View
    style: ChartStyle
    served: bool = True

    def __post_init__(self) -> None:
        still = replace(self.view, **{name: getattr(View, name) for name in LIVE_VIEW})
        object.__setattr__(self, "view", still)

    def stem(self, standardize: bool) -> str:
        return _digest(self.key, standardize, self.rule, self.view, self.style)

    def axes_stem(self, standardize: bool) -> str:
        """The scores are most of a scene, so they outlast a change of the view."""
        return _digest(self.key, standardize, self.view.show_left_out, self.style.translator)

    @property
    def rows_stem(self) -> str:
        return _digest(self.key, self.view, self.rows_style)

    @property
    def rows_style(self) -> ChartStyle:
        """A legend fits any screen, so the rows' parts serve every width."""
        return replace(self.style, name_lines=2, plot_width=WIDE_PLOT)


class Scene:
    """One scaling's parts. Those without scores are kept once they are built."""

    def __init__(self, spec: SceneSpec, analysis: Analysis) -> None:
        self.spec, self._analysis, standardize = spec, analysis, analysis.settings.standardize
        self._stem, self._axes_stem = spec.stem(standardize), spec.axes_stem(standardize)
        self._rows = RowParts(analysis, spec.view, spec.rows_style)
        self._rows_stem = (
            f"{spec.rows_stem}.{hashlib.sha256(self._rows.positions.data).hexdigest()[:8]}"
        )
        self._total = len(analysis.model.eigenvalues)
        self._by_rule: Retention | None = None
        if spec.rule is not None:
            settings = replace(analysis.settings, keep=spec.rule[0], variance=spec.rule[1])
            self._by_rule = choose_retention(analysis.model, settings, analysis.above_noise)
        counts = {analysis.model.components_for(percent / 100) for percent in self.targets}
        self._counts = sorted(counts | {self._by_rule.kept} if self._by_rule else counts)
        self._leading = min(
            max(MAX_SCORES // len(self._rows.positions), MAX_PAIRED), MAX_AXES, self._total
        )
        self._latest: tuple[int, ComponentParts] | None = None
        self._built: dict[str, Any] = {}

    def picture(self, controls: Controls) -> Parts:
        """Return the parts of the picture for one position of the controls."""
        parts = self._remembered(f"{self._stem}|fit", self._fit)
        parts[f"{self._rows_stem}|rows"] = self._rows.rows
        return (
            parts
            | self._colours([controls.colour])
            | self._with_kept(controls, self._kept_at(controls))
        )

    def other_targets(self, controls: Controls) -> Parts:
        """Return what the slider needs, the positions nearest to its own first."""
        now = self._kept_at(controls)
        counts = sorted(self._counts, key=lambda kept: abs(kept - now))
        return _joined(self._with_kept(controls, kept) for kept in counts)

    def names(self) -> Parts:
        """Return what the search and the tooltips need."""
        return {f"{self._rows_stem}|names": self._rows.names}

    def other_views(self, controls: Controls) -> Parts:
        """Return what a choice of other axes or colours needs."""
        view, rows = self.spec.view, len(self._rows.positions)
        kept = self._kept_at(controls)
        has_labels = view.row_labels or view.ellipses
        count = min(self._leading, MAX_PLANE_AXES_WITH_LABELS if has_labels else MAX_PLANE_AXES)
        planes = [*permutations(range(1, count + 1), 2), ()]
        if self._total > 2:
            planes.append((controls.view.x, controls.view.y, controls.view.z))
        colours = self.colour_columns(controls)[: 1 + MAX_COLOURED_CELLS // rows]
        outlined = self._analysis.groupings[:MAX_PLANE_AXES] if view.ellipses else ()
        return _joined(
            [
                self._axes(kept, range(1, self._leading + 1)),
                self._colours(colours),
                *(self._plane(kept, plane, controls.colour) for plane in planes),
                *(self._plane(kept, (controls.view.x, controls.view.y), name) for name in outlined),
            ]
        )

    def everything(
        self, controls: Controls, numbers: Sequence[int], colours: Sequence[str]
    ) -> Parts:
        """Return every picture on these axes and in these colours, and offer no other axes."""
        numbers = [number for number in numbers if number <= self._total]
        planes = [*permutations(numbers, 2), *permutations(numbers, 3), ()]
        parts = self.picture(controls) | self._colours(colours) | self.names()
        for kept in self._counts:
            own = self._with_kept(controls, kept)
            if self._is_rotated or kept == self._counts[-1]:
                paired = range(1, _paired(kept) + 1)
                own |= self._axes(kept, {*numbers, *paired}, listed=numbers)
                for colour in self.outlined(colours):
                    own |= _joined(self._plane(kept, plane, colour) for plane in planes)
            parts |= own
        return parts

    def colour_columns(self, controls: Controls) -> list[str]:
        """Return the columns to colour by that are likeliest to be chosen; "" is for none."""
        components = self._components(self._kept_at(controls))
        listed = components.analysis.axes.variables.sources[components.listed_columns]
        offered = colour_choices(self._analysis.table)[:MAX_COLOURS]
        return list(dict.fromkeys(["", *offered, *listed]))

    def outlined(self, colours: Sequence[str]) -> list[str]:
        """Return the colours that need planes of their own. The others use those of ""."""
        groups = self._analysis.table.columns_with("group", "category")
        return ["", *(name for name in colours if self.spec.view.ellipses and name in groups)]

    @property
    def targets(self) -> list[int]:
        """The slider's positions that have a picture, since only so many axes can be rotated."""
        most, model = MAX_ROTATED if self._is_rotated else self._total, self._analysis.model
        return [percent for percent in fit.TARGETS if model.components_for(percent / 100) <= most]

    @property
    def bases(self) -> int:
        """How many different sets of axes the slider passes."""
        return len(self._counts) if self._is_rotated else 1

    def noise(self, levels: Floats) -> Parts:
        counts, spec = self._counts, self.spec
        build = partial(fit.noise_part, self._analysis, levels, counts, spec.style, spec.served)
        return self._remembered(f"{self._stem}|noise", build)

    @cached_property
    def offers(self) -> Sequence[Notice]:
        return open_offers(self._analysis) if self.spec.served else ()

    def _kept_at(self, controls: Controls) -> int:
        if self._by_rule is not None:
            return self._by_rule.kept
        return self._analysis.model.components_for(controls.target / 100)

    def _fit(self) -> dict[str, Any]:
        spec = self.spec
        part = fit.fit_part(self._analysis, self._by_rule, self.offers, spec.style, spec.served)
        return part | {"rows": self._rows_stem}

    def _with_kept(self, controls: Controls, kept: int) -> Parts:
        view, room = controls.view, loading_components(self.spec.anchor.axes, self.spec.style)
        plane = () if view.pairs else (view.x, view.y, view.z)[: 3 if view.three_d else 2]
        drawn = kept if self._is_rotated else min(kept, room)
        loadings_key = f"{self._stem}|loadings|{drawn}"
        return _joined(
            [
                self._remembered(
                    f"{self._stem}|kept|{kept}", partial(self._kept, kept, loadings_key, room)
                ),
                self._remembered(loadings_key, lambda: self._components(kept).loadings(drawn)),
                self._axes(kept, plane or range(1, _paired(kept) + 1)),
                self._plane(kept, plane, controls.colour),
            ]
        )

    def _kept(self, kept: int, loadings_key: str, room: int) -> dict[str, Any]:
        _, axes = self.spec.style.translator.plain, self._components(kept).analysis.axes
        return {
            "headline": sentences.headline(keeping(axes, kept), _),
            "axes": f"{self._axes_stem}|{self._basis(kept)}",
            "planes": f"{self._stem}|plane|{self._basis(kept)}",
            "loadings": loadings_key,
            "note": " ".join(components_note(room, kept, _)),
            "pairs": _paired(kept),
        }

    def _axes(self, kept: int, numbers: Iterable[int], listed: Sequence[int] = ()) -> Parts:
        def build(number: int) -> dict[str, Any]:
            return self._components(kept).axis(number - 1)

        def options() -> str:
            names = dict(enumerate(self._components(kept).analysis.axes.names, 1))
            return html("parts", "options", [(number, names[number]) for number in listed or names])

        stem = f"{self._axes_stem}|{self._basis(kept)}"
        parts: Parts = {f"{stem}|{number}": partial(build, number) for number in numbers}
        return parts | {f"{stem}|options": options}

    def _plane(self, kept: int, numbers: Sequence[int], colour: str) -> Parts:
        """Without `numbers`, it is that of all pairs."""
        colour = colour if self.spec.view.ellipses else ""
        counts = [kept] if self._is_rotated else self._counts

        def build() -> dict[str, Any]:
            parts, components = self._components(kept), tuple(number - 1 for number in numbers)
            return parts.plane(components, colour, counts) if components else parts.pairs()

        name = ",".join(map(str, numbers)) or "pairs"
        return self._remembered(f"{self._stem}|plane|{self._basis(kept)}|{name}|{colour}", build)

    def _colours(self, columns: Iterable[str]) -> Parts:
        stem = f"{self._rows_stem}|colour"
        return {f"{stem}|{column}": partial(self._rows.colour, column) for column in columns}

    def _components(self, kept: int) -> ComponentParts:
        """Only the latest are held, since each rotation has scores of its own."""
        basis, latest, spec = self._basis(kept), self._latest, self.spec
        if latest is None or latest[0] != basis:
            settings = replace(self._analysis.settings, keep=basis or 1)
            analysis = self._analysis.with_settings(settings).aligned_with(spec.anchor)
            parts = ComponentParts(
                analysis, spec.view, spec.style, self._rows.left_out[1], self._leading, spec.served
            )
            latest = self._latest = basis, parts
        return latest[1]

    @property
    def _is_rotated(self) -> bool:
        return self._analysis.settings.rotate is not None

    def _basis(self, kept: int) -> int:
        """Rotated axes differ for each number kept; the others are all of one basis, 0."""
        return kept if self._is_rotated else 0

    def _remembered(self, key: str, build: Callable[[], Any]) -> Parts:
        def recall() -> Any:
            if key not in self._built:
                self._built[key] = build()
            return self._built[key]

        return {key: recall}


def _paired(kept: int) -> int:
    return min(max(kept, 2), MAX_PAIRED)


def _joined(groups: Iterable[Parts]) -> Parts:
    return {key: build for parts in groups for key, build in parts.items()}


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:10]
