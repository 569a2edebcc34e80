"""The pca-lens command."""

import io
import sys
from collections.abc import Sequence

from pca_core.notices import InputError
from pca_lens.cli import commands
from pca_lens.cli.arguments import parser
from pca_lens.cli.remedies import with_remedy
from pca_lens.cli.terminal import silence_output
from pca_lens.paths import APP_ROOT
from pca_lens.present.escape import for_terminal
from pca_lens.present.translator import Translator

INTERRUPTED = 130
"""What a shell reports after Ctrl-C."""


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    if arguments.command is None:
        return _start_app(arguments.port, arguments.no_browser)
    _ = Translator(arguments.lang)
    # A console that cannot show a column's name must not stop the result.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        (commands.fit if arguments.command == "fit" else commands.project)(arguments, _)
    except InputError as error:
        print(for_terminal(with_remedy(error.notice, _)), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(_("Stopped. No file was left half written."), file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Whoever read the output has had enough, as `head` does.
        silence_output()
    except OSError as error:
        reason, path = error.strerror or str(error), str(error.filename)
        message = _("Cannot use {path}: {reason}.", path=path, reason=reason)
        if error.filename is None:
            message = _("Could not finish: {reason}.", reason=reason)
        print(for_terminal(message), file=sys.stderr)
        return 1
    return 0


def _start_app(port: int | None, no_browser: bool) -> int:
    from streamlit.web.cli import main as streamlit

    flags = ["--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false"]
    if port is not None:
        flags += ["--server.port", str(port)]
    if no_browser:
        flags += ["--server.headless", "true"]
    streamlit(["run", str(APP_ROOT / "app.py"), *flags], prog_name="streamlit")
    return 0
