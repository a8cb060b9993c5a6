"""Turns what an earlier release stored into today's form. Nothing else knows the old forms.

Format 1 is commit b78a4c2, and format 2 is f6542e1. Every reader imports this module, so it
imports heavy libraries only inside the functions that need them.
"""

from typing import Any

from .text.sentences import Sentences

# Results


def upgrade_record(saved: dict[str, Any]) -> None:
    """Give a line of JSON Lines results, parsed as `saved`, the keys that later releases added."""
    if "statements" not in saved:
        sentences = Sentences(saved["text"])
        saved["statements"] = [
            _sentence_statement(aspect, saved["text"], sentences) for aspect in saved["aspects"]
        ]


def _sentence_statement(aspect: dict[str, Any], text: str, sentences: Sentences) -> dict[str, Any]:
    """Format 1 has only aspects. The statement of each is its sentence."""
    spans = [aspect, *(aspect.get("opinions") or ())]
    start, end = sentences.around(min(s["start"] for s in spans), max(s["end"] for s in spans))
    named = {key: aspect[key] for key in ("text", "start", "end")}
    return {"text": text[start:end], "start": start, "end": end, "aspect": named} | {
        key: value for key, value in aspect.items() if key not in named
    }
