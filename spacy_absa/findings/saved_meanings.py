"""The meanings of saved statements: those that were saved with them, or else read again."""

from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from ..analysis.fingerprint import is_bundled
from ..analysis.schema import Record
from ..ml.meanings import WIDTH, Meanings
from ..text.quotes import Quote, quotes_of
from ..text.topics import Topics

# Another model's vectors serve if so many of them are on average this like the bundled model's.
_CHECKED, _ALIKE = 50, 0.6


class SavedMeanings:
    """Gathers statements, and then gives their meanings in the bundled model's terms."""

    def __init__(self) -> None:
        self.quotes: list[Quote] = []
        self._is_foreign = False
        self._rows: list[bytes] = []
        # The statements whose meanings one model saved, by its signature and their size.
        self._by_source: dict[tuple[str, int], list[int]] = defaultdict(list)

    def add(self, record: Record, places: Iterable[int]) -> None:
        """Gather the statements at these `places` of `record`."""
        quotes, rows = quotes_of(record["statements"]), _rows_of(record)
        self._is_foreign |= bool(record.get("multilingual"))
        for place in places:
            self._by_source[record.get("judged_by", ""), len(rows[place])].append(len(self.quotes))
            self.quotes.append(quotes[place])
            self._rows.append(rows[place])

    def meanings(self, size: int = 1 + WIDTH) -> Meanings:
        """The first `size` bytes of each. By default, they are without the topics."""
        rows = np.zeros((len(self.quotes), size), np.int8)
        for (judged_by, own_size), own in self._by_source.items():
            # Topics of another number are other topics.
            if own_size == size or own_size > size == 1 + WIDTH:
                rows[own] = self._saved(own).rows[:, :size]
                if is_bundled(judged_by) or self._agree(own[:: len(own) // _CHECKED + 1]):
                    continue
            rows[own] = self._read(own).rows[:, :size]
        return Meanings(rows)

    def placed(self, topics: Topics) -> list[str | None]:
        """The one of the user's `topics` that each belongs to, if any."""
        from ..pipeline.alone import vector_model
        from ..pipeline.topics import TopicPlacer

        placer = TopicPlacer(topics, vector_model(self._is_foreign))
        return placer.place(self.quotes, self.meanings(placer.size))

    def _saved(self, which: Sequence[int]) -> Meanings:
        return Meanings.from_bytes([self._rows[i] for i in which])

    def _read(self, which: Sequence[int]) -> Meanings:
        from ..pipeline.alone import read_quotes, vector_model

        return read_quotes([self.quotes[i] for i in which], vector_model(self._is_foreign))

    def _agree(self, which: Sequence[int]) -> bool:
        products = self._saved(which).vectors() * self._read(which).vectors()
        return products.sum(1).mean() >= _ALIKE


def _rows_of(record: Record) -> list[bytes]:
    """Empty ones, where the record has none or was edited so that they do not fit."""
    with suppress(ValueError, TypeError):
        if len(codes := record.get("meanings", ())) == len(record["statements"]):
            return list(map(b64decode, codes))
    return [b""] * len(record["statements"])
