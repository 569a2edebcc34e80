"""What `fit` and `project` do."""

import glob
import json
import sys
from argparse import Namespace
from pathlib import Path

from pca_core import diagnostics, fitted, questionnaire
from pca_core.added_columns import added_columns
from pca_core.analysis import Analysis, analyze
from pca_core.notices import N_, refusal
from pca_core.sample_sheet import read_with_sheet
from pca_core.streaming import Streamed, fit_stream
from pca_core.tables import MAX_FILE_BYTES, read_table
from pca_lens.choices import Views
from pca_lens.cli import folder
from pca_lens.cli.arguments import read_options, settings, view
from pca_lens.cli.summary import findings, notice_blocks, summary
from pca_lens.cli.terminal import print_model_caution, print_remarks, print_result, progress_bar
from pca_lens.present import new_rows, sentences, tables
from pca_lens.present.charts.points import shape_choices
from pca_lens.present.exports.csv_file import csv_bytes
from pca_lens.present.translator import LANGUAGES, Translator

STREAMED_FILES = ("scores.csv", "loadings.csv", "variance.csv", "model.json")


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
    text = csv_bytes(new_rows.placed_table(saved, placed, _))
    if arguments.out:
        folder.replace_file(arguments.out, text, [arguments.model, arguments.file], _is_placed)
    else:
        sys.stdout.buffer.write(text)
    print_remarks(new_rows.new_rows_verdict(saved, placed, _), *notice_blocks(placed.notices, _))


def _is_placed(header: bytes) -> bool:
    endings = (f",T²,Q,{Translator(language)(new_rows.UNLIKE)}\r\n" for language in LANGUAGES)
    return header.endswith(tuple(map(str.encode, endings)))


def _expanded(patterns: list[str]) -> list[Path]:
    """Expand patterns, which arrive as they are when quoted, and always on Windows."""
    paths: list[Path] = []
    for pattern in patterns:
        matches = [pattern] if Path(pattern).exists() else sorted(glob.glob(pattern))  # noqa: PTH207
        if not matches:
            raise refusal("no_file", N_("There is no file called {path}."), path=pattern)
        paths += map(Path, matches)
    return paths


def _fit_in_memory(path: Path, arguments: Namespace, translator: Translator) -> None:
    analysis, shown = _analysed(path, arguments)
    _ = translator.also_naming(added_columns(analysis.table).values())
    inputs = [path, *filter(None, [arguments.samples])]
    if arguments.out:
        from pca_lens.cli import exporting

        exports = exporting.planned_exports(analysis, shown, _, arguments, inputs)
    # First, so that nothing that goes wrong with the files can cost the result.
    if arguments.json:
        further = diagnostics.further_results(analysis, shown.view.colour)
        further |= questionnaire.further_results(analysis, shown.questionnaire.grouping)
        print_result(json.dumps(analysis.to_dict() | further))
    else:
        basis, found = sentences.input_summary(analysis, _), findings(analysis, shown, _)
        print_result(summary(analysis.axes, basis, analysis.notices, _, found))
    if arguments.out:
        exporting.write_exports(exports, arguments.out, inputs)


def _analysed(path: Path, arguments: Namespace) -> tuple[Analysis, Views]:
    shown, options = view(arguments), vars(read_options(arguments))
    if arguments.samples:
        table = read_with_sheet(path, arguments.samples, **options)
    else:
        table = read_table(path, **options)
    analysis = analyze(table, settings(arguments, table))
    if shown.view.clusters is not None:
        analysis = diagnostics.with_clusters(analysis, shown.view.clusters)
        if shown.view.colour is None:
            shown = shown.changed(colour=diagnostics.cluster_column(analysis))
    if shown.view.colour and shown.view.colour not in analysis.table.roles:
        raise refusal(
            "no_colour", N_("There is no column {name} to colour by."), name=shown.view.colour
        )
    if shown.view.shape and shown.view.shape not in shape_choices(analysis.table):
        raise refusal("no_shape", N_("There is no column of groups {name}."), name=shown.view.shape)
    return analysis, shown


def _fit_in_pieces(paths: list[Path], arguments: Namespace, translator: Translator) -> None:
    _, shown = translator, view(arguments)
    for option, asked in (("--samples", arguments.samples), ("--clusters", shown.view.clusters)):
        if asked is not None:
            text = N_(
                "{option} needs the whole table in memory, so it cannot be used when streaming."
            )
            raise refusal("cannot_stream", text, option=option)
    if arguments.out:
        folder.check_folder(arguments.out, STREAMED_FILES, paths)
    with folder.unchanged(paths) as check_unchanged:
        result = _streamed(paths, arguments, _)
        check_unchanged()
        if arguments.json:
            print_result(json.dumps(result.to_dict()))
        else:
            basis = _("{count} of {total} rows", count=result.model.rows, total=result.rows_read)
            if where := result.fit.preparation.where:
                basis += " · " + _("filter: {conditions}", conditions=where)
            print_result(summary(result.axes, basis, result.notices, _))
        if shown.view.colour:
            print_remarks(_("When streaming, no chart is drawn and no groups are compared."))
        if arguments.out:
            with folder.replacing_exports(arguments.out, paths) as drafts:
                _write_streamed(result, drafts, _)
                check_unchanged()
            print_model_caution(result.axes, _)


def _streamed(paths: list[Path], arguments: Namespace, translator: Translator) -> Streamed:
    _ = translator
    options, chosen = read_options(arguments), settings(arguments)
    if arguments.scheduler:
        from pca_core.cluster import fit_cluster

        return fit_cluster(paths, options, chosen, arguments.scheduler)
    with progress_bar(_("Reading")) as progress:
        return fit_stream(paths, options, chosen, progress)


def _write_streamed(result: Streamed, out: Path, translator: Translator) -> None:
    _, axes = translator, result.axes
    loadings = tables.by_column(axes.loadings, axes, range(axes.exported), _)
    (out / "loadings.csv").write_bytes(csv_bytes(loadings))
    (out / "variance.csv").write_bytes(csv_bytes(tables.variance_table(axes, _)))
    (out / "model.json").write_bytes(fitted.dump_model(result.saved_model()).encode())
    with (out / "scores.csv").open("wb") as file, progress_bar(_("Scores")) as progress:
        for index, piece in enumerate(result.scores(progress)):
            file.write(csv_bytes(piece, continued=index > 0))
