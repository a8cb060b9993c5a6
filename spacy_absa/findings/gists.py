"""The project's own names for common points, such as "crashes on launch", with their vectors."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..ml.meanings import Meanings

GISTS = Path(__file__).parent.parent / "weights" / "gists.tsv"
# Besides a polarity, a gist's kind may be this.
REQUEST = "request"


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
    rows = np.array([np.frombuffer(b64decode(code), np.int8) for code in codes])
    return Gists(list(names), np.array(kinds), np.array(counts, int), Meanings(rows))


def save_gists(counts: Mapping[tuple[str, str], int], meanings: Meanings) -> None:
    """`counts` has each gist's name and kind, in the order of `meanings`."""
    lines = (
        f"{name}\t{kind}\t{count}\t{b64encode(row.tobytes()).decode()}\n"
        for ((name, kind), count), row in zip(counts.items(), meanings.rows, strict=True)
    )
    GISTS.write_text("".join(lines), "utf-8")
