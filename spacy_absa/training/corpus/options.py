"""What a user may say about a labelled file, where the file leaves it open."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """Each is guessed if it is None. A column is a heading in a table, or a key in JSON."""

    labels: str | None = None  # such as "0=negative,1=positive"
    text_column: str | None = None
    aspect_column: str | None = None
    polarity_column: str | None = None
    topic_column: str | None = None  # "" reads no topics
    sheet: str | None = None  # of a workbook
    encoding: str | None = None
