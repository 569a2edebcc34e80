import base64
import json
from types import SimpleNamespace

import numpy as np
import pytest

from pca_lens.web.views import downloads


@pytest.mark.parametrize("size", [1000, 30_000_000])
def test_pictures_return_whole_in_parts_far_below_streamlits_limit(monkeypatch, size):
    png, svg = np.random.default_rng(0).bytes(size), "<svg>Huế 😄</svg>"
    text, state, sent = json.dumps([svg, base64.b64encode(png).decode()]), {}, []

    def browser(key, data):
        start = data["part"] * data["size"]
        sent.append(text[start : start + data["size"]])
        state[key] = {"drawn": {"serial": data["serial"], "part": data["part"], "text": sent[-1]}}

    monkeypatch.setattr(downloads.st, "session_state", state)
    monkeypatch.setattr(downloads, "_in_browser", browser)
    exports = SimpleNamespace(
        pictures_for=lambda name: [("scree", "svg"), ("scree", "png")],
        gallery=SimpleNamespace(figure=lambda name: SimpleNamespace(json="{}", scale=1)),
    )
    order = downloads._Order("button")
    while (drawings := downloads._drawings(order, exports, "pca-lens.zip")) is None:
        pass
    assert drawings == {("scree", "svg"): svg.encode(), ("scree", "png"): png}
    assert max(map(len, sent)) < 10e6
