"""Aspect-based sentiment analysis for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis.api import analyze
    from .analysis.results import Results, read_results
    from .pipeline.records import AspectPolarity, Statement
    from .pipeline.render import render

__all__ = ["AspectPolarity", "Results", "Statement", "analyze", "read_results", "render"]

_HOMES = {
    "AspectPolarity": ".pipeline.records",
    "Results": ".analysis.results",
    "Statement": ".pipeline.records",
    "analyze": ".analysis.api",
    "read_results": ".analysis.results",
    "render": ".pipeline.render",
}


def __getattr__(name: str) -> Any:
    # Importing spaCy takes seconds, which `spacy-absa --help` should not pay.
    if name in _HOMES:
        return getattr(import_module(_HOMES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
