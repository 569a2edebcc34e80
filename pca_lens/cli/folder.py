"""Writing results: whole or not at all, and never over a person's own file."""

import hashlib
import re
import signal
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pca_core.notices import N_, InputError, Nn_, refusal

RECORD = ".pca-lens.sha256"
"""Lists the files of the last run, as `sha256sum` would, so that they can be told from others."""
_RECORD_LINE = re.compile(r"^([0-9a-f]{64})  ([\w-]+\.\w+)$", re.MULTILINE)


def check_folder(folder: Path, names: Collection[str], inputs: Sequence[Path]) -> list[Path]:
    """Return the earlier exports. Refuse if a file of these `names` is not one of them."""
    if folder.exists() and not folder.is_dir():
        raise refusal("not_a_folder", N_("{path} is a file, not a folder."), path=str(folder))
    wanted = [folder / name for name in names]
    _protect(inputs, wanted)
    ours = [path for path in _earlier_exports(folder) if not _is_among(path, inputs)]
    taken = (path for path in wanted if path.exists() or path.is_symlink())
    if theirs := tuple(str(path) for path in taken if path not in ours):
        raise _not_ours(theirs)
    return ours


@contextmanager
def replacing_exports(folder: Path, inputs: Sequence[Path]) -> Iterator[Path]:
    """Yield an empty folder to fill. If that ends well, its files replace the earlier exports."""
    folder.mkdir(parents=True, exist_ok=True)
    with _drafts(folder, folder) as drafts:
        yield drafts
        made = sorted(drafts.iterdir())
        (drafts / RECORD).write_text(
            "".join(f"{_digest(path)}  {path.name}\n" for path in made), "utf-8"
        )
        # In this order, wherever it stops, the folder holds files of one run, all on record.
        for earlier in check_folder(folder, [path.name for path in made], inputs):
            earlier.unlink()
        for path in (drafts / RECORD, *made):
            path.replace(folder / path.name)


def replace_file(
    path: Path, content: bytes, inputs: Sequence[Path], is_ours: Callable[[bytes], bool]
) -> None:
    """Write a file in place of an earlier result, which `is_ours` knows by its first line."""
    _protect(inputs, [path])
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        path.write_bytes(content)
        return
    if path.exists():
        with path.open("rb") as file:
            if (first := file.readline()) and not is_ours(first):
                raise _not_ours((str(path),))
    with _drafts(path.resolve().parent, path) as drafts:
        (drafts / path.name).write_bytes(content)
        (drafts / path.name).replace(path.resolve())


@contextmanager
def unchanged(paths: Sequence[Path]) -> Iterator[Callable[[], None]]:
    """Yield a check that the files are as they were, and blame a failure on any change."""
    before = [_state(path) for path in paths]

    def check() -> None:
        for path, state in zip(paths, before, strict=True):
            if _state(path) != state:
                text = N_("{path} changed while it was being read. Try again once it is complete.")
                raise refusal("file_changed", text, path=str(path))

    try:
        yield check
    except Exception:
        check()
        raise


def _state(path: Path) -> tuple[int, ...]:
    with suppress(FileNotFoundError):
        found = path.stat()
        return found.st_size, found.st_mtime_ns, found.st_ino
    return ()


@contextmanager
def _drafts(folder: Path, target: Path) -> Iterator[Path]:
    """Yield a temporary folder on the disk of `target`, which is what any error then names."""
    try:
        with (
            _ending_as_on_ctrl_c(),
            tempfile.TemporaryDirectory(prefix=".pca-lens-", dir=folder) as drafts,
        ):
            yield Path(drafts)
    except OSError as error:
        if error.filename is None or ".pca-lens-" in str(error.filename):
            error.filename = str(target)
        raise


@contextmanager
def _ending_as_on_ctrl_c() -> Iterator[None]:
    """Treat `kill` and a closed terminal like Ctrl-C, so that no hidden drafts are left."""
    # Windows has no SIGHUP, and under `nohup` it stays ignored.
    known = (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))
    fatal = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _earlier_exports(folder: Path) -> list[Path]:
    """List the files of an earlier export, but for those that a person has edited since."""
    if not (folder / RECORD).is_file():
        return []
    lines = _RECORD_LINE.findall((folder / RECORD).read_text("utf-8", errors="replace"))
    listed = {folder / name: digest for digest, name in lines}
    return [path for path, digest in listed.items() if path.is_file() and _digest(path) == digest]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_among(path: Path, others: Sequence[Path]) -> bool:
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def _protect(inputs: Sequence[Path], outputs: Sequence[Path]) -> None:
    for output in outputs:
        if _is_among(output, inputs):
            template = N_("Writing {path} would overwrite the input. Choose another place.")
            raise refusal("would_overwrite", template, path=str(output))


def _not_ours(paths: tuple[str, ...]) -> InputError:
    template = Nn_(
        "Nothing was written: {paths} is not an untouched export of PCA Lens, and would be "
        "overwritten. Move it, or choose another place.",
        "Nothing was written: {paths} are not untouched exports of PCA Lens, and would be "
        "overwritten. Move them, or choose another place.",
    )
    return refusal("not_ours", template, count=len(paths), paths=paths)
