"""Seeded dev splits."""

import random
import re

from .records import LabelledText


def text_key(text: str) -> str:
    """The same for copies of a text that differ in case, spacing or punctuation."""
    return re.sub(r"-[lr]rb-|\W", "", text.lower())


def split_dev(
    texts: list[LabelledText], share: float = 0.1, seed: int = 0
) -> tuple[list[LabelledText], list[LabelledText]]:
    """Split into train and dev. Copies of a text stay on one side."""
    keys = sorted({text_key(text.text) for text in texts})
    held_out = set(random.Random(seed).sample(keys, max(1, round(len(keys) * share))))
    train = [text for text in texts if text_key(text.text) not in held_out]
    return train, [text for text in texts if text_key(text.text) in held_out]
