"""The sample tables, with the names in them that the app translates."""

from dataclasses import dataclass

from pca_core.notices import N_
from pca_lens.paths import APP_ROOT


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    origin: str
    names: tuple[str, ...]

    def read_bytes(self) -> bytes:
        return (APP_ROOT / "data" / f"{self.key}.csv").read_bytes()


_APARTMENTS = Sample(
    "apartments",
    N_("Apartments (synthetic)"),
    N_("Synthetic data, made by a seeded script."),
    (
        N_("apartment"),
        N_("area (m²)"),
        N_("rooms"),
        N_("distance to centre (km)"),
        N_("price (billion ₫)"),
        N_("floor"),
    ),
)
_PENGUINS = Sample(
    "penguins",
    N_("Palmer penguins"),
    N_("Data: Gorman and Palmer Station LTER, CC0."),
    (
        N_("species"),
        N_("island"),
        N_("bill length (mm)"),
        N_("bill depth (mm)"),
        N_("flipper length (mm)"),
        N_("body mass (g)"),
        N_("sex"),
        N_("year"),
        N_("female"),
        N_("male"),
    ),
)
_WINE = Sample(
    "wine",
    N_("Wine chemistry"),
    N_("Data: UCI Machine Learning Repository, CC BY 4.0."),
    (
        N_("cultivar"),
        N_("alcohol"),
        N_("malic acid"),
        N_("ash"),
        N_("alcalinity of ash"),
        N_("magnesium"),
        N_("total phenols"),
        N_("flavanoids"),
        N_("nonflavanoid phenols"),
        N_("proanthocyanins"),
        N_("color intensity"),
        N_("hue"),
        N_("od280/od315 of diluted wines"),
        N_("proline"),
    ),
)
SAMPLES = {sample.key: sample for sample in (_APARTMENTS, _PENGUINS, _WINE)}
FIRST_SAMPLE = _APARTMENTS.key
