"""The openly licensed sources, as single sentences."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import Label, LabelledText

from ..fetch import fetch
from ..sentences import english as english
from ..sentences import sentences_of
from ..written import written as written

DMASTE_DOMAINS = ("beauty", "electronics", "fashion", "home")
# DMASTE marks whole clauses as opinions too. Ours are the shortest words that carry the verdict.
MAX_OPINION_WORDS = 3

# The spaces that DMASTE's tokenizer put in: "didn 't", "well -made", "( cheap ) ."
_TOKENIZER_SPACE = re.compile(
    r""" (?=[.,!?;:)%]|'(?:t|s|ve|m|re|ll|d)\b|[-/]\w|"(?: |$))|(?<=[($]) """, re.IGNORECASE
)


def mams() -> list[LabelledText]:
    return read_corpus(fetch("mams/atsa_train.xml")).texts


def dmaste(domains: Iterable[str] = DMASTE_DOMAINS) -> list[LabelledText]:
    return [
        sentence
        for domain in domains
        for part in ("train", "dev")
        for review in read_corpus(fetch(f"dmaste/{domain}/{part}.txt")).texts
        for sentence in sentences_of(detokenized(_with_short_opinions(review)))
    ]


def _with_short_opinions(review: LabelledText) -> LabelledText:
    def is_short(label: Label) -> bool:
        lengths = [len(review.text[start:end].split()) for start, end in label.opinions or ()]
        return max(lengths, default=0) <= MAX_OPINION_WORDS

    labels = [a if is_short(a) else replace(a, opinions=None) for a in review.labels]
    return replace(review, labels=labels)


def detokenized(review: LabelledText) -> LabelledText:
    removed = {match.start() for match in _TOKENIZER_SPACE.finditer(review.text)}
    position = [0, *accumulate(i not in removed for i in range(len(review.text)))]
    labels = [label.moved(position.__getitem__) for label in review.labels]
    return LabelledText(_TOKENIZER_SPACE.sub("", review.text), labels)
