"""Bring the translation catalogues up to date with the source. Name a language to start one."""

import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from pca_lens.present.translator import CATALOGUES

ROOT = Path(__file__).resolve().parent.parent
TEMPLATES = ROOT / "pca_lens" / "present" / "explorer" / "templates"
KEYWORDS = {"_": None, "N_": None, "Nn_": (1, 2)}


def source_files() -> Iterator[Path]:
    for folder in ("pages", "pca_lens", "pca_core"):
        yield from sorted((ROOT / folder).rglob("*.py"))


def extracted() -> Catalog:
    template = Catalog()
    for path in (*source_files(), *sorted(TEMPLATES.glob("*.jinja"))):
        method = "python" if path.suffix == ".py" else "jinja2"
        for line, message, *_rest in extract_from_file(method, path, KEYWORDS):
            if message:
                template.add(message, locations=[(path.relative_to(ROOT).as_posix(), line)])
    return template


def read_catalogue(language: str) -> Catalog:
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return read_po(file)


def main(new_languages: list[str]) -> None:
    template = extracted()
    catalogues = {path.stem: read_catalogue(path.stem) for path in CATALOGUES.glob("*.po")}
    for language in new_languages:
        catalogues.setdefault(language, Catalog(language, project="PCA Lens", fuzzy=False))
    for language, catalogue in catalogues.items():
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with (CATALOGUES / f"{language}.po").open("wb") as file:
            write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
        missing = sum(1 for message in catalogue if message.id and not any(message.string or ()))
        print(f"{language}: {len(catalogue)} messages, {missing} to translate")


if __name__ == "__main__":
    main(sys.argv[1:])
