"""Results to standard output; remarks and progress to standard error."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pca_core import fitted
from pca_core.axes import Axes
from pca_core.progress import Progress
from pca_lens.present.escape import for_terminal
from pca_lens.present.translator import Translator


def print_model_caution(axes: Axes, translator: Translator) -> None:
    print_remarks(translator.say(fitted.privacy_notice(axes.model.rows, axes.exported)))


def print_result(result: str) -> None:
    """Print the result. A closed pipe, as after `head`, must not stop the files being written."""
    try:
        print(result, flush=True)
    except BrokenPipeError:
        silence_output()


def silence_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_remarks(*lines: str) -> None:
    print(for_terminal("\n".join(lines)), file=sys.stderr)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """Show a progress bar on standard error, if that is a terminal."""
    from tqdm import tqdm

    shape = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(desc=title, total=1.0, bar_format=shape, disable=None, leave=False) as bar:
        yield lambda fraction: bar.update(min(fraction, 1.0) - bar.n)
