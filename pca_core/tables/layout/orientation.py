"""A table with its variables in rows, turned before any cell is read as a number."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from pca_core.arrays import Mask
from pca_core.notices import Nn_, Notice
from pca_core.tables import limits
from pca_core.tables.layout.head import no_rows
from pca_core.tables.layout.header import unique_names
from pca_core.tables.layout.source import BATCH_CELLS, Source
from pca_core.tables.numbers import (
    TEXT,
    Batch,
    Cells,
    Indices,
    Kind,
    ParseIssues,
    is_number,
    is_text,
    tidy,
)
from pca_core.tables.options import Role
from pca_core.tables.vocabulary import names_identifier


def transposed(source: Source) -> Source:
    """The header becomes the label column, and the rows that describe it become groups."""
    width = len(source.names)
    annotations = source.layout.annotations if source.layout else []
    old_names = unique_names(source.names)[0]
    top = Cells.of([(0, row) for row in [old_names, *annotations]], width)
    flat, balance, filled, issues = _gather(source, top)
    height = len(flat) // width
    textual = (balance <= 0) & filled
    first = int(np.argmax(filled))
    unnamed = not source.names[first] and any(source.names)
    textual[first] |= unnamed or names_identifier(source.names[first])
    samples = np.flatnonzero(filled & ~textual)
    describing = np.flatnonzero(textual).tolist()

    def texts(column: int) -> list[str]:
        return [tidy(cell) for cell in flat.take(np.arange(height) * width + column).to_pylist()]

    naming = max(describing, key=lambda at: len(set(texts(at)[len(top) :])), default=None)
    names = [""] * height if naming is None else texts(naming)
    names[0] = "name"
    for at, row in enumerate(annotations, 1):
        # "Tissue: liver" and "Tissue: lung" make a column called Tissue.
        prefixes = {row[column].rpartition(": ")[0] for column in samples}
        shared = prefixes.pop() if len(prefixes) == 1 else ""
        names[at] = names[at] or (row[0] if textual[0] else "") or shared or f"annotation {at}"
    leading = unique_names(names)[0][: len(top)]
    roles: dict[str, Role] = {leading[0]: "label", **dict.fromkeys(leading[1:], "group")}
    notices = [notice for notice in source.notices if notice.code != "annotation_rows"]
    notices += issues.about_lines()
    if unused := tuple(old_names[column] for column in describing if column != naming):
        text = Nn_(
            "{columns} describes the variables, so it was left out when transposing.",
            "{columns} describe the variables, so they were left out when transposing.",
        )
        notices.append(Notice("transposed_text", text, {"count": len(unused), "columns": unused}))
    return replace(
        source,
        names=names,
        batches=partial(_batches, flat, width, samples),
        most_rows=len(samples),
        notices=tuple(notices),
        layout=None,
        roles=roles,
    )


def _gather(source: Source, top: Cells) -> tuple[pa.Array, Indices, Mask, ParseIssues]:
    """All cells, and for each column its numbers less its words and whether it holds anything."""
    parts, rows, issues = [top.flat], 0, ParseIssues()
    balance, filled = np.zeros(top.width, np.intp), np.zeros(top.width, bool)
    for batch, _ in source.batches(None):
        kinds = batch.cells.kinds
        rows += len(kinds)
        limits.check_cells(top.width, rows)
        balance += is_number(kinds).sum(axis=0) - is_text(kinds).sum(axis=0)
        balance += (kinds == Kind.MISSING).any(axis=0) & ~is_text(kinds).any(axis=0)
        filled |= (kinds != Kind.BLANK).any(axis=0)
        issues = issues.merge(ParseIssues.of(batch))
        parts.append(batch.cells.flat)
    if not rows:
        raise no_rows()
    return pa.concat_arrays(parts).cast(TEXT), balance, filled, issues


def _batches(
    flat: pa.Array, width: int, samples: Indices, _plain: Mask | None
) -> Iterator[tuple[Batch, float]]:
    height = len(flat) // width
    step = max(1, BATCH_CELLS // height)
    for start in range(0, len(samples), step):
        chosen = samples[start : start + step]
        turned = flat.take((chosen[:, None] + np.arange(height) * width).ravel())
        cells = Cells(turned, height, np.zeros_like(chosen), np.full(len(chosen), height))
        yield Batch.of(cells), (start + len(chosen)) / len(samples)
