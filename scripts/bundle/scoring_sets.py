"""The texts that the bundled model is chosen or scored on, and so must never be trained on."""

import json
import random
import re
from functools import cache
from pathlib import Path

from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import LabelledText

from ..arts import ARTS, arts_units
from ..corpora import PUBLIC
from ..fetch import SOURCES, fetch
from ..sentences import keys_of
from .reviews import held_out, rows_of
from .sources import detokenized

DEV_SETS = ("rest14", "lap14")
UNSEEN_DOMAINS = ("book", "grocery")
# The sets with categories and unnamed verdicts: the file to tune on, and the file to score on.
CATEGORISED = {
    "restaurants": PUBLIC["rest16"],
    "laptops": (
        "semeval/2016/ABSA16_Laptops_Train_SB1_v2.xml",
        "semeval/2016/EN_LAPT_SB1_TEST_.xml.gold",
    ),
    **{
        name: (f"memd/{stem}_dev.json", f"memd/{stem}_test.json")
        for name, stem in {
            "books": "books",
            "clothing": "clothing",
            "hotels": "hotel",
            "MEMD laptops": "laptop",
            "MEMD restaurants": "restaurant",
        }.items()
    },
}
DEV_SIZE = 500
KEYS = Path("corpus/bundle/scoring-keys.json")
_SPOT_SIDES = {"+": "positive", "-": "negative"}
# The spaces that MEMD's tokenizers put in: "did n't", "it ' s", "( cheap ) ."
_MEMD_SPACE = re.compile(
    r" (?=[.,!?;:)%]|n't\b|['’] ?(?:[tsmd]|ve|re|ll)\b)"
    r"|(?<=[($]) |(?<=['’]) (?=(?:[tsmd]|ve|re|ll)\b)",
    re.IGNORECASE,
)


def categorised(name: str, dev: bool = False) -> list[LabelledText]:
    """Untokenised sentences with their categories and polarities alone."""
    path = fetch(CATEGORISED[name][not dev])
    texts = [
        LabelledText(
            _MEMD_SPACE.sub("", text.text) if path.suffix == ".json" else text.text,
            [],
            categories=text.categories,
        )
        for text in read_corpus(path).texts
    ]
    return random.Random(0).sample(texts, min(DEV_SIZE, len(texts))) if dev else texts


def dev_texts(name: str, size: int | None = None) -> list[LabelledText]:
    """SemEval's training sentences, which serve only for choosing and calibrating."""
    texts = read_corpus(fetch(PUBLIC[name][0])).texts
    return texts if size is None else random.Random(0).sample(texts, size)


def dmaste_test(domain: str) -> list[LabelledText]:
    return [detokenized(text) for text in read_corpus(fetch(f"dmaste/{domain}/test.txt")).texts]


def spot() -> list[list[tuple[str, str]]]:
    """Whole reviews, as sentences with the polarity that people gave each."""
    blocks = fetch("spot/spot-yelp13-sent.txt").read_text("utf-8").strip().split("\n\n")
    return [
        [(_MEMD_SPACE.sub("", line[2:]), _SPOT_SIDES.get(line[0], "neutral")) for line in lines]
        for _, *lines in map(str.splitlines, blocks)
    ]


def dynasent() -> list[tuple[str, str]]:
    lines = fetch("dynasent/dynasent-v1.1-round01-yelp-dev.jsonl").read_text("utf-8").splitlines()
    return [(row["sentence"], row["gold_label"]) for row in map(json.loads, lines)]


def app_intents() -> list[tuple[str, str]]:
    """App reviews, each with its kind: PD for a fault, FR for a request."""
    return [(row["review"], row["task"]) for row in rows_of("app_intents/maalej.csv")]


@cache
def scoring_keys() -> set[str]:
    """The key of every scoring text, and of each sentence in it. They are kept on disk."""
    if not KEYS.is_file():
        KEYS.parent.mkdir(parents=True, exist_ok=True)
        KEYS.write_text(json.dumps([key for text in _scoring_texts() for key in keys_of(text)]))
    return set(json.loads(KEYS.read_text()))


def _scoring_texts() -> list[LabelledText]:
    names = [name for name in SOURCES if name.startswith(("semeval/", "aste/"))]
    paths = [*map(fetch, [*names, "mams/atsa_val.xml", "mams/atsa_test.xml"])]
    texts = [text for path in paths for text in read_corpus(path).texts]
    texts += [text for name in ARTS for unit in arts_units(name) for text in unit]
    texts += [text for domain in UNSEEN_DOMAINS for text in dmaste_test(domain)]
    memd = [json.loads(fetch(name).read_text("utf-8")) for name in SOURCES if "memd/" in name]
    texts += [LabelledText(row["raw_words"], []) for rows in memd for row in rows]
    plain = [review.text for split in ("dev", "test") for review in held_out(split)]
    plain += [text for pairs in (*spot(), dynasent(), app_intents()) for text, _ in pairs]
    return texts + [LabelledText(text, []) for text in plain]
