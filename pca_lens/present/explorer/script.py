"""The explorer's modules joined into one script, since an inline one cannot import its siblings."""

import re
from functools import cache
from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";\n', re.MULTILINE)
_NAMED_EXPORT = re.compile(r"^export (?!default)", re.MULTILINE)


@cache
def script(entry: str) -> str:
    """Return the module of this name, after all that it imports."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (ASSETS / f"{name}.js").read_text("utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in sources:
                add(imported)
        sources[name] = _NAMED_EXPORT.sub("", _IMPORT.sub("", source))

    add(entry)
    return "\n".join(sources.values())


@cache
def stylesheet() -> str:
    return (ASSETS / "explorer.css").read_text("utf-8")
