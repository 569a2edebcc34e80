import ast
import string

import pytest

from pca_core.notices import Share
from pca_lens.present import sentences
from pca_lens.present.samples import SAMPLES
from pca_lens.present.translator import LANGUAGES, Translator, best_language
from scripts.catalogue import extracted, read_catalogue, source_files
from tests.lens.tables import sample

TRANSLATED = [language for language in LANGUAGES if language != "en"]
TEXT_CALLS = {
    "button", "caption", "error", "expander", "header", "info", "markdown", "multiselect",
    "popover", "selectbox", "spinner", "title", "toast", "toggle", "warning", "card",
}  # fmt: skip


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    return {field for _, field, _, _ in string.Formatter().parse(text) if field is not None}


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_is_translated_with_its_own_placeholders(language):
    catalogue, wrong = read_catalogue(language), []
    for message in filter(lambda message: message.id, extracted()):
        english, found = forms(message.id), catalogue.get(message.id)
        translations = forms(found.string) if found and not found.fuzzy else [""]
        if not all(
            text and placeholders(text) == placeholders(english[-1]) for text in translations
        ):
            wrong.append(english[0])
    assert wrong == []


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_catalogue_holds_nothing_unused(language):
    source = extracted()
    assert [m.id for m in read_catalogue(language) if m.id and not source.get(m.id)] == []


def test_no_text_escapes_extraction():
    """Neither inside an f-string, which Babel skips, nor handed to Streamlit unmarked."""
    source, escaped = extracted(), []
    for path in source_files():
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and call.args and isinstance(call.args[0], ast.Constant):
                name = getattr(call.func, "attr", getattr(call.func, "id", ""))
                text = call.args[0].value
                is_logged = ast.unparse(call.func).startswith("_log.")
                unmarked = name in TEXT_CALLS and text not in (None, "&nbsp;") and not is_logged
                if unmarked or (name in ("_", "translator") and not source.get(text)):
                    escaped.append((path.name, text))
    assert escaped == []


@pytest.mark.parametrize("key", SAMPLES)
def test_every_sample_column_can_be_translated(key):
    words = {name for name in sample(key).table.roles if name[0].islower()}
    assert words <= set(SAMPLES[key].names)


def test_vietnamese_has_decimal_commas_and_the_usual_terms():
    translator = Translator("vi")
    assert translator.number(Share(0.582)) == "58,2%"
    assert translator.number(1234567) == "1.234.567"
    assert translator.formatted(-0.0001, ".2f") == "0,00"
    said = sentences.headline(sample("apartments").axes, translator)
    assert all(words in said for words in ("98,0%", "thành phần", "phương sai"))


def test_only_a_samples_own_names_are_translated():
    assert Translator("vi", frozenset({"rooms"})).name("rooms") == "số phòng"
    assert Translator("vi").name("rooms") == "rooms"


def test_a_level_is_named_in_the_language_of_its_column():
    translator = Translator("vi", frozenset(SAMPLES["penguins"].names))
    assert translator.name("species: Adelie") == "loài: Adelie"
    assert translator.name("sex: female") == "giới tính: " + translator.name("female")
    assert translator.name("parent: female") == "parent: female"
    assert Translator("vi").name("sex: female") == "sex: female"


@pytest.mark.parametrize(
    ("wishes", "language"),
    [((None, "vi-VN"), "vi"), (("en", "vi"), "en"), ((None, "fr-FR"), "en"), ((None, None), "en")],
)
def test_a_choice_comes_before_the_browser(wishes, language):
    assert best_language(*wishes) == language
