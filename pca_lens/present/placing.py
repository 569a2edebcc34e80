"""New rows in words."""

import pandas as pd

from pca_core.notices import Nn_
from pca_lens.present.translator import Translator


def new_rows_verdict(placed: pd.DataFrame, translator: Translator) -> str:
    _ = translator
    template = Nn_(
        "{count} of {total} new rows is unlike the fitted data",
        "{count} of {total} new rows are unlike the fitted data",
    )
    return _(template, count=int(placed["unlike"].sum()), total=len(placed))
