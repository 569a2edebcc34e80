import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It has no such signals.")

WRITER = """
import pathlib, signal, sys
from pca_lens.cli.folder import replacing_exports

number, before = getattr(signal, sys.argv[2]), getattr(signal, sys.argv[3])
signal.signal(number, before)
try:
    with replacing_exports(pathlib.Path(sys.argv[1]), []) as drafts:
        (drafts / "scores.csv").write_text("PC1")
        signal.raise_signal(number)
except KeyboardInterrupt:
    pass
assert signal.getsignal(number) == before
"""


@pytest.mark.parametrize(
    ("name", "before", "left"),
    [
        ("SIGTERM", "SIG_DFL", set()),
        ("SIGHUP", "SIG_DFL", set()),
        ("SIGHUP", "SIG_IGN", {"scores.csv", ".pca-lens.sha256"}),
    ],
)
def test_a_signal_leaves_no_drafts_and_nohup_is_obeyed(tmp_path, name, before, left):
    subprocess.run([sys.executable, "-c", WRITER, tmp_path, name, before], check=True)
    assert {path.name for path in tmp_path.iterdir()} == left
