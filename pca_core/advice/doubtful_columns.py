"""The one doubt about analysed columns that may not be measurements."""

from pca_core.fitted import Fit
from pca_core.notices import N_, Nn_, Notice, Phrase, Remedy, Value
from pca_core.settings import Settings
from pca_core.tables import Doubt

DOUBTFUL_COLUMNS = "doubtful_columns"
_REASONS = {
    "code": N_(
        "Its numbers come in blocks, in cycles or equally often, as the codes of groups do."
    ),
    "counter": N_("It counts up from row to row."),
    "rank": N_("It holds nearly each number from 1 up once, as a rank does."),
    "serial": N_("Its long numbers have one length, as telephone or serial numbers do."),
    "coordinate": N_("With its neighbour, it looks like a position on a map."),
    "setting": N_("It mostly holds about one value, as an instrument's setting does."),
    "uncertainty": N_("It looks like the uncertainty of {others}."),
    "total": N_("It is the sum of {others}, so these count twice."),
    "mean": N_("It is an average of {others}, so these count twice."),
    "copy": N_("It repeats {others}, perhaps in another unit, so that counts twice."),
}


def open_doubts(fit: Fit) -> list[Doubt]:
    """The reader's doubts that bear on this fit. A total without its parts is a measurement."""
    analysed = set(fit.preparation.inputs if fit.schema.doubts else ())
    return [doubt for doubt in fit.schema.doubts if analysed >= {doubt.column, *doubt.others}]


def reason_for(doubt: Doubt) -> Phrase:
    """What the values show, as a sentence about the column."""
    return Phrase(_REASONS[doubt.kind], {"others": doubt.others})


def doubtful_columns(fit: Fit, settings: Settings) -> Notice | None:
    """Name these columns, with the button that sets them all aside."""
    if not (names := tuple(doubt.column for doubt in open_doubts(fit))):
        return None
    text = Nn_(
        "This may not be a measurement: {columns}.", "These may not be measurements: {columns}."
    )
    values: dict[str, Value] = {"count": len(names), "columns": names}
    label = N_("Set it aside") if len(names) == 1 else N_("Set them aside")
    remedy = Remedy(label, {"left_out_columns": (*settings.left_out_columns, *names)})
    return Notice(DOUBTFUL_COLUMNS, text, values, remedy, "doubt")
