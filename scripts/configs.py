"""Loads a model's file in configs/, joined with any files that it extends."""

from configparser import ConfigParser
from pathlib import Path
from typing import Any

import typer
from spacy.util import load_config_from_str
from thinc.api import Config

CONFIGS = Path(__file__).parent.parent / "configs"


def model_names() -> list[str]:
    return sorted(path.stem for path in CONFIGS.glob("*.cfg"))


def load(model: str, overrides: dict[str, Any] | None = None) -> Config:
    """A file with no `[extends]` section is taken as a whole config."""
    if model not in model_names():
        raise SystemExit(f"No model {model!r}. Choose from: {', '.join(model_names())}.")
    own = CONFIGS / f"{model}.cfg"
    extended = _read([own]).get("extends", "files", fallback="").split()
    if missing := [name for name in extended if not (CONFIGS / name).is_file()]:
        raise SystemExit(f"{own.name} extends {missing[0]}, which is not in {CONFIGS}.")
    joined = _read([*(CONFIGS / name for name in extended), own])
    # Sorted, since spaCy wants each section after its parent.
    text = "".join(
        f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in joined.items(name))
        for name in sorted(set(joined.sections()) - {"extends"})
    )
    return load_config_from_str(text, overrides or {})


def _read(paths: list[Path]) -> ConfigParser:
    """Later files win, key by key."""
    parser = ConfigParser(interpolation=None)
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    for path in paths:
        parser.read_string(path.read_text("utf-8-sig"), source=str(path))
    return parser


def main(model: str, output: Path) -> None:
    """Write a model's whole config, for `spacy train`."""
    config = load(model)
    output.parent.mkdir(parents=True, exist_ok=True)
    config.to_disk(output, interpolate=False)


if __name__ == "__main__":
    typer.run(main)
