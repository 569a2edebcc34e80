"""The panel that answers a question about rows: a selection, two selections, or one row."""

from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics import describe_row, describe_selection, nearest_rows, own_values
from pca_core.notices import InputError, Nn_
from pca_lens.present import selection_words, verdicts
from pca_lens.present.charts.points import row_labels, row_titles
from pca_lens.present.explorer.index import SELECTION_COLOURS
from pca_lens.present.explorer.markup import html
from pca_lens.present.explorer.scene import Controls
from pca_lens.present.translator import Translator

MAX_DISTRIBUTIONS = 5
MAX_VALUES_LISTED = 8
MAX_GROUPS_LISTED = 4
BINS, MAX_ROWS_BINNED = 24, 20_000
TAILS = (1, 99)
"""The bins span these percentiles, or one far row would squeeze the others into one."""
FULL_BAR = 3.0
"""In standard deviations."""


class Question(msgspec.Struct, frozen=True):
    """What selection.js sends: a row's position, or for each selection one bit a row in base64."""

    id: int
    row: int | None = None
    selections: tuple[bytes, ...] = ()

    def rows(self, total: int, selection: int = 0) -> NDArray[np.intp]:
        """Return the positions that a selection, or the one row, has in a table of `total` rows."""
        if self.row is not None or selection >= len(self.selections):
            return np.flatnonzero(np.arange(total) == self.row)
        bits = np.frombuffer(self.selections[selection], np.uint8)
        return np.flatnonzero(np.unpackbits(bits)[:total])


@dataclass(frozen=True)
class Distribution:
    column: str
    difference: str
    outlines: list[str]
    """For the selection and for the others, the points of an SVG polygon 100 wide and 10 high."""
    medians: list[str]
    ends: list[str]


def answer_to(
    question: Question, analysis: Analysis, controls: Controls, translator: Translator
) -> dict[str, Any]:
    _, neighbours = translator, []
    try:
        if question.row is None:
            panel = _selection(question, analysis, _)
        else:
            neighbours = nearest_rows(analysis, question.row).index.tolist()
            panel = _row(question.row, neighbours, analysis, controls, _)
    except InputError as error:
        panel = html("answers", "refusal", _("Selection"), _.say(error.notice))
    return {"question": question.id, "html": panel, "neighbours": neighbours}


def _selection(question: Question, analysis: Analysis, translator: Translator) -> str:
    _, total, are_two = translator, len(analysis.table.frame), len(question.selections) > 1
    others = question.rows(total, 1) if are_two else None
    contrast = describe_selection(analysis, question.rows(total), others)
    leading = contrast.differences.head(MAX_DISTRIBUTIONS)
    values, sides = own_values(analysis, leading.index), (contrast.rows, contrast.others)
    distributions = [
        _distribution(name, difference, [values[name].to_numpy(float)[rows] for rows in sides], _)
        for name, difference in leading.items()
    ]
    counts = [_(Nn_("{count} row", "{count} rows"), count=len(rows)) for rows in sides]
    return html(
        "answers",
        "selection",
        _,
        counts=counts,
        sentence=selection_words.contrast_sentence(contrast, _),
        distributions=distributions,
        colours=SELECTION_COLOURS if are_two else ("var(--accent)", "#8b95a3"),
        are_two=are_two,
        note=_units(analysis, _),
    )


def _distribution(
    column: str, difference: float, sides: list[Floats], translator: Translator
) -> Distribution:
    _, sides = translator, [cells[~np.isnan(cells)] for cells in sides]
    sampled = [cells[:: 1 + len(cells) // MAX_ROWS_BINNED] for cells in sides]
    ends = np.concatenate([np.percentile(cells, TAILS, method="nearest") for cells in sampled])
    low, high = ends.min(), ends.max()
    edges, outlines = np.repeat(np.linspace(0, 100, BINS + 1), 2), []
    for cells in sampled:
        bins = ((cells - low) / ((high - low) or 1) * BINS).clip(0, BINS - 1).astype(int)
        counts = np.bincount(bins, minlength=BINS)
        heights = np.pad(np.repeat(10 * counts / counts.max(), 2), 1)
        outlines.append(
            " ".join(f"{x:.1f},{10 - y:.1f}" for x, y in zip(edges, heights, strict=True))
        )
    return Distribution(
        _.name(column),
        _("{difference} SD", difference=_.formatted(difference, "+.1f")),
        outlines,
        [_.number(np.median(cells)) for cells in sides],
        [_.number(low), _.number(high)],
    )


def _row(
    row: int, neighbours: list[int], analysis: Analysis, controls: Controls, translator: Translator
) -> str:
    _, view, table = translator, controls.view, analysis.table
    numbers = (view.x, view.y, view.z)[: min(3 if view.three_d else 2, analysis.axes.total)]
    profile = describe_row(analysis, row, [number - 1 for number in numbers])
    leading = profile.deviations.head(MAX_VALUES_LISTED)
    values = own_values(analysis, leading.index)
    means = (
        analysis.matrix.in_own_units(analysis.model.mean)
        if analysis.matrix.preparation.invertible
        else analysis.model.mean
    )
    typical = dict(zip(analysis.matrix.columns, means, strict=True))
    lines = [
        (
            _.name(name),
            _.number(values[name][row]),
            _.number(typical[name]),
            np.clip(size / FULL_BAR, -1, 1),
        )
        for name, size in leading.items()
    ]
    label = view.label if view.label in table.roles else None
    name, *names = row_titles(table, np.array([row, *neighbours]), label, _)
    cells = table.frame.iloc[[row]]
    groups = [
        f"{_.name(column)}: {_.name(row_labels(table, np.array([row]), column)[0])}"
        for column in table.columns_with("group", "category")[:MAX_GROUPS_LISTED]
        if cells[column].notna().all()
    ]
    cut = len(leading) < len(profile.deviations)
    return html(
        "answers",
        "row",
        _,
        name=name,
        groups=groups,
        places=[selection_words.place_sentence(profile, axis, _) for axis in profile.scores.index],
        quality=selection_words.quality_sentence(profile, _),
        lines=lines,
        note=" ".join([_("Its most unusual columns.") * cut, _units(analysis, _)]).strip(),
        neighbours=list(zip(neighbours, names, strict=True)),
        is_analysed=row in analysis.matrix.rows,
    )


def _units(analysis: Analysis, translator: Translator) -> str:
    preparation = analysis.matrix.preparation
    return "" if preparation.invertible else verdicts.units_note(preparation, translator)
