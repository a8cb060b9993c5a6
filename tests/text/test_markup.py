import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.text.markup import clean, strip_markup


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<b>Great</b> food<br />Bad wine", "Great food\nBad wine"),
        ('<a href="https://example.com/?a=1&b=2">tea</a>', "tea"),
        ("<P>One</P>", "\n\nOne\n\n"),
        ("fish &amp; chips, didn&#39;t, caf&eacute;&nbsp;bar", "fish & chips, didn't, café bar"),
        ("didn&amp;#39;t&lt;br&gt;", "didn't\n"),
        ("a<!-- note --><script>let b</script>", "a"),
    ],
)
def test_markup_is_hidden(text, shown):
    assert strip_markup(text) == shown


@pytest.mark.parametrize("text", ["I <3 it", "price < quality > size", "<rant>", "B&B; R&D;"])
def test_what_the_reviewer_wrote_stays(text):
    assert strip_markup(text) == text


PIECES = ["food", " ", "😀", "<b>", "</b>", "<br/>", "<p>", "&amp;", "&#233;", "&no;", "<", "\n"]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_each_character_points_at_its_source(text):
    cleaned = clean(text)
    assert len(cleaned.starts) == len(cleaned.ends) == len(cleaned.text)
    assert list(cleaned.starts) == sorted(cleaned.starts)
    for i, character in enumerate(cleaned.text):
        start, end = cleaned.original_range(i, i + 1)
        assert character in strip_markup(text[start:end])
