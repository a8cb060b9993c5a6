"""Aspect-based sentiment analysis for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import Results, analyze, read_results
    from .findings.problems import Point
    from .pipeline.extensions import AspectPolarity, Statement
    from .pipeline.render import render

__all__ = ["AspectPolarity", "Point", "Results", "Statement", "analyze", "read_results", "render"]

_HOMES = {
    "AspectPolarity": ".pipeline.extensions",
    "Point": ".findings.problems",
    "Results": ".api",
    "Statement": ".pipeline.extensions",
    "analyze": ".api",
    "read_results": ".api",
    "render": ".pipeline.render",
}


def __getattr__(name: str) -> Any:
    # Importing spaCy takes seconds, which `spacy-absa --help` should not pay.
    if name in _HOMES:
        return getattr(import_module(_HOMES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
