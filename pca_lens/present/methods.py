"""The methods paragraph: what was done, with counts, in the words of a paper.

Steps and axes describe themselves. Notices of changes are reworded here, by their codes; one that
is not is quoted with its long lists counted, so that no change goes untold.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from pca_core.analysis import Analysis
from pca_core.diagnostics import cluster_column
from pca_core.notices import N_, Notice, Phrase, Value
from pca_core.preparation import Fill
from pca_lens import __version__
from pca_lens.present.notices import at_level
from pca_lens.present.translator import Translator

MAX_NAMES = 12
"""More variables than this are counted, not listed."""

ROWS_EXCLUDED = {
    N_("as totals (n = {count})"): ("total_rows", "subtotal_rows"),
    N_("by choice (n = {count})"): ("rows_left_out",),
    N_("for missing values (n = {count})"): (
        *("missing_rows_dropped", "missing_empty_rows", "missing_sparse_rows"),
        "rows_without_effect",
    ),
    N_("for a missing or zero weight (n = {count})"): ("rows_without_weight",),
    N_("for having no earlier observation (n = {count})"): ("first_rows",),
}
COLUMNS_EXCLUDED = {
    N_("as constant or empty (n = {count})"): ("constant_columns", "empty_columns"),
    N_("as more than half missing (n = {count})"): ("missing_sparse_columns",),
    N_("as wholly explained by the removed effects (n = {count})"): ("columns_explained",),
    N_("as counts of unassigned reads (n = {count})"): ("counter_rows",),
    N_("as decoys or contaminants (n = {count})"): ("decoy_rows", "flagged_rows"),
}
CELLS_CHANGED = {
    N_("Missing-value codes and other non-numeric entries (n = {count}) were taken as missing."): (
        *("missing_codes", "minus_one", "scale_codes"),
        *("declared_missing", "stray_words", "uncalculated", "dashes_missing"),
    ),
    N_("Values below a limit of detection (n = {count}) were set to half that limit."): (
        "detection_limits",
    ),
    N_("Values above an upper limit (n = {count}) were set to that limit."): ("upper_limits",),
    N_(
        "Undetected values (n = {count}) were set to half the variable's lowest limit or, failing "
        "that, half its smallest positive value."
    ): ("not_detected",),
    N_("Missing values (n = {count}) were counted as zeros."): ("blanks_are_zeros",),
    N_("Dashes (n = {count}) were read as zeros."): ("dashes_zero",),
    N_("Replicate measurements were averaged (cells affected: {count})."): ("replicates",),
}
REWORDED = {
    "rows_filtered": N_("Of {total} observations, {count} were selected ({conditions})."),
    "rows_filtered_earlier": N_("The observations had been selected ({conditions})."),
    "rows_weighted": N_(
        "Observations were weighted by {column}; Kish's effective sample size, {effective}, was "
        "used for n."
    ),
    "odd_rows_set_aside": N_(
        "Outliers by robust Mahalanobis distance ({count} of {total}) were excluded from the fit "
        "and projected onto its components."
    ),
    "no_odd_rows": N_("Robust Mahalanobis distances showed no outlier."),
    "answer_scales": N_("Answers to the items (n = {count}) were scored as follows: {scores}."),
    "zeros_replaced": N_(
        "Zeros in {columns} were replaced by half the variable's smallest positive value."
    ),
    "missing_filled": N_("The imputation concerned {cells} in {count} of the observations."),
    "category_gaps": N_("In the categorical variables, {cells} counted towards no level."),
    "from_link": "{text}",
}
UNTOLD = (
    *("recipe", "odd_rows_pull", "columns_left_out"),
    *("turned", "spread", "short_lines", "annotation_rows", "merged_cells", "far_cells"),
    *("transposed_text", "unused_text", "classes", "labelled_groups"),
    *("declared_nominal", "declared_dates", "commas_in_names"),
)
"""What the steps tell already, a result, the file's layout, or that a column is no measurement."""


def methods(analysis: Analysis, translator: Translator) -> str:
    """Return a paragraph to paste into a paper."""
    _, preparation = translator.listing_up_to(MAX_NAMES), analysis.fit.preparation
    changes = [notice for notice in at_level(analysis.notices, "changed") if _is_told(notice)]
    imputed = [notice for notice in changes if notice.code == "missing_filled"]
    opening = N_(
        "Principal component analysis was carried out on {rows} observations of {columns} "
        "variables with PCA Lens {version}."
    )
    rows, variables = len(analysis.matrix.rows), len(set(analysis.axes.variables.sources))
    parts = [
        Phrase(opening, {"rows": rows, "columns": variables, "version": __version__}),
        *_changes([notice for notice in changes if notice not in imputed], analysis),
    ]
    for step in preparation.steps:
        parts += filter(None, [step.describe()])
        if isinstance(step, Fill):
            parts += map(_reworded, imputed)
    if preparation.standardize:
        parts.append(
            Phrase(N_("Variables were centred and scaled to unit variance (divisor n − 1)."))
        )
    elif not preparation.scales:
        parts.append(
            Phrase(N_("Variables were centred but not scaled (covariance matrix, divisor n − 1)."))
        )
    solver = N_(
        "Components were computed by Jacobi rotations and signed so that each one's largest "
        "loading is positive."
    )
    parts += [Phrase(solver), *analysis.axes.describe()]
    if column := cluster_column(analysis):
        text = N_(
            "Observations were divided into {count} clusters by Ward's method on the "
            "retained components."
        )
        parts.append(Phrase(text, {"count": int(analysis.table.frame[column].nunique())}))
    return " ".join(_.say(_with_counts(part)) for part in parts)


def _is_told(notice: Notice) -> bool:
    """Return whether a paper needs this change. It does not say that an ID is no measurement."""
    is_role = notice.code.endswith("_columns")
    is_exclusion = any(notice.code in codes for codes in COLUMNS_EXCLUDED.values())
    return notice.code not in UNTOLD and (is_exclusion or not is_role)


def _changes(notices: Sequence[Notice], analysis: Analysis) -> Iterator[Phrase]:
    tables = CELLS_CHANGED, ROWS_EXCLUDED, COLUMNS_EXCLUDED
    tallied = {code for table in tables for codes in table.values() for code in codes}
    cells, rows, columns = (_tallies(notices, table) for table in tables)
    yield from cells
    yield from (_reworded(notice) for notice in notices if notice.code not in tallied)
    if rows:
        yield Phrase(N_("Observations were excluded {reasons}."), {"reasons": rows})
    if columns:
        yield Phrase(N_("Variables were excluded {reasons}."), {"reasons": columns})
    if aside := analysis.settings.left_out_columns:
        yield Phrase(N_("The analysis did not include {names}."), {"names": aside})


def _tallies(notices: Sequence[Notice], table: Mapping[str, Sequence[str]]) -> tuple[Phrase, ...]:
    """Return the table's phrases that apply, each with the sum of its notices' counts."""
    counts: Counter[str] = Counter()
    for text, codes in table.items():
        for values in (notice.values for notice in notices if notice.code in codes):
            count = values.get("count", values.get("columns"))
            counts[text] += len(count) if isinstance(count, tuple) else int(str(count))
    return tuple(Phrase(text, {"count": count}) for text, count in counts.items())


def _reworded(notice: Notice) -> Phrase:
    return Phrase(REWORDED.get(notice.code, notice.template), notice.values)


def _with_counts(phrase: Phrase) -> Phrase:
    """Put their number in place of a long list of variables."""
    values: dict[str, Value] = dict(phrase.values)
    for key in ("names", "columns"):
        if isinstance(names := values.get(key), tuple) and len(names) > MAX_NAMES:
            values[key] = Phrase(N_("{count} variables"), {"count": len(names)})
    return Phrase(phrase.template, values)
