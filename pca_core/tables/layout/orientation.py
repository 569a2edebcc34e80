"""Which way round a table is: whether its file shows that the samples are columns."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pca_core.arrays import Floats
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.tables.layout import rules
from pca_core.tables.layout.header import unique_names
from pca_core.tables.layout.opening import Opening
from pca_core.tables.layout.programs import ANNOTATION, GENE_IDENTIFIER, PROGRAMS, Program
from pca_core.tables.layout.source import Source
from pca_core.tables.layout.turning import Sideways, turned
from pca_core.tables.numbers import Indices, Kind, is_text
from pca_core.tables.options import Role
from pca_core.tables.rule import undoing
from pca_core.tables.variables import Variables
from pca_core.tables.vocabulary import names_identifier, words

NAMING_COLUMNS = 3
"""The rows' names are sought this far from the left."""
COLUMNS_COMPARED = 100
FEWEST_SAMPLES = 3
FEWEST_VARIABLES = 10
FEWEST_SIGNS = 3
"""One or two rows may be called like a gene by chance."""
SHORTEST_AXIS = 20
LOWEST_WAVELENGTH = 150
"""A header of smaller numbers may as well count days, ages or items."""
_WAVELENGTH = re.compile(r"X?\d+(?:[.,]\d+)? ?(?:nm|cm-1)?")
MOSTLY = 0.9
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


def oriented(source: Source) -> Source:
    """The source with one sample in each row, and with what it shows the measurements to be."""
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


def recognise(source: Source) -> Sideways | None:
    """The first of the known layouts that fits the source's opening."""
    opening = source.opening
    if opening is None or not len(opening.rows):
        return None
    leading = range(min(NAMING_COLUMNS, len(source.names)))
    # pandas saves its index after the other columns.
    index = [len(source.names) - 1] * ("label" in source.roles.values())
    sides = {at: opening.texts(at) for at in (*leading, *index) if not (at and opening.numeric[at])}
    headings = [words(name) for name in source.names[:COLUMNS_COMPARED]]
    # A table that is to be turned anyway, as new rows may be, can hold a single sample.
    fewest = 1 if source.reading.transpose else FEWEST_SAMPLES
    for program in PROGRAMS:
        if not _has_marks(program, source, opening, headings):
            continue
        for naming, side in sides.items():
            if _names_variables(program, words(source.names[naming]), side, opening, naming):
                samples = _samples(program, source, opening, naming)
                columns = np.array(list(samples), np.intp)
                is_unsure = program.vague and not source.reading.transpose
                if is_unsure and not _values_show_samples(opening, samples, program.axis):
                    continue
                if samples and (
                    program.certain or _look_like_samples(opening, columns, program.axis, fewest)
                ):
                    return Sideways(program, naming, samples)
    return None


def _has_marks(program: Program, source: Source, opening: Opening, headings: list[str]) -> bool:
    annotations = source.layout.annotations if source.layout else []
    asked = [
        (program.preamble, ["".join(row).strip() for row in opening.preamble[:1]]),
        (program.under_header, [words(row[0]) for row in annotations]),
        *((pattern, headings) for pattern in program.columns),
    ]
    compared = source.names[:COLUMNS_COMPARED]
    if program.headers and _count(program.headers, compared) * 2 <= len(compared):
        return False
    return all(_count(pattern, texts) for pattern, texts in asked if pattern)


def _count(pattern: str, texts: Sequence[str]) -> int:
    return sum(map(bool, map(re.compile(pattern).fullmatch, texts)))


def _names_variables(
    program: Program, heading: str, side: list[str], opening: Opening, column: int
) -> bool:
    if program.corner and not re.fullmatch(program.corner, heading):
        return False
    if program.side:
        found = _count(program.side, list(set(side)))
        if found < max(FEWEST_SIGNS, program.side_share * len(side)):
            return False
    if program.not_all and _count(program.not_all, side) == len(side):
        return False
    if program.axis:
        axis = opening.values(np.array([column]))[:, 0]
        return _is_axis(axis[~np.isnan(axis)])
    # Names that repeat are those of groups, or of a long table's variables.
    distinct = len(set(side)) >= max(FEWEST_VARIABLES, MOSTLY * len(side))
    return program.certain or (distinct and not _holds_fractions(opening, column, program))


def _holds_fractions(opening: Opening, column: int, program: Program) -> bool:
    """A column that is called "gene" or "lipid" may be a measurement itself."""
    return bool(program.corner and np.mean(opening.kinds(column) >= Kind.STORED) > 1 - MOSTLY)


def _is_axis(positions: Floats) -> bool:
    steps = np.diff(positions)
    return len(positions) >= SHORTEST_AXIS and bool((steps > 0).all() or (steps < 0).all())


def _samples(program: Program, source: Source, opening: Opening, naming: int) -> dict[int, str]:
    """The columns that are samples, with their names."""
    names = source.names
    annotation = re.compile(ANNOTATION)
    # A sample may be empty in the first rows.
    wordless = ~is_text(opening.cells.kinds[opening.rows, : len(names)]).any(axis=0)
    columns = [
        at
        for at in np.flatnonzero(opening.numeric | wordless).tolist()
        if not at <= naming < NAMING_COLUMNS and not annotation.fullmatch(words(names[at]))
    ]
    if opening.metadata_columns:
        return dict(list(enumerate(names))[opening.metadata_columns :])
    if program.axis:
        # Some instruments repeat the axis beside each spectrum.
        axis = opening.texts(naming)
        again = [at for at in columns if re.fullmatch(program.corner, words(names[at]))]
        columns = sorted(set(columns) - {at for at in again if opening.texts(at) == axis})
    # Identifiers stand before the samples, which may themselves be called "Patient 1" or "ID_2".
    while columns and names_identifier(names[columns[0]]) and names[columns[0]][-1:].isalpha():
        columns.pop(0)
    for family in program.samples:
        found = {at: it[1] for at in columns if (it := re.fullmatch(family, names[at]))}
        if found:
            return (
                found if len(set(found.values())) == len(found) else {at: names[at] for at in found}
            )
    return {at: names[at] for at in columns}


def _look_like_samples(
    opening: Opening, columns: Indices, any_digits: bool = False, fewest: int = FEWEST_SAMPLES
) -> bool:
    """Several columns of one kind and size, unlike the different properties of each row.

    Counts and fractions are two kinds, unless `any_digits`.
    """
    values = np.nan_to_num(np.abs(opening.values(columns[:COLUMNS_COMPARED])))
    values = values[:, values.any(axis=0)]
    if values.shape[1] < fewest:
        return False
    sizes = values.sum(axis=0) / np.count_nonzero(values, axis=0)
    low, high = np.quantile(sizes, [1 - MOSTLY, MOSTLY], method="nearest")
    whole = np.mean((values % 1 == 0).all(axis=0))
    return bool(high <= SIZES_APART * low and (any_digits or not 1 - MOSTLY < whole < MOSTLY))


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


def _may_be_sideways(source: Source) -> bool:
    opening = source.opening
    if opening is None or len(opening.rows) < VERY_TALL:
        return False
    columns = np.flatnonzero(opening.numeric[1:]) + 1
    if not FEWEST_SAMPLES <= len(columns) <= FEW_COLUMNS:
        return False
    if opening.numeric[0] or np.mean(opening.kinds(0) == Kind.DATE) > 1 - MOSTLY:
        return False
    values = opening.values(columns)
    values = values[~np.isnan(values).any(axis=1)]
    if len(set(opening.texts(0))) < MOSTLY * len(opening.rows) or len(values) * 2 < VERY_TALL:
        return False
    if min(len(np.unique(column)) for column in values.T) < MANY_VALUES:
        return False
    correlations = np.corrcoef(np.arcsinh(values).T)[np.triu_indices(len(columns), 1)]
    together = np.quantile(correlations, 1 - MOSTLY) > ALIKE_CORRELATION
    return bool(together) and _look_like_samples(opening, columns)


def _without_annotations(source: Source, found: Sideways) -> Source:
    """A gene's length is no sample, whichever way round the table is read."""
    if source.opening is None or not rules.ANNOTATION_COLUMNS.is_on(source.reading.without_rules):
        return source
    names = unique_names(source.names)[0]
    numeric = np.flatnonzero(source.opening.numeric).tolist()
    left_out = tuple(
        names[at]
        for at in numeric
        if at not in found.samples and names[at] not in source.reading.roles
    )
    if not left_out:
        return source
    text = Nn_(
        "{columns} describes the rows and is no sample, so it is not analysed.",
        "{columns} describe the rows and are no samples, so they are not analysed.",
    )
    values: dict[str, Value] = {"count": len(left_out), "columns": left_out}
    undo = undoing(N_("Use as measurements"), rules.ANNOTATION_COLUMNS)
    roles: dict[str, Role] = {
        name: "label" if name == names[found.naming] else "supplementary" for name in left_out
    }
    notices = (*source.notices, Notice("annotation_columns", text, values, undo, "changed"))
    return replace(source, roles={**roles, **source.roles}, notices=notices)


def _with_content(source: Source) -> Source:
    """What the header shows, in a table that is the right way round already."""
    opening = source.opening
    if opening is None or opening.numeric.sum() < SHORTEST_AXIS:
        return source
    columns = np.flatnonzero(opening.numeric)[:COLUMNS_COMPARED]
    names = [source.names[at] for at in columns.tolist()]
    if _count(GENE_IDENTIFIER, names) > MOSTLY * len(names):
        counts = np.nan_to_num(opening.values(columns))
        whole = (counts % 1 == 0).all() and (counts >= 0).all()
        return replace(source, content="gene counts" if whole else None)
    # Only names that state a wavelength make it certain; m/z values may be separate compounds.
    axis = Variables.of([name for name in names if _WAVELENGTH.fullmatch(name)])
    plausible = (axis.positions >= LOWEST_WAVELENGTH) & (axis.positions < 100_000)
    return replace(source, content="spectra") if axis.has_spectrum and plausible.all() else source
