"""What a person chose about the analysis."""

import math
from dataclasses import dataclass, replace
from typing import Literal, get_args

from pca_core.declaration import declarations, setting, validate
from pca_core.notices import N_

MissingPolicy = Literal["auto", "drop", "mean", "pca", "zero"]
Normalization = Literal["sum", "median", "pqn", "ratios", "snv", "clr", "hellinger"]
ChangeKind = Literal["difference", "percent", "log"]
KeepRule = Literal["kaiser", "noise"]
RotationMethod = Literal["varimax", "promax"]
ROTATION_METHODS: tuple[RotationMethod, ...] = get_args(RotationMethod)

BAD_VARIANCE = N_("The variance to keep must be above 0 and at most 1, not {value}.")
BAD_POLICY = N_("There is no policy for missing values called {value}. Use one of {known}.")
BAD_SMOOTHING = N_(
    "Smoothing needs an odd width, an order below the width, and a derivative no higher than the "
    "order, not {value}."
)


@dataclass(frozen=True)
class Settings:
    """The sidebar, the command's flags and a link all build one of these."""

    standardize: bool = setting(
        True, "--standardize", "Divide each column by its standard deviation."
    )
    variance: float = setting(
        0.90,
        "--variance SHARE",
        "The share of the variance to keep, above 0 and up to 1.",
        valid=lambda share: 0 < share <= 1,
        problem=("bad_variance", BAD_VARIANCE),
        after_fit=True,
    )
    missing: MissingPolicy = setting(
        "auto",
        "--missing",
        "What to do about missing values; zero is for a blank that means none.",
        problem=("bad_missing_policy", BAD_POLICY),
    )
    log: bool | tuple[str, ...] = setting(
        False,
        "--log COLUMN",
        "Take the natural logarithm of these columns, or of all (True, or the bare flag).",
        refers_to="measurements",
    )
    left_out_rows: tuple[int, ...] = setting(
        (),
        "--leave-out ROW",
        "Leave out these rows of the table. The flag counts from 1, the library from 0.",
        refers_to="rows",
    )
    left_out_columns: tuple[str, ...] = setting(
        (),
        "--set-aside COLUMN",
        "Show these columns beside the axes without analysing them.",
        refers_to="columns",
    )
    reverse: tuple[str, ...] = setting(
        (), "--reverse COLUMN", "Mirror these items on their scale.", refers_to="measurements"
    )
    normalize: Normalization | None = setting(None, "--normalize", "Normalize each row.")
    smooth: tuple[int, int, int] | None = setting(
        None,
        "--smooth WIDTH,ORDER,DERIVATIVE",
        "Apply a Savitzky-Golay filter, such as 11,2,1.",
        minimum=0,
        valid=lambda smooth: smooth[0] % 2 == 1 and smooth[2] <= smooth[1] < smooth[0],
        problem=("bad_setting", BAD_SMOOTHING),
    )
    log_offset: float = setting(
        0.0,
        "--log-offset C",
        "Add this before any logarithm, that of clr included.",
        valid=lambda offset: 0 <= offset < math.inf,
    )
    top: int | None = setting(None, "--top N", "Analyse the N most variable columns.", minimum=2)
    pareto: bool = setting(False, "--pareto", "Use Pareto scaling instead of standardizing.")
    categories: bool = setting(
        False, "--categories", "Analyse every column of groups that was given no role."
    )
    replace_zeros: bool = setting(
        False,
        "--replace-zeros",
        "Replace zeros by half the least positive value of their column. Beside a logarithm of "
        "some columns, and no normalization, only in those.",
    )
    keep: int | KeepRule | None = setting(
        None,
        "--keep N",
        "Instead of a share, keep N components, those above the mean eigenvalue, or above noise.",
        minimum=1,
        after_fit=True,
    )
    rotate: RotationMethod | None = setting(
        None, "--rotate", "Rotate the kept components.", after_fit=True
    )
    flipped_axes: tuple[int, ...] = setting(
        (),
        "--flip AXIS",
        "Point these axes, counted from 1, the other way.",
        minimum=1,
        refers_to="table",
        after_fit=True,
    )
    axis_names: tuple[str, ...] = setting(
        (),
        help="Names for the first axes; an empty one leaves the usual name.",
        refers_to="table",
        after_fit=True,
    )
    as_of: Literal["0.2.0"] | None = setting(
        None,
        "--as-of RELEASE",
        "Treat gaps, zeros, alpha and dates as that release did. Its links open so.",
        refers_to="table",
    )
    where: tuple[str, ...] = setting(
        (),
        '--where "COLUMN OP VALUE"',
        "Only these rows shape the axes. OP is =, !=, <, <=, > or >=. All must hold, but several = "
        "on one column mean any of them.",
        refers_to="table",
    )
    weights: str | None = setting(
        None,
        "--weights COLUMN",
        "Weight each row by this column, which is not analysed. An SPSS file's own weights are "
        'used unasked; "" turns them off.',
        refers_to="columns",
    )
    changes: ChangeKind | None = setting(
        None, "--changes", "Analyse each row's change from the one before it.", refers_to="table"
    )
    time: str | None = setting(
        None,
        "--time COLUMN",
        "Order the rows by this column of dates or numbers, instead of by the file.",
        refers_to="columns",
    )
    within: tuple[str, ...] = setting(
        (),
        "--within COLUMN",
        "The units of a panel, each of which is followed over time on its own.",
        refers_to="columns",
    )
    remove_effect: tuple[str, ...] = setting(
        (),
        "--remove-effect COLUMN",
        "Take the effect of a batch, or of a number, out of every column.",
        refers_to="columns",
    )
    protect: tuple[str, ...] = setting(
        (),
        "--protect COLUMN",
        "While an effect is removed, keep what this column explains.",
        refers_to="columns",
    )
    robust: bool = setting(
        False,
        "--robust",
        "Fit only the regular rows, which are found robustly, and place the others.",
    )

    def __post_init__(self) -> None:
        where = (self.where,) if isinstance(self.where, str) else self.where
        object.__setattr__(self, "where", tuple(dict.fromkeys(where)))
        object.__setattr__(self, "weights", self.weights or None)
        validate(self, "bad_setting")

    @property
    def design_columns(self) -> tuple[str, ...]:
        """The columns of weights, times, units and effects, which are not analysed."""
        return tuple(filter(None, (self.weights, self.time, *self.within, *self.covariates)))

    @property
    def covariates(self) -> tuple[str, ...]:
        """The effects to remove, then the columns that are protected from that."""
        return (*self.remove_effect, *self.protect) if self.remove_effect else ()

    def for_fitting(self) -> "Settings":
        """Return these without the settings of the axes. Where that is equal, so is the fit."""
        later = (entry for entry in declarations(Settings) if entry.details.get("after_fit"))
        return replace(self, **{entry.name: entry.default for entry in later})
