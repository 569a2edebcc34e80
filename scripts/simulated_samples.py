"""Samples that are drawn from a known model, one for each field's routine."""

import numpy as np
import pandas as pd

from pca_core.arrays import Floats

SEED = 2024

RESPONDENTS = 220
SCALES = {"CL": 5, "GC": 4, "NV": 5, "KG": 4}
"""Chất lượng, giá cả, nhân viên, không gian: a café's quality, prices, staff and rooms."""
UNUSUAL_ITEMS = {"GC3": {"GC": -0.75}, "CL5": {"CL": 0.12}, "NV5": {"NV": 0.5, "KG": 0.5}}
"""One worded the other way, one that measures little, and one that measures two things."""

FLOURS = 60
WAVELENGTHS = np.arange(1100, 2500, 10)
BANDS = {
    "starch": ((1200, 35, 0.25), (1570, 70, 0.4), (2100, 55, 0.8), (2310, 40, 0.5)),
    "protein": ((1510, 25, 0.7), (1730, 25, 0.4), (2055, 22, 1.0), (2180, 28, 1.1)),
    "water": ((1450, 45, 1.2), (1940, 45, 2.4)),
}
"""Each band's centre and width in nm, and its height."""

GENES = 1_500
LIBRARIES = 12
DISPERSION = 0.03


def questionnaire() -> pd.DataFrame:
    rng = np.random.default_rng(SEED)
    opinions = 0.5 * rng.normal(size=(RESPONDENTS, 1))
    opinions = opinions + np.sqrt(0.75) * rng.normal(size=(RESPONDENTS, len(SCALES)))
    table = pd.DataFrame(
        {
            "Mã phiếu": [f"P{row + 1:03}" for row in range(RESPONDENTS)],
            "Giới tính": rng.choice(["Nam", "Nữ"], RESPONDENTS),
            "Tuổi": 18 + rng.gamma(2.5, 4.5, RESPONDENTS).astype(int),
        }
    )
    for scale, count in SCALES.items():
        for item in (f"{scale}{number + 1}" for number in range(count)):
            weights = UNUSUAL_ITEMS.get(item, {scale: rng.uniform(0.72, 0.84)})
            signal = opinions @ [weights.get(name, 0.0) for name in SCALES]
            answer = signal + np.sqrt(1 - signal.var()) * rng.normal(size=RESPONDENTS)
            lean = 0.5 * np.sign(weights[scale])
            table[item] = np.clip(np.round(3 + lean + answer), 1, 5).astype(int)
    return table


def _absorbance(constituent: str) -> Floats:
    centres, widths, heights = np.array(BANDS[constituent]).T
    return np.asarray(np.exp(-0.5 * ((WAVELENGTHS[:, None] - centres) / widths) ** 2) @ heights)


def spectra() -> pd.DataFrame:
    """Simulate near-infrared absorbance, in which scatter by particle size hides the chemistry."""
    rng = np.random.default_rng(SEED)
    mill = np.arange(FLOURS) % 3
    protein = 9.5 + 2 * mill + rng.normal(0, 0.7, FLOURS)
    moisture = rng.normal(13, 0.6, FLOURS)
    shares = {"starch": 100 - protein - moisture, "protein": protein, "water": moisture}
    pure = sum(np.outer(share / 100, _absorbance(name)) for name, share in shares.items())
    gain, offset = rng.normal(1, 0.08, (FLOURS, 1)), rng.normal(0.3, 0.04, (FLOURS, 1))
    measured = gain * pure + offset + rng.normal(0, 0.0004, (FLOURS, len(WAVELENGTHS)))
    about = {
        "sample": [f"F{row + 1:02}" for row in range(FLOURS)],
        "mill": np.array(["A", "B", "C"])[mill],
        "protein (%)": protein.round(1),
        "moisture (%)": moisture.round(1),
    }
    return pd.DataFrame(about).join(
        pd.DataFrame(measured.round(4), columns=WAVELENGTHS.astype(str))
    )


def counts_samples() -> pd.DataFrame:
    return pd.DataFrame(
        {
            "sample": [f"S{row + 1:02}" for row in range(LIBRARIES)],
            "treatment": np.repeat(["control", "treated"], LIBRARIES // 2),
            "batch": ["A", "B"] * (LIBRARIES // 2),
        }
    )


def counts() -> pd.DataFrame:
    """Simulate negative binomial counts, with a treatment, a weaker batch and unequal depths."""
    rng, sheet = np.random.default_rng(SEED), counts_samples()
    logs = rng.normal(4, 2, (GENES, 1)) + rng.normal(0, 0.45, LIBRARIES)
    for affected, share, size in (
        (sheet["treatment"] == "treated", 0.12, 1.2),
        (sheet["batch"] == "B", 0.2, 0.5),
    ):
        effects = rng.normal(0, size, GENES) * (rng.random(GENES) < share)
        logs = logs + np.outer(effects, affected)
    drawn = rng.poisson(np.exp(logs) * rng.gamma(1 / DISPERSION, DISPERSION, logs.shape))
    table = pd.DataFrame(drawn, columns=sheet["sample"].tolist())
    # Ensembl's form, with numbers that no real gene has.
    table.insert(0, "gene_id", [f"ENSG9{gene + 1:010}" for gene in range(GENES)])
    return table
