"""Public data files, from a pinned commit or a local folder, checked by SHA-256."""

import os
import tomllib
from pathlib import Path
from urllib.parse import quote

import pooch

HOST = "https://raw.githubusercontent.com"
DOWNLOADS = Path("downloads")
SOURCES = {
    name: (f"{repository}/{quote(path)}", sha256)
    for repository, files in tomllib.loads(
        Path(__file__).with_name("sources.toml").read_text()
    ).items()
    for name, (path, sha256) in files.items()
}


def fetch(name: str) -> Path:
    """The checked file. A failure ends the program, which ends the workflow."""
    address, sha256 = SOURCES[name]
    url = f"{HOST}/{address}"
    folder = os.environ.get("SPACY_ABSA_DATA")
    path = Path(folder or DOWNLOADS) / name
    if not path.is_file():
        if not sha256:
            raise SystemExit(f"There is no {path}. Make it from {url}, as assets/README.md says.")
        if folder:
            raise SystemExit(f"SPACY_ABSA_DATA has no {name}. Save {url} as {path}.")
        _download(url, sha256, path)
    elif sha256 and pooch.file_hash(str(path)) != sha256:
        raise SystemExit(
            f"{path} has the wrong SHA-256 (expected {sha256}). Delete it and run again, "
            f"or replace it with {url}."
        )
    return path


def _download(url: str, sha256: str, path: Path) -> None:
    try:
        pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent)
    except (OSError, ValueError) as error:
        raise SystemExit(
            f"Could not download {url} ({error}). Check the connection and run again, or save "
            f"it as {path}, or set SPACY_ABSA_DATA to a folder laid out like {DOWNLOADS}/."
        ) from None
