import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from spacy.training import Example
from tiny import labelled

from spacy_absa.pipeline.scorer import score_polarity, score_spans
from spacy_absa.pipeline.stored import UNKNOWN_KEY
from spacy_absa.training.corpus.docbin import to_doc

POLARITY = st.sampled_from(["negative", "neutral", "positive"])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(POLARITY, POLARITY), min_size=1, max_size=20))
def test_polarity_scores_equal_scikit_learns(pairs):
    gold, predicted = zip(*pairs, strict=True)
    scores = score_polarity([(*pair, 1.0) for pair in pairs])
    assert scores["polarity_acc"] == pytest.approx(metrics.accuracy_score(gold, predicted))
    *expected, _ = metrics.precision_recall_fscore_support(gold, predicted, zero_division=0)
    assert scores["polarity_macro_f"] == pytest.approx(expected[2].mean())
    for key, values in zip("prf", expected, strict=True):
        assert [own[key] for own in scores["polarity_per_type"].values()] == pytest.approx(values)


def test_calibration():
    scores = score_polarity([("a", "a", 0.95), ("a", "b", 0.95), ("a", "a", 0.6), ("b", "b", 0.6)])
    assert scores["polarity_ece"] == pytest.approx((0.45 + 0.4) / 2)
    assert scores["polarity_confident_acc"] == scores["polarity_confident_share"] == 0.5


def test_spans_must_match_exactly():
    found, gold = labelled(
        [
            "Fine [wine|+] list, hot [soup|-|hot], [rude|0] [staff|-|rude], good sea[food|+|good]s",
            "Fine [wine list|+|Fine], hot [soup|+|hot], rude [staff|-|rude], good seafoods",
        ]
    )
    nlp = spacy.blank("en")
    scores = score_spans([Example(to_doc(nlp, found), to_doc(nlp, gold))])
    assert (scores["extraction_p"], scores["extraction_r"]) == (2 / 5, 2 / 3)
    assert scores["end_to_end_f"] == 2 * 1 / (5 + 3)
    assert scores["triplet_f"] == 2 * 1 / (3 + 3)


@pytest.mark.parametrize(
    ("unknown", "scored"), [(slice(None), 3), (slice(0, 8), 4), (slice(0, 7), 5), (slice(0), 5)]
)
def test_finds_in_unlabelled_text_count_only_where_they_overlap_a_gold_aspect(unknown, scored):
    found, gold = labelled(
        [
            "Fine [wine|+] list [soup|-] [tea|+] and [sea view|+] and [bed|+]",
            "Fine [wine list|+] [soup|+] [tea|+] and sea view and bed",
        ]
    )
    nlp = spacy.blank("en")
    reference = to_doc(nlp, gold)
    reference.spans[UNKNOWN_KEY] = [reference[unknown]]
    scores = score_spans([Example(to_doc(nlp, found), reference)])
    assert (scores["extraction_p"], scores["extraction_r"]) == (2 / scored, 2 / 3)
    assert (scores["end_to_end_p"], scores["end_to_end_r"]) == (1 / scored, 1 / 3)


def test_a_gold_span_inside_a_token_stays_in_the_denominator(bundled):
    (text,) = labelled(["The sea[food|+] was delicious."])
    scores = bundled.evaluate([Example(bundled.make_doc(text.text), to_doc(bundled, text))])
    assert (scores["polarity_acc"], scores["extraction_r"]) == (1, 0)
