"""Rewrite the manual's tables of rules, settings and flags from the code."""

import re
from pathlib import Path

from pca_core.settings import Settings
from pca_core.tables import ReadOptions, all_rules
from pca_lens.choices import View
from pca_lens.choices.export import ExportView
from pca_lens.cli.flags import manual_table

PAGES = sorted((Path(__file__).resolve().parent.parent / "docs").glob("*.md"))
REGION = re.compile(r"(<!-- generated: (.+?) -->\n).*?(<!-- end -->)", re.S)


def tables() -> dict[str, str]:
    """Return each table as Markdown, under the name that marks its region in a page."""
    found = {
        "Settings": manual_table(Settings),
        "ReadOptions": manual_table(ReadOptions),
        "views": manual_table(View, ExportView),
    }
    for stage, rules in all_rules().items():
        rows = [f"| `{rule.name}` | {rule.description} |" for rule in rules]
        found[stage] = "\n".join(["| rule | meaning |", "|---|---|", *rows])
    return found


def regenerated(text: str) -> str:
    """Return a page's text with today's table in each marked region."""
    current = tables()
    return REGION.sub(lambda region: f"{region[1]}{current[region[2]]}\n{region[3]}", text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(regenerated(page.read_text("utf-8")), "utf-8", newline="\n")
