"""From plain texts to their verdicts, with nothing stored on a Doc."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import takewhile, tee
from typing import Any

from spacy.language import Language

from ..ml.model import reads_text
from ..ml.verdict import Verdict
from ..text.cleaning import clean_review
from ..text.surveys import Side
from .inputs import Input, from_cleaned
from .loading import aspect_pipe


def judge_texts(
    nlp: Language,
    texts: Sequence[str],
    sides: Sequence[Side | None] | None = None,
    kept_words: int = 0,
) -> list[list[Verdict]]:
    """The verdicts of each of `texts`, in the order of `doc._.statements`.

    `sides` has the side that each text's survey question asks for, if any. The pipes of `nlp` that
    come before ours run on the cleaned texts. Once the vocabulary has `kept_words`, new words are
    forgotten afterwards, so threads must not share `nlp`. The tokenizer is quicker on kept ones.
    """
    pipe = aspect_pipe(nlp)
    earlier = set(takewhile(lambda name: name != pipe.name, nlp.pipe_names))
    others = [name for name in nlp.pipe_names if name not in earlier]
    alone = reads_text(pipe.model)

    def inputs() -> Iterator[Input]:
        every, ahead = tee(map(clean_review, texts))
        docs = nlp.pipe((each.text for each in ahead), disable=others)
        for i, (doc, cleaned) in enumerate(zip(docs, every, strict=True)):
            own = from_cleaned(texts[i], cleaned, doc, alone)
            own.asked = sides[i] if sides else None
            if (given := pipe.given_aspects(doc)) is not None:
                own.aspects = [cleaned.original_range(each.start, each.end) for each in given]
            yield own

    with nullcontext() if len(nlp.vocab) < kept_words else nlp.memory_zone():
        found = pipe.judge_inputs(inputs(), sum(map(len, texts)))
    return [sorted(own, key=lambda v: (v.clause[0], v.aspect or v.clause)) for own in found]


def statements_of(
    nlp: Language, texts: Sequence[str], sides: Sequence[Side | None] | None = None
) -> list[list[Any]]:
    """The same as `judge_texts`, with each verdict as plain JSON."""
    found = judge_texts(nlp, texts, sides)
    return [[each.to_dict(text) for each in own] for text, own in zip(texts, found, strict=True)]
