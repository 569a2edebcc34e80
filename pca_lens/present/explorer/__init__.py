"""The live picture: Python builds a scene, and the scripts in assets/ pick from it and draw."""

from pca_lens.present.explorer.answers import Question, answer_to
from pca_lens.present.explorer.bundle import Parts, bundles, pack
from pca_lens.present.explorer.fit import TARGETS, remedy_key
from pca_lens.present.explorer.index import LIVE_SETTINGS, MANY_COLUMNS, changes_for, index_of
from pca_lens.present.explorer.scene import Controls, Scene, SceneSpec, rule_of
from pca_lens.present.explorer.script import script, stylesheet

__all__ = [
    "LIVE_SETTINGS",
    "MANY_COLUMNS",
    "TARGETS",
    "Controls",
    "Parts",
    "Question",
    "Scene",
    "SceneSpec",
    "answer_to",
    "bundles",
    "changes_for",
    "index_of",
    "pack",
    "remedy_key",
    "rule_of",
    "script",
    "stylesheet",
]
