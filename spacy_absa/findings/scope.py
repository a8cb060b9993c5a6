"""Which columns, topics and statements the findings rest on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..analysis.columns import find_column
from ..files.decoding import read_text
from ..text.topics import Topics, check_topics, parse_topics


@dataclass(frozen=True, kw_only=True)
class Scope:
    by: str | None = None
    date: str | None = None
    day_first: bool | None = None
    # A topics file, or names with their examples. Without it, the saved topics are kept.
    topics: str | Path | Mapping[str, Iterable[str] | None] | None = None
    rating: str | None = None
    # Names of problems, topics or aspects.
    ignore: str | Sequence[str] | None = None
    min_confidence: float | None = None
    # For sharing: no word of a review, and no small group.
    no_text: bool | None = None

    def ignored(self) -> list[str]:
        return [self.ignore] if isinstance(self.ignore, str) else list(self.ignore or ())

    def own_topics(self) -> Topics | None:
        if isinstance(self.topics, str | Path):
            return parse_topics(read_text(Path(self.topics)), str(self.topics))
        return None if self.topics is None else check_topics(self.topics)


def named_column(columns: Sequence[str], name: str, keyword: str) -> str:
    """The one of `columns` that the user's `name` means. Errors name the option's `keyword`."""
    if not columns:
        raise ValueError(
            f"`{keyword}`: there is no column {name!r}. These reviews have only their text."
        )
    return find_column(columns, name, f"`{keyword}`")
