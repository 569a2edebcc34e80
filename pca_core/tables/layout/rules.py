"""The rules about a file's shape. Each is asked at its own point in opening the file."""

from pca_core.notices import N_, InputError, Nn_, Notice, Template, Value
from pca_core.tables.numbers import NOTE_LINES
from pca_core.tables.rule import Message, Rule, undoing

_COUNTERS = Nn_(
    "{rows} counts reads that belong to no gene, so it was left out.",
    "{rows} count reads that belong to no gene, so they were left out.",
)
_DECOYS = Nn_(
    "{rows} is marked as a decoy or a contaminant, so it was left out.",
    "{count} proteins are marked as decoys or contaminants and were left out: {rows}.",
)
_FLAGGED = Nn_(
    "{rows} has a + under {columns}, so it was left out.",
    "{count} proteins have a + under {columns} and were left out: {rows}.",
)
_MERGED = Nn_(
    "A merged cell in {columns} counts for every row that it spans.",
    "{count} merged cells in {columns} count for every row that they span.",
)
_DATES = Nn_(
    "The file declares that {columns} holds dates, so it is no measurement.",
    "The file declares that {columns} hold dates, so they are no measurements.",
)
_NOMINAL = Nn_(
    "The file declares {columns} nominal, so it is no measurement.",
    "The file declares {columns} nominal, so they are no measurements.",
)
_COMMAS = N_(
    "The header has more cells than the rows, so these were read as one name each: {names}."
)
_FAR_CELLS = Nn_(
    "The cell {cells} lies far outside the table, so it was left out.",
    "The cells {cells} lie far outside the table, so they were left out.",
)
_AS_NUMBERS = N_("Read them as numbers")
_KEEP = N_("Keep them")


def _rule(name: str, since: str, description: str, message: Message | None = None) -> Rule[None]:
    return Rule(name, None, message, since, description)


LAYOUT_RULES = (
    UNCALCULATED_FORMULAS := _rule(
        "uncalculated formulas", "0.2.0", "A formula that was never calculated is missing, not 0."
    ),
    DECLARED_MISSING := _rule(
        "declared missing",
        "0.2.0",
        "What SPSS or Stata declares missing, or labels “Don't know” or “Refused”, is missing.",
    ),
    DECLARED_MISSING_TEXT := _rule(
        "declared missing text", "0.3.0", "So is what SPSS declares missing in a text variable."
    ),
    DECLARED_DATES := _rule(
        "declared dates",
        "0.3.0",
        "Weeks, months, quarters and years in a date format of Stata or SPSS are dates.",
        Message("declared_dates", _DATES, _AS_NUMBERS),
    ),
    DECLARED_NOMINAL := _rule(
        "declared nominal",
        "0.3.0",
        "Whole numbers that SPSS declares nominal, beside columns declared scale, are groups. "
        "Not three or more items on one scale.",
        Message("declared_nominal", _NOMINAL, _AS_NUMBERS),
    ),
    LONG_DURATIONS := _rule(
        "long durations",
        "0.3.0",
        "A time of 24 hours or more in a sheet or in SPSS is a duration.",
    ),
    MERGED_CELLS := _rule(
        "merged cells",
        "0.3.0",
        "A cell that is merged down the body of a sheet counts for every row that it spans.",
        Message("merged_cells", _MERGED, N_("Only for the first row")),
    ),
    FAR_CELLS := _rule(
        "far cells",
        "0.3.0",
        "Up to ten cells of an `.xlsx` sheet that lie 1,000 rows or 100 columns past the table are "
        "left out.",
        Message("far_cells", _FAR_CELLS, _KEEP),
    ),
    GCT_METADATA := _rule(
        "gct metadata", "0.3.0", "The rows and columns that GCT declares as metadata are no data."
    ),
    COMMAS_IN_NAMES := _rule(
        "commas in names",
        "0.3.0",
        "In a header with more cells than any row, a comma before a space is part of a name.",
        Message("commas_in_names", _COMMAS, N_("Split them at the comma")),
    ),
    STRAY_QUOTES := _rule(
        "stray quotes", "0.2.0", "Two stray quotes with rows of numbers between them are text."
    ),
    WRAPPED_RECORDS := _rule(
        "wrapped records", "0.2.0", "Records that wrap over several lines are refused."
    ),
    TITLE_LINES := _rule("title lines", "0.1.0", "Lines above the header are no rows."),
    WORDY_ROWS := _rule(
        "rows of words", "0.1.0", "Rows of words under the header, such as units, are not analysed."
    ),
    FIRST_ROW_GAPS := _rule(
        "first row gaps",
        "0.3.0",
        "A first row with a word such as `pending` for its numbers is data if it is like the rest.",
    ),
    DESCRIBING_ROWS := _rule(
        "describing rows",
        "0.2.0",
        "A row under the header such as `Transform:`, `Multiplier` or `LOD` is not analysed.",
    ),
    NOTE_LINES,
    STACKED_TABLES := _rule(
        "stacked tables", "0.2.0", "A second table under the same header is refused."
    ),
    CORRELATION_MATRIX := _rule(
        "correlation matrix",
        "0.2.0",
        "A correlation or covariance matrix, whole or half, is refused.",
    ),
    LONG_TABLE := _rule(
        "long table", "0.2.0", "A table with one line for each row and variable is spread."
    ),
    ANNOTATION_COLUMNS := _rule(
        "annotation columns",
        "0.2.0",
        "Lengths, positions, masses, retention times and test statistics are left out on turning.",
    ),
    COUNTER_ROWS := _rule(
        "counter rows",
        "0.2.0",
        "`__no_feature`, `N_unmapped` and their kind are left out on turning.",
        Message("counter_rows", _COUNTERS, _KEEP),
    ),
    DECOY_ROWS := _rule(
        "decoy rows",
        "0.2.0",
        "Proteins marked `REV__` or `CON__` are left out on turning.",
        Message("decoy_rows", _DECOYS, _KEEP),
    ),
    FLAGGED_ROWS := _rule(
        "flagged rows",
        "0.3.0",
        "So are those with MaxQuant's + under Reverse, Contaminant or Only identified by site.",
        Message("flagged_rows", _FLAGGED, _KEEP),
    ),
)


def refused(code: str, template: Template, rule: Rule[None], **values: Value) -> InputError:
    """Return a refusal that a person can overrule."""
    return InputError(Notice(code, template, values, undoing(N_("Read it as it is"), rule)))
