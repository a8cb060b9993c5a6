"""The commoner gists of the labels, which the package names problems and strengths with."""

import re
from collections import Counter
from collections.abc import Iterator

from spacy_absa.findings.gists import REQUEST, save_gists
from spacy_absa.pipeline.alone import read_quotes
from spacy_absa.text.quotes import Quote

from .. import ASSETS
from .reviews import learnable
from .standoff import decode, read_lines, to_gist

LEAST_USES = 2
_PLAIN = re.compile(r"[a-z][a-z' -]*[a-z]")
_LETTER_KINDS = {"c": "negative", "r": REQUEST}
# Names that reviewers seldom give a capital.
_BRANDS = {"android", "google", "amazon", "facebook", "youtube", "iphone", "ipod", "ipad"}


def _labelled() -> Iterator[tuple[str | None, str]]:
    """Each gist that a model may learn from, with its kind."""
    whole = [*ASSETS.glob("reviews/statements/*.tsv"), *ASSETS.glob("reviews/letters/*.tsv")]
    lines = [s.partition(" ")[2] for path in whole for _, *own in read_lines(path) for s in own]
    single = [*ASSETS.glob("sentences/*.tsv"), *ASSETS.glob("written/statements/*.tsv")]
    lines += [labels for path in single for _, labels in read_lines(path)]
    for labels in lines:
        letter, _, gist = labels.partition(" ")
        if letter in _LETTER_KINDS:
            yield to_gist(gist), _LETTER_KINDS[letter]
        elif "," in letter:
            for label in decode("", labels).statements:
                yield label.gist, REQUEST if label.request else label.polarity


def _names() -> set[str]:
    """Words that reviewers mostly give a capital in mid-sentence, such as people and brands."""
    inner = re.compile(r"(?<=[a-z] )[A-Za-z][a-z]{2,}")
    uses = Counter(word for review in learnable() for word in inner.findall(review.text))
    return _BRANDS | {w.lower() for w, n in uses.items() if n > uses[w.lower()]}


def write_gists() -> None:
    """Write the commoner gists into the package, with the default model's vectors for them."""
    names, uses = _names(), Counter((gist, kind) for gist, kind in _labelled() if gist)
    counts = {
        (gist, kind): count
        for (gist, kind), count in sorted(uses.items())
        if count >= LEAST_USES
        and kind != "neutral"
        and _PLAIN.fullmatch(gist)
        and names.isdisjoint(re.findall("[a-z]+", gist))
    }
    save_gists(counts, read_quotes([Quote(gist) for gist, _ in counts]))
    print("Gists:", dict(Counter(kind for _, kind in counts)))
