"""Words and numbers in a person's language, made safe for the medium they go into."""

import gettext
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol, get_group_symbol

from pca_core.notices import NAMES_LISTED, Notice, Phrase, Phrasing, Template
from pca_lens.multilingual import MultilingualText
from pca_lens.present.escape import for_markdown, for_plotly

CATALOGUES = Path(__file__).parent / "locale"
LANGUAGES = ("en", *sorted(path.stem for path in CATALOGUES.glob("*.po")))


def language_name(language: str) -> str:
    return str(Locale(language).display_name)


def best_language(*preferences: str | None) -> str:
    """The first preferred language that we have; one may carry a region, as in vi-VN."""
    codes = (
        preference.replace("_", "-").partition("-")[0].lower()
        for preference in preferences
        if preference
    )
    return next((code for code in codes if code in LANGUAGES), "en")


@cache
def _translations(language: str) -> gettext.NullTranslations:
    """Compile a language's catalogue on first use, so that a bare clone needs no build step."""
    if language == "en":
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    with (CATALOGUES / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


@cache
def _marks(language: str) -> str:
    return get_decimal_symbol(language) + get_group_symbol(language)


@dataclass(frozen=True)
class Translator(Phrasing):
    """Translates and fills templates. Call it like gettext's `_`, with values as keywords."""

    language: str = "en"
    our_names: frozenset[str] = frozenset()
    """Column names that are ours to translate: the sample's, and those that we add."""
    escape: Callable[[str], str] = str
    names_listed: int = NAMES_LISTED

    def listing_up_to(self, count: int) -> "Translator":
        return replace(self, names_listed=count)

    def also_naming(self, names: Iterable[str]) -> "Translator":
        return replace(self, our_names=self.our_names.union(names))

    @property
    def markdown(self) -> "Translator":
        return replace(self, escape=for_markdown)

    @property
    def plotly(self) -> "Translator":
        return replace(self, escape=for_plotly)

    @property
    def plain(self) -> "Translator":
        return replace(self, escape=str)

    @property
    def marks(self) -> str:
        """The decimal mark, then the thousands mark."""
        return _marks(self.language)

    def wording(self, template: Template, count: object) -> str:
        catalogue = _translations(self.language)
        if isinstance(template, str):
            return catalogue.gettext(template)
        return catalogue.ngettext(*template, int(str(count)))

    def name(self, text: str) -> str:
        if isinstance(text, MultilingualText):
            return self.escape(text.by_language.get(self.language, text))
        if text in self.our_names:
            return self.escape(self.wording(text, None))
        if self.our_names:
            # A category's level, as in "sex: female".
            column, colon, level = text.partition(": ")
            if column in self.our_names:
                return self.name(column) + self.escape(colon) + self.name(level)
        return self.escape(text)

    def number(self, number: float) -> str:
        return self._localized(super().number(number))

    def formatted(self, number: float, spec: str) -> str:
        """A number by Python's format spec, never as a negative zero."""
        sign, rest = ("+", spec[1:]) if spec.startswith("+") else ("", spec)
        return self._localized(format(number, f"{sign}z{rest}"))

    def say(self, message: Notice | Phrase) -> str:
        return self(message.template, **message.values)

    def _localized(self, english: str) -> str:
        return english.translate(str.maketrans(".,", self.marks))
