"""Finds the clause of a verdict that a file locates only roughly, such as SemEval's NULL."""

from dataclasses import replace

from spacy.language import Language

from ...ml.batch import Range
from ..corpus.records import Label, LabelledText
from .predictions import Predictions, overlap, sentence_ranges

# How likely a stretch is to hold the verdict, by what is known of it.
_FOUND, _UNFOUND, _TAKEN, _ONE_WORD = 1.0, 0.2, 0.1, 0.001
# So that a polarity which the model lacks or gets wrong is still placed.
_LEAST_PROBABILITY = 0.05


def placed(text: LabelledText, predictions: Predictions) -> LabelledText:
    """Each such verdict gets its likeliest clause.

    In a text whose aspects are not all marked, it goes to an unlisted aspect of that clause.
    """
    if not text.unnamed:
        return text
    labels = list(text.labels)
    unnamed = [label for label in text.unnamed if label.clause]
    taken = {
        label.clause or predictions.aspects[label.ranges[0]].clause for label in labels + unnamed
    }
    found = {verdict.clause for verdict in predictions.found}
    unlisted = [] if text.complete else predictions.unlisted(text)

    def likelihood(clause: Range, label: Label) -> tuple[int, float]:
        prior = _TAKEN if clause in taken else _FOUND if clause in found else _UNFOUND
        if clause not in found and len(text.text[slice(*clause)].split()) == 1:
            prior = _ONE_WORD
        probability = predictions.clauses[clause].scores.get(label.polarity, 0.0)
        on_opinions = sum(overlap(clause, words) for words in label.opinions or ())
        return on_opinions, prior * (probability + _LEAST_PROBABILITY)

    for label in (label for label in text.unnamed if not label.clause):
        choices = [clause for clause in predictions.clauses if overlap(clause, label.ranges[0])]
        if not choices:
            unnamed.append(label)
            continue
        clause = max(choices, key=lambda clause: likelihood(clause, label))
        taken.add(clause)
        aspect = next((own for own in unlisted if overlap(own, clause)), None)
        start, end = aspect or clause
        (labels if aspect else unnamed).append(replace(label, start=start, end=end, clause=clause))
        unlisted = [own for own in unlisted if own != aspect]
    return replace(text, labels=sorted(labels, key=lambda label: label.start), unnamed=unnamed)


def in_its_sentences(nlp: Language, text: LabelledText) -> LabelledText:
    """Widen a place that is only opinion words, since the model will judge whole clauses."""
    if all(label.clause for label in text.unnamed or ()):
        return text
    sentences = sentence_ranges(nlp.make_doc(text.text))

    def widened(label: Label) -> Label:
        own = [each for each in sentences if overlap(each, label.ranges[0])]
        return label if label.clause else replace(label, start=own[0][0], end=own[-1][1])

    return replace(text, unnamed=list(map(widened, text.unnamed or ())))
