"""Verdicts and their reasons as HTML."""

from bisect import bisect_right
from collections.abc import Iterable
from html import escape
from operator import itemgetter

from spacy.tokens import Doc, Span

from ..extensions import AspectPolarity, aspect_polarities, statements
from ..sentences import split
from ..stored import evidence_is_walk
from .arcs import draw_walk
from .text import INK, mark_statements, name_verdict, shade_evidence

_PAGE = (
    '<!DOCTYPE html><html><head><meta charset="utf-8"><title>Aspects</title>'
    '<meta name="viewport" content="width=device-width"></head><body>{}</body></html>'
)


class Html(str):
    """A string that a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        return str(self)


def render(
    docs: Doc | Span | Iterable[Doc | Span], *, evidence: bool = True, page: bool = False
) -> str:
    """The text with its statements and opinion words marked, then each aspect's evidence.

    `page` wraps the result in a whole HTML document.
    """
    items = [docs] if isinstance(docs, Doc | Span | str) else list(docs)
    if not all(isinstance(item, Doc | Span) for item in items):
        raise TypeError(
            "render takes a Doc, a Span, or several. Run the pipeline first: nlp(text)."
        )
    html = "".join(_figure(item[:], evidence) for item in items)
    return Html(_PAGE.format(html) if page else html)


def _figure(span: Span, evidence: bool) -> str:
    aspects, said = aspect_polarities(span), statements(span)
    explained = [aspect for aspect in aspects if evidence and aspect.evidence]
    sentences = split(span.doc, [(aspect.span.start, aspect.span.end) for aspect in explained])
    parsed = span.doc.has_annotation("DEP")
    reasons = "".join(_reason(aspect, sentences, parsed) for aspect in explained)
    return (
        f'<figure class="absa" lang="{escape(span.doc.lang_)}" style="margin: 0 0 1em; '
        f'padding: .8em 1em; font-family: system-ui, sans-serif; color: {INK}; background: #fff">'
        '<div class="absa-text" dir="auto" style="line-height: 2.3; white-space: pre-wrap; '
        f'overflow-wrap: anywhere">{mark_statements(span, said)}</div>{reasons}</figure>'
    )


def _reason(aspect: AspectPolarity, sentences: list[tuple[int, int]], parsed: bool) -> str:
    shown = [aspect.span.start, *(token.i for token, _ in aspect.evidence)]
    first, last = (
        sentences[bisect_right(sentences, i, key=itemgetter(0)) - 1]
        for i in (min(shown), max(shown))
    )
    sentence = aspect.span.doc[first[0] : last[1]]
    walked = parsed and evidence_is_walk(aspect.span)
    return (
        '<div class="absa-reason" style="margin-top: .5em; padding-top: .5em; font-size: .85em; '
        f'border-top: 1px solid #ddd"><div>{name_verdict(aspect)}</div>'
        '<div dir="auto" style="line-height: 1.9; overflow-x: auto">'
        f"{(draw_walk if walked else shade_evidence)(sentence, aspect)}</div></div>"
    )
