"""The parts of a scene that describe one fit: its notices, its scree plot and its noise line."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pca_core.advice import DOUBTFUL_COLUMNS
from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import Retention
from pca_core.fitting import Model
from pca_core.notices import Nn_, Notice, Remedy
from pca_core.questionnaire import analysed_items
from pca_lens.present import sentences, verdicts
from pca_lens.present.charts import scree
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.explorer.markup import html
from pca_lens.present.notices import at_level, grouped
from pca_lens.present.translator import Translator

TARGETS = range(50, 101)
"""The slider's positions, in percent."""
MAX_BARS = 100
BARS_REACH = 0.99
"""The bars do not change with the target, so they go on until so much of the variance is kept."""


@dataclass(frozen=True)
class Line:
    """A sentence, with the attributes of the button that answers it."""

    text: str
    level: str
    label: str = ""
    attributes: dict[str, str] | None = None
    second: tuple[str, str] | None = None
    """The label and the action of one more button."""


def remedy_key(remedy: Remedy) -> str:
    """Return what a remedy's button reports, which says what it does and not where it stands."""
    return hashlib.sha256(repr(remedy).encode()).hexdigest()[:16]


def fit_part(
    analysis: Analysis,
    rule: Retention | None,
    offers: Sequence[Notice],
    style: ChartStyle,
    served: bool,
) -> dict[str, Any]:
    """Without a server, only the buttons that move the switch are there."""
    _, model = style.translator.plain, analysis.model
    bars = _bar_count(model)
    groups = {
        _(heading): [_line(notice, notice.level, _, served) for notice in notices]
        for heading, notices in grouped(analysis.notices).items()
    }
    alerts = [
        *(_line(notice, "doubt", _, served) for notice in at_level(analysis.notices, "doubt")),
        *(_line(offer, "offer", _, served) for offer in offers if served),
    ]
    if served and analysis.settings.rotate and analysed_items(analysis):
        text = _("Go on to Cronbach's alpha, KMO and the rotated matrix")
        alerts.append(Line(text, "offer", _("Questionnaire"), {"data-action": "questionnaire"}))
    count = _(Nn_("{count} note", "{count} notes"), count=len(analysis.notices))
    changes = " ".join(map(_.say, at_level(analysis.notices, "changed")))
    targets = {}
    for percent in TARGETS:
        target = Retention(model.components_for(percent / 100), "variance", percent / 100)
        targets[percent] = _threshold(target, model, _) | {"percent": f"{percent}%"}
    return {
        "basis": sentences.input_summary(analysis, _),
        "notices": html("parts", "notices", count, changes, groups),
        "alerts": html("parts", "lines", alerts),
        "scree": scree.bare_scree_chart(model, bars, style),
        "bars": [". ".join(facts) for facts in scree.component_facts(model, bars, _)],
        "targets": targets,
        "rule": rule and _threshold(rule, model, _),
    }


def _threshold(retention: Retention, model: Model, translator: Translator) -> dict[str, Any]:
    label, share = scree.threshold_line(retention, model, translator)
    return {"kept": retention.kept, "share": share, "label": label}


def noise_part(
    analysis: Analysis, levels: Floats, counts: Collection[int], style: ChartStyle, served: bool
) -> dict[str, Any]:
    """The verdict stands with the noise line. That nothing rises above it is also a doubt."""
    _, model, rising = style.translator.plain, analysis.model, analysis.above_noise(levels)

    def verdict(kept: int) -> Line:
        settings = replace(analysis.settings, keep=kept, rotate=None)
        text = verdicts.noise_verdict(analysis.with_settings(settings), levels, _)
        if served and rising and rising[-1] + 1 != kept:
            label = _("Keep {count}", count=rising[-1] + 1)
            return Line(text, "verdict", label, {"data-action": "keep_noise"})
        return Line(text, "verdict")

    doubts = [] if rising else [Line(verdict(1).text, "doubt")]
    return {
        "trace": scree.noise_trace(model, levels[: _bar_count(model)], style),
        "verdicts": {kept: html("parts", "lines", [verdict(kept)]) for kept in counts},
        "alert": html("parts", "lines", doubts),
    }


def _bar_count(model: Model) -> int:
    wanted = max(scree.MIN_BARS, model.components_for(BARS_REACH) + 2)
    return min(wanted, MAX_BARS, len(model.eigenvalues))


def _line(notice: Notice, level: str, translator: Translator, served: bool) -> Line:
    _, remedy = translator, notice.remedy
    second = (_("Look"), notice.code) if served and notice.code == DOUBTFUL_COLUMNS else None
    if remedy is None:
        return Line(_.say(notice), level, second=second)
    if not remedy.reading and remedy.settings == {"standardize": True}:
        attributes = {"data-choose": "standardize", "data-value": "true"}
    elif served:
        attributes = {"data-action": "remedy", "data-value": remedy_key(remedy)}
    else:
        return Line(_.say(notice), level)
    return Line(_.say(notice), level, _(remedy.label), attributes, second)
