"""What a person chose about the analysis."""

import math
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Literal, get_args

from pca_core.notices import N_, refusal

MissingPolicy = Literal["auto", "drop", "mean", "pca", "zero"]
Normalization = Literal["sum", "median", "pqn", "ratios", "snv", "clr", "hellinger"]
KeepRule = Literal["kaiser", "noise"]
RotationMethod = Literal["varimax", "promax"]
MISSING_POLICIES: tuple[MissingPolicy, ...] = get_args(MissingPolicy)
NORMALIZATIONS: tuple[Normalization, ...] = get_args(Normalization)
KEEP_RULES: tuple[KeepRule, ...] = get_args(KeepRule)
ROTATION_METHODS: tuple[RotationMethod, ...] = get_args(RotationMethod)
AXIS_SETTINGS = ("variance", "keep", "rotate", "flipped_axes", "axis_names")
"""These act on a finished fit."""


@dataclass(frozen=True)
class Settings:
    """The sidebar, the command's flags and a link all build one of these."""

    standardize: bool = True
    variance: float = 0.90
    missing: MissingPolicy = "auto"
    log: bool | tuple[str, ...] = False
    """Natural logarithm of every measurement (True) or of the named ones."""
    left_out_rows: tuple[int, ...] = ()
    """Positions in the table, from 0."""

    left_out_columns: tuple[str, ...] = ()
    """They are treated as supplementary, or as groups."""
    reverse: tuple[str, ...] = ()
    """Items to mirror on their answer scale."""
    normalize: Normalization | None = None
    smooth: tuple[int, int, int] | None = None
    """Savitzky–Golay's width, order and derivative."""
    log_offset: float = 0.0
    """Added before any logarithm, that of `clr` included."""
    top: int | None = None
    """How many of the most variable columns to analyse."""
    pareto: bool = False
    """Pareto scaling, which replaces standardizing."""
    categories: bool = False
    """Analyse every column of groups whose role no person gave."""
    replace_zeros: bool = False
    """By half the least value above zero in their column, before rows are normalized."""

    keep: int | KeepRule | None = None
    """A number of components or a rule, instead of the variance target."""
    rotate: RotationMethod | None = None
    flipped_axes: tuple[int, ...] = ()
    """Axes, from 1, that point the other way."""
    axis_names: tuple[str, ...] = ()
    """For the first axes; an empty name leaves the usual one."""

    def __post_init__(self) -> None:
        if not 0 < self.variance <= 1:
            raise refusal(
                "bad_variance",
                N_("The variance to keep must be above 0 and at most 1, not {value}."),
                value=self.variance,
            )
        if self.missing not in MISSING_POLICIES:
            raise refusal(
                "bad_missing_policy",
                N_("There is no policy for missing values called {value}. Use one of {known}."),
                value=str(self.missing),
                known=MISSING_POLICIES,
            )
        self._tidy()
        if self.smooth is not None and not _is_filter(self.smooth):
            text = N_(
                "Smoothing needs an odd width, an order below the width, and a derivative no "
                "higher than the order, not {value}."
            )
            raise refusal("bad_setting", text, value=str(self.smooth))
        for option, valid in {
            "normalize": self.normalize in (None, *NORMALIZATIONS),
            "log_offset": math.isfinite(self.log_offset) and self.log_offset >= 0,
            "top": self.top is None or _is_count(self.top, 2),
            "keep": self.keep in (None, *KEEP_RULES) or _is_count(self.keep, 1),
            "rotate": self.rotate in (None, *ROTATION_METHODS),
            "flipped_axes": all(_is_count(axis, 1) for axis in self.flipped_axes),
        }.items():
            if not valid:
                text = N_("“{value}” is not a possible value for {option}.")
                raise refusal("bad_setting", text, option=option, value=str(getattr(self, option)))

    def for_fitting(self) -> "Settings":
        """Without the settings of the axes. Where this is equal, so is the fit."""
        return replace(self, **{name: getattr(Settings, name) for name in AXIS_SETTINGS})

    def _tidy(self) -> None:
        """Tuples, so that equal choices hash alike however they were given."""
        tidy = {
            "log": self.log if isinstance(self.log, bool) else _names(self.log) or False,
            "left_out_rows": tuple(sorted({int(row) for row in self.left_out_rows})),
            "left_out_columns": _names(self.left_out_columns),
            "reverse": _names(self.reverse),
            "smooth": self.smooth and tuple(self.smooth),
            "flipped_axes": tuple(sorted(set(self.flipped_axes))),
            "axis_names": tuple(self.axis_names),
        }
        for name, value in tidy.items():
            object.__setattr__(self, name, value)


def _names(given: str | tuple[str, ...]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(dict.fromkeys(given))


def _is_count(value: object, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def _is_filter(smooth: tuple[int, int, int]) -> bool:
    if len(smooth) != 3 or not all(_is_count(part, 0) for part in smooth):
        return False
    width, order, derivative = smooth
    return width % 2 == 1 and derivative <= order < width
