"""The folder that a training writes its pipeline to."""

import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language

_DRAFT = ".draft"
_PARTS: tuple[str, ...] = ("aspect_sentiment", "vocab", "tokenizer", "meta.json", "config.cfg")
# The sentrl model comes with these.
_PARTS += ("tok2vec", "tagger", "parser", "senter", "attribute_ruler")


class ModelFolder:
    """Refuses at once a place that cannot be written, or where writing would lose something."""

    def __init__(self, path: Path, overwrite: bool = False) -> None:
        self.path = path
        self.overwrite = overwrite
        self.saved = False
        self._check()

    def _check(self) -> None:
        path = self.path
        nearest = next(each for each in (path, *path.parents) if os.path.lexists(each))
        if not nearest.is_dir():
            raise ValueError(f"Cannot write a model to {path}: {nearest} is not a folder.")
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise ValueError(f"Cannot write a model to {path}: {nearest} is read-only.")
        if nearest != path:
            return
        # Hidden files, such as .DS_Store and .git, stay where they are.
        names = sorted(each.name for each in path.iterdir() if not each.name.startswith("."))
        is_model = (path / "aspect_sentiment" / "model").is_file()
        if others := [name for name in names if name not in _PARTS or not is_model]:
            raise ValueError(
                f"{path} holds {others[0]}, which is no part of a model from this command. "
                "Choose a new or empty folder."
            )
        if names and not self.overwrite:
            raise ValueError(f"{path} already holds a model. Add `overwrite=True` to replace it.")

    def save(self, nlp: "Language") -> None:
        """Write a draft and rename its files, so that a stop never leaves half a checkpoint."""
        draft = self.path / _DRAFT
        self.path.mkdir(parents=True, exist_ok=True)
        _remove(draft)
        try:
            nlp.to_disk(draft)
            if not self.saved:
                self._check()  # another run may have got here first
                for name in _PARTS:
                    _remove(self.path / name)
            for file in sorted(each for each in draft.rglob("*") if each.is_file()):
                target = self.path / file.relative_to(draft)
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)
            self.saved = True
        finally:
            _remove(draft)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
