"""The names by which `ReadOptions.without_rules` switches off a rule about a file's shape."""

from pca_core.notices import N_, InputError, Notice, Template, Value
from pca_core.tables.options import undoing

ANNOTATION_COLUMNS = "annotation columns"
COUNTER_ROWS = "counter rows"
DECOY_ROWS = "decoy rows"
DESCRIBING_ROWS = "describing rows"
LONG_TABLE = "long table"
STACKED_TABLES = "stacked tables"
CORRELATION_MATRIX = "correlation matrix"
WRAPPED_RECORDS = "wrapped records"
STRAY_QUOTES = "stray quotes"
UNCALCULATED_FORMULAS = "uncalculated formulas"
DECLARED_MISSING = "declared missing"


def refused(code: str, template: Template, rule: str, **values: Value) -> InputError:
    """A refusal that a person can overrule."""
    return InputError(Notice(code, template, values, undoing(N_("Read it as it is"), rule)))
