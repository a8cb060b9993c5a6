"""Keeps each measurement in a small file in results/, so that none is made twice."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy_absa.files.replacing import replacing

RESULTS = Path("results")
Result = dict[str, Any]


def saved(name: str, settings: dict[str, Any]) -> Result | None:
    """The result with a name such as "spm/rest14_seed0", if there is one for these settings."""
    path = RESULTS / f"{name}.json"
    result = json.loads(path.read_text()) if path.exists() else {}
    return result if result.get("settings") == settings else None


def remembered(name: str, settings: dict[str, Any], measure: Callable[[], Result]) -> Result:
    if result := saved(name, settings):
        return result
    result = {"settings": settings, **_machine(), **_rounded(measure())}
    path = RESULTS / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_text(json.dumps(result, indent=1) + "\n")
    return result


def _machine() -> Result:
    import torch
    from thinc.api import get_torch_default_device

    machine = {"cpu": torch.backends.cpu.get_cpu_capability(), "threads": torch.get_num_threads()}
    device = get_torch_default_device()
    return machine | ({"gpu": torch.cuda.get_device_name(device)} if device.type == "cuda" else {})


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    return list(map(_rounded, value)) if isinstance(value, list) else round(value, 4)
