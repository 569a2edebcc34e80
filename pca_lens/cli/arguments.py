"""The command's flags, and the `ReadOptions` and `Settings` that they build."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

import msgspec

from pca_core.notices import N_, refusal
from pca_core.offers import recipe_changes
from pca_core.preparation import RECIPES, settings_for
from pca_core.settings import Settings
from pca_core.tables import ReadOptions, Table
from pca_lens import __version__
from pca_lens.choices import View, Views
from pca_lens.choices.export import FORMATS, ExportView
from pca_lens.cli.flags import add_flags, given
from pca_lens.present.translator import LANGUAGES

READING = "reading (each is guessed unless given)"


def parser() -> ArgumentParser:
    top = ArgumentParser(
        "pca-lens", description="With no command, starts the app on this computer."
    )
    top.add_argument("--version", action="version", version=__version__)
    top.add_argument("--port", type=int, help="the app's port")
    top.add_argument("--no-browser", action="store_true", help="start the app without opening it")
    commands = top.add_subparsers(dest="command")

    fit = commands.add_parser("fit", help="analyse a table")
    fit.add_argument("files", nargs="+", metavar="FILE", help="a table, or several parts of one")
    fit.add_argument("--samples", type=Path, metavar="FILE", help="a table that describes the rows")
    _analysis_flags(fit)
    add_flags(fit, READING, ReadOptions)
    output = fit.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print the result as JSON")
    output.add_argument("--out", type=Path, metavar="DIR", help="write every export to this folder")
    _view_flags(fit)
    big = fit.add_argument_group("big files")
    big.add_argument("--stream", action="store_true", help="read in pieces, whatever the size")
    big.add_argument("--scheduler", metavar="ADDRESS", help="read the parts on this Dask cluster")

    project = commands.add_parser("project", help="place new rows on a saved model's axes")
    project.add_argument("model", type=Path, metavar="MODEL", help="a model.json")
    project.add_argument("file", type=Path, metavar="FILE", help="the new rows")
    project.add_argument(
        "--out", type=Path, metavar="FILE", help="write the CSV here, not to stdout"
    )
    add_flags(project, READING, ReadOptions)

    for command in (fit, project):
        command.add_argument(
            "--lang", choices=LANGUAGES, default="en", help="language of the output"
        )
    return top


def _analysis_flags(command: ArgumentParser) -> None:
    add_flags(command, "analysis", Settings).add_argument(
        "--kind",
        choices=[name.replace(" ", "-") for name in RECIPES],
        help="A field's routine, which the other flags then change. Default: what the file shows.",
    )


def _view_flags(command: ArgumentParser) -> None:
    flags = add_flags(command, "groups and figures", View, ExportView)
    flags.add_argument(
        "--style", type=Path, metavar="FILE", help="A style.json, which the other flags change."
    )
    flags.add_argument(
        "--format",
        dest="formats",
        choices=FORMATS,
        action="append",
        default=[],
        help="The figures' format. Repeatable. Default: svg and png.",
    )


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(**given(arguments, ReadOptions))


def view(arguments: Namespace) -> Views:
    start = Views()
    if "style" in arguments:
        try:
            start = Views.from_flat(msgspec.json.decode(arguments.style.read_bytes(), type=dict))
        except msgspec.MsgspecError as error:
            text = N_("{path} is not a style file. Choose a style.json that was exported.")
            raise refusal("not_a_style", text, path=str(arguments.style)) from error
    export = replace(start.export, **given(arguments, ExportView))
    return start.changed(export=export, **given(arguments, View))


def settings(arguments: Namespace, table: Table | None = None) -> Settings:
    """Return the routine that was asked for, or else the `table`'s own, changed by the flags.

    Whoever names a step has a routine of their own, and so starts from the defaults.
    """
    own = settings_for(table.schema) if table else Settings()
    flags = given(arguments, Settings)
    if "variance" in flags:
        flags.setdefault("keep", None)
    if "kind" in arguments:
        kind, chosen = arguments.kind.replace("-", " "), flags.pop("left_out_columns", ())
        start = Settings(left_out_columns=chosen)
        changes = recipe_changes(kind, table, start) if table else RECIPES[kind].changes
        own = replace(start, weights=own.weights, **changes)
    elif flags.keys() & {"normalize", "smooth", "log", "pareto"}:
        own = Settings(weights=own.weights)
    return replace(own, **flags)
