"""The files that the Export page offers and that `pca-lens fit --out` writes."""

import io
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import replace

import pandas as pd

from pca_core.fitted import dump_model
from pca_lens.present import tables
from pca_lens.present.exports.gallery import Gallery
from pca_lens.present.exports.report import report_html
from pca_lens.present.exports.scripts import script
from pca_lens.present.exports.spreadsheets import csv_bytes, workbook_bytes

Maker = Callable[[], bytes]


def export_files(gallery: Gallery, source: str) -> dict[str, Maker]:
    """By file name; nothing is computed until a maker is called."""
    analysis = gallery.analysis
    # Data files keep the table's own column names, so that they match it and the model.
    _ = replace(gallery.translator, our_names=frozenset())

    def scores() -> pd.DataFrame:
        return tables.scores_table(analysis, _)

    def loadings() -> pd.DataFrame:
        return tables.exported_loadings(analysis.axes, _)

    def variance() -> pd.DataFrame:
        return tables.variance_table(analysis.axes, _)

    def rebuilt() -> pd.DataFrame:
        return tables.rebuilt_table(analysis, _)

    def workbook() -> bytes:
        sheets = {
            _("Scores"): scores(),
            _("Loadings"): loadings(),
            _("Variance"): variance(),
            _("Rebuilt table"): rebuilt(),
        }
        return workbook_bytes(sheets, _)

    return {
        "report.html": lambda: report_html(gallery, source),
        "results.xlsx": workbook,
        "scores.csv": lambda: csv_bytes(scores()),
        "loadings.csv": lambda: csv_bytes(loadings()),
        "variance.csv": lambda: csv_bytes(variance()),
        "rebuilt.csv": lambda: csv_bytes(rebuilt()),
        "clean.csv": lambda: csv_bytes(tables.clean_table(analysis, _)),
        "reproduce.py": lambda: script("reproduce.py", analysis, _),
        "reproduce.R": lambda: script("reproduce.R", analysis, _),
        "model.json": lambda: dump_model(analysis.saved_model()).encode(),
    }


def zipped(files: Mapping[str, Maker]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, make in files.items():
            archive.writestr(name, make())
    return output.getvalue()
