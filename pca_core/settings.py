"""What a person chose about the analysis."""

from dataclasses import dataclass
from typing import Literal, get_args

from pca_core.notices import N_, refusal

MissingPolicy = Literal["auto", "drop", "mean", "pca"]
MISSING_POLICIES: tuple[MissingPolicy, ...] = get_args(MissingPolicy)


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
        # Tuples, so that equal choices hash alike however they were given.
        if not isinstance(self.log, bool):
            names = (self.log,) if isinstance(self.log, str) else tuple(self.log)
            object.__setattr__(self, "log", names or False)
        rows = tuple(sorted({int(row) for row in self.left_out_rows}))
        object.__setattr__(self, "left_out_rows", rows)
