"""Scores on aspects, in the public test sets."""

from xml.etree import ElementTree

from spacy.language import Language

from scripts.arts import ARTS, arts_units, robustness
from scripts.bundle.labelled import single_sentences
from scripts.bundle.scoring_sets import DEV_SETS, UNSEEN_DOMAINS, dev_texts, dmaste_test
from scripts.corpora import PUBLIC
from scripts.fetch import fetch
from scripts.measures import judge
from scripts.tables import percent, print_table
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.pipeline.scorer import score_spans
from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import Label, LabelledText
from spacy_absa.training.evaluation import predict_examples, score_texts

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


def print_implied(nlp: Language) -> None:
    """Accuracy on the aspects of SemEval 2014's test sets whose verdict has no opinion word."""
    rows = []
    for name in ("Restaurants", "Laptops"):
        tree = ElementTree.parse(fetch(f"scapt/{name}_Test_Gold_Implicit_Labeled.xml"))
        texts = []
        for sentence in tree.iter("sentence"):
            labels = [
                Label(int(term["from"]), int(term["to"]), term["polarity"])
                for term in (each.attrib for each in sentence.iter("aspectTerm"))
                if term.get("implicit_sentiment") == "True" and term["polarity"] != "conflict"
            ]
            texts += [LabelledText(sentence.findtext("text", ""), labels)] * bool(labels)
        right = [gold == found for own in judge(nlp, texts) for gold, found, _ in own]
        rows.append([name, str(len(right)), percent(sum(right) / len(right))])
    print_table(["implied verdicts", "aspects", "accuracy"], rows)


def print_evidence(nlp: Language) -> None:
    """How often a found aspect's first evidence is one of its opinion words, in dev sentences."""
    texts, hits = single_sentences(dev=True), []
    for text, doc in zip(texts, nlp.pipe(text.text for text in texts), strict=True):
        opinions = {(label.start, label.end): label.opinions for label in text.labels}
        for found in doc._.aspect_polarities:
            if words := opinions.get((found.span.start_char, found.span.end_char)):
                hits.append(any(start <= found.evidence[0][0].idx < end for start, end in words))
    row = [str(len(hits)), percent(sum(hits) / len(hits))]
    print_table(["aspects", "first evidence is an opinion word"], [row])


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
