"""Turns what an earlier release stored into today's form. Nothing else knows the old forms.

Format 1 is commit b78a4c2, and format 2 is f6542e1. Every reader imports this module, so it
imports heavy libraries only inside the functions that need them.
"""

from collections.abc import Collection, Sequence
from typing import Any

from .text.sentences import Sentences

# Pipelines and DocBins


def upgrade_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """The `settings` that a network was saved with. Format 2 chose an encoder's int8 precision."""
    return {name: value for name, value in settings.items() if name != "weight_bits"}


def upgrade_found_aspects(doc: Any) -> list[tuple[int, int]] | None:
    """The characters of the aspects that an earlier release found in `doc`; None if given.

    Formats 1 and 2 did not say which. Given aspects never come with a statement that names none,
    except in labelled data, which has no scores. In doubt they count as given, and are kept.
    """
    statements = doc.spans.get("aspect_statements", ())
    spans = [(span, span.kb_id_) for span in statements]
    unnamed = [span._.statement_details for span, place in spans if not place]
    if not unnamed or any(details and not details["scores"] for details in unnamed):
        return None
    places = (
        (span.start_char, place.split()[0].split(":")) for span, place in spans if ":" in place
    )
    return [(origin + int(start), origin + int(end)) for origin, (start, end) in places]


# Results


def upgrade_record(saved: dict[str, Any]) -> None:
    """Give a line of JSON Lines results, parsed as `saved`, its statements if it is of format 1."""
    if "statements" not in saved:
        sentences = Sentences(saved["text"])
        saved["statements"] = [
            _sentence_statement(aspect, saved["text"], sentences) for aspect in saved["aspects"]
        ]


def upgrade_columns(columns: Sequence[str], own: Collection[str]) -> dict[str, str]:
    """Today's name for each of the `columns` of a table of results, whose `own` names are these.

    Formats 1 and 2 put the input's columns after `text`, unmarked. Format 2 followed them with
    `statement` and others, which gained " (result)" where the input had their name.
    """
    names = {name: name for name in columns}
    if "judged_by" in columns or {"request", "overall"} <= names.keys() or "text" not in columns:
        return names
    start = columns.index("text") + 1
    if {"statement", "topic", "request"}.intersection(columns[:start]):
        return names
    start += list(columns[start : start + 1]) == ["warning"]
    bare = [name.replace(" (result)", "") for name in columns]
    end = max((i for i, name in enumerate(bare) if name == "statement"), default=len(columns))
    names |= {name: f"{name} (input)" for name in columns[start:end] if name.lower() in own}
    return names | dict(zip(columns[end:], bare[end:], strict=True))


def _sentence_statement(aspect: dict[str, Any], text: str, sentences: Sentences) -> dict[str, Any]:
    """Format 1 has only aspects. The statement of each is its sentence."""
    spans = [aspect, *(aspect.get("opinions") or ())]
    start, end = sentences.around(min(s["start"] for s in spans), max(s["end"] for s in spans))
    named = {key: aspect[key] for key in ("text", "start", "end")}
    return {"text": text[start:end], "start": start, "end": end, "aspect": named} | {
        key: value for key, value in aspect.items() if key not in named
    }
