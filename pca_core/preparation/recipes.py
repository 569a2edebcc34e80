"""Each field's routine, as ordinary settings. No other code asks what kind of table it has."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pca_core.notices import N_, Notice, Remedy, Value
from pca_core.settings import Settings
from pca_core.tables import Schema

RECIPE_SETTINGS = (
    *("standardize", "log", "log_offset", "normalize", "smooth", "top", "pareto", "keep", "rotate"),
    "replace_zeros",
)
"""Every recipe fills in all of these, so that nothing of another one is left behind."""


@dataclass(frozen=True)
class Recipe:
    title: str
    purpose: str
    """What it does and why, in a line."""
    settings: Settings = field(default_factory=Settings)

    @property
    def changes(self) -> dict[str, Any]:
        return {name: getattr(self.settings, name) for name in RECIPE_SETTINGS}


RECIPES: Mapping[str, Recipe] = {
    "measurements": Recipe(
        N_("Measurements"), N_("Standardizes the columns, so that no unit outweighs another.")
    ),
    "gene counts": Recipe(
        N_("Gene counts"),
        N_(
            "Size factors remove sequencing depth, log(x + 10) evens out the noise, and the 500 "
            "most variable genes are analysed."
        ),
        Settings(standardize=False, normalize="ratios", log=True, log_offset=10.0, top=500),
    ),
    "concentrations": Recipe(
        N_("Concentrations"),
        N_(
            "Probabilistic quotients remove dilution, the logarithm evens out the skew, and Pareto "
            "scaling keeps the abundant compounds from taking over."
        ),
        Settings(standardize=False, normalize="pqn", log=True, pareto=True, replace_zeros=True),
    ),
    "spectra": Recipe(
        N_("Spectra"),
        N_(
            "SNV removes each spectrum's baseline and scatter. Columns are not standardized, which "
            "would blow up the noise between the peaks."
        ),
        Settings(standardize=False, normalize="snv"),
    ),
    "species": Recipe(
        N_("Species or compositions"),
        N_(
            "Compares the rows' proportions, not their totals: by the Hellinger transformation or, "
            "for parts of a whole with no zeros, by centred log-ratios."
        ),
        Settings(standardize=False, normalize="hellinger"),
    ),
    "questionnaire": Recipe(
        N_("Questionnaire"),
        N_(
            "Analyses the items alone, keeps eigenvalues above 1 and rotates by varimax, as theses "
            "usually do."
        ),
        Settings(keep="kaiser", rotate="varimax"),
    ),
}


def settings_for(schema: Schema) -> Settings:
    """The settings that a table gets unasked: the defaults, unless its file shows gene counts.

    Weights that the file declares are used.
    """
    settings = RECIPES["gene counts"].settings if schema.content == "gene counts" else Settings()
    return replace(settings, weights=schema.weights) if schema.weights else settings


def recipe_notices(schema: Schema, settings: Settings) -> tuple[Notice, ...]:
    """Return a notice while the recipe that a table gets unasked is in force."""
    own = settings_for(schema)
    if (
        schema.content != "gene counts"
        or replace(settings, **{name: getattr(own, name) for name in RECIPE_SETTINGS}) != settings
    ):
        return ()
    text = N_(
        "The table holds gene counts, so it got their routine: size factors, log(x + {offset}) and "
        "the {top} most variable genes."
    )
    values: dict[str, Value] = {"offset": own.log_offset, "top": own.top or 0}
    remedy = Remedy(N_("Treat as plain measurements"), RECIPES["measurements"].changes)
    return (Notice("recipe", text, values, remedy, "changed"),)
