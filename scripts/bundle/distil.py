"""Has the teacher label real sentences, and weighs its labels with those of the public sets."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from spacy.language import Language
from spacy.util import minibatch

from spacy_absa.ml.model import topics_of
from spacy_absa.pipeline.findings import Finding
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.training.corpus.records import Label, LabelledText

from ..corpora import ASSETS
from . import sources
from .labelled import allowed, real, stand_off
from .pool import cebab, patients_answers, real_sentences, sentence_hash
from .standoff import TOPICS, read_lines, write_lines

FOLDER = ASSETS / "teacher"
SHARD = 5_000
# The most sentences of each large trade. Long ones cost more than they teach.
QUOTAS = {"hotels": 22_000, "food": 16_000, "clothing": 11_000, "cars": 10_000, "games": 13_000}
LONGEST = 110
# The weight of a person's label beside the teacher's. MAMS calls more neutral than our rule.
VOTE, NEUTRAL_VOTE = 0.6, 0.3
_CEBAB_TOPICS = {"food": "food", "ambiance": "atmosphere", "noise": "noise"}
_PATIENTS_TOPICS = {
    "Staff manner & personal attributes": "staff",
    "Number & deployment of staff": "staff",
    "Competence & training": "staff",
    "Timeliness of care": "waiting",
    "Appointment arrangements": "booking",
    "Information provision & guidance": "information",
    "Being kept informed, clarity & consistency of information": "information",
    "Cleanliness, tidiness & infection control": "clean",
    "Parking": "location",
    "Service location": "location",
    "Food & drink provision & facilities": "food",
    "Feeling safe": "safety",
}


def chosen_sentences() -> list[str]:
    rng, by_trade = random.Random(0), defaultdict(list)
    labelled = {text.text for text in real() + real(dev=True)}
    for trade, text, _ in real_sentences().values():
        if text not in labelled and (trade not in QUOTAS or len(text) <= LONGEST):
            by_trade[trade].append(LabelledText(text, []))
    texts = [
        text.text
        for trade, own in by_trade.items()
        for text in allowed(rng.sample(own, len(own)))[: QUOTAS.get(trade)]
    ]
    return rng.sample(texts, len(texts))


def label_sentences(teacher: Language) -> None:
    """Sentences that have labels are left as they are, so a stopped run goes on."""
    pipe, paths = aspect_pipe(teacher), list(FOLDER.glob("*.tsv.gz"))
    topics, done = topics_of(pipe.model), {key for path in paths for key, _ in read_lines(path)}
    rest = [text for text in chosen_sentences() if sentence_hash(text) not in done]
    for number, shard in enumerate(minibatch(rest, SHARD), len(paths)):
        path = FOLDER / f"{number:02}.tsv.gz"
        texts = []
        for some in minibatch(sorted(shard, key=len), 500):
            found = pipe.predict(map(teacher.make_doc, some))
            texts += [_labelled(text, own, topics) for text, own in zip(some, found, strict=True)]
        write_lines(path, texts, sentence_hash)
        print(f"Wrote {path}.", flush=True)


def _labelled(text: str, findings: list[Finding], topics: list[str]) -> LabelledText:
    def label(finding: Finding) -> Label:
        assert finding.topic_scores is not None
        return Label(
            *(finding.aspect or finding.clause),
            finding.polarity,
            tuple(finding.opinions or ()),
            scores=finding.scores,
            clause=finding.clause,
            topic=topics[finding.topic_scores.argmax()],
            topic_scores=dict(zip(topics, finding.topic_scores.tolist(), strict=True)),
        )

    named = [label(finding) for finding in findings if finding.aspect]
    return LabelledText(text, named, unnamed=[label(f) for f in findings if not f.aspect])


def taught() -> list[LabelledText]:
    """The teacher's labels, drawn towards what people said of the same span or sentence."""
    polarities = {
        (text.text, label.start, label.end): label.polarity
        for text in sources.mams() + sources.dmaste()
        for label in text.labels
    }
    wholes = {" ".join(text.split()): verdict for text, verdict in _whole_verdicts()}

    def weighed(text: LabelledText, label: Label) -> Label:
        topic, polarity = None, None
        if len(text.statements) == 1:
            topic, polarity = wholes.get(text.text, (None, None))
        if polarity := polarities.get((text.text, label.start, label.end), polarity):
            vote = NEUTRAL_VOTE if polarity == "neutral" else VOTE
            best, scores = _voted(label.scores or {label.polarity: 1}, polarity, vote)
            label = replace(label, polarity=best, scores=scores)
        if topic and label.topic:
            best, scores = _voted(label.topic_scores or {label.topic: 1}, TOPICS[topic], VOTE)
            label = replace(label, topic=best, topic_scores=scores)
        return label

    return [
        replace(
            text,
            labels=[weighed(text, label) for label in text.labels],
            unnamed=[weighed(text, label) for label in text.unnamed or ()],
        )
        for text in allowed(stand_off(FOLDER.glob("*.tsv.gz")))
    ]


def _voted(scores: dict[str, float], name: str, vote: float) -> tuple[str, dict[str, float]]:
    shares = {key: (1 - vote) * share for key, share in scores.items()}
    shares[name] = shares.get(name, 0) + vote
    return max(shares, key=shares.__getitem__), shares


def _whole_verdicts() -> Iterator[tuple[str, tuple[str | None, str | None]]]:
    """The topic and polarity of the texts that CEBaB and the patients' survey give only one."""
    for review in cebab():
        votes = {name: review[f"{name}_aspect_majority"] for name in (*_CEBAB_TOPICS, "service")}
        given = [(name, vote) for name, vote in votes.items() if vote in ("Positive", "Negative")]
        if len(given) == 1:
            yield review["description"], (_CEBAB_TOPICS.get(given[0][0]), given[0][1].lower())
    for row in patients_answers():
        topics = [name for name in list(row)[5:] if row[name]]
        if len(topics) == 1:
            yield row["FFT answer"], (_PATIENTS_TOPICS.get(topics[0]), None)
