"""What a streamed fit refuses, and what it says about missing values."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Mask
from pca_core.notices import N_, Nn_, Notice, Share, refusal
from pca_core.preparation import (
    LEAST_COMPLETE_PERCENT,
    LOG_REFUSED,
    LOG_UNKNOWN,
    among,
    cell_count,
    missing_everywhere,
    require_two_measurements,
    too_few_varying,
)
from pca_core.settings import Settings
from pca_core.streaming.tally import Tally

Names = NDArray[np.object_]


def columns_to_log(columns: Names, known: list[str], settings: Settings) -> Mask:
    if isinstance(settings.log, bool):
        return np.full(len(columns), settings.log)
    if unknown := tuple(name for name in settings.log if name not in known):
        raise refusal("log_unknown", LOG_UNKNOWN, columns=unknown)
    return among(columns.tolist(), settings.log)


def require_positive(refused: Names) -> None:
    if len(refused):
        raise refusal("log_refused", LOG_REFUSED, columns=tuple(refused))


def require_two(varying: Names, measured: Names) -> None:
    require_two_measurements(tuple(measured))
    if len(varying) < 2:
        raise too_few_varying(tuple(it for it in measured if it not in varying))


def about_missing(tally: Tally, names: Names, rows: int, settings: Settings) -> list[Notice]:
    if not tally.incomplete:
        return []
    columns = tuple(compress(names, tally.holes))
    complete = rows - tally.incomplete
    if settings.missing == "auto" and 100 * complete < LEAST_COMPLETE_PERCENT * rows:
        text = N_(
            "Only {share} of the rows are complete, because values are missing in {columns}. "
            "When streaming, choose --missing drop or --missing mean."
        )
        raise refusal("missing_in_stream", text, share=Share(complete / rows), columns=columns)
    if tally.moments.count < 2:
        raise missing_everywhere(columns)
    dropped = rows - tally.moments.count
    lost = tally.holes.sum() if settings.missing != "mean" else dropped * len(names)
    left_out = Nn_(
        "{count} row of {total} was left out because of {cells} in {columns}.",
        "{count} rows of {total} were left out because of {cells} in {columns}.",
    )
    filled = Nn_(
        "In {count} row, column means stand in for {cells} of {columns}.",
        "In {count} rows, column means stand in for {cells} of {columns}.",
    )
    return [
        Notice(
            code,
            wording,
            {"count": count, "total": rows, "cells": cell_count(cells), "columns": columns},
        )
        for code, wording, count, cells in (
            ("missing_rows_dropped", left_out, dropped, lost),
            ("missing_filled", filled, tally.incomplete - dropped, tally.holes.sum() - lost),
        )
        if count
    ]
