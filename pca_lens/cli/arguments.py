"""The command's flags, and the `ReadOptions` and `Settings` that they build."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from pca_core.settings import MISSING_POLICIES, Settings
from pca_core.tables import ROLES, ReadOptions, Role
from pca_lens import __version__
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
    _analysis_flags(fit)
    _reading_flags(fit)
    output = fit.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print the result as JSON")
    output.add_argument("--out", type=Path, metavar="DIR", help="write every export to this folder")
    output.add_argument("--colour", metavar="COLUMN", help="what the charts are coloured by")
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
    flags, default = command.add_argument_group("analysis"), Settings()
    flags.add_argument("--no-standardize", action="store_true", help="keep the columns' own units")
    flags.add_argument(
        "--variance",
        type=float,
        default=default.variance,
        metavar="SHARE",
        help="variance to keep, above 0 and up to 1 (default: %(default)s)",
    )
    flags.add_argument(
        "--missing",
        choices=MISSING_POLICIES,
        default=default.missing,
        help="what to do about missing values (default: %(default)s)",
    )
    flags.add_argument(
        "--log",
        nargs="?",
        action="append",
        default=[],
        metavar="COLUMN",
        help="take the logarithm of this column (repeatable), or of all",
    )
    flags.add_argument(
        "--leave-out",
        type=int,
        action="append",
        default=[],
        metavar="ROW",
        help="leave out this row of the table, counted from 1 (repeatable)",
    )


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
    flags.add_argument("--transpose", action="store_true", help="the variables are in rows")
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
        roles=dict(arguments.role),
        missing_codes=not arguments.keep_codes,
        totals=arguments.totals,
    )


def settings(arguments: Namespace) -> Settings:
    return Settings(
        standardize=not arguments.no_standardize,
        variance=arguments.variance,
        missing=arguments.missing,
        log=None in arguments.log or tuple(arguments.log),
        left_out_rows=tuple(row - 1 for row in arguments.leave_out),
    )
