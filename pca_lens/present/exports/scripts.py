"""Scripts that reproduce the numbers from the clean table. No text of the table enters them."""

from pca_core.analysis import Analysis
from pca_core.fitting import SIGN_TIE
from pca_lens.present.exports.templating import render
from pca_lens.present.translator import Translator


def script(name: str, analysis: Analysis, translator: Translator) -> bytes:
    _ = translator
    return render(
        name,
        purpose=_("Reproduces a PCA Lens analysis. Run it in the folder that holds clean.csv."),
        sign_rule=_("Each component's largest loading is positive; in a tie the first wins."),
        standardize=analysis.settings.standardize,
        components=len(analysis.model.eigenvalues),
        shown=analysis.axes.exported,
        tie=SIGN_TIE,
    )
