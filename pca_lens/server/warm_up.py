"""Gets the compiled solver ready before anyone's table needs it."""

import os
import subprocess
import sys

import numpy as np

from pca_lens.paths import APP_ROOT
from pca_lens.server.memory import BUDGET, skip_in_collections

SIDES = (20, 400)
"""The larger is also rotated in single precision, which is compiled apart."""
SPARE_BYTES = 2**30
"""Loading Numba takes 110 MB and a third of a second. A small host would rather wait."""


def warm_up() -> None:
    """Fill Numba's cache in another process, so that no page waits for this one, and load it."""
    for side in SIDES:
        command = [sys.executable, "-m", __name__, str(side)]
        subprocess.run(command, cwd=APP_ROOT, stdin=subprocess.DEVNULL, check=False)
        if BUDGET.has_room(SPARE_BYTES):
            _solve(side)
            skip_in_collections()


def _solve(side: int) -> None:
    from pca_core.jacobi.compiled import factor_eigh

    factor_eigh(np.eye(side))


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    _solve(int(sys.argv[1]))
