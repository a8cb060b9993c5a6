"""The real sentences in which the labels of assets/sentences find their text."""

import csv
import gzip
import html
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from spacy_absa.pipeline.sentences import split
from spacy_absa.training.corpus.split import text_key

from ..fetch import fetch
from . import sources
from .reviews import cebab, is_scored, rows_of, text_hash

CACHE = Path("corpus/bundle/pool.json")
MAX_CHARACTERS = 320
# The large files would drown the rest, so only every nth review of these is read.
EVERY = {"hotels": 6, "cars": 6, "clothing": 4}

Review = tuple[str, int | None]  # the text, and its stars if it has any


class Real(NamedTuple):
    trade: str
    text: str
    stars: int | None


def _unlabelled(name: str) -> Iterator[Review]:
    with gzip.open(fetch(f"text/{name}.jsonl.gz"), "rt", encoding="utf-8") as file:
        for line in list(file)[:: EVERY.get(name, 1)]:
            record = json.loads(line)
            yield f"{record.get('title', '')}\n\n{record['text']}", record.get("rating")


def _games() -> Iterator[Review]:
    yield from _unlabelled("game")
    with fetch("steam_aspects/train.csv").open(encoding="utf-8", newline="") as file:
        yield from ((row["cleaned_review"], None) for row in csv.DictReader(file))


def _apps() -> Iterator[Review]:
    from python_calamine import CalamineWorkbook

    workbook = CalamineWorkbook.from_path(fetch("app_features/Ground_truth.xlsx"))
    header, *rows = workbook.get_sheet_by_index(0).to_python()
    return ((str(row[header.index("Sentence content")]), None) for row in rows)


def _hotel_notes() -> Iterator[Review]:
    for block in fetch("opinedb/tagging_train.txt").read_text("utf-8").split("\n\n"):
        yield " ".join(line.split()[0] for line in block.splitlines() if line.strip()), None


def _reviews() -> dict[str, Iterator[Review]]:
    def stars(review: dict) -> int | None:
        return int(vote) if (vote := review["review_majority"]).isdecimal() else None

    answers = (row["FFT answer"] for row in rows_of("nhs_fft/comments.csv"))
    return {
        **{name: _unlabelled(name) for name in ("hotels", "cars", "clothing", "food")},
        "games": _games(),
        "apps": _apps(),
        "hotel-notes": _hotel_notes(),
        "restaurants": ((review["description"], stars(review)) for review in cebab()),
        "city-dining": ((text.text, None) for text in sources.mams()),
        "patients": ((answer, None) for answer in answers if not is_scored(answer)),
        "electronics": ((text.text, None) for text in sources.dmaste(["electronics"])),
        "goods": ((text.text, None) for text in sources.dmaste(["beauty", "fashion", "home"])),
    }


def sentences_in(review: str) -> Iterator[str]:
    doc = sources.english().make_doc(html.unescape(re.sub(r"<br ?/?>", "\n", review)))
    for start, end in split(doc):
        yield " ".join(doc[start:end].text.split())


@cache
def real_sentences() -> dict[str, Real]:
    """Each different sentence by its hash. Splitting takes a minute, so it is kept on disk."""
    if not CACHE.is_file():
        found: dict[str, Real] = {}
        for trade, reviews in _reviews().items():
            for review, stars in reviews:
                for text in sentences_in(review):
                    if len(text) <= MAX_CHARACTERS and (key := text_key(text)):
                        found.setdefault(key, Real(trade, text, stars))
        CACHE.parent.mkdir(parents=True, exist_ok=True)
        CACHE.write_text(json.dumps(list(found.values())))
    return {text_hash(row[1]): Real(*row) for row in json.loads(CACHE.read_text())}
