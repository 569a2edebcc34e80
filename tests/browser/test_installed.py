"""The package, installed away from the checkout."""

import json
import os
import subprocess
import sys
import sysconfig

import psutil
import pytest
from playwright.sync_api import expect

from scripts.browser import ROOT, free_port, listening
from tests.browser.actions import heading


def wheel(folder):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    return str(next(folder.glob("*.whl")))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_command_and_the_app_work_when_installed(source, tmp_path, visit):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    subprocess.run([*install, "--target", site, source(tmp_path)], check=True, capture_output=True)
    assert {path.name for path in site.glob("*") if "-" not in path.name} == {
        "bin",
        "pca_core",
        "pca_lens",
    }

    # -S leaves out .pth files, through which an editable install would lead to the checkout.
    command = [sys.executable, "-S", str(site / "bin" / "pca-lens")]
    env = {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    fit = [*command, "fit", site / "pca_lens/bundle/data/apartments.csv", "--json"]
    printed = subprocess.check_output(fit, cwd=tmp_path, env=os.environ | env)
    assert json.loads(printed)["explained"][0] == pytest.approx(0.582, abs=5e-4)

    port = free_port()
    with listening([*command, "--no-browser", "--port", str(port)], port, env, tmp_path) as app:
        sockets = psutil.Process(app.process.pid).net_connections()
        assert {found.laddr.ip for found in sockets if found.status == "LISTEN"} == {"127.0.0.1"}
        page = visit(f"{app.url}/?lang=vi")
        expect(heading(page)).to_contain_text("98,0% phương sai")
        expect(page.get_by_role("slider")).to_have_value("90")
        # Our theme's text colour shows that config.toml came along.
        expect(heading(page)).to_have_css("color", "rgb(11, 18, 32)")
