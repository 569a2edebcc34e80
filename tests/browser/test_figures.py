"""Figures as Chromium draws them: every name is whole, inside the picture and clear of others."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from plotly.offline import get_plotlyjs

from pca_core import Settings, analyze
from pca_lens.choices import Views
from pca_lens.choices.export import ExportView
from pca_lens.present.exports.gallery import Gallery
from pca_lens.present.translator import Translator

COLUMNS = [
    f"{subject}, {who} (% of the labour force)"
    for subject in ("Unemployment", "Tỷ lệ lao động đã qua đào tạo", "WORKING FROM HOME")
    for who in ("female", "male", "aged 15 to 24")
]
GROUPS = [f"Northern highlands and midlands, district {name}" for name in "ABCDEFG"]
TITLE = "How the provinces differ in work and training, by the survey of households " * 2
TEXTS = """async (json) => {
  const figure = JSON.parse(json), { width, height } = figure.layout;
  const options = { format: "svg", width, height, imageDataOnly: true };
  document.body.innerHTML = await Plotly.toImage(figure, options);
  return [...document.querySelectorAll("text")].filter((text) => text.textContent).map((text) => {
    const { left, top, right, bottom } = text.getBoundingClientRect();
    return [text.textContent, left, top, right, bottom];
  });
}"""


@pytest.fixture(scope="module")
def drawing(browser):
    page = browser.new_page()
    page.set_content("<body style='margin: 0'></body>")
    page.add_script_tag(content=get_plotlyjs())
    yield page
    page.close()


def faults(page, figure, wanted=()):
    texts = page.evaluate(TEXTS, figure.json)
    written = "".join("".join(text for text, *_ in texts).split())
    found = [("lost", text) for text in wanted if "".join(text.split()) not in written]
    for text, left, top, right, bottom in texts:
        if "…" in text or min(left, top, figure.width - right, figure.height - bottom) < -1:
            found.append(("cut", text))
    for (one, *a), (other, *b) in combinations(texts, 2):
        if min(min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])) > 3:
            found.append(("overlap", one, other))
    return found


@pytest.mark.parametrize("width", [89, 183])
def test_a_figure_loses_no_text(drawing, width):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(28, 3)) @ rng.normal(size=(3, 9)) + rng.normal(size=(28, 9))
    region = "The region in which the household was interviewed, as of the last census"
    frame = pd.DataFrame(values, columns=COLUMNS).assign(**{region: GROUPS * 4})
    export = ExportView(width=width, labelled_columns=tuple(COLUMNS))
    export = export.with_words("projection", title=TITLE, x=TITLE, y=TITLE)
    export = export.with_words("loadings", title=TITLE)
    views = Views(export=export).changed(colour=region, question="clusters")
    gallery = Gallery(analyze(frame, Settings(keep=3)), views, Translator())
    wanted = {
        "projection": [*COLUMNS, *GROUPS, region, TITLE],
        "odd-rows": GROUPS,
        "outside-columns": [region],
        **dict.fromkeys(("loadings", "correlation-circle", "correlation-matrix"), COLUMNS),
    }
    found = {
        name: faults(drawing, gallery.figure(name), wanted.get(name, ())) for name in gallery.names
    }
    assert {name: each for name, each in found.items() if each} == {}
