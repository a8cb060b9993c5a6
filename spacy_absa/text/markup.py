"""Hides HTML tags and entities, and remembers where each remaining character came from."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html.entities import html5

# Only real elements are tags: "<3", "<rant>" and "price < quality" are what the reviewer wrote.
_BLOCKS = "article|blockquote|body|center|dd|div|dl|dt|h[1-6]|head|hr|html|li|ol|p|pre|section|"
_BLOCKS += "table|tbody|td|th|thead|title|tr|ul"
_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|img|input|ins|mark|meta|o:p|q|s|script|small|span|"
_INLINE += "strike|strong|style|sub|sup|u|wbr"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>]+))*+\s*/?"""
_MARKUP = re.compile(
    rf"""
    <!--[^<]*?--> | <(?P<code>script|style){_ATTRIBUTES}>[^<]*</(?P=code)>
    | (?:<|&lt;)/?(?: (?P<line>br) | (?P<block>{_BLOCKS}) | {_INLINE} ){_ATTRIBUTES}(?:>|&gt;)
    | &(?:amp;){{0,3}}(?P<entity>\#\d{{1,7}}|\#x[0-9a-f]{{1,6}}|[a-z][a-z0-9]{{1,31}});
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Cleaned:
    text: str
    # For each character of `text`, the range of the original that it stands for.
    starts: Sequence[int]
    ends: Sequence[int]

    def original_range(self, start: int, end: int) -> tuple[int, int]:
        """Where a range of `text`, which must not be empty, lies in the original."""
        return self.starts[start], self.ends[end - 1]


def strip_markup(text: str) -> str:
    """The text as a browser would show it. It is plain text: escape it before it goes in a page."""
    return _MARKUP.sub(_shown, text)


def clean(text: str) -> Cleaned:
    """`strip_markup`, with the way back to the original's offsets."""
    matches = [match for match in _MARKUP.finditer(text) if _shown(match) != match[0]]
    if not matches:
        return Cleaned(text, range(len(text)), range(1, len(text) + 1))
    starts: list[int] = []
    ends: list[int] = []
    position = 0
    for match in matches:
        shown = len(_shown(match))
        starts += [*range(position, match.start()), *[match.start()] * shown]
        ends += [*range(position + 1, match.start() + 1), *[match.end()] * shown]
        position = match.end()
    starts += range(position, len(text))
    ends += range(position + 1, len(text) + 1)
    return Cleaned(strip_markup(text), starts, ends)


def _shown(match: re.Match[str]) -> str:
    if entity := match["entity"]:
        if entity.startswith("#") or f"{entity};" in html5:
            return html.unescape(f"&{entity};").replace("\xa0", " ")
        return match[0]
    return "\n\n" if match["block"] else "\n" if match["line"] else ""
