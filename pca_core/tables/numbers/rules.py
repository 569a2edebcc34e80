"""The rules for cells that are more than digits."""

from pca_core.notices import N_, Nn_
from pca_core.tables.numbers import units
from pca_core.tables.numbers.scales import find_scales
from pca_core.tables.numbers.shapes import Form
from pca_core.tables.rule import Message, Rule

_AS_WRITTEN, _AS_TEXT = N_("Read them as written"), N_("Keep them as text")
_AS_MISSING = N_("Count as missing")
_SCORED = Nn_(
    "The answers in {columns} were scored: {scores}.",
    "The answers in {count} columns were scored: {scores}.",
)
_CLASSES = Nn_(
    "{columns} holds classes such as 10A, which are not numbers.",
    "{columns} hold classes such as 10A, which are not numbers.",
)
_NEVER_DETECTED = Nn_(
    "Every value in {columns} is below a limit, so that column is not analysed.",
    "Every value in {columns} is below a limit, so those columns are not analysed.",
)
_SECONDS = N_("The durations in {columns} were read in seconds, so that 1:30 is {example}.")
_MANY = N_("In {columns}, short forms of thousands and millions, such as K, were multiplied out.")
_SHARES = N_("In {columns}, percentages and fractions were put on one scale: 45% equals 0.45.")
_BELOW = Nn_(
    "One value in {columns} is given as below a limit, and counts as half that limit.",
    "{count} values in {columns} are given as below a limit, and count as half that limit.",
)
_ABOVE = Nn_(
    "One value in {columns} is given as above a limit, and counts as that limit.",
    "{count} values in {columns} are given as above a limit, and count as that limit.",
)
_UNDETECTED = Nn_(
    "One value in {columns} was not detected. It counts as half its column's lowest limit "
    "or, if none is given, half its smallest value above zero.",
    "{count} values in {columns} were not detected. Each counts as half its column's lowest "
    "limit or, if none is given, half its smallest value above zero.",
)

SCALES = Rule("answer scales", find_scales, Message("answer_scales", _SCORED, _AS_TEXT), "0.2.0")
UNIT_RULES = (
    CLASSES := Rule(
        "classes",
        units.classes,
        Message("classes", _CLASSES, N_("Read them as numbers"), "decided"),
        "0.2.0",
    ),
    DURATIONS := Rule(
        "durations", units.durations, Message("durations", _SECONDS, _AS_TEXT), "0.2.0"
    ),
    MULTIPLIERS := Rule(
        "multipliers",
        units.multipliers,
        Message("multipliers", _MANY, _AS_WRITTEN, "decided"),
        "0.2.0",
    ),
    PERCENTAGES := Rule(
        "percentages", units.percentages, Message("percentages", _SHARES, _AS_WRITTEN), "0.2.0"
    ),
    NEVER_DETECTED := Rule(
        "never detected",
        units.never_detected,
        Message("never_detected", _NEVER_DETECTED, _AS_TEXT, "decided"),
        "0.3.0",
    ),
)
"""The first that fits a column decides it."""
LIMIT_RULES = (
    Rule(
        "detection limits",
        (Form.BELOW,),
        Message("detection_limits", _BELOW, _AS_MISSING),
        "0.2.0",
        "`<0.4` and `KPH (LOD=0.4)` are 0.2. A negative limit is not halved.",
    ),
    Rule(
        "upper limits",
        (Form.ABOVE,),
        Message("upper_limits", _ABOVE, _AS_MISSING),
        "0.2.0",
        "`>2400` and `3+` count as that limit.",
    ),
    UNDETECTED := Rule(
        "not detected",
        (Form.UNDETECTED, Form.PERHAPS_UNDETECTED),
        Message("not_detected", _UNDETECTED, _AS_MISSING),
        "0.2.0",
        "`BDL`, `KPH`, `<LOD` and `not detected` are half the column's lowest limit, or else half "
        "its least value above zero. So are `ND` and `trace`, beside another sign of a limit.",
    ),
)
"""Each takes the cells of some forms."""
MISREAD = Rule(
    "misread symbols", None, None, "0.2.0", "An unknown sign beside numbers is read as their unit."
)
DASHES = Rule(
    "dashes",
    None,
    None,
    "0.3.0",
    "A dash is zero where the values run down to zero and never reach it, unlike ratings from 1.",
)
NUMBER_RULES: tuple[Rule[object], ...] = (SCALES, *UNIT_RULES, *LIMIT_RULES, MISREAD, DASHES)
RULE_OF_FORM = {form: rule for rule in LIMIT_RULES for form in rule.find}
