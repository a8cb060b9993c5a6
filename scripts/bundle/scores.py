"""The model card's tables."""

from spacy.language import Language

from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.pipeline.scorer import score_spans
from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import LabelledText
from spacy_absa.training.evaluation import predict_examples, score_texts

from ..arts import ARTS, arts_units, robustness
from ..corpora import PUBLIC
from ..fetch import fetch
from ..tables import percent, print_table
from .scoring_sets import DEV_SETS, UNSEEN_DOMAINS, dev_texts, dmaste_test

COLUMNS = {
    "polarity_acc": "accuracy",
    "polarity_macro_f": "macro-F1",
    "extraction_f": "extraction F1",
    "end_to_end_f": "end-to-end F1",
    "triplet_f": "triplet F1",
    "polarity_ece": "calibration error",
    "polarity_confident_acc": "right at ≥ 0.9",
    "polarity_confident_share": "share at ≥ 0.9",
}
TEST_SETS = ("rest14", "lap14", "mams", "aste-14res", "aste-14lap", "aste-15res", "aste-16res")


def test_sets(brief: bool) -> dict[str, list[LabelledText]]:
    names = DEV_SETS if brief else TEST_SETS
    sets = {name: read_corpus(fetch(PUBLIC[name][1])).texts for name in names}
    if not brief:
        sets |= {f"dmaste-{domain}": dmaste_test(domain) for domain in UNSEEN_DOMAINS}
    return sets


def print_scores(nlp: Language, sets: dict[str, list[LabelledText]]) -> None:
    sets = {name: [text.aspects_only() for text in texts] for name, texts in sets.items()}
    scores = {name: score_texts(nlp, texts) for name, texts in sets.items()}
    rows = ([name, *(percent(own[key]) for key in COLUMNS)] for name, own in scores.items())
    print_table(["set", *COLUMNS.values()], rows)


def print_robustness(nlp: Language) -> None:
    rows = ([name, percent(robustness(nlp, arts_units(name)))] for name in ARTS)
    print_table(["ARTS", "robustness"], rows)


def print_thresholds(nlp: Language) -> None:
    texts, rows = [text for name in DEV_SETS for text in dev_texts(name, 400)], []
    for threshold in (0.2, 0.5, 0.8, 0.95):
        aspect_pipe(nlp).threshold = threshold
        scores = score_spans(predict_examples(nlp, texts))
        rows.append([str(threshold), *(percent(scores[f"extraction_{key}"]) for key in "prf")])
    print_table(["`threshold`", "precision", "recall", "F1"], rows)
