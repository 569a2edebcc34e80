"""What release 0.1.0 wrote, brought to choices that give the same picture today.

Its links hold a file, which today's reader reads. So every rule that the reader has gained since,
and that acts unasked, must be listed here.
"""

from dataclasses import replace

from pca_lens.choices import Choices, View

NEW_RULES = (
    *("annotation columns", "counter rows", "decoy rows", "describing rows", "long table"),
    *("stacked tables", "correlation matrix", "wrapped records", "stray quotes"),
    "uncalculated formulas",
    *("detection limits", "upper limits", "not detected", "multipliers", "percentages"),
    *("classes", "durations", "answer scales", "misread symbols"),
    *("sums_and_means", "total_above_rows", "code_families", "code_behind_glitch", "minus_one"),
    *("short_scale_codes", "saved_row_names", "program_columns", "twin_of_text", "class_code"),
    *("design", "rank", "coordinates", "region_na", "below_scale_codes", "median_row"),
)
SAMPLES = ("apartments", "penguins", "wine")
VIEW = View(stretch=True, arrows=False, outline="prediction", loadings="loadings")
"""Its defaults."""


def migrated(choices: Choices) -> Choices:
    return replace(
        choices,
        reading=choices.reading.amended(without_rules=NEW_RULES),
        view=replace(choices.view, stretch=VIEW.stretch, outline=VIEW.outline),
    )
