"""The labelled texts that the teacher and the student learn from."""

import random
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from spacy_absa.training.corpus.records import LabelledText
from spacy_absa.training.corpus.split import text_key

from ..corpora import ASSETS
from ..joins import joined
from . import sources
from .pool import real_sentences, sentence_hash
from .scoring_sets import scoring_keys
from .standoff import decode, read_lines

DEV_SHARE = 0.05
# How many texts of each other source go with the first pass. Half as many go with the second.
PER_PASS = {"written": 2600, "joins": 900, "mams": 900, "dmaste": 400}


def stand_off(paths: Iterable[Path]) -> list[LabelledText]:
    """Labels with the real sentences that they belong to."""
    lines, pool = [line for path in sorted(paths) for line in read_lines(path)], real_sentences()
    texts = [decode(pool[key].text, labels) for key, labels in lines if key in pool]
    if len(texts) < len(lines):
        print(f"The sources lack {len(lines) - len(texts)} of {len(lines)} labelled sentences.")
    return texts


def is_dev(text: LabelledText) -> bool:
    return int(sentence_hash(text.text), 16) % 100 < 100 * DEV_SHARE


def real(batch: str = "*", dev: bool = False) -> list[LabelledText]:
    return [t for t in stand_off(ASSETS.glob(f"labels/{batch}/*.tsv")) if is_dev(t) == dev]


def written_statements(batch: str = "*") -> list[LabelledText]:
    paths = sorted(ASSETS.glob(f"statements/{batch}/*.tsv"))
    return [decode(*line) for path in paths for line in read_lines(path)]


@cache
def banned_keys() -> set[str]:
    return scoring_keys() | {text_key(text.text) for text in real(dev=True)}


def allowed(texts: Iterable[LabelledText]) -> list[LabelledText]:
    """Without any text that the model is scored or chosen on."""
    return [text for text in texts if text_key(text.text) not in banned_keys()]


def own_statements(batch: str = "[fs]*") -> list[LabelledText]:
    """By default the first and second batches."""
    return allowed(real(batch) + written_statements(batch))


def _verdicts_only(text: LabelledText) -> LabelledText:
    """DMASTE and TSA-MD mark products and pronouns, and leave plain mentions out."""
    labels = [replace(label, findable=False) for label in text.labels]
    return replace(text, labels=labels, complete=False)


def teacher_passes() -> list[list[LabelledText]]:
    """Each pass has one batch of the real labels, and another sample of the aspect-only sets."""
    rng = random.Random(0)
    passes = [own_statements(batch) for batch in ("first", "second")]
    by_trade = [allowed(texts) for texts in sources.written().values()]
    relabelled = {text.text for texts in passes for text in texts}
    others = {
        "written": [text for texts in by_trade for text in texts if text.labels],
        "joins": [join for texts in by_trade for join in joined(texts, len(texts) // 6, rng)],
        "mams": allowed(sources.mams()),
        "dmaste": [
            _verdicts_only(t) for t in allowed(sources.dmaste() + sources.tsa_md()) if t.labels
        ],
    }
    for name, texts in others.items():
        texts = [text for text in texts if text.text not in relabelled]
        rng.shuffle(texts)
        for i, own in enumerate(passes):
            own += texts[i :: len(passes)][: PER_PASS[name] // (i + 1)]
    return passes
