import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.text.cleaning import clean_review
from spacy_absa.text.surveys import is_placeholder


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        (" I do  not\xa0like\tit\u2009here ", "I do not like it here"),
        ("I do not\r\nrecommend it", "I do not recommend it"),
        ("I DO NOT \n RECOMMEND IT", "I DO NOT RECOMMEND IT"),
        ("I don’t<br><br>like it", "I don’t like it"),
        ("We waited\n20 minutes for\n$5 tea", "We waited 20 minutes for $5 tea"),
        ("Great food \r\nI loved it\n\n\nbad wine", "Great food\nI loved it\n\nbad wine"),
        ("The good things were\n- food\n1. wine", "The good things were\n- food\n1. wine"),
        ("Grade A\nNice", "Grade A\nNice"),
        ("bad\x00food\ud800", "bad food\ufffd"),
    ],
)
def test_a_line_break_stays_only_where_it_may_end_a_sentence(text, cleaned):
    assert clean_review(text).text == cleaned


@pytest.mark.parametrize(
    "parts",
    [
        ["Pillows were lumpy", "The mattress sagged", "Stayed in August"],
        ["Nothing", "Super breakfast"],
        ["Location", "The TV", "No tea in room 12", "We left"],
        ["Too noisy", "I couldn't sleep"],
    ],
)
def test_joined_parts_are_parted(parts):
    assert clean_review("".join(parts)).text == "\n".join(parts)


@pytest.mark.parametrize(
    "text",
    [
        "My iPhone, MacBook and PlayStation play YouTube over WiFi",
        "McDonald's on eBay, macOS, 4Star and the NHSApp",
        "#neverAgain @badHotel https://example.com/badHotel",
    ],
)
def test_names_stay_whole(text):
    assert clean_review(text).text == text


ENGLISH, GERMAN = "The food was delicious.", "Das Essen war sehr lecker und nicht teuer."


@pytest.mark.parametrize(
    "text",
    [
        f"(Translated by Google) {ENGLISH}\n\n(Original)\n{GERMAN}",
        f"{GERMAN}<br><br>(Translated by Google)<br>{ENGLISH}",
        f"(Translated by Google) {GERMAN} (Original) {ENGLISH}",
        f"(Translated by Google) {ENGLISH} (Original) {ENGLISH}",
        f"{ENGLISH} (Translated by Google)",
    ],
)
def test_one_half_of_a_translated_review_counts(text):
    cleaned = clean_review(text)
    assert cleaned.text == ENGLISH and cleaned.starts[0] == text.index(ENGLISH)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.text("aA1's!😀_ \n", min_size=1, max_size=3), st.integers(1, 400))))
def test_the_tokenizer_never_gets_a_long_stretch_and_no_letter_is_lost(parts):
    text = "".join(unit * count for unit, count in parts[:5])
    cleaned = clean_review(text)
    assert all(len(stretch) <= 300 for stretch in cleaned.text.split())
    letters = [cleaned.starts[i] for i, each in enumerate(cleaned.text) if each.isalnum()]
    assert letters == [i for i, each in enumerate(text) if each.isalnum()]


def test_only_a_whole_text_is_a_placeholder():
    assert all(map(is_placeholder, ["N/A", "[No response]", "Did not answer", "No Negative"]))
    assert not any(map(is_placeholder, ["They did not answer", "No complaints", "Nothing works"]))
