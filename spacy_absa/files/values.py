"""How the values of a review's other columns are written where their type has no place."""

import json
import math
from base64 import b64encode
from datetime import date, datetime, time
from typing import Any, Literal

from .decoding import SURROGATE

Kind = Literal["bool", "int", "big int", "float", "date", "local time", "zoned time", "text"]


def kind_of(value: object) -> Kind:
    match value:
        case bool():
            return "bool"
        case int() if abs(value) < 10**15:
            return "int"
        case int() if abs(value) < 2**63:
            # A float, and so a spreadsheet, would change the last digits of such an ID.
            return "big int"
        case float():
            return "float"
        case datetime():
            return "local time" if value.tzinfo is None else "zoned time"
        case date():
            return "date"
    return "text"


def as_json(value: Any) -> Any:
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None if math.isnan(value) else str(value)
        case dict():
            return {str(key): as_json(item) for key, item in value.items()}
        case list() | tuple():
            return [as_json(item) for item in value]
        case date() | time():
            return value.isoformat()
        case bytes():
            return b64encode(value).decode()
    return str(value)


def as_text(value: Any) -> str:
    plain = as_json(value)
    if plain is None or isinstance(plain, str):
        return SURROGATE.sub("\ufffd", plain or "")
    return encodable_name(json.dumps(plain, ensure_ascii=False))


def encodable_name(text: str) -> str:
    """Half an emoji is spelled out as its escape, so that two names stay apart."""
    return text.encode("utf-8", "backslashreplace").decode()
