"""Misspells or stretches a word that carries a verdict, as people do when they type."""

import random
import re

from spacy_absa.training.corpus.records import LabelledText

_WORD = re.compile(r"[A-Za-z]{3,}")
_STRETCHED = 0.4


def with_slip(text: LabelledText, rng: random.Random) -> LabelledText:
    opinions = [words for label in text.statements for words in label.opinions or ()]
    words = [word for opinion in opinions for word in _WORD.finditer(text.text, *opinion)]
    if not words:
        return text
    word = rng.choice(words)
    typed = _slipped(word[0], rng)

    def position(offset: int) -> int:
        return offset if offset <= word.start() else offset + len(typed) - len(word[0])

    return LabelledText(
        text.text[: word.start()] + typed + text.text[word.end() :],
        [label.moved(position) for label in text.labels],
        complete=text.complete,
        unnamed=text.unnamed and [label.moved(position) for label in text.unnamed],
    )


def _slipped(word: str, rng: random.Random) -> str:
    if len(word) < 5 or rng.random() < _STRETCHED:
        i = rng.choice([i for i, letter in enumerate(word) if letter in "aeiou"] + [len(word) - 1])
        return word[:i] + word[i] * rng.randint(1, 4) + word[i:]
    i = rng.randrange(2, len(word) - 1)
    dropped, doubled = word[:i] + word[i + 1 :], word[: i + 1] + word[i:]
    return rng.choice((dropped, doubled, word[:i] + word[i + 1] + word[i] + word[i + 2 :]))
