"""The share of quotes that stop in mid-phrase ("that was a dumb"), as a parser sees it."""

from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.tokens import Doc

from scripts.tables import print_table

from .checkouts import HERE, run_in
from .speed import read_reviews

# The last word of a quote needs its head, or its object, if it is linked to that in these ways.
MODIFIERS = {"det", "predet", "poss", "amod", "nummod", "compound", "advmod", "aux", "auxpass"}
OBJECTS = {"pobj", "pcomp"}

_QUOTES = """
nlp = spacy.blank("en")
nlp.add_pipe("aspect_sentiment")
result = [
    sorted({(s.span.start_char, s.span.end_char) for s in doc._.statements})
    for doc in nlp.pipe(given)
]
"""


def stops_early(parsed: Doc, start: int, end: int) -> bool:
    """Whether the phrase in which these characters end goes on, on its line and with no mark."""
    quote = parsed.char_span(start, end, alignment_mode="expand")
    # One that ends inside a token, such as "good.service", ends at a mark.
    if quote is None or quote.end == len(parsed) or quote.end_char > end:
        return False
    last, after = quote[-1], parsed[quote.end]
    if not (last.text[-1].isalnum() and after.text[0].isalnum()):
        return False
    lacks_head = last.dep_ in MODIFIERS and last.head.i >= quote.end
    return lacks_head or any(child.dep_ in OBJECTS for child in last.rights)


def main(
    reviews: Annotated[Path, typer.Argument(help="A file of reviews.")],
    beside: Annotated[Path | None, typer.Option(help="A checkout to compare with.")] = None,
    text_column: str | None = None,
    sample: Annotated[int, typer.Option(min=1, help="Reviews to read.")] = 1000,
    show: Annotated[bool, typer.Option(help="Print each such quote.")] = False,
) -> None:
    texts = read_reviews(reviews, text_column)[:sample]
    parsed = list(spacy.load("en_core_web_sm", enable=["tok2vec", "parser"]).pipe(texts))
    rows = []
    for checkout in filter(None, (beside, HERE)):
        found = zip(parsed, run_in(checkout, _QUOTES, texts), strict=True)
        quotes = [(doc, start, end) for doc, own in found for start, end in own]
        early = [quote for quote in quotes if stops_early(*quote)]
        for doc, start, end in early if show else ():
            print(repr(f"{doc.text[start:end]} | {doc.text[end : end + 25]}"))
        rows.append([str(checkout), f"{len(quotes):,}", f"{len(early) / len(quotes):.2%}"])
    print_table(["checkout", "quotes", "stop in mid-phrase"], rows)


if __name__ == "__main__":
    typer.run(main)
