"""Reads the starred reviews that the SVM draws its lexicons from."""

import json
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import spacy
import torch
from spacy.strings import get_string_id

from ..nn.baselines.lexicons import Lexicons, Starred

_NEGATORS = "not n't n’t nt no never none nothing nobody nowhere neither nor without hardly"
_STOPS = ". , ; : ! ? ... but"


def build_lexicons(paths: list[str]) -> Lexicons:
    sources = [partial(read_starred, Path(path)) for path in paths]
    return Lexicons(sources, _hashes(_NEGATORS), _hashes(_STOPS))


def _hashes(words: str) -> list[int]:
    return [get_string_id(word) % 2**32 for word in words.split()]


def read_starred(path: Path) -> Starred:
    """JSON Lines of English `text` and `stars` from 1 to 5. Three stars take no side."""
    if not path.is_file():
        raise ValueError(
            f"The SVM's starred reviews are not at {path}. In the spaCy project, "
            "`python -m scripts.starred svm` writes them."
        )
    return _parse(path, path.read_text("utf-8-sig"))


@lru_cache(maxsize=4)  # Tokenizing takes longer than fitting the SVM.
def _parse(path: Path, content: str) -> Starred:
    tokenizer, words, positive = spacy.blank("en").tokenizer, [], []
    for number, line in enumerate(content.split("\n"), 1):
        try:
            review = json.loads(line) if line.strip() else {"text": "", "stars": 3}
        except ValueError:
            review = None
        match review:
            case {"text": str(), "stars": 3}:
                continue
            case {"text": str(text), "stars": 1 | 2 | 4 | 5 as stars}:
                words.append(tokenizer(f"{text} .").to_array("LOWER") % 2**32)
                positive.append(np.full(len(words[-1]), stars > 3))
            case _:
                raise ValueError(f"{path}, line {number}: expected `text`, and `stars` of 1 to 5.")
    if len({side[0] for side in positive}) < 2:
        raise ValueError(f"{path} needs reviews of 1 or 2 stars, and reviews of 4 or 5.")
    return Starred(
        torch.from_numpy(np.concatenate(words).astype(np.int64)),
        torch.from_numpy(np.concatenate(positive)),
    )
