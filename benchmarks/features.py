"""Each feature once on an untidy table, in plain PCAs of that table by scikit-learn."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from benchmarks.tables import untidy
from benchmarks.timing import duration, elapsed, print_table
from pca_core import InputError, Settings, analyze, read_table
from pca_core.offers import open_offers
from pca_lens.choices import View, Views
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.explorer.answers import Question, answer_to
from pca_lens.present.explorer.scene import Controls, Scene, SceneSpec
from pca_lens.present.outgoing import excerpt_of, snapshot_of
from pca_lens.present.translator import Translator
from pca_lens.saved_page import saved_page
from pca_lens.sharing.payload import pack

SHAPES = ((2_000, 20), (200_000, 20), (100, 20_000))
SETTINGS = {
    "the analysis": Settings(),
    "a filter on a group": Settings(where=("site != north",)),
    "a filter on the time": Settings(where=("taken >= 2020-01-02",)),
    "weights": Settings(weights="weight"),
    "changes": Settings(changes="difference", time="taken", within=("site",)),
    "an effect removed": Settings(remove_effect=("batch",)),
    "a robust fit": Settings(robust=True),
    "categories": Settings(categories=True),
}


def peer(frame: pd.DataFrame) -> object:
    table = frame.select_dtypes("number")
    return PCA().fit_transform(((table - table.mean()) / table.std()).fillna(0))


def features(frame: pd.DataFrame) -> Iterator[tuple[str, Callable[[], object]]]:
    data, translator = frame.to_csv(index=False).encode(), Translator()
    yield "reading", partial(read_table, data)
    table = read_table(data)
    for name, settings in SETTINGS.items():
        yield name, lambda settings=settings: analyze(table, settings).scores()  # type: ignore[misc]
    analysis = analyze(table)
    controls = Controls.of(analysis, View(), "site")
    scene = partial(Scene, SceneSpec("", analysis, None, View(), ChartStyle(translator)), analysis)
    yield "the offers", lambda: open_offers(replace(analysis))
    yield "the first picture", lambda: [part() for part in scene().picture(controls).values()]
    ask = partial(answer_to, analysis=analysis, controls=controls, translator=translator)
    selected = np.packbits(frame["assay_0"] > 31).tobytes()
    yield "a selection", partial(ask, Question(0, selections=(selected,)))
    yield "a row's card", partial(ask, Question(0, row=5))
    excerpt = partial(excerpt_of, analysis, Views())
    yield "a link", lambda: pack(snapshot_of(excerpt(), "table", translator))
    yield "explore.html", lambda: saved_page(excerpt(), "table", translator)


def rows(frame: pd.DataFrame) -> Iterator[list[str]]:
    plain = min(elapsed(partial(peer, frame)) for _ in range(3))
    for name, work in features(frame):
        try:
            seconds = elapsed(work)
            yield [name, duration(seconds), f"{seconds / plain:.1f}"]
        except InputError as error:
            yield [name, f"refused: {error.notice.code}", ""]


if __name__ == "__main__":
    list(rows(untidy(200, 20)))  # Imports and compiles.
    for shape in SHAPES:
        title = "Features on {:,} × {:,}".format(*shape)
        print_table(title, ["feature", "ours", "ratio"], rows(untidy(*shape)))
