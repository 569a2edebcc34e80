"""T² and Q over time against their limits, what causes the alarm, and that answer in words."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.diagnostics import WATCH_LEVEL, Watch
from pca_core.notices import N_, Phrase, Share, Value
from pca_core.tables import Table
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.over_time import series_line, thinned
from pca_lens.present.charts.points import row_labels
from pca_lens.present.charts.style import BLUE, GREY, VERMILION, ChartStyle
from pca_lens.present.translator import Translator

WATCH_TITLES = N_("T² and Q over time"), N_("What causes the alarm")
NAMES = {"t2": "T²", "q": "Q"}
MAX_CAUSES_NAMED, MAX_CAUSES_DRAWN = 3, 10
MIN_CAUSE = 0.05
SHOWN_BELOW_LIMIT = 2.5
"""Powers of ten. A distance near zero would take up a logarithmic axis."""


def watch_verdict(watch: Watch, table: Table, translator: Translator) -> str:
    _, frame = translator, watch.distances
    if not len(watch.alarm):
        return _(
            "There is no lasting alarm among the {count} watched rows.",
            count=int((~frame["reference"]).sum()),
        )
    row, timeline = int(watch.alarm[0]), watch.timeline
    cells = [
        row_labels(table, watch.alarm[:1], name)[0]
        for name in (*timeline.within, timeline.time)
        if name
    ]
    text = N_("The first lasting alarm began at row {row}, and holds {count} rows.")
    if cells:
        text = N_("The first lasting alarm began at row {row} ({time}), and holds {count} rows.")
    leading = watch.causes.head(MAX_CAUSES_NAMED)
    causes: tuple[Value, ...] = tuple(
        Phrase(N_("{column} ({share})"), {"column": str(column), "share": Share(share)})
        for column, share in leading[leading >= min(MIN_CAUSE, leading.max())].items()
    )
    cause = _(
        "At its start, the largest part of {distance} is in {columns}.",
        distance=Phrase(NAMES[str(watch.causes.name)]),
        columns=causes,
    )
    return f"{_(text, row=str(row + 1), time=', '.join(cells), count=len(watch.alarm))} {cause}"


def watch_chart(watch: Watch, style: ChartStyle) -> Chart:
    _, frame, timeline = style.translator, watch.distances, watch.timeline
    limits = {name: limit for name in NAMES if (limit := getattr(watch.limits, name))}
    is_reference, start = frame["reference"].to_numpy(), np.isin(frame.index, watch.alarm[:1])
    kinds = [(is_reference, _("Reference"), GREY), (~is_reference, _("Watched"), BLUE)]
    traces, shapes, layout = [], [], dict[str, Any]()
    for place, (name, limit) in enumerate(limits.items()):
        axis, values = "y2" if place else "y", frame[name].to_numpy()
        common = {"yaxis": axis, "showlegend": not place}
        for chosen, title, colour in kinds:
            own = timeline.take(np.flatnonzero(chosen))
            line = series_line(own, thinned(own, values[chosen]), values[chosen], colour)
            traces.append(line.update(name=title, **common))
        if start.any():
            mark = series_line(timeline, np.flatnonzero(start), values, VERMILION)
            mark.update(mode="markers", marker_size=10, opacity=1, name=_("Alarm begins"))
            traces.append(mark.update(**common))
        dashes = {"color": style.ink, "width": 1.25, "dash": "dash"}
        level = {"x0": 0, "x1": 1, "xref": "paper", "y0": limit, "y1": limit, "yref": axis}
        shapes.append({"type": "line", "line": dashes, **level})
        low, high = np.log10(
            [max(values.min(), limit / 10**SHOWN_BELOW_LIMIT), max(values.max(), limit)]
        )
        domain = [[0.53, 1], [0, 0.47]][place] if len(limits) > 1 else [0, 1]
        layout[axis.replace("y", "yaxis")] = style.axis(
            NAMES[name],
            domain=domain,
            type="log",
            range=[low - 0.1, high + 0.1],
            dtick="D2" if high - low < 2.5 else 1,
            tickformat="~g",
        )
    title = style.short_name(timeline.time) if timeline.time else _("Row")
    layout["xaxis"] = style.axis(title, anchor="y2" if len(limits) > 1 else "y")
    note = _(
        "Dashed: the {level} limits for a new row. An alarm is lasting when {run} rows lie "
        "beyond one, with at most single rows between them.",
        level=_.formatted(WATCH_LEVEL, ".0%"),
        run=watch.min_run,
    )
    return Chart(style.figure(traces, shapes=shapes, showlegend=True, **layout), (note,))


def causes_chart(watch: Watch, style: ChartStyle) -> Chart:
    _, shown = style.translator, watch.causes.head(MAX_CAUSES_DRAWN)
    places = np.arange(len(shown))
    bars = go.Bar(
        x=100 * shown.to_numpy(), y=places, orientation="h", marker_color=BLUE, hoverinfo="x"
    )
    title = _("Part of Q (%)") if watch.causes.name == "q" else _("Part of T² (%)")
    names = style.short_names(list(shown.index))
    rows = style.axis(tickvals=places, ticktext=names, autorange="reversed", showgrid=False)
    note = _("Over the first {run} rows of the alarm.", run=watch.min_run)
    return Chart(style.figure([bars], xaxis=style.axis(title), yaxis=rows), (note,), len(shown))
