"""Writes the open starred reviews that the `svm` config draws its lexicon from."""

from pathlib import Path

import srsly
import typer
from thinc.api import Config

from . import configs

RESTAURANTS = Path("corpus/starred/restaurants.jsonl")


def write_for(config: Config) -> None:
    """Any other path in the config is the user's own file."""
    model = config.interpolate()["components"]["aspect_sentiment"].get("model", {})
    if RESTAURANTS not in map(Path, model.get("starred") or ()):
        return
    from .bundle.reviews import cebab

    reviews = [
        {"text": review["description"], "stars": int(review["review_majority"])}
        for review in cebab()
        if review["review_majority"].isdecimal()  # The rest have no majority.
    ]
    RESTAURANTS.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(RESTAURANTS, reviews)


def main(model: str) -> None:
    write_for(configs.load(model))


if __name__ == "__main__":
    typer.run(main)
