"""The SVM's lexicons, drawn from starred reviews."""

import math

import pytest
import spacy
import srsly
import torch
from spacy.strings import get_string_id
from tiny import embedded, overfit, pipeline, verdicts

from spacy_absa.ml.starred import build_lexicons, read_starred

REVIEWS = {
    "Tasty, divine.": 5,
    "Not bland. Divine": 4,
    "Bland, vile.": 1,
    "Not tasty. Vile": 2,
    "Divine vile okay": 3,
}


@pytest.fixture
def starred(tmp_path):
    path = tmp_path / "starred.jsonl"
    reviews = [{"text": text, "stars": stars} for text, stars in REVIEWS.items()] * 5
    srsly.write_jsonl(path, [*reviews, {"text": "rare", "stars": 5}, {"text": "odd", "stars": 1}])
    return path


def hashed(text):
    return torch.tensor([[get_string_id(word) % 2**32 for word in text.split()]])


def test_a_score_is_the_log_ratio_of_uses_and_negation_lasts_to_a_stop(starred):
    lexicons = build_lexicons([starred])
    lexicons.draw()
    terms = lexicons.terms(hashed("tasty vile rare okay not tasty , tasty"))
    five, ten = math.log2(11), math.log2(21)
    scores = lexicons.scores[terms[0, :, 0], 0].tolist()
    assert scores == pytest.approx([five, -ten, 0, 0, 0, -five, 0, five])


def test_the_summaries_of_a_context(starred):
    lexicons = build_lexicons([starred])
    lexicons.draw()
    contexts = torch.tensor([True, True, True, False])[None, :, None].expand(1, 4, 3)
    summaries = lexicons(hashed("tasty divine vile bland"), contexts).sum(1).reshape(5, 6)
    five, ten = math.log2(11), math.log2(21)
    assert summaries[:, 0].tolist() == pytest.approx([2, 1, five, ten, -ten])


def test_the_svm_judges_words_from_its_lexicon_and_loads_without_it(starred, tiny_bert, tmp_path):
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
    nlp.config["initialize"].update(vectors=None, lookups=None, vocab_data=None)
    pipeline("SVM", embedded(tiny_bert), nlp, cost=1.0, vectors=0.0, starred=[str(starred)])
    overfit(nlp, ["The [soup|+] was tasty.", "The [soup|-] was bland."], steps=1)
    nlp.to_disk(tmp_path / "svm")
    starred.unlink()
    nlp = spacy.load(tmp_path / "svm")
    for word, polarity in {"divine": "positive", "vile": "negative"}.items():
        doc = nlp.make_doc(f"The soup was {word}.")
        doc.spans["aspects"] = [doc[1:2]]
        assert verdicts(nlp(doc)) == [("soup", polarity)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "are not at"),
        ('{"text": "Good", "stars": 5}\n{"text": "Bad", "stars": 9}', "line 2: expected"),
        ("text,stars", "line 1: expected"),
        ('{"text": "Good", "stars": 5}\n', "needs reviews of 1 or 2 stars"),
    ],
)
def test_bad_reviews_are_refused(content, message, tmp_path):
    if content:
        (tmp_path / "starred.jsonl").write_text(content)
    with pytest.raises(ValueError, match=message):
        read_starred(tmp_path / "starred.jsonl")
