import pytest

from pca_core import Settings
from pca_lens.choices import Choices
from tests.lens.tables import csv_of, factors
from tests.lens.web.test_app import app_with, words


@pytest.mark.parametrize(
    ("settings", "is_flipped"),
    [
        (Settings(), False),
        (Settings(flipped_axes=(1,)), True),
        (Settings(flipped_axes=(2,)), False),
        (Settings(flipped_axes=(1,), rotate="varimax", keep=2), False),
    ],
)
def test_the_lesson_points_pc1_as_the_analysis_does(settings, is_flipped):
    frame = factors(40, 4)
    frame = frame.add(20 * frame["m0"], axis=0)  # All rise together, so every weight is positive.
    app = app_with(csv_of(frame), Choices(settings=settings))
    said = words(app.switch_page("pages/new_axes.py").run())
    assert ("**PC1** = −" in said) == is_flipped
    assert ("Flipped, every weight" in said) == is_flipped
