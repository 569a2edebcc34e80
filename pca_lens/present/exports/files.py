"""The files that the Export page offers and that `pca-lens fit --out` writes."""

import io
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeAlias

import msgspec

from pca_core.fitted import dump_model
from pca_core.progress import Progress, stretch
from pca_lens.choices.export import FORMATS, Format
from pca_lens.present import tables
from pca_lens.present.exports.csv_file import csv_bytes
from pca_lens.present.exports.gallery import CHARTS, Gallery
from pca_lens.present.exports.pictures import (
    Drawings,
    Picture,
    drawn_as,
    finish_picture,
)
from pca_lens.present.exports.report import report_html
from pca_lens.present.exports.results import ResultTables
from pca_lens.present.exports.scripts import BEFORE_STEPS, CLEAN, input_name, script
from pca_lens.present.exports.word import word_bytes
from pca_lens.present.exports.workbook import workbook_bytes

ARCHIVE, REPORT, WORD = "pca-lens.zip", "report.html", "thesis.docx"
USUAL_FORMATS: tuple[Format, ...] = ("svg", "png")
Maker: TypeAlias = Callable[[Progress | None], bytes]


def is_picture(name: str) -> bool:
    return name.rpartition(".")[2] in FORMATS


def needs_browser(name: str) -> bool:
    return name in (ARCHIVE, WORD) or is_picture(name)


@dataclass(frozen=True, eq=False)
class Exports:
    """The files that can be exported. Nothing is computed until one is asked for."""

    gallery: Gallery
    source: str
    """The table's name."""
    formats: tuple[Format, ...] = USUAL_FORMATS
    drawings: Drawings = field(default_factory=dict)
    """What a browser has drawn of `pictures_for`."""
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    """Finished files that the archive holds besides."""

    @property
    def names(self) -> list[str]:
        """The name of every file but the archive and the pictures that were not drawn."""
        drawn = [
            f"{chart}.{kind}"
            for chart, kind in self._pictures
            if (chart, drawn_as(kind)) in self.drawings
        ]
        return [*self._makers, *drawn]

    @property
    def picture_names(self) -> list[str]:
        """The name of every picture, drawn or not."""
        return [f"{chart}.{kind}" for chart, kind in self._pictures]

    def pictures_for(self, name: str) -> list[Picture]:
        """What a browser must draw for this file."""
        if not needs_browser(name):
            return []
        for_word: list[Picture] = [(chart, "png") for chart in self.gallery.leading_names]
        wanted = {ARCHIVE: [*self._pictures, *for_word], WORD: for_word}.get(name, [])
        if picture := self._picture(name):
            wanted = [picture]
        return list(dict.fromkeys((chart, drawn_as(kind)) for chart, kind in wanted))

    def make(self, name: str, progress: Progress | None = None) -> bytes:
        if name == ARCHIVE:
            return self._archive(progress)
        if picture := self._picture(name):
            chart, kind = picture
            return finish_picture(
                self.drawings[chart, drawn_as(kind)], self.gallery.figure(chart), kind
            )
        return self._makers[name](progress)

    @property
    def _pictures(self) -> list[Picture]:
        return [(chart, kind) for chart in self.gallery.names for kind in self.formats]

    def _picture(self, name: str) -> Picture | None:
        pictures = self._pictures if is_picture(name) else []
        return next((picture for picture in pictures if ".".join(picture) == name), None)

    @cached_property
    def _makers(self) -> dict[str, Maker]:
        gallery, analysis = self.gallery, self.gallery.own
        # Data files keep the table's own column names, so that they match it and the model.
        _ = replace(gallery.translator, our_names=frozenset())
        results = ResultTables(analysis, gallery.views, _)
        style = gallery.views.flat()
        frames = {
            "scores.csv": lambda: results.scores().table,
            "table-with-scores.csv": lambda: results.whole_table().table,
            "loadings.csv": lambda: results.loadings().table,
            "variance.csv": lambda: results.variance().table,
            "rebuilt.csv": lambda: results.rebuilt().table,
            CLEAN: lambda: tables.clean_table(analysis, _),
        }
        if input_name(analysis) == BEFORE_STEPS:
            frames[BEFORE_STEPS] = lambda: tables.table_before_steps(analysis, _)

        def table(name: str, progress: Progress | None) -> bytes:
            return csv_bytes(frames[name](), progress)

        def code(name: str, _progress: Progress | None) -> bytes:
            return script(name, analysis, results.components, _)

        return {
            REPORT: partial(report_html, gallery, self.source),
            WORD: self._word,
            "results.xlsx": lambda progress: workbook_bytes(results.sheets(), _, progress),
            **{name: partial(table, name) for name in frames},
            **{name: partial(code, name) for name in ("reproduce.py", "reproduce.R")},
            "model.json": lambda _progress: dump_model(analysis.saved_model()).encode(),
            "style.json": lambda _progress: msgspec.json.format(msgspec.json.encode(style)),
        }

    def _word(self, _progress: Progress | None) -> bytes:
        gallery = self.gallery
        _, figures = gallery.translator, []
        for name in gallery.leading_names:
            if drawing := self.drawings.get((name, "png")):
                figure = gallery.figure(name)
                caption = f"{_(CHARTS[name].title)}. {figure.caption}".strip()
                figures.append((caption, finish_picture(drawing, figure, "png"), figure.width_mm))
        return word_bytes(gallery.analysis, gallery.views, _, self.source, figures)

    def _archive(self, progress: Progress | None) -> bytes:
        output, names = io.BytesIO(), self.names
        # The tables take nearly all the time, and the workbook about as much as the rest.
        costs = [{"xlsx": 50, "csv": 10}.get(name.rpartition(".")[2], 1) for name in names]
        done, total = 0, sum(costs)
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, cost in zip(names, costs, strict=True):
                part, done = stretch(progress, done / total, (done + cost) / total), done + cost
                archive.writestr(name, self.make(name, part))
                if part:
                    part(1.0)
            for name, content in self.attachments.items():
                archive.writestr(name, content)
        return output.getvalue()
