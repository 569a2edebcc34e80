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
    """Those that are words. Codes, such as wavelengths, are the same in every language."""
    sheet: str | None = None
    """The file in data/ that describes its rows."""

    @property
    def is_synthetic(self) -> bool:
        return self.origin == _SYNTHETIC

    def read_bytes(self) -> bytes:
        return (APP_ROOT / "data" / f"{self.key}.csv").read_bytes()

    def read_sheet(self) -> bytes | None:
        return None if self.sheet is None else (APP_ROOT / "data" / self.sheet).read_bytes()


_SYNTHETIC = N_("Synthetic data, made by a seeded script.")
_APARTMENTS = Sample(
    "apartments",
    N_("Apartments (synthetic)"),
    _SYNTHETIC,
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
_QUESTIONNAIRE = Sample("questionnaire", N_("Customer questionnaire (synthetic)"), _SYNTHETIC, ())
_SPECTRA = Sample(
    "spectra",
    N_("Flour spectra (synthetic)"),
    _SYNTHETIC,
    (N_("sample"), N_("mill"), N_("protein (%)"), N_("moisture (%)")),
)
_COUNTS = Sample(
    "counts",
    N_("Gene counts (synthetic)"),
    _SYNTHETIC,
    (N_("name"), N_("sample"), N_("treatment"), N_("batch"), N_("control"), N_("treated")),
    sheet="counts_samples.csv",
)
SAMPLES = {
    sample.key: sample
    for sample in (_APARTMENTS, _PENGUINS, _WINE, _QUESTIONNAIRE, _SPECTRA, _COUNTS)
}
FIRST_SAMPLE = _APARTMENTS.key
