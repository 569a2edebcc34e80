"""Tables as CSV and as a workbook, with text that stays text."""

import io
from collections.abc import Mapping
from numbers import Real

import pandas as pd
import xlsxwriter

from pca_lens.present.escape import for_csv
from pca_lens.present.tables import with_text_escaped
from pca_lens.present.translator import Translator

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384


def csv_bytes(table: pd.DataFrame, *, continued: bool = False) -> bytes:
    """With a byte-order mark, which Excel needs to keep accents. A continuation has no header."""
    safe = with_text_escaped(table, for_csv)
    text: str = safe.to_csv(index=False, header=not continued, lineterminator="\r\n")
    return text.encode("utf-8" if continued else "utf-8-sig")


def workbook_bytes(sheets: Mapping[str, pd.DataFrame], translator: Translator) -> bytes:
    _ = translator
    output = io.BytesIO()
    options = {"constant_memory": True, "nan_inf_to_errors": True}
    with xlsxwriter.Workbook(output, options) as workbook:
        bold = workbook.add_format({"bold": True, "bottom": 1})
        for title, table in sheets.items():
            sheet = workbook.add_worksheet(title)
            if len(table) >= SHEET_ROWS or table.shape[1] > SHEET_COLUMNS:
                sheet.write_string(0, 0, _("This table is larger than a sheet. Use its CSV file."))
                continue
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, table.shape[1] - 1, 16)
            # Never write(): it turns some strings into formulas and links.
            for column, name in enumerate(table.columns):
                sheet.write_string(0, column, str(name), bold)
            for row, cells in enumerate(table.itertuples(index=False, name=None), start=1):
                for column, cell in enumerate(cells):
                    if pd.isna(cell):
                        continue
                    if isinstance(cell, Real) and not isinstance(cell, bool):
                        sheet.write_number(row, column, cell)
                    else:
                        sheet.write_string(row, column, str(cell))
    return output.getvalue()
