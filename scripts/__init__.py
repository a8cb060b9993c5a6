"""The steps of project.yml."""

from pathlib import Path

ASSETS = Path(__file__).parent.parent / "assets"
