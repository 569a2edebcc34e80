"""New rows in words and as a table."""

import numpy as np
import pandas as pd

from pca_core.fitted import Placed, SavedModel
from pca_core.notices import N_, Nn_
from pca_lens.present.tables import beside_rows
from pca_lens.present.translator import Translator

UNLIKE = N_("Unlike the fit")


def parts(placed: Placed) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the scores from t2, q and unlike; by position, since an axis may be called "q"."""
    return placed.frame.iloc[:, :-3], placed.frame.iloc[:, -3:]


def new_rows_verdict(saved: SavedModel, placed: Placed, translator: Translator) -> str:
    _ = translator
    count, total = len(placed.frame), len(placed.table.frame)
    if saved.limits.t2 is None:
        template = Nn_(
            "{count} of {total} new rows was placed", "{count} of {total} new rows were placed"
        )
        return _(template, count=count, total=total)
    template = Nn_(
        "{count} of {total} new rows is unlike the fitted data",
        "{count} of {total} new rows are unlike the fitted data",
    )
    verdict = _(template, count=int(parts(placed)[1]["unlike"].sum()), total=total)
    if count == total:
        return verdict
    unplaced = Nn_("{count} could not be placed", "{count} could not be placed")
    return f"{verdict}; {_(unplaced, count=total - count)}"


def placed_table(
    saved: SavedModel, placed: Placed, translator: Translator, max_rows: int | None = None
) -> pd.DataFrame:
    """Every new row, beside the columns that the model does not use.

    With `max_rows`, only so many rows, and first those that are unlike the fit or have no place.
    """
    _, table = translator, placed.table
    scores, distances = parts(placed)
    rows = np.arange(len(table.frame))
    unlike = distances["unlike"].reindex(rows, fill_value=False).to_numpy(bool)
    unplaced = ~np.isin(rows, scores.index)
    if max_rows is not None:
        rows = np.lexsort([~unplaced, ~unlike])[:max_rows]
    usual = _("cannot tell") if saved.limits.t2 is None else _("no")
    results = pd.concat([scores, distances[["t2", "q"]].set_axis(["T²", "Q"], axis=1)], axis=1)
    results = results.reindex(rows)
    answers = np.select([unplaced[rows], unlike[rows]], [_("not placed"), _("yes")], usual)
    results.insert(results.shape[1], _(UNLIKE), answers, allow_duplicates=True)
    others = table.frame.columns.difference(saved.columns, sort=False).tolist()
    return beside_rows(table, rows.tolist(), results, others, translator)
