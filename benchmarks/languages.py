"""Counts the texts of a file that `analyze` would flag as not English. It needs no model."""

from collections import Counter
from pathlib import Path

import typer

from spacy_absa.analysis.source import open_source
from spacy_absa.text.language import language_of

SHORT_WORDS = 5
SHOWN = 10


def main(reviews: Path, text_column: list[str] | None = None) -> None:
    with open_source(reviews, text_column) as source:
        texts = [review.text for review in source.reviews() if review.text.strip()]
    flagged = [(language, text) for text in texts if (language := language_of(text))]
    short = sum(len(text.split()) <= SHORT_WORDS for text in texts)
    print(f"{len(texts):,} texts, of which {short:,} have at most {SHORT_WORDS} words.")
    print(f"{len(flagged):,} flagged: {Counter(code for code, _ in flagged).most_common(SHOWN)}")
    for language, text in sorted(flagged, key=lambda each: len(each[1]))[:SHOWN]:
        print(language, repr(text[:100]))


if __name__ == "__main__":
    typer.run(main)
