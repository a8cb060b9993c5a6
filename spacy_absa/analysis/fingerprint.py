"""Tells whether a model has changed, without loading it."""

import hashlib
from importlib.util import find_spec
from pathlib import Path

_BUNDLED = Path(__file__).parent.parent / "weights"


def model_digest(model: str) -> str:
    """A hash of the files of a pipeline folder, a pipeline package or "default"."""
    digest = hashlib.sha256()
    for path in _model_files(model):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _model_files(model: str) -> list[Path]:
    if model == "default":
        return sorted(_BUNDLED.glob("*.msgpack"))
    folder = Path(model)
    if model.isidentifier() and (spec := find_spec(model)) and spec.origin:
        # As in `spacy.load`, a package wins over a folder of the same name.
        configs = Path(spec.origin).parent.glob("*/config.cfg")
        folder = next((config.parent for config in configs), folder)
    if not (folder / "config.cfg").is_file():
        # Loading it will say what is wrong.
        return []
    # Each pipe has a folder. Files beside them, such as results, are no part of the model.
    files = [folder / "config.cfg", folder / "tokenizer", *sorted(folder.glob("*/**/*"))]
    return [path for path in files if path.is_file()]
