"""Keeps each measurement in a small file in results/, so that none is made twice."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

RESULTS = Path("results")
Result = dict[str, Any]


def saved(name: str, settings: dict[str, Any]) -> Result | None:
    """The result of that name, if there is one for these settings."""
    path = RESULTS / f"{name}.json"
    result = json.loads(path.read_text()) if path.exists() else {}
    return result if result.get("settings") == settings else None


def remembered(name: str, settings: dict[str, Any], measure: Callable[[], Result]) -> Result:
    if result := saved(name, settings):
        return result
    import torch

    machine = {"cpu": torch.backends.cpu.get_cpu_capability(), "threads": torch.get_num_threads()}
    result = {"settings": settings, **machine, **_rounded(measure())}
    RESULTS.mkdir(exist_ok=True)
    # A run that is killed here must not leave half a file.
    draft = RESULTS / f"{name}.part"
    draft.write_text(json.dumps(result, indent=1) + "\n")
    draft.replace(RESULTS / f"{name}.json")
    return result


def _rounded(result: Result) -> Result:
    return {
        key: _rounded(value) if isinstance(value, dict) else round(value, 4)
        for key, value in result.items()
    }
