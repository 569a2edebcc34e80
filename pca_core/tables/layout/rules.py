"""The names by which `ReadOptions.without_rules` switches off a rule about a file's shape."""

from pca_core.notices import Remedy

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


def undo(label: str, rule: str) -> Remedy:
    return Remedy(label, reading={"without_rules": (rule,)})
