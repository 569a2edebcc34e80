"""The explorer as its browser would hold it, for tests that have none."""

import html
import json
import re

import numpy as np

from pca_lens.web.reports import Change, Report, catch_up


def unpacked(data):
    """The index and the parts in a bundle, read without the code that wrote it."""
    length = int.from_bytes(data[:4], "little")
    content = json.loads(data[4 : 4 + length])
    for path, kind, offset, count in content["arrays"]:
        holder = content["parts"]
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = np.frombuffer(data, kind, count, 4 + length + offset)
    return content["index"], content["parts"]


def text_of(markup):
    return html.unescape(" ".join(re.sub(r"<[^>]*>", " ", markup).split()))


class Screen:
    """Picks from the parts as scene.js does. `choices` are ones that the server has not heard."""

    def __init__(self, bundles, **choices):
        self.index, self.parts = None, {}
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

    def axis(self, number):
        return self.parts[f"{self.kept['axes']}|{number}"]

    def scores(self, number):
        return self.axis(number)["scores"].astype(float) * self.axis(number)["unit"]

    def plane(self, x, y):
        return self.parts[f"{self.kept['planes']}|{x},{y}|"]

    def colour(self, column):
        return self.parts[f"{self.fit['rows']}|colour|{column}"]


def screen(app, **choices):
    sent = [element.proto for element in app.get("bidi_component")]
    return Screen([proto.bytes for proto in sent if proto.bytes], **choices)


def headline(app):
    return screen(app).headline


def tell(app, name, value=None):
    """Reports a control's new value, or a press of a button, and reruns."""
    visit = app.session_state["visit"]
    change = Change(
        visit.last_heard + 1, str(visit.table_key), name, {} if value is None else value
    )
    catch_up(visit, Report(changes=(change,)))
    assert not app.run().exception
    return app
