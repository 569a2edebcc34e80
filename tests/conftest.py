import os
import shutil
import sys
from unittest import mock

import pytest
from streamlit.testing.v1.local_script_runner import LocalScriptRunner

from scripts.browser import chromium_path


def needed(found, what):
    """Skips without an outside program, except in CI, where every test must run."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(scope="session")
def chromium_program():
    return needed(chromium_path(), "Chromium on the PATH, or named in CHROMIUM")


@pytest.fixture(scope="session")
def rscript():
    return needed(shutil.which("Rscript"), "R")


@pytest.fixture(scope="session")
def nginx():
    return needed(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")


@pytest.fixture(scope="session")
def postgres_server():
    url = os.environ.get("PCA_LENS_TEST_DATABASE_URL")
    return needed(url, "a PostgreSQL server named in PCA_LENS_TEST_DATABASE_URL")


@pytest.fixture(scope="session", autouse=True)
def _store_of_our_own(tmp_path_factory):
    """No test may touch the links that the developer has stored."""
    with pytest.MonkeyPatch.context() as patch:
        store = tmp_path_factory.mktemp("store") / "links.sqlite"
        patch.setenv("PCA_LENS_DATABASE_URL", f"sqlite:///{store}")
        yield


@pytest.fixture(scope="session", autouse=True)
def _main_module_restored():
    """AppTest would leave app.py as __main__, which any process spawned later would run."""
    run = LocalScriptRunner.run

    def restoring(*arguments, **options):
        main = sys.modules["__main__"]
        try:
            return run(*arguments, **options)
        finally:
            sys.modules["__main__"] = main

    with mock.patch.object(LocalScriptRunner, "run", restoring):
        yield
