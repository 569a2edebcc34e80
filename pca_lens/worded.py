"""Text that brings its own translations."""

from collections.abc import Mapping


class Worded(str):
    """The English of a sentence that another run of the app wrote, as a link's notes are.

    It is shown as plain text, like a person's own, but in the reader's language.
    """

    by_language: Mapping[str, str]

    @classmethod
    def of(cls, by_language: Mapping[str, str]) -> "Worded":
        worded = cls(by_language.get("en", ""))
        worded.by_language = by_language
        return worded
