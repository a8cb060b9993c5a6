"""The pipe reads through markup and damage, and its offsets count the text as given."""

import pytest
import spacy
from spacy.tokens import Span
from tiny import verdicts

from spacy_absa.pipeline.inputs import from_doc

MIXED = [("food", "positive"), ("waiter", "negative")]


@pytest.mark.parametrize(
    "text",
    [
        "<p>Great food</p><p>rude waiter</p>",
        "Great food.<br /><br />The waiter was rude.",
        "Great&nbsp;<b>food</b> &amp; a rude <i>waiter</i>",
        "[h1]Great food[/h1][b]Rude waiter[/b]",
        "Great food.waiter was rude",
        "Great foodThe waiter was rude",
        "𝗚𝗿𝗲𝗮𝘁 food, ｒｕｄｅ waiter",
        "Great food, but the waiter wasnâ€™t nice",
    ],
)
def test_the_words_are_found_as_in_a_clean_text(bundled, text):
    doc = bundled(text)
    assert doc.text == text
    assert verdicts(doc) == MIXED


def test_a_clean_text_keeps_its_tokens(bundled):
    text = "The wi-fi (5GHz) isn't good, see example.com/help."
    assert [t.text for t in bundled(text)] == [t.text for t in bundled.make_doc(text)]


@pytest.mark.parametrize("parsed", [False, True])
def test_freeing_a_word_keeps_sentences_and_other_spans(bundled, parsed):
    nlp = spacy.load("en_core_web_sm") if parsed else spacy.blank("en")
    if not parsed:
        nlp.add_pipe("sentencizer")
    doc = nlp("We came at six. Great food.waiter was rude. We flew to Paris.")
    doc.spans["places"] = [Span(doc, len(doc) - 2, len(doc) - 1, "CITY")]
    sentences = [sentence.text for sentence in doc.sents]
    doc = bundled.get_pipe("aspect_sentiment")(doc)
    assert verdicts(doc) == MIXED
    assert [sentence.text for sentence in doc.sents] == sentences
    assert [span.text for span in doc.spans["places"]] == ["Paris"]


def test_a_given_aspect_is_judged_without_the_markup(bundled):
    doc = bundled.make_doc("<p> The waiter was <b>rude</b></p>")
    doc.spans["aspects"] = [doc.char_span(8, 14)]
    assert verdicts(bundled(doc)) == MIXED[1:]


def test_a_sign_that_opens_a_line_is_read_with_that_line(bundled):
    doc = bundled.make_doc("Lovely 😍\n👍 Screen\n👎 battery\n  - Loud fan")
    lines = ["Lovely 😍", "👍 Screen", "👎 battery", "- Loud fan"]
    assert [sentence.text for sentence in from_doc(doc, bundled.tokenizer).sentences()] == lines
    assert not doc.has_annotation("SENT_START")


def test_the_docs_own_sentences_are_kept_and_joined_words_parted(bundled):
    doc = bundled.make_doc("good  food. bad wineThe end")
    doc[2].is_sent_start, doc[4].is_sent_start = True, False
    sentences = from_doc(doc, bundled.tokenizer).sentences()
    assert [sentence.text for sentence in sentences] == ["good", "food. bad wine", "The end"]


@pytest.mark.parametrize("space", ["\n", "\r\n", " \n ", "\xa0", "  ", "\t", "\u2009"])
def test_odd_spaces_inside_a_clause_change_nothing(bundled, space):
    text = "I do not recommend the soup. The staff were never rude."

    def said(doc):
        return [(s.span.text.split(), s.scores, s.topic) for s in doc._.statements]

    assert said(bundled(text.replace(" ", space))) == said(bundled(text)) != []
