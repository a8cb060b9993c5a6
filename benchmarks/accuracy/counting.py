"""Whether a model counts complaints and praise as a careful reader does, in whole reviews."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language

from scripts.bundle.calibrate import f1, sides_of
from scripts.bundle.labelled import whole_reviews
from scripts.bundle.scoring_sets import app_intents, dynasent, spot
from scripts.tables import percent, print_table
from spacy_absa.ml.model import heads_shim
from spacy_absa.nn.marks import SIDES
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.pipeline.texts import judge_texts

# The first of the rows that app_intents/maalej.csv calls requests are bug reports.
FAULTS_FILED_AS_REQUESTS = 135


class Heard(NamedTuple):
    """A review's sentences (rows), and whether each takes each of the two sides (columns)."""

    labelled: np.ndarray
    found: np.ndarray
    overall: str | None


def read_sentences_alone(nlp: Language) -> None:
    """No second sentence fits a passage of one piece."""
    heads_shim(aspect_pipe(nlp).model).module.passage = 1


def _hear(
    nlp: Language, texts: Sequence[str], starts: Sequence[list[int]], labels: Sequence[np.ndarray]
) -> list[Heard]:
    heard = []
    for doc, own, labelled in zip(nlp.pipe(texts, batch_size=100), starts, labels, strict=True):
        found = np.zeros_like(labelled)
        for each in doc._.statements:
            if each.polarity in SIDES:
                middle = (each.span.start_char + each.span.end_char) // 2
                found[np.searchsorted(own, middle, "right") - 1, SIDES.index(each.polarity)] = True
        heard.append(Heard(labelled, found, doc._.overall_polarity))
    return heard


def _scores(heard: Sequence[Heard]) -> dict[str, str]:
    labelled = np.concatenate([review.labelled for review in heard])
    found = np.concatenate([review.found for review in heard])
    shares = {
        "complaint F1": f1(labelled[:, 0], found[:, 0]),
        "praise F1": f1(labelled[:, 1], found[:, 1]),
        "no verdict, but given one": found[~labelled.any(1)].any(1).mean(),
        "reviews that complain": np.mean([review.labelled[:, 0].any() for review in heard]),
        "reviews said to": np.mean([review.found[:, 0].any() for review in heard]),
    }
    return {name: percent(share) for name, share in shares.items()}


def print_whole_reviews(nlp: Language, split: str) -> None:
    lessons = whole_reviews(split)
    reviews = [lesson.review for lesson in lessons if lesson.review]
    starts = [[line.start for line in lesson.lines] for lesson in lessons]
    heard = _hear(nlp, [review.text for review in reviews], starts, list(map(sides_of, lessons)))
    pairs = list(zip(reviews, heard, strict=True))
    trades = sorted({review.trade for review in reviews})
    scores = {trade: _scores([h for r, h in pairs if r.trade == trade]) for trade in trades}
    scores["all"] = _scores(heard)
    print_table([split, *scores["all"]], ([trade, *own.values()] for trade, own in scores.items()))
    rows = []
    for stars, side in ((1, "negative"), (5, "positive")):
        agreed = [own.overall == side for review, own in pairs if review.stars == stars]
        rows.append([str(stars), str(len(agreed)), percent(sum(agreed) / len(agreed))])
    print_table(["stars", "reviews", "`overall_polarity` agrees"], rows)


def print_peoples_labels(nlp: Language) -> None:
    """On sentences that people labelled positive, negative or neither."""
    rows = []
    for name, reviews in {"SPOT": spot(), "DynaSent": [[pair] for pair in dynasent()]}.items():
        texts = ["\n\n".join(text for text, _ in review) for review in reviews]
        starts = [[0, *np.cumsum([len(text) + 2 for text, _ in r])[:-1]] for r in reviews]
        labels = [np.array([[own == side for side in SIDES] for _, own in r]) for r in reviews]
        scores = _scores(_hear(nlp, texts, starts, labels))
        rows.append([name, *list(scores.values())[:3]])
    print_table(["set", *list(scores)[:3]], rows)


def print_requests(nlp: Language) -> None:
    """Among app reviews that people sorted as a request (FR) or as a fault (PD)."""
    kinds = {text: kind for text, kind in app_intents() if kind in ("FR", "PD")}
    labelled = np.array(list(kinds.values())) == "FR"
    docs = nlp.pipe(kinds, batch_size=100)
    found = np.array([any(each.request for each in doc._.statements) for doc in docs])
    misfiled = [text for text, kind in app_intents() if kind == "FR"][:FAULTS_FILED_AS_REQUESTS]
    sound = np.array([text not in misfiled for text in kinds])
    rows = (
        [name, str(len(labelled[kept])), percent(f1(labelled[kept], found[kept]))]
        for name, kept in (("all", slice(None)), ("without the misfiled faults", sound))
    )
    print_table(["requests against faults", "reviews", "F1"], rows)


def print_headings(nlp: Language, split: str) -> None:
    """Short sentences of one side, read alone and as answers under the heading of the other."""
    lines = [line for review in whole_reviews(split) for line in review.lines]

    def right(texts: list[str], side: str, heading: Any) -> np.ndarray:
        heard = judge_texts(nlp, texts, [heading] * len(texts))
        return np.array([{v.polarity for v in own} - {"neutral"} == {side} for own in heard])

    rows = []
    for side, other in (SIDES, SIDES[::-1]):
        texts = [line.text.text for line in lines if line.marks[side] > line.marks[other]]
        texts = [text for text in texts if 3 <= len(text.split()) <= 12]
        alone, under = right(texts, side, None), right(texts, side, other)
        rows.append(
            [side, str(len(texts)), *(percent(own.mean()) for own in (alone, under, under[alone]))]
        )
    columns = ["right alone", "right under the opposite heading", "the same, of those right alone"]
    print_table(["verdict", "sentences", *columns], rows)
