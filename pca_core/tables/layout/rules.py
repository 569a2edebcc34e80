"""The rules about a file's shape. Each is asked at its own point in opening the file."""

from pca_core.notices import N_, InputError, Nn_, Notice, Template, Value
from pca_core.tables.rule import Message, Rule, undoing

_COUNTERS = Nn_(
    "{rows} counts reads that belong to no gene, so it was left out.",
    "{rows} count reads that belong to no gene, so they were left out.",
)
_DECOYS = Nn_(
    "{rows} is marked as a decoy or a contaminant, so it was left out.",
    "{count} proteins are marked as decoys or contaminants and were left out: {rows}.",
)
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
    STRAY_QUOTES := _rule(
        "stray quotes", "0.2.0", "Two stray quotes with rows of numbers between them are text."
    ),
    WRAPPED_RECORDS := _rule(
        "wrapped records", "0.2.0", "Records that wrap over several lines are refused."
    ),
    DESCRIBING_ROWS := _rule(
        "describing rows",
        "0.2.0",
        "A row under the header such as `Transform:`, `Multiplier` or `LOD` is not analysed.",
    ),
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
)


def refused(code: str, template: Template, rule: Rule[None], **values: Value) -> InputError:
    """Return a refusal that a person can overrule."""
    return InputError(Notice(code, template, values, undoing(N_("Read it as it is"), rule)))
