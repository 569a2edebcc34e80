import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pca_lens.present.escape import for_csv, for_markdown, for_plotly, for_terminal

SIGNS = st.text(alphabet="ab1 .*_`[]()!<>&#;~|$\\-+=:@/\n%{}đ", min_size=1, max_size=14)
SEEDED = settings(derandomize=True, deadline=None, max_examples=600)


@SEEDED
@given(SIGNS.filter(str.strip))
def test_markdown_renders_escaped_text_as_the_text_itself(text):
    tokens = MarkdownIt().enable(["strikethrough", "table"]).parse(for_markdown(text))
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    assert {child.type for child in tokens[1].children} == {"text"}
    shown = "".join(child.content for child in tokens[1].children)
    assert shown.replace("\u2060", "") == " ".join(text.split())


@pytest.mark.parametrize("trigger", [":smile", "://", "a@", "www.", "->", "--"])
def test_markdown_breaks_up_what_streamlit_would_replace(trigger):
    assert trigger not in for_markdown(f"x {trigger}b").replace("\\", "")


def test_ordinary_names_pass_through_markdown_untouched():
    assert for_markdown("Chiều cao_cm (kg/m²)") == "Chiều cao_cm (kg/m²)"


@SEEDED
@given(SIGNS)
def test_plotly_text_has_no_tag_field_or_formula_and_decodes_back(text):
    escaped = for_plotly(text)
    assert not set(escaped) & set("<>%$")
    assert html.unescape(escaped) == " ".join(text.split())


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\tx", " =1"])
def test_text_like_a_formula_is_guarded(text):
    assert for_csv(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-3.5", "+7", "-1e-05", "Hà Nội", "a=b"])
def test_numbers_and_ordinary_text_are_left_alone(text):
    assert for_csv(text) == text


def test_text_cannot_steer_a_terminal():
    assert for_terminal("a\x1b[2Jb\nc") == "a [2Jb\nc"
