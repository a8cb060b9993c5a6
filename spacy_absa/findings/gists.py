"""The project's own names for common points, such as "crashes on launch", with their vectors."""

from base64 import b64decode
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..ml.meanings import Meanings

GISTS = Path(__file__).parent.parent / "weights" / "gists.tsv"


class Gists(NamedTuple):
    names: list[str]
    kinds: np.ndarray
    # How many labelled statements have each.
    counts: np.ndarray
    meanings: Meanings


@cache
def load_gists() -> Gists:
    lines = [line.split("\t") for line in GISTS.read_text("utf-8").splitlines()]
    names, kinds, counts, codes = zip(*lines, strict=True)
    meanings = Meanings.from_bytes(list(map(b64decode, codes)))
    return Gists(list(names), np.array(kinds), np.array(counts, int), meanings)


def save_gists(counts: Mapping[tuple[str, str], int], meanings: Meanings) -> None:
    """`counts` has each gist's name and kind, in the order of `meanings`."""
    lines = (
        f"{name}\t{kind}\t{count}\t{code}\n"
        for ((name, kind), count), code in zip(counts.items(), meanings.codes(), strict=True)
    )
    GISTS.write_text("".join(lines), "utf-8")
