"""Running text with aspects, opinion words and evidence marked, styled inline like displaCy."""

from collections import defaultdict
from html import escape

from spacy.tokens import Span

from ..extensions import AspectPolarity, Statement

INK = "#1f2328"
# A fill, a line colour and a sign. The sign and the label tell the polarity without colour.
_LOOKS = {
    "positive": ("#c9ecd7", "#17693d", "+"),
    "negative": ("#fbd3cd", "#b3261e", "−"),
    "neutral": ("#e3e6ea", "#505a66", "○"),
}
_OTHER = ("#e4dbf7", "#5f3dab", "◆")


def look(aspect: AspectPolarity | Statement) -> tuple[str, str, str]:
    return _LOOKS.get(aspect.polarity, _OTHER)


def shade(weight: float) -> str:
    return f"rgba(255, 190, 0, {0.1 + 0.6 * weight:.2f})"


def _label(aspect: AspectPolarity | Statement) -> str:
    _, line, sign = look(aspect)
    return (
        f'<span class="absa-label" style="margin: 0 0 0 .45em; font-size: .75em; font-weight: 700; '
        f'white-space: nowrap; color: {line}">{sign} {escape(aspect.polarity.upper())}</span>'
    )


def name_verdict(aspect: AspectPolarity) -> str:
    sure = "" if aspect.confidence is None else f" {aspect.confidence:.2f}"
    return f"<b>{escape(aspect.span.text)}</b>{_label(aspect)}{sure}"


def mark_statements(span: Span, statements: list[Statement]) -> str:
    """A mark holds an aspect, or the clause that names none. Overlapping ones share a mark."""
    opinion_of = {t.i: each for each in statements for words in each.opinions for t in words}
    starting, ending = defaultdict(list), defaultdict(list)
    for statement in statements:
        marked = statement.aspect or statement.span
        starting[marked.start].append(statement)
        ending[min(marked.end, span.end) - 1].append(statement)
    parts, open_marks = [], 0
    for token in span:
        if starting[token.i] and not open_marks:
            first = starting[token.i][0]
            title = f' title="{escape(first.topic)}"' if first.topic else ""
            parts.append(
                f'<mark{title} style="padding: .3em .5em; border-radius: .35em; color: inherit; '
                f'background: {look(first)[0]}">'
            )
        open_marks += len(starting[token.i]) - len(ending[token.i])
        word = escape(token.text)
        if judged := opinion_of.get(token.i):
            about = f" on {escape(judged.aspect.text)}" if judged.aspect else ""
            word = (
                f'<u title="Opinion{about}" style="text-underline-offset: '
                f'.3em; text-decoration: underline 2px {look(judged)[1]}">{word}</u>'
            )
        parts += [word, *map(_label, ending[token.i])]
        if ending[token.i] and not open_marks:
            parts.append("</mark>")
        parts.append(token.whitespace_)
    return "".join(parts)


def shade_evidence(sentence: Span, aspect: AspectPolarity) -> str:
    weights = {token.i: weight for token, weight in aspect.evidence}
    strongest = max(weights.values()) or 1.0
    parts = []
    for token in sentence:
        word = escape(token.text)
        if aspect.span.start <= token.i < aspect.span.end:
            word = f"<b>{word}</b>"
        if (weight := weights.get(token.i)) is not None:
            word = (
                f'<span class="absa-evidence" title="{weight:.2f}" style="padding: .15em 0; '
                f'background: {shade(weight / strongest)}">{word}</span>'
            )
        parts.append(word + token.whitespace_)
    return "".join(parts)
