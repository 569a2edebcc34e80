"""What release 0.1.0 wrote, brought to choices that give the same picture today.

Its links hold a file, which today's reader reads. It does so without the rules that it has
gained since.
"""

from dataclasses import replace

from pca_core.tables import rules_newer_than
from pca_lens.choices import Choices, View

NEW_RULES = rules_newer_than("0.1.0")
SAMPLES = ("apartments", "penguins", "wine")
VIEW = View(stretch=True, arrows=False, outline="prediction", loadings="loadings")
"""Its defaults."""


def migrated(choices: Choices) -> Choices:
    return replace(
        choices,
        reading=choices.reading.amended(without_rules=NEW_RULES),
        view=replace(choices.view, stretch=VIEW.stretch, outline=VIEW.outline),
    )
