"""The test sets in other languages than English."""

import json
import re

from scripts.fetch import fetch
from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import Label, LabelledText

# OpeNER's targets hold their article, which our rule leaves out.
_ARTICLE = re.compile(r"(?:el|las?|los|una?|sus?) ", re.IGNORECASE)
# Python's syntax, but for apostrophes that are not escaped.
_TRIPLE = re.compile(r"""\[['"](.*?)['"], ['"][^,]*['"], ['"](positive|negative|neutral)['"]\]""")
_M_ABSA = {"de": "German", "fr": "French", "pt": "Portuguese"}


def test_sets() -> dict[str, list[LabelledText]]:
    spanish = read_corpus(fetch("semeval/2016/restaurants_test_spanish.xml")).texts
    return {"SemEval 2016, Spanish": spanish, "OpeNER, Spanish": opener()} | {
        f"M-ABSA, {language}": m_absa(code) for code, language in _M_ABSA.items()
    }


def _labelled(text: str, found: list[tuple[int, int, str]]) -> LabelledText:
    """Without spans that have two polarities or overlap another."""
    spans = sorted(set(found))
    clear = [a for a in spans if not any(a != b and a[0] < b[1] and b[0] < a[1] for b in spans)]
    return LabelledText(text, [Label(*span) for span in clear])


def opener() -> list[LabelledText]:
    texts = []
    for record in json.loads(fetch("opener/es_test.json").read_text("utf-8")):
        found = []
        for opinion in record["opinions"]:
            for offsets in opinion["Target"][1]:
                start, end = map(int, offsets.split(":"))
                if article := _ARTICLE.match(record["text"], start, end):
                    start = article.end()
                found.append((start, end, opinion["Polarity"].lower()))
        texts.append(_labelled(record["text"], found))
    return texts


def m_absa(language: str) -> list[LabelledText]:
    """Restaurant sentences. Those are left out in which translation lost a named aspect."""
    texts = []
    for line in fetch(f"m_absa/restaurant/{language}_test.txt").read_text("utf-8").splitlines():
        text, labels = line.split("####")
        labels = labels.removeprefix("[")
        named = [(a, polarity) for a, polarity in _TRIPLE.findall(labels) if a != "NULL"]
        found = [(start := text.find(a), start + len(a), polarity) for a, polarity in named]
        if all(0 <= start < end for start, end, _ in found):
            texts.append(_labelled(text, found))
    return texts
