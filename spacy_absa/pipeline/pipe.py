"""The `aspect_sentiment` pipe."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.errors import Errors
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..ml import architectures, training_blocks  # noqa: F401 (register names for configs)
from ..ml.batch import NO_TOPIC, Batch, Range
from ..ml.bridge import guard_forks
from ..ml.bundle import follow_language
from ..ml.meanings import has_meanings, joined
from ..ml.model import finds_statements, labels_of, reads_passages, reads_text, topics_of
from ..nn.tagging import MIN_THRESHOLD
from ..text.topics import Topics, check_topics
from . import reader, records, scorer  # noqa: F401 (register the reader and the extensions)
from .findings import Finding, annotate, to_finding
from .gold import LOST_SPANS, check_same_text, gold_sentences, labelled_spans, read_task
from .groups import covering, realign
from .reading import Reading, cleaned_reading
from .sentences import MAX_BYTES, byte_size, sentence_spans, to_sentences
from .stored import SPANS_KEY
from .topics import TopicPlacer, to_quotes

# A wrong topic is worse than none, so one of the model's own needs this probability.
MIN_TOPIC_PROBABILITY = 0.5


@registry.span_getters("spacy_absa.sentences.v1")  # type: ignore[attr-defined]
def make_sentence_spans() -> Callable:
    return sentence_spans


@Language.factory(
    "aspect_sentiment",
    assigns=[
        "doc.spans",
        *(
            f"{owner}._.{name}"
            for owner in ("doc", "span")
            for name in ("aspect_polarities", "statements", "topic_polarities", "overall_polarity")
        ),
    ],
    default_config={
        "model": {"@architectures": "spacy_absa.Bundled.v1"},
        "aspects": None,
        "threshold": 0.5,
        "topics": None,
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
    nlp: Language,
    name: str,
    model: Model,
    aspects: str | None,
    threshold: float,
    topics: dict | None = None,
) -> "AspectSentiment":
    follow_language(model, nlp.lang or "en")
    return AspectSentiment(
        nlp.vocab,
        model,
        name,
        aspects=aspects,
        threshold=threshold,
        topics=topics,
        tokenizer=nlp.tokenizer,
    )


class AspectSentiment(TrainablePipe):
    """Finds statements, or takes the given aspects, and gives each a polarity and a topic."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "aspect_sentiment",
        *,
        aspects: str | None = None,
        threshold: float = 0.5,
        topics: Topics | None = None,
        tokenizer: Callable[[str], Doc] | None = None,
    ) -> None:
        if not MIN_THRESHOLD <= threshold <= 1:
            raise ValueError(f"`threshold` must be from {MIN_THRESHOLD} to 1, not {threshold}.")
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.aspects = aspects
        self.threshold = threshold
        self.topics = None if topics is None else check_topics(topics)
        self.tokenizer = tokenizer
        self._placer: tuple[Any, TopicPlacer] | None = None
        guard_forks()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(labels_of(self.model) or self.cfg.get("added_labels", ()))

    @property
    def label_data(self) -> tuple[str, ...]:
        return self.labels

    def add_label(self, label: str) -> int:
        """Before `initialize`, add a polarity that its examples may lack. Returns 1 if new."""
        if not isinstance(label, str):
            raise ValueError(Errors.E187)
        if label in self.labels:
            return 0
        if labels_of(self.model):
            raise ValueError(
                f"Cannot add the label {label!r}: {self.name!r} is already initialized. Call "
                "`nlp.initialize` with examples of every label, which keeps the encoder."
            )
        self.cfg["added_labels"] = [*self.labels, label]
        return 1

    @property
    def topic_names(self) -> tuple[str, ...]:
        """The topics that a statement may get."""
        return tuple(self.topics or (name for name in topics_of(self.model) if name != NO_TOPIC))

    def predict(self, docs: Iterable[Doc]) -> list[list[Finding]]:
        docs = list(docs)
        given = [self._given(doc) for doc in docs]
        ranges = [
            None if spans is None else [(s.start_char, s.end_char) for s in spans]
            for spans in given
        ]
        findings = self.judge(docs, ranges)
        if self.topics is not None:
            self._place(self.topics, docs, findings)
        return findings

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Finding]]) -> None:
        for doc, findings in zip(docs, scores, strict=True):
            annotate(doc, findings, self._given(doc))

    def _given(self, doc: Doc) -> list[Span] | None:
        """Copies of the spans to judge, or None if the model is to find them."""
        source: Iterable[Span]
        if self.aspects == "ents":
            source = doc.ents
        elif (key := self.aspects or SPANS_KEY) in doc.spans:
            realign(source := doc.spans[key])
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
            copy = covering(doc, span.start_char, span.end_char, span.label_)
            copy.kb_id, copy.id = span.kb_id, span.id
            copies.append(copy)
        return copies

    def judge(
        self,
        docs: Sequence[Doc],
        aspects: Sequence[list[Range] | None],
        asked: Sequence[str | None] | None = None,
    ) -> list[list[Finding]]:
        """Each Doc's findings: one for each given range of characters, or for None all it has.

        `asked` has the side that each Doc's survey question asks for, if any.
        """
        readings = [self._reading(doc, given) for doc, given in zip(docs, aspects, strict=True)]
        tokens: list[Any] = [
            given and [reading.tokens(*words) for words in given]
            for reading, given in zip(readings, aspects, strict=True)
        ]
        in_context = reads_passages(self.model)
        by_doc = [
            [s for s in to_sentences(reading.doc, given, side) if s.aspects != [] or in_context]
            for reading, given, side in zip(
                readings, tokens, asked or [None] * len(docs), strict=True
            )
        ]
        sentences = [sentence for own in by_doc for sentence in own]
        batch = Batch([reading.doc for reading in readings], sentences, self.threshold)
        verdicts, labels, results = self.model.predict(batch).verdicts, self.labels, []
        for reading, own, given, places in zip(readings, by_doc, aspects, tokens, strict=True):
            found = [
                (
                    (s.start + v.aspect[0], s.start + v.aspect[1]),
                    to_finding(s, v, labels, reading.cleaned.original_range),
                )
                for s in own
                for v in verdicts[s]
            ]
            for _, finding in found:
                finding.topic = self._own_topic(finding)
            if given is None:
                results.append([finding for _, finding in found])
            else:
                results.append(list(map(_on_aspect, map(dict(found).__getitem__, places), given)))
        return results

    def _reading(self, doc: Doc, given: list[Range] | None) -> Reading:
        if self.tokenizer is not None and reads_text(self.model):
            # Older models keep their verdicts: they never learned from repaired text.
            reading = cleaned_reading(doc, self.tokenizer, repairs=finds_statements(self.model))
            if all(reading.tokens(*words) for words in given or ()):
                return reading
        return Reading.as_given(doc)

    def _own_topic(self, finding: Finding) -> str | None:
        scores = finding.topic_scores
        if scores is None or scores.max() < MIN_TOPIC_PROBABILITY:
            return None
        topic = topics_of(self.model)[scores.argmax()]
        return None if topic == NO_TOPIC else topic

    def _place(self, topics: Topics, docs: list[Doc], by_doc: list[list[Finding]]) -> None:
        """Where this model gives no vectors, the bundled one reads the clauses again."""
        own_model = self.model if has_meanings(self.model) and reads_text(self.model) else None
        if self._placer is None or self._placer[0] is not topics:
            self._placer = topics, TopicPlacer(topics, own_model)
        quotes = []
        for doc, own in zip(docs, by_doc, strict=True):
            text = doc.text
            quotes += to_quotes([(text[slice(*f.clause)], f.clause[0], f.aspect) for f in own])
        findings, vectors = [finding for own in by_doc for finding in own], None
        if own_model is not None and findings:
            meanings = np.array([finding.meaning for finding in findings])
            vectors = joined(meanings, np.array([finding.topic_scores for finding in findings]))
        for finding, topic in zip(findings, self._placer[1].place(quotes, vectors), strict=True):
            finding.topic = topic

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Iterable[str] | None = None,
    ) -> None:
        validate_get_examples(get_examples, "AspectSentiment.initialize")
        task = read_task(get_examples(), self.vocab)
        given = {*(labels or ()), *self.cfg.pop("added_labels", ())}
        task = task._replace(labels=sorted({*task.labels, *given}))
        if not task.labels and not self.labels:
            raise ValueError(
                f"No labelled aspects to learn from: each reference Doc needs "
                f"doc.spans[{SPANS_KEY!r}], labelled by polarity. `spacy-absa convert` makes them. "
                + LOST_SPANS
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
        self._placer = None
        losses[self.name] += output.loss
        return losses

    def judge_gold(self, examples: Sequence[Example]) -> list[list[dict[str, float]]]:
        """Each example's probabilities for its labelled spans, judged as given aspects."""
        for example in examples:
            check_same_text(example)
        ranges = [
            [(span.start_char, span.end_char) for span in labelled_spans(example.reference)]
            for example in examples
        ]
        findings = self.judge([example.predicted for example in examples], ranges)
        return [[finding.scores for finding in own] for own in findings]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = list(examples)
        judged = [
            scorer.as_judged(span, scores)
            for example, rows in zip(examples, self.judge_gold(examples), strict=True)
            for span, scores in zip(labelled_spans(example.reference), rows, strict=True)
        ]
        return {
            **scorer.score_polarity(judged),
            **scorer.score_spans(examples),
            **scorer.score_sides(examples),
            **scorer.score_topics(examples, self.topic_names),
            **scorer.as_span_scores(examples),
        }


def _on_aspect(finding: Finding, aspect: Range) -> Finding:
    """A given aspect keeps its own edges, whatever tokens the model read."""
    clause = min(aspect[0], finding.clause[0]), max(aspect[1], finding.clause[1])
    return replace(finding, aspect=aspect, clause=clause)
