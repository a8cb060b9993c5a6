"""Converts a public corpus, or assets/<name>.*, to corpus/<name>/{train,dev,test}.spacy."""

from pathlib import Path

import typer

from spacy_absa.cli.terminal import harmless, say, with_flags
from spacy_absa.training.corpus.records import LabelledText
from spacy_absa.training.corpus.split import split_dev
from spacy_absa.training.notes import read_aloud, warn_about_labels

from . import ASSETS
from .fetch import fetch

# The training file and the test file.
PUBLIC = {
    "twitter": ("asgcn/twitter_train.raw", "asgcn/twitter_test.raw"),
    "lap14": ("semeval/2014/Laptop_Train_v2.xml", "semeval/2014/Laptops_Test_Gold.xml"),
    "rest14": ("semeval/2014/Restaurants_Train_v2.xml", "semeval/2014/Restaurants_Test_Gold.xml"),
    "rest15": (
        "semeval/2015/ABSA-15_Restaurants_Train_Final.xml",
        "semeval/2015/ABSA15_Restaurants_Test.xml",
    ),
    "rest16": (
        "semeval/2016/ABSA16_Restaurants_Train_SB1_v2.xml",
        "semeval/2016/EN_REST_SB1_TEST.xml.gold",
    ),
    "mams": ("mams/atsa_train.xml", "mams/atsa_test.xml"),
    **{
        f"{name}-paper": (f"asgcn/{name}_train.raw", f"asgcn/{name}_test.raw")
        for name in ("twitter", "lap14", "rest14", "rest15", "rest16")
    },
    **{
        f"aste-{name}": (f"aste/{name}/train_triplets.txt", f"aste/{name}/test_triplets.txt")
        for name in ("14res", "14lap", "15res", "16res")
    },
}
WITH_WRITTEN = "+written"
_FLAGS_HINT = (
    "\nThe project takes no such flag. Give it to `spacy-absa convert`, and use its output."
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def corpus_files(name: str) -> tuple[list[Path], Path | None]:
    """The training files, and the test file if the corpus has one of its own."""
    name = name.removesuffix(WITH_WRITTEN)
    if name == "starter":
        return sorted((ASSETS / "starter").glob("*.txt")), None
    own = _own_file(name)
    if own and name in PUBLIC:
        raise SystemExit(f"{name!r} is a public corpus. Give {own} another name.")
    if own:
        return [own], _own_file(f"{name}.test")
    if name not in PUBLIC:
        raise SystemExit(
            f"No corpus {name!r}. Save your labelled file as assets/{name}.csv (or .jsonl, and so "
            f"on), or choose from: starter, {', '.join(PUBLIC)}."
        )
    train, test = PUBLIC[name]
    return [fetch(train)], fetch(test)


def _own_file(name: str) -> Path | None:
    paths = [
        path
        for path in sorted(ASSETS.iterdir())
        if path.is_file() and Path(path.name.removesuffix(".gz")).stem == name
    ]
    if len(paths) > 1:
        raise SystemExit(f"Keep only one of {' and '.join(map(str, paths))}.")
    return paths[0] if paths else None


def read_splits(name: str) -> dict[str, list[LabelledText]]:
    train_files, test_file = corpus_files(name)
    texts = [text for path in train_files for text in read_aloud(path, say=say)]
    warn_about_labels(texts, say)
    texts, test = (texts, read_aloud(test_file, say=say)) if test_file else split_dev(texts)
    if name.removesuffix(WITH_WRITTEN) in PUBLIC:
        texts, test = ([text.aspects_only() for text in part] for part in (texts, test))
    train, dev = split_dev(texts) if texts else ([], [])
    if not train:
        raise SystemExit(f"The corpus {name!r} has too few different texts to split.")
    if name.endswith(WITH_WRITTEN):
        from .written import written_like

        train += written_like(train, dev + test)
    return {"train": train, "dev": dev, "test": test}


@app.command("fetch")
def fetch_corpus(name: str) -> None:
    corpus_files(name)


@app.command()
def convert(name: str, folder: Path) -> None:
    try:
        splits = read_splits(name)
    except ValueError as error:
        message = harmless(with_flags(str(error)))
        raise SystemExit(f"Error: {message}{_FLAGS_HINT if ' --' in message else ''}") from None

    from spacy_absa.training.corpus.docbin import write_texts

    for split, texts in splits.items():
        write_texts(texts, folder / f"{split}.spacy")


if __name__ == "__main__":
    app()
