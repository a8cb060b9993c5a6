"""The `aspect_sentiment` pipe."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..ml import (
    architectures,  # noqa: F401 (registers names for configs)
    training_blocks,  # noqa: F401 (registers names for configs)
)
from ..ml.batch import Batch, Sentence, Verdict, to_sentences
from ..ml.bridge import guard_forks
from ..ml.model import labels_of
from ..nn.tagging import MIN_THRESHOLD
from .gold import aligned, check_same_text, gold_sentences, labelled_spans, read_task
from .records import SPANS_KEY, Range, covering, set_details
from .scorer import as_judged, score_polarity, score_spans
from .sentences import MAX_BYTES, byte_size

# A Doc's verdicts by the aspect's tokens, each with the sentence that its ranges count from.
Verdicts = dict[Range, tuple[Sentence, Verdict]]


@Language.factory(
    "aspect_sentiment",
    assigns=["doc.spans", "doc._.aspect_polarities", "span._.aspect_polarities"],
    default_config={
        "model": {"@architectures": "spacy_absa.Bundled.v1"},
        "aspects": None,
        "threshold": 0.5,
    },
    default_score_weights={
        "polarity_acc": 0.5,
        "polarity_macro_f": 0.0,
        "extraction_f": 0.0,
        "end_to_end_f": 0.5,
        "polarity_per_type": None,
    },
)
def make_aspect_sentiment(
    nlp: Language, name: str, model: Model, aspects: str | None, threshold: float
) -> "AspectSentiment":
    return AspectSentiment(nlp.vocab, model, name, aspects=aspects, threshold=threshold)


class AspectSentiment(TrainablePipe):
    """Finds aspects, or takes the given ones, and judges their polarity."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "aspect_sentiment",
        *,
        aspects: str | None = None,
        threshold: float = 0.5,
    ) -> None:
        if not MIN_THRESHOLD <= threshold <= 1:
            raise ValueError(f"`threshold` must be from {MIN_THRESHOLD} to 1, not {threshold}.")
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.aspects = aspects
        self.threshold = threshold
        guard_forks()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(labels_of(self.model))

    def predict(self, docs: Iterable[Doc]) -> list[Verdicts]:
        docs = list(docs)
        given = [self._given(doc) for doc in docs]
        ranges = [None if spans is None else [(s.start, s.end) for s in spans] for spans in given]
        return self._judge(docs, ranges)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Verdicts]) -> None:
        labels = self.labels
        for doc, verdicts in zip(docs, scores, strict=True):
            given = self._given(doc)
            spans = [doc[start:end] for start, end in verdicts] if given is None else given
            for span in spans:
                _annotate(span, *verdicts[span.start, span.end], labels)
            doc.spans[SPANS_KEY] = sorted(spans, key=lambda span: (span.start, span.end))

    def _given(self, doc: Doc) -> list[Span] | None:
        """Copies of the spans to judge, or None if the model is to find them."""
        source: Iterable[Span]
        if self.aspects == "ents":
            source = doc.ents
        elif (key := self.aspects or SPANS_KEY) in doc.spans:
            source = doc.spans[key]
        elif self.aspects is None:
            return None
        else:
            raise ValueError(
                f"The Doc has no span group {key!r} to take aspects from. Put the pipe that "
                f"sets it before {self.name!r}."
            )
        copies = []
        for span in source:
            if not span.text.strip() or byte_size(span.text) > MAX_BYTES:
                raise ValueError(
                    f"Cannot judge the aspect {span.text[:40]!r} at token {span.start}: "
                    f"it must have text, and at most {MAX_BYTES} bytes of it."
                )
            copy = covering(doc, span.start_char, span.end_char)
            copy.kb_id, copy.id = span.kb_id, span.id
            copies.append(copy)
        return copies

    def _judge(self, docs: Sequence[Doc], ranges: Sequence[list[Range] | None]) -> list[Verdicts]:
        by_doc = [
            [sentence for sentence in to_sentences(doc, given) if sentence.aspects != []]
            for doc, given in zip(docs, ranges, strict=True)
        ]
        sentences = [sentence for own in by_doc for sentence in own]
        verdicts = self.model.predict(Batch(docs, sentences, self.threshold)).verdicts
        return [
            {
                (sentence.start + v.aspect[0], sentence.start + v.aspect[1]): (sentence, v)
                for sentence in own
                for v in verdicts[sentence]
            }
            for own in by_doc
        ]

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "AspectSentiment.initialize")
        task = read_task(get_examples(), self.vocab)
        if not task.labels and not self.labels:
            raise ValueError(
                f"No labelled aspects to learn from: each reference Doc needs "
                f"doc.spans[{SPANS_KEY!r}], labelled by polarity. `spacy-absa convert` makes them."
            )
        self.model.initialize(Y=task)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. Dropout is an argument of the architecture, so `drop` is unused."""
        examples = list(examples)
        validate_examples(examples, "AspectSentiment.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        docs = [example.predicted for example in examples]
        if not any(docs):
            return losses
        labels = labels_of(self.model)
        if not labels:
            raise ValueError(f"Call `nlp.initialize` with examples before training {self.name!r}.")
        sentences = [s for example in examples for s in gold_sentences(example, labels)]
        output, backprop = self.model.begin_update(Batch(docs, sentences))
        backprop(None)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += output.loss
        return losses

    def judge_gold(self, examples: Sequence[Example]) -> list[list[dict[str, float]]]:
        """Each example's probabilities for its labelled spans, judged as given aspects."""
        results = []
        for example in examples:
            check_same_text(example)
        ranges = [
            [aligned(eg, span.start_char, span.end_char) for span in labelled_spans(eg.reference)]
            for eg in examples
        ]
        docs = [example.predicted for example in examples]
        for given, verdicts in zip(ranges, self._judge(docs, ranges), strict=True):
            rows = [verdicts[aspect][1].scores for aspect in given]
            results.append([dict(zip(self.labels, row, strict=True)) for row in rows])
        return results

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = list(examples)
        judged = [
            as_judged(span, scores)
            for example, rows in zip(examples, self.judge_gold(examples), strict=True)
            for span, scores in zip(labelled_spans(example.reference), rows, strict=True)
        ]
        return score_polarity(judged) | score_spans(examples)


def _annotate(span: Span, sentence: Sentence, verdict: Verdict, labels: Sequence[str]) -> None:
    def characters(start: int, end: int) -> Range:
        return int(sentence.offsets[start, 0]), int(sentence.offsets[end - 1, 1])

    scores = dict(zip(labels, verdict.scores, strict=True))
    span.label = span.doc.vocab.strings.add(max(scores, key=scores.__getitem__))
    opinions = None if verdict.opinions is None else [characters(*o) for o in verdict.opinions]
    evidence = [(characters(i, i + 1), weight) for i, weight in verdict.evidence]
    set_details(span, scores, opinions, evidence, verdict.is_walk)
