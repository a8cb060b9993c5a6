"""The usual points and the labels' commoner gists, which find and name a file's points."""

import re
from collections import Counter
from collections.abc import Iterator

from spacy_absa.findings.gists import save_gists
from spacy_absa.ml.usual_points import REQUEST, Wording, save_usual_points
from spacy_absa.pipeline.alone import read_quotes
from spacy_absa.text.quotes import Quote
from spacy_absa.text.topics import parse_topics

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


def write_usual_points() -> None:
    wordings = [
        Wording(text, point, path.stem)
        for path in sorted(ASSETS.glob("points/*.txt"))
        for point, others in parse_topics(path.read_text("utf-8"), path.name).items()
        for text in dict.fromkeys([point, *others])
    ]
    save_usual_points(wordings, read_quotes([Quote(each.text) for each in wordings]))


def write_gists() -> None:
    """Write the usual points and the commoner gists into the package, with the model's vectors."""
    write_usual_points()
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
