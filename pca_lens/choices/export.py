"""Choices on the Export page."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from pca_core.declaration import setting
from pca_core.notices import N_, refusal

Format = Literal["svg", "png", "tiff", "pdf"]
FORMATS: tuple[Format, ...] = get_args(Format)
SINGLE_COLUMN, PAGE_TEXT, DOUBLE_COLUMN = 89.0, 140.0, 183.0
"""Widths in millimetres that journals ask for."""
WIDTHS, FONT_SIZES, DPIS = (50.0, 300.0), (5.0, 14.0), (72, 1200)
"""The ends of each range. Past them a chart has no room for its data, or a browser for it."""


@dataclass(frozen=True)
class ChartWords:
    """A person's words for one chart. Where one is empty, the chart keeps its own."""

    chart: str
    title: str = ""
    x: str = ""
    y: str = ""


@dataclass(frozen=True)
class ExportView:
    """The look of exported figures and tables. A link holds it as one parameter."""

    width: float = setting(PAGE_TEXT, "--width MM", "A figure's width in millimetres, 50 to 300.")
    font_size: float = setting(7.0, "--font-size POINTS", "The size of a figure's text, 5 to 14.")
    dpi: int = setting(600, "--dpi N", "The resolution of PNG and TIFF, 72 to 1,200.")
    legend: bool = setting(True, "--legend", "Draw legends.")
    greyscale: bool = setting(False, "--greyscale", "Draw figures without colour.")
    grid: bool = setting(False, "--grid", "Draw grid lines.")
    words: tuple[ChartWords, ...] = ()
    labelled_rows: tuple[int, ...] | None = setting(None, refers_to="rows")
    """Positions in the table; None for what Explore shows."""
    labelled_columns: tuple[str, ...] | None = setting(None, refers_to="columns")
    """The columns that get arrows; None for what Explore shows."""
    row_names: bool = setting(
        False, "--row-names", "Name the rows in what is passed on. Otherwise they have numbers."
    )
    distances: bool = setting(
        False, "--distances", "Put T², Q, cos² and contributions in table-with-scores.csv."
    )

    def __post_init__(self) -> None:
        for option, (least, most) in {
            "width": WIDTHS,
            "font_size": FONT_SIZES,
            "dpi": DPIS,
        }.items():
            if not least <= getattr(self, option) <= most:
                text = N_("{option} must be from {least} to {most}.")
                raise refusal("bad_figure", text, option=option, least=least, most=most)

    def words_for(self, chart: str) -> ChartWords:
        return next((words for words in self.words if words.chart == chart), ChartWords(chart))

    def with_words(self, chart: str, **changes: str) -> "ExportView":
        changed = replace(self.words_for(chart), **changes)
        others = tuple(words for words in self.words if words.chart != chart)
        return replace(self, words=others if changed == ChartWords(chart) else (*others, changed))
