"""Which way round a table is: whether its file shows that the samples are columns."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pca_core.arrays import Floats
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.tables.layout import rules
from pca_core.tables.layout.header import unique_names
from pca_core.tables.layout.known_layouts import (
    ANNOTATION,
    GENE_IDENTIFIER,
    KNOWN_LAYOUTS,
    KnownLayout,
)
from pca_core.tables.layout.opening import Opening
from pca_core.tables.layout.source import TableSource
from pca_core.tables.layout.turning import Sideways, turned
from pca_core.tables.numbers import Indices, Kind, is_text
from pca_core.tables.rule import undoing
from pca_core.tables.variables import Variables
from pca_core.tables.vocabulary import names_identifier, words

NAMING_COLUMNS = 3
"""The rows' names are sought this far from the left."""
COLUMNS_COMPARED = 100
MIN_SAMPLES = 3
MIN_VARIABLES = 10
MIN_SIGNS = 3
"""One or two rows may be called like a gene by chance."""
MIN_AXIS_LENGTH = 20
MIN_WAVELENGTH = 150
"""A header of smaller numbers may as well count days, ages or items."""
_WAVELENGTH = re.compile(r"X?\d+(?:[.,]\d+)? ?(?:nm|cm-1)?")
MIN_SHARE = 0.9
SIZES_APART = 30
"""Samples differ in depth or dilution by less than this; a length and a share differ by more."""
NUMBERED_COLUMNS_APART, NAMED_COLUMNS_APART = 0.5, 0.15
"""The variance between samples as a share of that within each, on a logarithmic scale."""
ABUNDANCE_VARIANCE = 0.5
LONG_AXIS = 100
"""No series of doses has so many."""
VERY_TALL = 500
FEW_COLUMNS = 50
ALIKE_CORRELATION = 0.8
MANY_VALUES = 50
"""More than an answer scale or a mark has."""


def oriented(source: TableSource) -> TableSource:
    """Return the source with one sample in each row, and with what its measurements are."""
    choice, found = source.reading.transpose, recognise(source)
    if choice or (choice is None and found):
        return turned(source, found)
    if found:
        return _without_annotations(source, found)
    if choice is None and _may_be_sideways(source):
        text = N_(
            "The table is very tall and its columns are all alike, as when each column is a "
            "sample. If so, turn it: as it is, the rows are compared, not the samples."
        )
        remedy = Remedy(N_("Turn the table"), reading={"transpose": True})
        offer = Notice("may_be_sideways", text, remedy=remedy, level="doubt")
        return replace(source, notices=(*source.notices, offer))
    return _with_content(source)


def recognise(source: TableSource) -> Sideways | None:
    """Return the first of the known layouts that fits the source's opening."""
    opening = source.opening
    if opening is None or not len(opening.rows):
        return None
    leading = range(min(NAMING_COLUMNS, len(source.names)))
    # pandas saves its index after the other columns.
    index = [len(source.names) - 1] * ("label" in source.given_roles)
    sides = {
        column: opening.texts(column)
        for column in (*leading, *index)
        if not (column and opening.numeric[column])
    }
    headings = [words(name) for name in source.names[:COLUMNS_COMPARED]]
    # A table that is to be turned anyway, as new rows may be, can hold a single sample.
    min_samples = 1 if source.reading.transpose else MIN_SAMPLES
    for known in KNOWN_LAYOUTS:
        if not _has_marks(known, source, opening, headings):
            continue
        for naming, side in sides.items():
            if _names_variables(known, words(source.names[naming]), side, opening, naming):
                samples = _samples(known, source, opening, naming)
                columns = np.array(list(samples), np.intp)
                is_unsure = known.vague and not source.reading.transpose
                if is_unsure and not _values_show_samples(opening, samples, known.axis):
                    continue
                if samples and (
                    known.certain or _look_like_samples(opening, columns, known.axis, min_samples)
                ):
                    return Sideways(known, naming, samples)
    return None


def _has_marks(
    known: KnownLayout, source: TableSource, opening: Opening, headings: list[str]
) -> bool:
    annotations = source.layout.annotations if source.layout else []
    asked = [
        (known.preamble, ["".join(row).strip() for row in opening.preamble[:1]]),
        (known.under_header, [words(row[0]) for row in annotations]),
        *((pattern, headings) for pattern in known.columns),
    ]
    compared = source.names[:COLUMNS_COMPARED]
    if known.headers and _count(known.headers, compared) * 2 <= len(compared):
        return False
    return all(_count(pattern, texts) for pattern, texts in asked if pattern)


def _count(pattern: str, texts: Sequence[str]) -> int:
    return sum(map(bool, map(re.compile(pattern).fullmatch, texts)))


def _names_variables(
    known: KnownLayout, heading: str, side: list[str], opening: Opening, column: int
) -> bool:
    if known.corner and not re.fullmatch(known.corner, heading):
        return False
    if known.side:
        found = _count(known.side, list(set(side)))
        if found < max(MIN_SIGNS, known.side_share * len(side)):
            return False
    if known.not_all and _count(known.not_all, side) == len(side):
        return False
    if known.axis:
        axis = opening.values(np.array([column]))[:, 0]
        return _is_axis(axis[~np.isnan(axis)])
    # Names that repeat are those of groups, or of a long table's variables.
    distinct = len(set(side)) >= max(MIN_VARIABLES, MIN_SHARE * len(side))
    return known.certain or (distinct and not _holds_fractions(opening, column, known))


def _holds_fractions(opening: Opening, column: int, known: KnownLayout) -> bool:
    """Whether a column called "gene" or "lipid" is a measurement itself."""
    return bool(known.corner and np.mean(opening.kinds(column) >= Kind.STORED) > 1 - MIN_SHARE)


def _is_axis(positions: Floats) -> bool:
    steps = np.diff(positions)
    return len(positions) >= MIN_AXIS_LENGTH and bool((steps > 0).all() or (steps < 0).all())


def _samples(
    known: KnownLayout, source: TableSource, opening: Opening, naming: int
) -> dict[int, str]:
    """Return the columns that are samples, with their names."""
    names = source.names
    annotation = re.compile(ANNOTATION)
    # A sample may be empty in the first rows.
    wordless = ~is_text(opening.cells.kinds[opening.rows, : len(names)]).any(axis=0)
    columns = [
        column
        for column in np.flatnonzero(opening.numeric | wordless).tolist()
        if not column <= naming < NAMING_COLUMNS and not annotation.fullmatch(words(names[column]))
    ]
    if opening.metadata_columns:
        return dict(list(enumerate(names))[opening.metadata_columns :])
    if known.axis:
        # Some instruments repeat the axis beside each spectrum.
        axis = opening.texts(naming)
        again = [column for column in columns if re.fullmatch(known.corner, words(names[column]))]
        columns = sorted(
            set(columns) - {column for column in again if opening.texts(column) == axis}
        )
    # Identifiers stand before the samples, which may themselves be called "Patient 1" or "ID_2".
    while columns and names_identifier(names[columns[0]]) and names[columns[0]][-1:].isalpha():
        columns.pop(0)
    for family in known.samples:
        found = {
            column: match[1] for column in columns if (match := re.fullmatch(family, names[column]))
        }
        if found:
            return (
                found
                if len(set(found.values())) == len(found)
                else {column: names[column] for column in found}
            )
    return {column: names[column] for column in columns}


def _look_like_samples(
    opening: Opening, columns: Indices, any_digits: bool = False, min_samples: int = MIN_SAMPLES
) -> bool:
    """Whether the columns are of one kind and size, unlike the properties of each row.

    Counts and fractions are two kinds, unless `any_digits`.
    """
    values = np.nan_to_num(np.abs(opening.values(columns[:COLUMNS_COMPARED])))
    values = values[:, values.any(axis=0)]
    if values.shape[1] < min_samples:
        return False
    sizes = values.sum(axis=0) / np.count_nonzero(values, axis=0)
    low, high = np.quantile(sizes, [1 - MIN_SHARE, MIN_SHARE], method="nearest")
    whole = np.mean((values % 1 == 0).all(axis=0))
    return bool(high <= SIZES_APART * low and (any_digits or not 1 - MIN_SHARE < whole < MIN_SHARE))


def _values_show_samples(opening: Opening, samples: dict[int, str], has_axis: bool) -> bool:
    """Whether the rows differ far more than the columns, as genes do and a beetle's traits do not.

    Columns that are plain words must also span the sizes that abundances do.
    """
    if has_axis and len(opening.rows) >= LONG_AXIS:
        return True
    values = opening.values(np.array(list(samples), np.intp)[:COLUMNS_COMPARED])
    values = values[:, np.nan_to_num(values).any(axis=0)]
    if not values.size:
        return False
    sizes = np.arcsinh(values / np.quantile(np.abs(values[np.nan_to_num(values) != 0]), 0.1))
    between, within = np.nanmean(sizes, axis=0).var(), np.nanvar(sizes, axis=0).mean()
    if _count(r".*\d.*|.{1,2}", list(samples.values())) * 2 > len(samples):
        return bool(between < NUMBERED_COLUMNS_APART * within)
    is_varied = within > ABUNDANCE_VARIANCE or len(opening.rows) >= VERY_TALL
    return bool(between < NAMED_COLUMNS_APART * within and is_varied)


def _may_be_sideways(source: TableSource) -> bool:
    opening = source.opening
    if opening is None or len(opening.rows) < VERY_TALL:
        return False
    columns = np.flatnonzero(opening.numeric[1:]) + 1
    if not MIN_SAMPLES <= len(columns) <= FEW_COLUMNS:
        return False
    if opening.numeric[0] or np.mean(opening.kinds(0) == Kind.DATE) > 1 - MIN_SHARE:
        return False
    values = opening.values(columns)
    values = values[~np.isnan(values).any(axis=1)]
    if len(set(opening.texts(0))) < MIN_SHARE * len(opening.rows) or len(values) * 2 < VERY_TALL:
        return False
    if min(len(np.unique(column)) for column in values.T) < MANY_VALUES:
        return False
    correlations = np.corrcoef(np.arcsinh(values).T)[np.triu_indices(len(columns), 1)]
    together = np.quantile(correlations, 1 - MIN_SHARE) > ALIKE_CORRELATION
    return bool(together) and _look_like_samples(opening, columns)


def _without_annotations(source: TableSource, found: Sideways) -> TableSource:
    """Set aside columns such as a gene's length, whichever way round the table is read."""
    if source.opening is None or not rules.ANNOTATION_COLUMNS.is_on(source.reading.without_rules):
        return source
    names = unique_names(source.names)[0]
    numeric = np.flatnonzero(source.opening.numeric).tolist()
    annotations = [
        column
        for column in numeric
        if column not in found.samples and names[column] not in source.reading.roles
    ]
    if not (left_out := tuple(names[column] for column in annotations)):
        return source
    text = Nn_(
        "{columns} describes the rows and is no sample, so it is not analysed.",
        "{columns} describe the rows and are no samples, so they are not analysed.",
    )
    values: dict[str, Value] = {"count": len(left_out), "columns": left_out}
    undo = undoing(N_("Use as measurements"), rules.ANNOTATION_COLUMNS)
    roles = source.given_roles
    for column in annotations:
        roles[column] = roles[column] or ("label" if column == found.naming else "supplementary")
    notices = (*source.notices, Notice("annotation_columns", text, values, undo, "changed"))
    return replace(source, roles=roles, notices=notices)


def _with_content(source: TableSource) -> TableSource:
    """Add what the header shows, in a table that is the right way round already."""
    opening = source.opening
    if opening is None or opening.numeric.sum() < MIN_AXIS_LENGTH:
        return source
    columns = np.flatnonzero(opening.numeric)[:COLUMNS_COMPARED]
    names = [source.names[column] for column in columns.tolist()]
    if _count(GENE_IDENTIFIER, names) > MIN_SHARE * len(names):
        counts = np.nan_to_num(opening.values(columns))
        whole = (counts % 1 == 0).all() and (counts >= 0).all()
        return replace(source, content="gene counts" if whole else None)
    # Only names that state a wavelength make it certain; m/z values may be separate compounds.
    axis = Variables.of([name for name in names if _WAVELENGTH.fullmatch(name)])
    plausible = (axis.positions >= MIN_WAVELENGTH) & (axis.positions < 100_000)
    return replace(source, content="spectra") if axis.has_spectrum and plausible.all() else source
