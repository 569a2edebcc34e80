"""The explorer as its browser would hold it, for tests and benchmarks that have none."""

import html
import json
import re
from collections.abc import Iterable
from typing import Any

import numpy as np


def unpacked(data: bytes) -> tuple[Any, dict[str, Any]]:
    """The index and the parts in a bundle, read without the code that wrote it."""
    length = int.from_bytes(data[:4], "little")
    content = json.loads(data[4 : 4 + length])
    for path, kind, offset, count in content["arrays"]:
        holder = content["parts"]
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = np.frombuffer(data, kind, count, 4 + length + offset)
    return content["index"], content["parts"]


def text_of(markup: str) -> str:
    return html.unescape(" ".join(re.sub(r"<[^>]*>", " ", markup).split()))


class Screen:
    """Picks from the parts as scene.js does. `choices` are ones that the server has not heard."""

    def __init__(self, bundles: Iterable[bytes], **choices: Any) -> None:
        self.index: Any = None
        self.parts: dict[str, Any] = {}
        for index, parts in map(unpacked, bundles):
            self.index, self.parts = index or self.index, self.parts | parts
        self.choices = self.index["choices"] | choices
        self.stem = self.index["fits"][json.dumps(self.choices["standardize"])]
        self.fit = self.parts[f"{self.stem}|fit"]
        targets = self.fit["targets"]
        self.line = (
            self.fit["rule"] if self.choices["rule"] else targets[str(self.choices["target"])]
        )
        self.kept = self.parts[f"{self.stem}|kept|{self.line['kept']}"]
        self.headline, self.alerts = self.kept["headline"], text_of(self.fit["alerts"])
        self.rows = self.parts[f"{self.fit['rows']}|rows"]

    def axis(self, number: int) -> Any:
        return self.parts[f"{self.kept['axes']}|{number}"]

    def scores(self, number: int) -> Any:
        return self.axis(number)["scores"].astype(float) * self.axis(number)["unit"]

    def plane(self, x: int, y: int) -> Any:
        return self.parts[f"{self.kept['planes']}|{x},{y}|"]

    def colour(self, column: str) -> Any:
        return self.parts[f"{self.fit['rows']}|colour|{column}"]
