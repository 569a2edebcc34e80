"""The explorer as a notebook cell's output. It is the person's own, so it withholds nothing."""

from dataclasses import dataclass, replace
from html import escape
from typing import Any

import msgspec
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.notices import InputError
from pca_core.tables import CHOSEN, ColumnSchema
from pca_lens.choices import View
from pca_lens.present.explorer.standalone import standalone_page
from pca_lens.present.translator import Translator, best_language

HEIGHT = 680
INDEX = "(index)"


@dataclass(frozen=True, repr=False)
class CellOutput:
    html: str

    def _repr_html_(self) -> str:
        return self.html


def explore(analysis: Analysis, language: str = "en", **view: Any) -> CellOutput:
    """Return the explorer, for a notebook to show. `view` takes the fields of `View`."""
    _ = Translator(best_language(language))
    try:
        page = standalone_page(_with_index(analysis), View(**view), _, _("Explore")).decode()
    except InputError as error:
        return CellOutput(
            f"<pre>{escape(repr(analysis))}</pre><p>{escape(_.say(error.notice))}</p>"
        )
    # The sandbox keeps the page from the notebook, and so from its kernel.
    return CellOutput(
        f'<iframe sandbox="allow-scripts" title="PCA Lens" width="100%" height="{HEIGHT}" '
        f'style="border: 0" srcdoc="{escape(page)}"></iframe>'
    )


def _with_index(analysis: Analysis) -> Analysis:
    """Name the rows by a DataFrame's index if nothing else names them, since it may have gaps."""
    table, index = analysis.table, analysis.index
    if index is None or table.schema.label is not None or INDEX in table.roles:
        return analysis
    names = pd.Series(index.to_flat_index().map(str), table.frame.index, "str", INDEX)
    columns = (*table.schema.columns, ColumnSchema(INDEX, "ignored", CHOSEN))
    schema = msgspec.structs.replace(table.schema, columns=columns, label=INDEX)
    frame = pd.concat([table.frame, names], axis=1)
    return replace(analysis, table=replace(table, frame=frame, schema=schema))
