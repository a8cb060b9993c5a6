import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.text.markup import clean
from spacy_absa.text.repair import repair


@pytest.mark.parametrize(
    ("text", "repaired"),
    [
        ("didnâ€™t like the cafÃ© ðŸ˜¡", "didn’t like the café 😡"),
        ("𝐁𝐚𝐝 ｆｏｏｄ, ﬁne ⓦine", "Bad food, fine wine"),
        ("ter\u00adri\u200bble", "terrible"),
        ("tasty.staff rude!never again.I left", "tasty. staff rude! never again. I left"),
        ("Food:4/5 Ambience- good", "Food : 4/5 Ambience - good"),
        ("[b]Bad[/b] [url=https://example.com]port[/url]", "Bad port"),
    ],
)
def test_damage_is_repaired(text, repaired):
    assert repair(clean(text)).text == repaired


@pytest.mark.parametrize(
    "text",
    ["naïve café", "Acme™ ½ price…", "see example.com or www.example.fr", "e.g. U.S.", "[x] Bad"],
)
def test_sound_text_stays(text):
    assert repair(clean(text)).text == text


PIECES = ["food", " ", ".", "𝐁", "Ã©", "<b>", "<p>", "&amp;", "\u200b", ":", "4/5"]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_a_word_leads_to_its_source_and_back(text):
    cleaned = repair(clean(text))
    assert len(cleaned.starts) == len(cleaned.ends) == len(cleaned.text)
    for i in (i for i, letter in enumerate(cleaned.text) if letter in "fd"):
        start, end = cleaned.original_range(i, i + 1)
        first, last = cleaned.cleaned_range(start, end)
        assert cleaned.text[i] in text[start:end] and first <= i < last
