"""Parts of one table, each saved in its own way."""

import numpy as np
import pandas as pd
import pytest

from pca_core.settings import Settings
from pca_core.streaming import fit_stream
from pca_core.tables import ReadOptions

FRAME = pd.DataFrame(np.random.default_rng(0).integers(5000, 40_000, (45, 3)), columns=list("abc"))
FIRST, SECOND = FRAME[:40], FRAME[40:]


def means(folder, *texts):
    paths = [folder / f"{at}.csv" for at in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    model = fit_stream(paths, ReadOptions(), Settings()).model
    return dict(zip(model.columns, model.mean, strict=True))


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("unit", [1, 1000])
def test_an_ambiguous_part_is_read_at_the_size_of_the_others(tmp_path, mark, unit):
    second = SECOND.map("{:,}".format).to_csv(index=False, sep=";").replace(",", mark)
    found = means(tmp_path, (FIRST / unit).to_csv(index=False), second)
    assert found == pytest.approx(dict(FRAME.mean() / unit))


def test_one_large_count_among_small_ones_keeps_its_thousands(tmp_path):
    found = means(tmp_path, "a,b\n1,5\n2,3\n7,4\n", 'a,b\n3,1\n"1,200",2\n5,9\n')
    assert found["a"] == pytest.approx(1218 / 6)


def test_a_counter_that_starts_afresh_in_each_part_is_not_analysed(tmp_path):
    parts = (part.assign(k=range(1, len(part) + 1)).to_csv(index=False) for part in (FIRST, SECOND))
    assert list(means(tmp_path, *parts)) == list("abc")
