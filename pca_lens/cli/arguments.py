"""The command's flags, and the `ReadOptions` and `Settings` that they build."""

import csv
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import msgspec

from pca_core.notices import N_, refusal
from pca_core.offers import recipe_changes
from pca_core.preparation import RECIPES, settings_for
from pca_core.settings import MISSING_POLICIES, NORMALIZATIONS, ROTATION_METHODS, Settings
from pca_core.tables import ROLES, ReadOptions, Role, Table
from pca_lens import __version__
from pca_lens.choices import Views
from pca_lens.choices.export import ExportView
from pca_lens.present.exports.pictures import FORMATS
from pca_lens.present.translator import LANGUAGES

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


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
    _axis_flags(fit)
    _reading_flags(fit)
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
    _reading_flags(project)

    for command in (fit, project):
        command.add_argument(
            "--lang", choices=LANGUAGES, default="en", help="language of the output"
        )
    return top


def _analysis_flags(command: ArgumentParser) -> None:
    """Each is named as its field of `Settings`, and is absent unless it is given."""
    flags = command.add_argument_group("analysis", argument_default=SUPPRESS)
    flags.add_argument(
        "--kind",
        choices=[name.replace(" ", "-") for name in RECIPES],
        help="a field's routine, which the other flags then change (default: what the file shows)",
    )
    flags.add_argument(
        "--standardize",
        action=BooleanOptionalAction,
        help="give every column the same weight (default)",
    )
    flags.add_argument(
        "--missing",
        choices=MISSING_POLICIES,
        help="what to do about missing values (default: auto)",
    )
    flags.add_argument(
        "--leave-out",
        dest="left_out_rows",
        type=lambda row: int(row) - 1,
        action="append",
        metavar="ROW",
        help="leave out this row of the table, counted from 1 (repeatable)",
    )
    flags.add_argument(
        "--set-aside",
        dest="left_out_columns",
        action="append",
        metavar="COLUMN",
        help="show this column beside the axes without analysing it (repeatable)",
    )
    flags.add_argument(
        "--reverse",
        action="append",
        metavar="COLUMN",
        help="mirror an item on its scale (repeatable)",
    )
    flags.add_argument("--normalize", choices=NORMALIZATIONS, help="for each row")
    flags.add_argument(
        "--smooth", type=_filter, metavar="WIDTH,ORDER,DERIVATIVE", help="Savitzky-Golay"
    )
    flags.add_argument(
        "--log",
        nargs="?",
        const=True,
        action="append",
        metavar="COLUMN",
        help="take the logarithm of this column (repeatable), or of all",
    )
    flags.add_argument("--log-offset", type=float, metavar="C", help="with --log: log(x + C)")
    flags.add_argument(
        "--replace-zeros",
        action=BooleanOptionalAction,
        help="by half the least value above zero in their column",
    )
    flags.add_argument("--top", type=int, metavar="N", help="analyse the N most variable columns")
    flags.add_argument(
        "--pareto", action="store_true", help="Pareto scaling instead of standardizing"
    )
    flags.add_argument(
        "--categories",
        action="store_true",
        help="analyse every column of groups that has no --role",
    )


def _axis_flags(command: ArgumentParser) -> None:
    flags = command.add_argument_group("axes", argument_default=SUPPRESS)
    flags.add_argument(
        "--variance",
        type=float,
        metavar="SHARE",
        help="variance to keep, above 0 and up to 1 (default: 0.9)",
    )
    flags.add_argument(
        "--keep",
        type=lambda text: int(text) if text.isdecimal() else text,
        metavar="N|kaiser|noise",
        help="instead of --variance: a number, eigenvalues above the mean, or those above noise",
    )
    flags.add_argument("--rotate", choices=ROTATION_METHODS, help="rotate the kept components")
    flags.add_argument(
        "--flip",
        dest="flipped_axes",
        type=int,
        action="append",
        metavar="AXIS",
        help="point this axis, counted from 1, the other way (repeatable)",
    )


def _view_flags(command: ArgumentParser) -> None:
    """Each is named as its field of `View` or `ExportView`, and is absent unless it is given."""
    flags = command.add_argument_group("groups and figures", argument_default=SUPPRESS)
    flags.add_argument("--colour", metavar="COLUMN", help="colour by it, and compare its groups")
    flags.add_argument("--shape", metavar="COLUMN", help="give its groups their own markers")
    flags.add_argument(
        "--clusters", type=int, metavar="N", help="Ward's clusters, on the kept components"
    )
    flags.add_argument(
        "--style", type=Path, metavar="FILE", help="a style.json, which the other flags change"
    )
    flags.add_argument("--width", type=float, metavar="MM", help="of a figure (default: 140)")
    flags.add_argument("--font-size", type=float, metavar="POINTS", help="(default: 7)")
    flags.add_argument("--dpi", type=int, help="of PNG and TIFF (default: 600)")
    for name, meaning in {
        "greyscale": "figures without colour",
        "grid": "grid lines in figures",
        "legend": "legends in figures (default)",
        "distances": "T², Q and cos² in table-with-scores.csv",
    }.items():
        flags.add_argument(f"--{name}", action=BooleanOptionalAction, help=meaning)
    flags.add_argument(
        "--format",
        dest="formats",
        choices=FORMATS,
        action="append",
        default=[],
        help="of figures (repeatable; default: svg and png)",
    )


def _filter(text: str) -> tuple[int, ...]:
    parts = text.split(",")
    if len(parts) != 3 or not all(part.strip().isdecimal() for part in parts):
        raise ArgumentTypeError("write three whole numbers, such as 11,2,1")
    return tuple(map(int, parts))


def _reading_flags(command: ArgumentParser) -> None:
    flags = command.add_argument_group("reading (each is guessed unless given)")
    flags.add_argument(
        "--separator",
        type=lambda text: SEPARATOR_NAMES.get(text, text),
        help="one character, or tab, or space",
    )
    flags.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="a point or a comma")
    flags.add_argument("--header-row", type=int, metavar="LINE", help="from 1; 0 for no header")
    flags.add_argument("--encoding", help="such as utf-8 or cp1258")
    flags.add_argument("--sheet", metavar="NAME", help="the workbook's sheet")
    flags.add_argument(
        "--transpose", action=BooleanOptionalAction, help="the variables are in rows"
    )
    flags.add_argument(
        "--long",
        type=_three_columns,
        metavar="NAME,VARIABLE,VALUE",
        help="the columns of a table that has one value in each row",
    )
    flags.add_argument(
        "--skip-hidden", action="store_true", help="leave out a sheet's hidden rows and columns"
    )
    flags.add_argument(
        "--role",
        type=_role,
        action="append",
        default=[],
        metavar="COLUMN=ROLE",
        help=f"one of {', '.join(ROLES)} (repeatable)",
    )
    flags.add_argument(
        "--keep-codes", action="store_true", help="read -999 and its like as numbers"
    )
    flags.add_argument(
        "--totals",
        choices=("grand", "all", "none"),
        default=ReadOptions().totals,
        help="which total rows to leave out (default: %(default)s)",
    )
    flags.add_argument(
        "--without-rule",
        action="append",
        default=[],
        metavar="RULE",
        help="undo one of the reader's decisions (repeatable)",
    )


def _three_columns(text: str) -> tuple[str, ...]:
    names = tuple(next(csv.reader([text], skipinitialspace=True), ()))
    if len(names) != 3:
        raise ArgumentTypeError("write three names, and quote one that holds a comma")
    return names


def _role(text: str) -> tuple[str, Role]:
    column, equals, role = text.rpartition("=")
    if not equals or role not in ROLES:
        raise ArgumentTypeError(f"write COLUMN=ROLE, with one of {', '.join(ROLES)}")
    return column, role


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        separator=arguments.separator,
        decimal=arguments.decimal,
        header_row=arguments.header_row,
        encoding=arguments.encoding,
        sheet=arguments.sheet,
        transpose=arguments.transpose,
        long=arguments.long,
        skip_hidden=arguments.skip_hidden,
        roles=dict(arguments.role),
        missing_codes=not arguments.keep_codes,
        totals=arguments.totals,
        without_rules=tuple(arguments.without_rule),
    )


def view(arguments: Namespace) -> Views:
    start = Views()
    if "style" in arguments:
        try:
            start = Views.from_flat(msgspec.json.decode(arguments.style.read_bytes(), type=dict))
        except msgspec.MsgspecError as error:
            text = N_("{path} is not a style file. Choose a style.json that was exported.")
            raise refusal("not_a_style", text, path=str(arguments.style)) from error
    export = replace(start.export, **_given(arguments, start.export))
    named = {
        it: getattr(arguments, it) for it in ("colour", "shape", "clusters") if it in arguments
    }
    return start.changed(export=export, **named)


def _given(arguments: Namespace, choices: Settings | ExportView) -> dict[str, Any]:
    return {it.name: getattr(arguments, it.name) for it in fields(choices) if it.name in arguments}


def settings(arguments: Namespace, table: Table | None = None) -> Settings:
    """The flags change the routine that was asked for, or else the `table`'s own settings.

    Whoever names a step has a routine of their own, and so starts from the defaults.
    """
    own = settings_for(table.schema) if table else Settings()
    given = _given(arguments, own)
    if "log" in given:
        given["log"] = True in given["log"] or tuple(given["log"])
    if "variance" in given:
        given.setdefault("keep", None)
    if "kind" in arguments:
        kind, chosen = arguments.kind.replace("-", " "), given.pop("left_out_columns", ())
        start = Settings(left_out_columns=chosen)
        changes = recipe_changes(kind, table, start) if table else RECIPES[kind].changes
        own = replace(start, **changes)
    elif given.keys() & {"normalize", "smooth", "log", "pareto"}:
        own = Settings()
    return replace(own, **given)
