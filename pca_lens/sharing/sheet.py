"""A link shows one table, so a workbook's other sheets and its properties stay behind."""

import datetime
import io
import zipfile
from dataclasses import replace

import xlsxwriter
from python_calamine import CalamineWorkbook

from pca_core.notices import N_, refusal
from pca_core.tables import Table, read_table
from pca_lens.sharing.payload import SMALL_BYTES, Snapshot

_DATE_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def without_other_sheets(snapshot: Snapshot, table: Table) -> Snapshot:
    """`table` is what the snapshot's workbook reads as."""
    data = _copy_of_sheet(snapshot.data, str(table.reading.sheet))
    reading = replace(snapshot.choices.reading, sheet=None)
    copied = read_table(data, **vars(reading))
    if not (copied.frame.equals(table.frame) and copied.roles == table.roles):
        raise refusal(
            "sheet_not_copied",
            N_("This sheet cannot be put into a link as it is. Save it as CSV and upload that."),
        )
    return Snapshot(snapshot.name, data, replace(snapshot.choices, reading=reading))


def _copy_of_sheet(workbook: bytes, name: str) -> bytes:
    source = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
    rows = source.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as copy:
        sheet = copy.add_worksheet()
        formats = {
            kind: copy.add_format({"num_format": text}) for kind, text in _DATE_FORMATS.items()
        }
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if isinstance(cell, bool):
                    sheet.write_boolean(row, column, cell)
                elif isinstance(cell, int | float):
                    sheet.write_number(row, column, _AllDigits(cell))
                elif type(cell) in formats:
                    sheet.write_datetime(row, column, cell, formats[type(cell)])
                elif cell:
                    sheet.write_string(row, column, cell)
    return _unzipped_if_small(output.getvalue())


class _AllDigits(float):
    """XlsxWriter formats numbers to 16 digits, and a float may need 17."""

    def __format__(self, spec: str) -> str:
        return float.__repr__(self).removesuffix(".0")


def _unzipped_if_small(workbook: bytes) -> bytes:
    """The payload is compressed as a whole, which works better on parts that are not yet."""
    if len(workbook) > SMALL_BYTES // 10:
        return workbook
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as parts, zipfile.ZipFile(output, "w") as plain:
        for name in parts.namelist():
            plain.writestr(name, parts.read(name))
    return output.getvalue()
