"""Text that brings its own translations."""

from collections.abc import Mapping


class MultilingualText(str):
    """A finished sentence with its translations, as a link's notes are. The string is English.

    It is shown as plain text, like a person's own, but in the reader's language.
    """

    by_language: Mapping[str, str]

    @classmethod
    def of(cls, by_language: Mapping[str, str]) -> "MultilingualText":
        text = cls(by_language.get("en", ""))
        text.by_language = by_language
        return text
