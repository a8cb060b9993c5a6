"""Writes the open starred reviews that the `svm` config draws its lexicons from."""

from collections.abc import Iterator
from pathlib import Path

import srsly
import typer
from thinc.api import Config

from . import configs
from .bundle import reviews

Starred = Iterator[tuple[str, int]]


def _restaurants() -> Starred:
    for review in reviews.cebab():
        if review["review_majority"].isdecimal():  # The rest have no majority.
            yield review["description"], int(review["review_majority"])


def _goods() -> Starred:
    for review in (*reviews.clothing(), *reviews.urr()):
        if review.stars:
            yield review.text, int(review.stars)


def _pros_and_cons() -> Starred:
    """They have no stars, but the heading gives the side."""
    for review in reviews.pros_and_cons():
        yield review.text, 5 if review.asked == "positive" else 1


SOURCES = {
    Path("corpus/starred/restaurants.jsonl"): _restaurants,
    Path("corpus/starred/goods.jsonl"): _goods,
    Path("corpus/starred/pros-and-cons.jsonl"): _pros_and_cons,
}


def write_for(config: Config) -> None:
    """Any other path in the config is the user's own file."""
    model = config.interpolate()["components"]["aspect_sentiment"].get("model", {})
    for path in SOURCES.keys() & map(Path, model.get("starred") or ()):
        lines = [{"text": text, "stars": stars} for text, stars in SOURCES[path]()]
        path.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_jsonl(path, lines)


def main(model: str) -> None:
    write_for(configs.load(model))


if __name__ == "__main__":
    typer.run(main)
