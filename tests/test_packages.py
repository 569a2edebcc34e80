"""What import-linter cannot say: a package of the library is used through its __init__."""

import ast

from scripts.browser import ROOT

# These load Numba, which importing their package must not.
LOADED_LATE = {"pca_core.fitting.shuffling", "pca_core.jacobi.compiled", "pca_core.jacobi.kernels"}


def reaches_inside(path):
    home = ".".join(path.relative_to(ROOT).parent.parts) + "."
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("pca_core."):
            package = node.module.rpartition(".")[0]
            inside = package != "pca_core" and not home.startswith(package + ".")
            if inside and node.module not in LOADED_LATE:
                yield f"{path.relative_to(ROOT)}: {node.module}"


def test_packages_are_used_through_their_init():
    paths = [path for it in ("pages", "pca_core", "pca_lens") for path in (ROOT / it).rglob("*.py")]
    assert len(paths) > 100
    assert [found for path in paths for found in reaches_inside(path)] == []
