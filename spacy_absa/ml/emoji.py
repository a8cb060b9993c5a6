"""Teaches an encoder the emoji that its tokenizer does not know."""

import unicodedata
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor

# The pictographs of Unicode 14. A later Python knows more, and would give an encoder other rows.
# The names of these never change.
_RANGES = """2600-27BF 2B50-2B55 1F300-1F6D7 1F6DD-1F6EC 1F6F0-1F6FC 1F700-1F773 1F780-1F7D8
1F7E0-1F7EB 1F7F0-1F7F0 1F800-1F80B 1F810-1F847 1F850-1F859 1F860-1F887 1F890-1F8AD 1F8B0-1F8B1
1F900-1FA53 1FA60-1FA6D 1FA70-1FA74 1FA78-1FA7C 1FA80-1FA86 1FA90-1FAAC 1FAB0-1FABA 1FAC0-1FAC5
1FAD0-1FAD9 1FAE0-1FAE7 1FAF0-1FAF6"""


def symbols() -> list[str]:
    ranges = ([int(end, 16) for end in each.split("-")] for each in _RANGES.split())
    return [chr(number) for first, last in ranges for number in range(first, last + 1)]


def add_emoji(tokenizer: Tokenizer, unknown: int | None, table: Tensor) -> Tensor:
    """Add to `tokenizer` each emoji that it reads as `unknown`, and give the longer word `table`.

    An emoji's row is the mean of those of its name, such as "thumbs up sign". Otherwise BERT reads
    them all alike, and loses any word that one touches.
    """

    def pieces(text: str) -> list[int]:
        return tokenizer.encode(text, add_special_tokens=False).ids

    tokenizer.no_padding()
    names = {s: pieces(unicodedata.name(s).lower()) for s in symbols() if unknown in pieces(s)}
    tokenizer.add_tokens(list(names))
    rows: dict[Any, list[int]] = {
        tokenizer.token_to_id(symbol): own for symbol, own in names.items()
    }
    if (more := max(rows, default=0) + 1 - len(table)) > 0:
        table = torch.cat([table, table.new_zeros(more, table.shape[1])])
    for row, own in rows.items():
        table[row] = table[own].mean(0)
    return table
