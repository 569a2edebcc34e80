"""A whole source, read into memory as a Table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask
from pca_core.tables import limits
from pca_core.tables.layout import BATCH_CELLS, Source, no_rows
from pca_core.tables.meaning import (
    ColumnStats,
    Row,
    about_subtotals,
    best_label,
    blank_codes,
    find_subtotals,
    text_role,
)
from pca_core.tables.numbers import TEXT, Chunk, Kind, NumberFormat
from pca_core.tables.options import Role
from pca_core.tables.survey import Survey, Surveyor, Verdict, read_chunks
from pca_core.tables.table import Table

ROWS_SEARCHED_FOR_SUBTOTALS = 20_000
FEW_TEXT_COLUMNS = 50
_ABSENT = pa.array(["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?", ".", ".."], TEXT)
_ROLE_FOR: dict[str, Role] = {"date": "date", "class": "group", "unnamed": "ignored"}


class _Store:
    """Keeps a pass's chunks, the numbers in one array that is set aside once."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.whole = Chunk(np.empty((0, 0)), [])

    def fill(self, number_format: NumberFormat) -> Survey | None:
        self.whole = Chunk(np.empty((0, 0)), [])
        width, numeric = len(number_format.numeric), int(number_format.numeric.sum())
        numbers = np.empty((numeric, min(self.source.most_rows, limits.MAX_CELLS // width)))
        texts, survey, rows = [], None, 0
        for chunk, seen, _ in read_chunks(self.source, number_format):
            limits.check_cells(rows + len(chunk), width)
            limits.check_smaller_side(rows + len(chunk), numeric)
            numbers[:, rows : rows + len(chunk)] = chunk.numbers
            rows += len(chunk)
            texts.append(chunk.texts)
            survey = survey.merge(seen) if survey else seen
        columns = [pa.chunked_array(parts, TEXT) for parts in zip(*texts, strict=True)]
        self.whole = Chunk(numbers[:, :rows], columns)
        return survey

    def remove(self, rows: Sequence[Row]) -> ColumnStats:
        """Takes the rows out in place, and profiles the rest."""
        kept = np.ones(len(self.whole), bool)
        kept[[row.position for row in rows]] = False
        count = int(kept.sum())
        for column in self.whole.numbers:
            column[:count] = column[kept]
        numbers, texts = self.whole.numbers[:, :count], [it.filter(kept) for it in self.whole.texts]
        self.whole = Chunk(numbers, texts)
        step = max(1, BATCH_CELLS // max(1, len(numbers)))
        stats = ColumnStats.of(Chunk(numbers[:, :0], texts))
        for start in range(0, count, step):
            part = Chunk(numbers[:, start : start + step], [it[start:] for it in texts])
            stats = stats.merge(ColumnStats.of(part))
        return stats


def assemble(source: Source) -> Table:
    limits.check_cells(1, len(source.names))
    surveyor, store = Surveyor(source), _Store(source)
    number_format, survey = surveyor.settle(store.fill)
    verdict = surveyor.judge(number_format, survey.stats)
    grand = verdict.totals
    if grand:
        verdict = surveyor.judge(number_format, store.remove(grand), grand)
    blank_codes(store.whole.numbers, verdict.codes)
    policy, subtotals = source.reading.totals, []
    if policy == "all" or (policy == "grand" and len(store.whole) <= ROWS_SEARCHED_FOR_SUBTOTALS):
        subtotals = find_subtotals(store.whole, verdict.measured)
    positions = np.delete(np.arange(survey.stats.rows), [row.position for row in grand])
    if policy == "all" and subtotals:
        as_read = [row._replace(position=int(positions[row.position])) for row in subtotals]
        judged = surveyor.judge(number_format, store.remove(subtotals), [*grand, *as_read])
        verdict = replace(judged, codes=verdict.codes)
        positions, subtotals = np.delete(positions, [row.position for row in subtotals]), []
    table = _table(surveyor, number_format, survey, verdict, store.whole)

    def row_name(read_as: int) -> str:
        return table.row_names([int(np.searchsorted(positions, read_as))])[0]

    notices = surveyor.notices(number_format, survey, verdict, row_name) + about_subtotals(
        subtotals
    )
    return replace(table, notices=tuple(notices))


def _table(
    surveyor: Surveyor, number_format: NumberFormat, survey: Survey, verdict: Verdict, whole: Chunk
) -> Table:
    source, names, numeric_names = (
        surveyor.source,
        surveyor.names,
        surveyor.numeric_names(number_format),
    )
    texts = dict(
        zip((names[at] for at in np.flatnonzero(~number_format.numeric)), whole.texts, strict=True)
    )
    texts |= {numeric_names[at]: as_text(whole.numbers[at]) for at in verdict.reasons}
    found = _text_roles(surveyor, number_format, survey, verdict, texts)
    floats = verdict.measured | np.array(
        [name in surveyor.roles for name in numeric_names], dtype=bool
    )
    kept_names = [name for name, kept in zip(numeric_names, floats, strict=True) if kept]
    found.update(dict.fromkeys(kept_names, "measurement"))
    found |= surveyor.roles
    order = [name for name in names if name in found]
    if not order:
        raise no_rows()
    for name, text in texts.items():
        # Among row names, NA is Namibia.
        if found[name] != "label":
            texts[name] = pc.if_else(pc.is_in(text, _ABSENT), None, text)
    frame = _frame(_packed(whole.numbers, floats), kept_names, texts, order)
    labels = [name for name in order if found[name] == "label"]
    if len(labels) > 1:
        numbered = {
            names[at] for at in np.flatnonzero(number_format.identifiers | number_format.numeric)
        }
        chosen = [name for name in labels if name in surveyor.roles] or labels
        best = best_label({name: texts[name] for name in chosen}, numbered)
        order.insert(order.index(labels[0]), order.pop(order.index(best)))
    reading = source.reading
    if reading.decimal is None and (reading.separator or number_format.comma.any()):
        reading = replace(reading, decimal="," if number_format.comma.any() else ".")
    return Table(frame, {name: found[name] for name in order}, (), reading, source.sheets)


def _text_roles(
    surveyor: Surveyor,
    number_format: NumberFormat,
    survey: Survey,
    verdict: Verdict,
    texts: dict[str, pa.ChunkedArray],
) -> dict[str, Role]:
    roles = {name: text_role(text) for name, text in texts.items()}
    evidence = survey.evidence
    dates = ~number_format.numeric & (evidence.counts[Kind.DATE] > 0.8 * evidence.filled)
    roles |= {surveyor.names[column]: "date" for column in np.flatnonzero(dates)}
    numeric_names = surveyor.numeric_names(number_format)
    for column, reason in verdict.reasons.items():
        roles[numeric_names[column]] = _ROLE_FOR.get(reason, roles[numeric_names[column]])
    return roles


def as_text(numbers: Floats) -> pa.Array:
    """Whole numbers are written without a fraction or an exponent."""
    values = pa.array(numbers, from_pandas=True)
    whole = not ((numbers % 1 > 0) | (np.abs(numbers) >= 2.0**63)).any()
    return (values.cast(pa.int64(), safe=False) if whole else values).cast(TEXT)


def _packed(numbers: Floats, kept: Mask) -> Floats:
    """The kept columns, moved together in place so that the table is never held twice."""
    for target, origin in enumerate(np.flatnonzero(kept).tolist()):
        if target != origin:
            numbers[target] = numbers[origin]
    return numbers[: int(kept.sum())]


def _frame(
    numbers: Floats, names: list[str], texts: dict[str, pa.ChunkedArray], order: list[str]
) -> pd.DataFrame:
    """The numbers stay one block, so that selecting them later costs next to nothing."""
    frame = pd.DataFrame(numbers.T, columns=pd.Index(names, dtype="str"), copy=False)
    columns = {name: pd.array(text, dtype="str") for name, text in texts.items()}
    if len(columns) > FEW_TEXT_COLUMNS:
        return pd.concat([frame, pd.DataFrame(columns)], axis=1)[order]
    for place, name in enumerate(order):
        if name in columns:
            frame.insert(place, name, columns[name])
    return frame
