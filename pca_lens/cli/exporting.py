"""The files of `fit --out`. What draws and writes them is slow to load, so it is kept apart."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pca_core import diagnostics
from pca_core.analysis import Analysis
from pca_core.notices import InputError
from pca_core.preparation import resampling_is_quick
from pca_core.progress import stretch
from pca_lens.choices import Views
from pca_lens.cli import folder
from pca_lens.cli.terminal import print_model_caution, print_remarks, progress_bar
from pca_lens.present.exports.files import ARCHIVE, USUAL_FORMATS, Exports
from pca_lens.present.exports.gallery import Gallery
from pca_lens.present.exports.pictures import draw_locally
from pca_lens.present.translator import Translator
from pca_lens.saved_page import FILE_NAME, saved_page


def planned_exports(
    analysis: Analysis,
    shown: Views,
    translator: Translator,
    arguments: Namespace,
    inputs: list[Path],
) -> Exports:
    """Return what is to be written. Refuse if the folder cannot take it."""
    formats = tuple(dict.fromkeys(arguments.formats)) or USUAL_FORMATS
    exports = Exports(_gallery(analysis, shown, translator), inputs[0].name, formats)
    folder.check_folder(arguments.out, [*exports.names, *exports.picture_names, FILE_NAME], inputs)
    return exports


def _gallery(analysis: Analysis, shown: Views, translator: Translator) -> Gallery:
    noise, stability = None, None
    is_asked = analysis.settings.keep == "noise" or shown.view.noise_line
    if is_asked or resampling_is_quick(analysis.matrix):
        noise = analysis.noise_levels()
    if resampling_is_quick(analysis.matrix):
        with suppress(InputError):  # Too few rows: the charts go without intervals.
            stability = diagnostics.bootstrap(analysis)
    return Gallery(analysis, shown, translator, noise, stability)


def write_exports(exports: Exports, out: Path, inputs: list[Path]) -> None:
    gallery = exports.gallery
    _, figures = gallery.translator, {name: gallery.figure(name) for name in gallery.names}
    try:
        exports = replace(exports, drawings=draw_locally(figures, exports.pictures_for(ARCHIVE)))
    except InputError as error:
        note = _("No picture was written. The report has buttons that save each chart.")
        print_remarks(f"{_.say(error.notice)} {note}")
    names = exports.names
    with folder.replacing_exports(out, inputs) as drafts, progress_bar(_("Writing")) as progress:
        for index, name in enumerate(names):
            part = stretch(progress, index / len(names), (index + 1) / len(names))
            (drafts / name).write_bytes(exports.make(name, part))
        try:
            (drafts / FILE_NAME).write_bytes(saved_page(gallery.excerpt, exports.source, _))
        except InputError as error:
            print_remarks(_("{name} was not written.", name=FILE_NAME), _.say(error.notice))
    print_model_caution(gallery.own.axes, _)
