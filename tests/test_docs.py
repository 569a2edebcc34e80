"""The manual is current: its examples run, its tables match the code, its links lead somewhere."""

import re
import shlex
import shutil

import pytest

from pca_lens.cli import main
from scripts import manual
from scripts.browser import ROOT

PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def commands(page):
    """Those on the samples; the others stand for a reader's own files."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [line for line in lines if line.startswith("pca-lens ") and " data/" in line]


def each(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


@pytest.fixture
def _in_a_clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@each(page for page in PAGES if blocks(page, "python"))
@pytest.mark.usefixtures("_in_a_clone")
def test_python_examples_run(page):
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {})


@each(filter(commands, PAGES))
@pytest.mark.usefixtures("_in_a_clone")
def test_command_examples_succeed(page):
    for line in commands(page):
        assert main(shlex.split(line, comments=True)[1:]) == 0, line


@each(PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{target}#{anchor}"


@each(manual.PAGES)
def test_generated_tables_are_current(page):
    text = page.read_text("utf-8")
    assert text == manual.regenerated(text), "Run `make manual`."


def whole_manual():
    return "\n".join(page.read_text("utf-8") for page in manual.PAGES)


def test_every_generated_table_has_one_place():
    marked = [region[2] for region in manual.REGION.finditer(whole_manual())]
    assert sorted(marked) == sorted(manual.tables())


@pytest.mark.parametrize("command", ["", "fit", "project"])
def test_every_flag_is_in_the_manual(command, capsys):
    with pytest.raises(SystemExit):
        main([*command.split(), "--help"])

    def flags(text):
        return set(re.findall(r"--(?:no-)?([a-z][a-z-]*)", text))

    offered = flags(capsys.readouterr().out)
    assert "help" in offered
    assert offered <= flags(whole_manual())


def test_the_files_that_the_architecture_names_exist():
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    named = re.findall(r"`([\w/]+(?:\.py|\.js|/))`", text)
    assert named
    for name in named:
        folders = ("pca_core", "pca_lens", "tests")
        places = (path for folder in folders for path in (ROOT / folder).rglob(name.rstrip("/")))
        assert (ROOT / name).exists() or any(places), name
