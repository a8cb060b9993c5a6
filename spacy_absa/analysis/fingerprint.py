"""What can be told of a model without loading it: whether it has changed, and what it reads."""

import hashlib
import json
from configparser import ConfigParser, Error
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from ..text.english import LANGUAGE
from ..text.topics import Topics
from .schema import POLARITIES

DEFAULT = "default"
MULTILINGUAL = "multilingual"
_ANY_LANGUAGE = "xx"
_DIGITS = 12
_BUNDLED = Path(__file__).parent.parent / "weights"


def signature(model: str, threshold: float | None, topics: Topics | None) -> str:
    """A record's `judged_by`, as in "model=default; weights=3fa9c1d2e4b5; threshold=0.7"."""
    parts = {
        # The folders above a pipeline may name its user.
        "model": Path(model).absolute().name.replace("; ", " "),
        "weights": model_digest(model)[:_DIGITS],
        "threshold": threshold and f"{threshold:g}",
        "topics": topics and _topics_digest(topics),
        "labels": "|".join(labels) if set(labels := _labels(model)) - set(POLARITIES) else None,
    }
    return "; ".join(f"{key}={value}" for key, value in parts.items() if value)


@lru_cache(maxsize=16)
def parse_signature(judged_by: str) -> dict[str, str]:
    return dict(part.partition("=")[::2] for part in judged_by.split("; ") if part)


def same_judge(one: str, other: str) -> bool:
    """Whether two signatures give the same verdicts. A pipeline may have been renamed."""
    return parse_signature(one) | {"model": ""} == parse_signature(other) | {"model": ""}


def has_topics(judged_by: str, topics: Topics) -> bool:
    """Whether results with this signature were judged under these very `topics`."""
    return parse_signature(judged_by).get("topics") == _topics_digest(topics)


def is_bundled(judged_by: str) -> bool:
    """Whether a signature is that of a model in this very package."""
    parts = parse_signature(judged_by)
    name = parts.get("model", "")
    bundled = {DEFAULT, *(path.stem for path in _BUNDLED.glob("*.safetensors"))}
    return name in bundled and parts.get("weights") == model_digest(name)[:_DIGITS]


def _topics_digest(topics: Topics) -> str:
    return hashlib.sha256(json.dumps(topics, sort_keys=True).encode()).hexdigest()[:_DIGITS]


def model_digest(model: str) -> str:
    """A hash of the files of a pipeline folder, a pipeline package or a bundled model."""
    return _digest(model, model_stamp(model))


@lru_cache(maxsize=1)
def _digest(model: str, stamp: object) -> str:
    digest = hashlib.sha256()
    if model != DEFAULT and not own_folder(model):
        digest.update(model.encode("utf-8", "replace"))
    for path in _model_files(model):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def model_stamp(model: str) -> tuple[tuple[Path, int, int], ...]:
    """Changes whenever the model's files are written, and is quick to take."""
    files = ((path.absolute(), path.stat()) for path in _model_files(model))
    return tuple((path, status.st_mtime_ns, status.st_size) for path, status in files)


def is_multilingual(model: str) -> bool:
    """Told from the config, since with several jobs this process loads no model."""
    if not (folder := own_folder(model)):
        return model == MULTILINGUAL
    config = ConfigParser(interpolation=None)
    try:
        config.read(folder / "config.cfg", "utf-8")
        language = config.get("nlp", "lang").strip('"')
    except Error:
        return False  # loading will say what is wrong
    names = {
        block.get("name", DEFAULT).strip('"')
        for block in config.values()
        if "Bundled" in block.get("@architectures", "")
    }
    if names and language in (LANGUAGE, _ANY_LANGUAGE):
        return MULTILINGUAL in names
    return language != LANGUAGE


def own_folder(model: str) -> Path | None:
    """None for a bundled model's name, or for a mistake that loading will report."""
    if model == DEFAULT:
        return None
    folder = Path(model)
    if model.isidentifier() and (spec := find_spec(model)) and spec.origin:
        # As in `spacy.load`, a package wins over a folder of the same name.
        configs = Path(spec.origin).parent.glob("*/config.cfg")
        folder = next((config.parent for config in configs), folder)
    return folder if (folder / "config.cfg").is_file() else None


def _labels(model: str) -> list[str]:
    if not (folder := own_folder(model)) or not (path := folder / "meta.json").is_file():
        return []
    return json.loads(path.read_bytes()).get("labels", {}).get("aspect_sentiment", [])


def _model_files(model: str) -> list[Path]:
    if folder := own_folder(model):
        # Each pipe has a folder. Files beside them, such as results, are no part of the model.
        files = [folder / "config.cfg", folder / "tokenizer", *sorted(folder.glob("*/**/*"))]
        return [path for path in files if path.is_file()]
    # An adapter holds the hash of its encoder, and the default model may place its topics.
    named = sorted(path for path in _BUNDLED.iterdir() if path.stem in (DEFAULT, model))
    return [_BUNDLED / "model.msgpack", *named]
