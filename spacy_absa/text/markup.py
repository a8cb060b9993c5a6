"""Hides HTML tags, entities and BBCode."""

import html
import re
from html.entities import html5

from .edits import Cleaned

# Only real elements are tags: "<3", "<rant>" and "price < quality" are what the reviewer wrote.
_BLOCKS = "article|blockquote|body|center|dd|div|dl|dt|h[1-6]|head|hr|html|li|ol|p|pre|section|"
_BLOCKS += "table|tbody|td|th|thead|title|tr|ul"
_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|img|input|ins|mark|meta|o:p|q|s|script|small|span|"
_INLINE += "strike|strong|style|sub|sup|u|wbr"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>]+))*+\s*/?"""
_BB_BLOCKS = r"\*|code|h[1-6]|hr|o?list|quote|t[dhr]|table"
_BB_INLINE = "b|center|color|font|i|img|noparse|s|size|spoiler|strike|u|url"
_MARKUP = re.compile(
    rf"""
    <!--[^<]*?--> | <(?P<code>script|style){_ATTRIBUTES}>[^<]*</(?P=code)>
    | (?:<|&lt;)/?(?: (?P<line>br) | (?P<block>{_BLOCKS}) | {_INLINE} ){_ATTRIBUTES}(?:>|&gt;)
    | &(?:amp;){{0,3}}(?P<entity>\#\d{{1,7}}|\#x[0-9a-f]{{1,6}}|[a-z][a-z0-9]{{1,31}});
    | \[/?(?: (?P<bb_block>{_BB_BLOCKS}) | {_BB_INLINE} )(?:=[^\[\]\n]{{0,500}})?\]
    """,
    re.IGNORECASE | re.VERBOSE,
)


def strip_markup(text: str) -> str:
    """The text as a browser would show it. It is plain text: escape it before it goes in a page."""
    return _MARKUP.sub(_shown, text)


def clean(text: str) -> Cleaned:
    """`strip_markup`, with the way back to the original's offsets."""
    return Cleaned.of(text).sub(_MARKUP, _shown)


def _shown(match: re.Match[str]) -> str:
    if entity := match["entity"]:
        if entity.startswith("#") or f"{entity};" in html5:
            return html.unescape(f"&{entity};").replace("\xa0", " ")
        return match[0]
    return "\n\n" if match["block"] or match["bb_block"] else "\n" if match["line"] else ""
