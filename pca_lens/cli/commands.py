"""What `fit` and `project` do."""

import glob
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tqdm import tqdm

from pca_core import fitted
from pca_core.analysis import Analysis, analyze
from pca_core.diagnostics import bootstrap
from pca_core.notices import N_, InputError, refusal
from pca_core.preparation import resampling_is_quick, settings_for
from pca_core.settings import Settings
from pca_core.streaming import Streamed, fit_stream
from pca_core.tables import MAX_FILE_BYTES, read_table
from pca_lens.choices import View
from pca_lens.cli import folder
from pca_lens.cli.arguments import read_options, settings
from pca_lens.cli.summary import summary
from pca_lens.present import placing, sentences, tables
from pca_lens.present.escape import for_terminal
from pca_lens.present.exports.files import export_files
from pca_lens.present.exports.gallery import Gallery
from pca_lens.present.exports.spreadsheets import csv_bytes
from pca_lens.present.translator import Translator


def fit(arguments: Namespace, translator: Translator) -> None:
    paths = _expanded(arguments.files)
    is_big = len(paths) > 1 or paths[0].stat().st_size > MAX_FILE_BYTES
    if is_big or arguments.stream or arguments.scheduler:
        _fit_in_pieces(paths, arguments, translator)
    else:
        _fit_in_memory(paths[0], arguments, translator)


def project(arguments: Namespace, translator: Translator) -> None:
    _ = translator
    saved = fitted.load_model(arguments.model.read_bytes())
    table = read_table(arguments.file, schema=saved.fit.schema, **vars(read_options(arguments)))
    placed = fitted.project(saved, table)
    text = csv_bytes(tables.placed_table(table, placed.frame, saved.columns, _))
    if arguments.out:
        folder.protect([arguments.model, arguments.file], [arguments.out])
        arguments.out.write_bytes(text)
    else:
        sys.stdout.buffer.write(text)
    for line in (placing.new_rows_verdict(placed.frame, _), *map(_.say, placed.notices)):
        print(for_terminal(line), file=sys.stderr)


def _expanded(patterns: list[str]) -> list[Path]:
    """Patterns arrive unexpanded when quoted, and always on Windows."""
    paths: list[Path] = []
    for pattern in patterns:
        matches = [pattern] if Path(pattern).exists() else sorted(glob.glob(pattern))  # noqa: PTH207
        if not matches:
            raise refusal("no_file", N_("There is no file called {path}."), path=pattern)
        paths += map(Path, matches)
    return paths


def _fit_in_memory(path: Path, arguments: Namespace, translator: Translator) -> None:
    table = read_table(path, **vars(read_options(arguments)))
    analysis = analyze(table, settings(arguments, settings_for(table.schema)))
    if arguments.out:
        gallery = _gallery(analysis, arguments.colour, translator)
        files = export_files(gallery, path.name)
        folder.protect([path], (arguments.out / name for name in files))
        arguments.out.mkdir(parents=True, exist_ok=True)
        for name, make in files.items():
            (arguments.out / name).write_bytes(make())
        folder.write_images(gallery, arguments.out)
    if arguments.json:
        print(json.dumps(analysis.to_dict()))
        return
    print(
        summary(analysis.axes, sentences.basis(analysis, translator), analysis.notices, translator)
    )


def _gallery(analysis: Analysis, colour: str | None, translator: Translator) -> Gallery:
    if colour and colour not in analysis.table.roles:
        raise refusal("no_colour", N_("There is no column {name} to colour by."), name=colour)
    noise, stability = None, None
    if resampling_is_quick(analysis.matrix):
        noise = analysis.noise_levels()
        with suppress(InputError):  # Too few rows: the charts go without intervals.
            stability = bootstrap(analysis)
    return Gallery(analysis, View(colour=colour), translator, noise, stability)


def _fit_in_pieces(paths: list[Path], arguments: Namespace, translator: Translator) -> None:
    _ = translator
    options, chosen = read_options(arguments), settings(arguments, Settings())
    if arguments.scheduler:
        from pca_core.cluster import fit_cluster

        result = fit_cluster(paths, options, chosen, arguments.scheduler)
    else:
        with _progress_bar(_("Reading")) as progress:
            result = fit_stream(paths, options, chosen, progress)
    if arguments.out:
        _write_streamed(result, paths, arguments.out, _)
    if arguments.json:
        print(json.dumps(result.to_dict()))
        return
    basis = _("{count} of {total} rows", count=result.model.rows, total=result.rows_read)
    print(summary(result.axes, basis, result.notices, _))


def _write_streamed(result: Streamed, paths: list[Path], out: Path, translator: Translator) -> None:
    _ = translator
    small = {
        out / "loadings.csv": csv_bytes(tables.exported_loadings(result.axes, _)),
        out / "variance.csv": csv_bytes(tables.variance_table(result.axes, _)),
        out / "model.json": fitted.dump_model(result.saved_model()).encode(),
    }
    folder.protect(paths, [*small, out / "scores.csv"])
    out.mkdir(parents=True, exist_ok=True)
    for path, content in small.items():
        path.write_bytes(content)
    with (out / "scores.csv").open("wb") as file, _progress_bar(_("Scores")) as progress:
        for index, piece in enumerate(result.scores(progress)):
            file.write(csv_bytes(piece, continued=index > 0))


@contextmanager
def _progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """On standard error, and only in a terminal."""
    shape = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(desc=title, total=1.0, bar_format=shape, disable=None, leave=False) as bar:
        yield lambda fraction: bar.update(min(fraction, 1.0) - bar.n)
