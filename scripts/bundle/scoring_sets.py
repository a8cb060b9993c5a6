"""The texts that the bundled model is chosen or scored on, and so must never be trained on."""

import json
import random
from collections.abc import Iterable
from pathlib import Path

from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import LabelledText

from ..arts import ARTS, arts_units
from ..corpora import PUBLIC
from ..fetch import SOURCES, fetch
from ..sentences import keys_of
from .sources import detokenized

DEV_SETS = ("rest14", "lap14")
UNSEEN_DOMAINS = ("book", "grocery")


def dev_texts(name: str, size: int | None = None) -> list[LabelledText]:
    """SemEval's training sentences, which serve only for choosing and calibrating."""
    texts = read_corpus(fetch(PUBLIC[name][0])).texts
    return texts if size is None else random.Random(0).sample(texts, size)


def dmaste_test(domain: str) -> list[LabelledText]:
    return [detokenized(text) for text in read_corpus(fetch(f"dmaste/{domain}/test.txt")).texts]


def scoring_keys(own_files: Iterable[Path] = ()) -> set[str]:
    """The key of every scoring text, and of each sentence in it."""
    names = [name for name in SOURCES if name.startswith(("semeval/", "aste/"))]
    paths = [*map(fetch, [*names, "mams/atsa_val.xml", "mams/atsa_test.xml"]), *own_files]
    texts = [text for path in paths for text in read_corpus(path).texts]
    texts += [text for name in ARTS for unit in arts_units(name) for text in unit]
    texts += [text for domain in UNSEEN_DOMAINS for text in dmaste_test(domain)]
    memd = [json.loads(fetch(name).read_text("utf-8")) for name in SOURCES if "memd/" in name]
    texts += [LabelledText(row["raw_words"], []) for rows in memd for row in rows]
    return {key for text in texts for key in keys_of(text)}
