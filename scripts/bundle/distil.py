"""Relabels public text with a teacher, so that every source follows one rule."""

from collections.abc import Iterator
from dataclasses import replace

from spacy.language import Language

from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.training.corpus.records import Label, LabelledText

# A span that a source marked needs little support from the teacher; one that it did not needs more.
POSSIBLE, LIKELY = 0.1, 0.6
# The weight of the source's verdict beside the teacher's. MAMS calls more neutral than our rule.
VOTE, NEUTRAL_VOTE = 0.7, 0.3


def relabelled(teacher: Language, texts: list[LabelledText]) -> list[LabelledText]:
    possible, likely = (list(_found(teacher, texts, least)) for least in (POSSIBLE, LIKELY))
    return list(map(merged, texts, possible, likely))


def _found(teacher: Language, texts: list[LabelledText], threshold: float) -> Iterator[list[Label]]:
    aspect_pipe(teacher).threshold = threshold
    for doc in teacher.pipe((text.text for text in texts), batch_size=1000):
        yield [
            Label(a.span.start_char, a.span.end_char, a.polarity, scores=a.scores)
            for a in doc._.aspect_polarities
        ]


def merged(text: LabelledText, possible: list[Label], likely: list[Label]) -> LabelledText:
    """The teacher fills the source's gaps. Where both have a span, they share its verdict."""
    twins = {(label.start, label.end): label for label in possible}
    labels = [_shared(own, twins.get((own.start, own.end))) for own in text.labels]
    taken = [label for label in labels if label.findable]
    labels += [
        label
        for label in likely
        if not any(label.start < other.end and other.start < label.end for other in taken)
    ]
    return LabelledText(text.text, labels)


def _shared(own: Label, teachers: Label | None) -> Label:
    if teachers is None or teachers.scores is None:
        return own
    vote = NEUTRAL_VOTE if own.polarity == "neutral" else VOTE
    scores = {k: (1 - vote) * p + vote * (k == own.polarity) for k, p in teachers.scores.items()}
    return replace(own, polarity=max(scores, key=scores.__getitem__), scores=scores, findable=True)
