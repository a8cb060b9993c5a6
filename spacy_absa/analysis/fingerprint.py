"""Tells whether a model has changed, without loading it."""

import hashlib
from importlib.util import find_spec
from pathlib import Path

DEFAULT = "default"
_BUNDLED = Path(__file__).parent.parent / "weights"


def model_digest(model: str) -> str:
    """A hash of the files of a pipeline folder, a pipeline package or a bundled model."""
    digest = hashlib.sha256()
    if model != DEFAULT and not own_folder(model):
        digest.update(model.encode("utf-8", "replace"))
    for path in _model_files(model):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def model_stamp(model: str) -> tuple[tuple[Path, int], ...]:
    """Changes whenever the model's files are written, and is quick to take."""
    return tuple((path.absolute(), path.stat().st_mtime_ns) for path in _model_files(model))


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


def _model_files(model: str) -> list[Path]:
    if folder := own_folder(model):
        # Each pipe has a folder. Files beside them, such as results, are no part of the model.
        files = [folder / "config.cfg", folder / "tokenizer", *sorted(folder.glob("*/**/*"))]
        return [path for path in files if path.is_file()]
    # An adapter holds the hash of its encoder, and the default model may place its topics.
    named = sorted(path for path in _BUNDLED.iterdir() if path.stem == model)
    return [_BUNDLED / "model.msgpack", *named]
