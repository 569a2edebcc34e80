import numpy as np
import pandas as pd
import pytest

from pca_core import Settings, analyze
from pca_core.advice.text_columns import unused_text


def frame(texts):
    random = np.random.default_rng(0)
    numbers = pd.DataFrame(random.normal(size=(30, 3)), columns=list("abc"))
    words = {f"t{at}": random.choice(["oak", "elm"], 30) for at in range(texts)}
    return numbers.assign(name=[f"r{at}" for at in range(30)], batch=[1, 2] * 15, **words)


@pytest.mark.parametrize(("texts", "level"), [(1, "decided"), (6, "changed")])
def test_text_columns_are_counted(texts, level):
    told = unused_text(analyze(frame(texts)).fit)
    assert told.values == {"count": texts, "columns": tuple(f"t{at}" for at in range(texts))}
    assert told.level == level


def test_names_of_rows_and_analysed_categories_are_not():
    assert unused_text(analyze(frame(0)).fit) is None
    assert unused_text(analyze(frame(6), Settings(categories=True)).fit) is None
