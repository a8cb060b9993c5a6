"""The vectors that statements learn: a sentence encoder's for their gists, less the sentiment."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from spacy.util import minibatch

from spacy_absa.ml.alone import vectors_and_topics
from spacy_absa.ml.meanings import unit
from spacy_absa.ml.onnx_encoder import OnnxEncoder
from spacy_absa.ml.pretrained import fetch
from spacy_absa.ml.transformer import PieceEncoder
from spacy_absa.pipeline.alone import read_with
from spacy_absa.text.quotes import Quote
from spacy_absa.training.corpus.records import Label, LabelledText

from .labelled import Lesson, Line

# An eighth of the cost of all-mpnet-base-v2, so that every statement can have a vector.
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FOLDER = Path("training/bundle/vectors")
WIDTH = 256
ASPECT_WEIGHT = 0.7
# Beside its gist, a statement keeps a little of its own words, such as the name of a phone.
WORDS_WEIGHT = 0.25
_SHARD = 4000
_RIDGE = 0.3


@cache
def _encoder(name: str) -> tuple[PieceEncoder, OnnxEncoder]:
    settings, state = fetch(name)
    encoder = PieceEncoder(False, **settings)
    encoder.transformer.load_state_dict(state)
    return encoder, OnnxEncoder(encoder.transformer)


@cache
def _known(name: str) -> dict[str, np.ndarray]:
    shards = map(np.load, (FOLDER / name).glob("*.npz"))
    return {t: v for shard in shards for t, v in zip(shard["texts"], shard["vectors"], strict=True)}


def _encode(texts: list[str], name: str) -> np.ndarray:
    encoder, fast = _encoder(name)
    states = fast([pieces.ids for pieces in encoder.tokenize(texts)])
    return unit(np.array([own.mean(0) for own in states])).astype(np.float16)


def embed(texts: Iterable[str], name: str = ENCODER) -> np.ndarray:
    """Each text is encoded once, and kept on disk."""
    texts, known = [text.lower() for text in texts], _known(name)
    (FOLDER / name).mkdir(parents=True, exist_ok=True)
    new = sorted(set(texts) - known.keys(), key=lambda text: (len(text.split()), len(text), text))
    for shard in minibatch(new, _SHARD):
        vectors = _encode(shard, name)
        np.savez(FOLDER / name / f"{len(known)}.npz", texts=shard, vectors=vectors)
        known.update(zip(shard, vectors, strict=True))
    return np.array([known[text] for text in texts], np.float32)


def _statement_vectors(texts: Sequence[LabelledText], name: str = ENCODER) -> np.ndarray:
    """With no gist, a statement has only its words. Two that share a clause differ by aspect."""
    pairs = [(text.text, label) for text in texts for label in text.statements]
    clauses = embed((text[slice(*label.clause or (0, None))] for text, label in pairs), name)
    aspects = embed((text[label.start : label.end] for text, label in pairs), name)
    vectors = unit(clauses + ASPECT_WEIGHT * aspects)
    if gists := {i: label.gist for i, (_, label) in enumerate(pairs) if label.gist}:
        rows = list(gists)
        vectors[rows] = unit(embed(gists.values(), name) + WORDS_WEIGHT * vectors[rows])
    return vectors


class Meanings:
    """Projects on the main axes of the given statements, but for the one from praise to blame.

    The axes come in order of weight, so a vector's first numbers say the most.
    """

    def __init__(self, texts: Sequence[LabelledText]) -> None:
        vectors, sides = _statement_vectors(texts), defaultdict(list)
        labels = (label for text in texts for label in text.statements)
        for label, vector in zip(labels, vectors, strict=True):
            sides[label.topic, label.polarity].append(vector)
        # Within each topic, since some topics are mostly complained of.
        gaps = [
            np.mean(praise, 0) - np.mean(sides[topic, "negative"], 0)
            for (topic, polarity), praise in sides.items()
            if polarity == "positive"
            and min(len(praise), len(sides.get((topic, "negative"), ()))) > 50
        ]
        sentiment = unit(np.mean(gaps, 0))
        self.centre = vectors.mean(0)
        rest = vectors - self.centre
        rest -= np.outer(rest @ sentiment, sentiment)
        self.axes = np.linalg.eigh(rest.T @ rest)[1][:, ::-1][:, :WIDTH]
        self._turn_to_bundled(sorted({s.gist for text in texts for s in text.statements if s.gist}))

    def _turn_to_bundled(self, gists: list[str]) -> None:
        """The axes' signs and near ties differ between machines, and all models must share them."""
        quotes = [Quote(gist) for gist in gists]
        learned = read_with(quotes, None, lambda *read: vectors_and_topics(*read)[0])
        left, _, right = np.linalg.svd(self.of_phrases(gists).T @ learned)
        self.axes = self.axes @ left @ right

    def _project(self, vectors: np.ndarray) -> np.ndarray:
        return unit((vectors - self.centre) @ self.axes).astype(np.float16)

    def of_phrases(self, phrases: Sequence[str]) -> np.ndarray:
        return self._project(embed(phrases))

    def added_to(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """Texts that mark aspects alone get none."""
        lines = [line for lesson in lessons for line in lesson.lines]
        texts = [line.text for line in lines if line.text.unnamed is not None]
        with_vectors = iter(_with_vectors(texts, self._project(_statement_vectors(texts))))
        gists = [line.gist for line in lines if line.gist]
        of_gists = iter(self.of_phrases(gists) if gists else ())

        def added(line: Line) -> Line:
            text = line.text if line.text.unnamed is None else next(with_vectors)
            return replace(line, text=text, meaning=next(of_gists).tobytes() if line.gist else None)

        return [replace(lesson, lines=list(map(added, lesson.lines))) for lesson in lessons]

    def added_across(
        self, texts: Sequence[LabelledText], encoder: str, english: Sequence[LabelledText]
    ) -> list[LabelledText]:
        """For other languages: a multilingual encoder's vectors, by a map learned on English."""
        theirs, ours = _statement_vectors(english, encoder), _statement_vectors(english)
        gram = theirs.T @ theirs + _RIDGE * np.eye(theirs.shape[1])
        mapping = np.linalg.solve(gram, theirs.T @ ours)
        return _with_vectors(texts, self._project(_statement_vectors(texts, encoder) @ mapping))


def _with_vectors(texts: Sequence[LabelledText], vectors: np.ndarray) -> list[LabelledText]:
    rows = iter(vectors)

    def with_vectors(labels: list[Label] | None) -> list[Label]:
        return [replace(label, meaning=next(rows).tobytes()) for label in labels or ()]

    return [
        replace(text, labels=with_vectors(text.labels), unnamed=with_vectors(text.unnamed))
        for text in texts
    ]
