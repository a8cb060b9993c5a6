"""ARTS (Xing et al., 2020): test sentences rewritten so that a verdict from elsewhere misleads."""

import json
from collections import defaultdict
from itertools import islice

from spacy.language import Language

from spacy_absa.training.corpus.records import Label, LabelledText

from .fetch import fetch
from .measures import judge

ARTS = {"rest14": "arts/rest_test_enriched.json", "lap14": "arts/laptop_test_enriched.json"}


def arts_units(name: str) -> list[list[LabelledText]]:
    """Each test aspect with all its variants."""
    units = defaultdict(list)
    for row in json.loads(fetch(ARTS[name]).read_text("utf-8")).values():
        text, term, start, end = row["sentence"], row["term"], row["from"], row["to"]
        if text[start:end] != term and term in text:  # A few rows have wrong offsets.
            start, end = text.index(term), text.index(term) + len(term)
        label = Label(start, end, row["polarity"])
        units[row["id"]].append(LabelledText(text, [label]))
    return list(units.values())


def robustness(nlp: Language, units: list[list[LabelledText]]) -> float:
    """The share of units in which every variant is judged right."""
    judged = judge(nlp, [text for unit in units for text in unit])
    right = (gold == predicted for [(gold, predicted, _)] in judged)
    return sum(all(list(islice(right, len(unit)))) for unit in units) / len(units)
