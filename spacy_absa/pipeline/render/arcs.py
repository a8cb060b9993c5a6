"""A sentence's dependency arcs as SVG, with a walk picked out."""

from html import escape
from itertools import accumulate, pairwise

from spacy.tokens import Span, Token

from ..extensions import AspectPolarity
from .text import INK, look, shade

# In pixels.
LETTER, GAP, NARROWEST, LEVEL = 8, 14, 46, 20
FAINT = "#77808b"


def draw_walk(sentence: Span, aspect: AspectPolarity) -> str:
    walk = [token.i for token, _ in aspect.evidence]
    fill, line, _ = look(aspect)
    levels = _levels(sentence)
    floor = LEVEL * max(levels.values(), default=0) + 16
    widths = [max(NARROWEST, LETTER * len(token) + GAP) for token in sentence]
    middles = [right - width / 2 for right, width in zip(accumulate(widths), widths, strict=True)]
    x = dict(enumerate(middles, sentence.start))

    def node(i: int) -> int:
        """The walk sees a many-word aspect as one node."""
        return walk[0] if aspect.span.start <= i < aspect.span.end else i

    steps = {frozenset(pair) for pair in pairwise(walk) if pair[0] != pair[1]}
    parts = []
    for token, level in levels.items():
        walked = {node(token.i), node(token.head.i)} in steps
        parts.append(_arc(token, x, floor, LEVEL * level, line if walked else None))
    weights = {token.i: weight for token, weight in reversed(aspect.evidence)}
    for token, width in zip(sentence, widths, strict=True):
        if (inside := node(token.i) == walk[0]) or token.i in weights:
            parts.append(
                f'<rect x="{x[token.i] - width / 2 + 2}" y="{floor + 4}" width="{width - 4}" '
                f'height="22" rx="5" fill="{fill if inside else shade(weights[token.i])}"/>'
            )
        visits = ", ".join(str(step or "start") for step, i in enumerate(walk) if i == token.i)
        parts.append(_text(token.text, x[token.i], floor + 20, 14, INK))
        parts.append(_text(visits, x[token.i], floor + 40, 11, line) if visits else "")
    route = escape(" → ".join(token.text for token, _ in aspect.evidence))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="Walk: {route}" '
        f'width="{sum(widths)}" height="{floor + 46}" text-anchor="middle" '
        f'style="max-width: none">{"".join(parts)}</svg>'
    )


def _levels(sentence: Span) -> dict[Token, int]:
    """The height of each token's arc: one above all the shorter arcs beneath it."""
    levels, skyline = {}, dict.fromkeys(range(sentence.start, sentence.end), 0)
    for token in sorted(sentence, key=lambda token: abs(token.i - token.head.i)):
        if token.head.i != token.i and token.head.i in skyline and not token.is_space:
            gaps = range(*sorted((token.i, token.head.i)))
            levels[token] = 1 + max(skyline[gap] for gap in gaps)
            skyline.update(dict.fromkeys(gaps, levels[token]))
    return levels


def _arc(token: Token, x: dict[int, float], floor: int, height: int, colour: str | None) -> str:
    """`colour` picks the arc out as walked."""
    end, top, ink = x[token.i], floor - height, colour or FAINT
    turn = 6 if token.head.i < token.i else -6
    start = x[token.head.i] + turn
    return (
        f'<g class="{"absa-walked" if colour else "absa-arc"}"><path d="M{start},{floor} '
        f'V{top + 6} q0,-6 {turn},-6 H{end - turn} q{turn},0 {turn},6 V{floor - 5}" fill="none" '
        f'stroke="{ink}" stroke-width="{3 if colour else 1}"/>'
        f'<path d="M{end},{floor} l-4,-7 h8 z" fill="{ink}"/>'
        f"{_text(token.dep_, (start + end) / 2, top - 4, 10, ink)}</g>"
    )


def _text(text: str, x: float, y: float, size: int, colour: str) -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{escape(text)}</text>'
