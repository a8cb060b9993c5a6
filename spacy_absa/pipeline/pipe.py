"""The `aspect_sentiment` pipe."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from spacy.errors import Errors
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..ml import architectures, training_blocks  # noqa: F401 (register names for configs)
from ..ml.alone import has_meanings
from ..ml.batch import NO_TOPIC, Batch, Range, Sentence
from ..ml.bridge import guard_forks
from ..ml.bundle import follow_language
from ..ml.meanings import Meanings
from ..ml.model import labels_of, reads_passages, reads_text, topics_of
from ..ml.parts import predict_in_parts
from ..ml.verdict import Verdict
from ..nn.tagging import MIN_THRESHOLD
from ..text.quotes import quotes_of
from ..text.topics import Topics, check_topics
from . import corpus, extensions, scorer  # noqa: F401 (register the reader and the extensions)
from .annotate import annotate, given_aspects
from .gold import (
    LOST_SPANS,
    check_same_text,
    gold_sentences,
    labelled_spans,
    read_task,
    with_labelled_sides,
)
from .groups import SavedSpan, covering
from .inputs import Input, as_given, from_doc
from .sentences import sentence_spans
from .stored import ASKED_KEY, SPANS_KEY, details_of
from .topics import TopicPlacer

# A larger batch is no faster, and only holds more Docs in memory.
MOST_DOCS = 1000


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
    """Finds statements, or takes the given aspects, and gives each a polarity and a topic.

    `aspects` is "ents" or the name of a span group to judge. `threshold` is how sure the model
    must be of what it finds. `topics` replace the model's own, each with its example words.
    `tokenizer` splits the cleaned copy of a text; without one, texts are read as they are.
    """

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

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Judge each Doc of `stream`, up to `batch_size` at a time."""
        return super().pipe(stream, batch_size=min(batch_size, MOST_DOCS))

    def predict(self, docs: Iterable[Doc]) -> list[list[Verdict]]:
        """The verdicts of each of `docs`, which stay as they are."""
        docs = list(docs)
        given = list(map(self.given_aspects, docs))
        ranges = [None if spans is None else [span[:2] for span in spans] for spans in given]
        verdicts = self.judge(docs, ranges, [doc.user_data.get(ASKED_KEY) for doc in docs])
        for doc, spans, own in zip(docs, given, verdicts, strict=True):
            for span, verdict in zip(spans or (), own, strict=False):
                # A polarity is an earlier verdict, which may itself have replaced a label.
                label = doc.vocab.strings[span.label]
                earlier = details_of(covering(doc, span.start, span.end)).get("label")
                verdict.label = label if label and label not in verdict.scores else earlier
        return verdicts

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Verdict]]) -> None:
        """Store on `docs` the `scores` that `predict` gave for them."""
        for doc, verdicts in zip(docs, scores, strict=True):
            annotate(doc, verdicts, self.given_aspects(doc))

    def given_aspects(self, doc: Doc) -> list[SavedSpan] | None:
        """The spans of `doc` to judge, or None if the model is to find them."""
        return given_aspects(doc, self.aspects)

    def judge(
        self,
        docs: Sequence[Doc],
        aspects: Sequence[list[Range] | None],
        asked: Sequence[str | None] | None = None,
    ) -> list[list[Verdict]]:
        """The verdicts of `docs`: one for each range of characters in `aspects`, or for None all.

        `asked` has the side that each Doc's survey question asks for, if any.
        """
        to_input: Callable[..., Input] = as_given
        if self.tokenizer is not None and reads_text(self.model):
            to_input = partial(from_doc, tokenizer=self.tokenizer)
        inputs = (
            to_input(doc, aspects=own, asked=side)
            for doc, own, side in zip(docs, aspects, asked or [None] * len(docs), strict=True)
        )
        return self.judge_inputs(inputs, sum(doc[:].end_char for doc in docs))

    def judge_inputs(self, inputs: Iterable[Input], size: int) -> list[list[Verdict]]:
        """The verdicts of `inputs`, whose texts have about `size` characters in all."""
        in_context = reads_passages(self.model)
        docs: list[Doc] = []
        read: list[tuple[Input, list[Sentence]]] = []

        def sentences() -> Iterator[Sentence]:
            for each in inputs:
                wanted = each.aspects != []
                own = [s for s in each.sentences() if wanted and (in_context or s.aspects != [])]
                docs.append(each.tokens.doc)
                read.append((each, own))
                yield from own

        found = predict_in_parts(self.model, docs, sentences(), size, self.threshold)
        verdicts = [_of_input(each, own, found) for each, own in read]
        if self.topics is not None:
            self._place(self.topics, [each.text for each, _ in read], verdicts)
        return verdicts

    def _place(self, topics: Topics, texts: list[str], by_text: list[list[Verdict]]) -> None:
        """Where this model gives no vectors, the bundled one reads the clauses again."""
        own_model = self.model if has_meanings(self.model) and reads_text(self.model) else None
        if self._placer is None or self._placer[0] is not topics:
            self._placer = topics, TopicPlacer(topics, own_model)
        quotes = []
        for text, own in zip(texts, by_text, strict=True):
            quotes += quotes_of(verdict.to_dict(text) for verdict in own)
        verdicts = [verdict for own in by_text for verdict in own]
        meanings = Meanings.of_verdicts(verdicts) if own_model and verdicts else None
        for verdict, topic in zip(verdicts, self._placer[1].place(quotes, meanings), strict=True):
            verdict.topic = topic

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Iterable[str] | None = None,
    ) -> None:
        """Build the heads that `get_examples` call for. `labels` adds polarities that they lack."""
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
        sentences = [
            with_labelled_sides(s, labels)
            for example in examples
            for s in gold_sentences(example, labels)
        ]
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
        asked = [example.reference.user_data.get(ASKED_KEY) for example in examples]
        verdicts = self.judge([example.predicted for example in examples], ranges, asked)
        return [[verdict.scores for verdict in own] for own in verdicts]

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
            **scorer.score_requests(examples),
            **scorer.score_topics(examples, self.topic_names),
            **scorer.as_span_scores(examples),
        }


def _of_input(
    text: Input, sentences: list[Sentence], found: dict[Sentence, list[Verdict]]
) -> list[Verdict]:
    """A given aspect keeps its place in the list and its own edges, whatever tokens were read."""
    if text.aspects is None:
        return [verdict for sentence in sentences for verdict in found[sentence]]
    by_tokens = {
        (sentence.start + start, sentence.start + end): verdict
        for sentence in sentences
        for (start, end), verdict in zip(sentence.aspects or (), found[sentence], strict=True)
    }
    verdicts = []
    for aspect, tokens in zip(text.aspects, text.given_tokens() or (), strict=True):
        verdict = by_tokens[tokens]
        clause = min(aspect[0], verdict.clause[0]), max(aspect[1], verdict.clause[1])
        verdicts.append(replace(verdict, aspect=aspect, clause=clause))
    return verdicts
