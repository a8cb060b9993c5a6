"""Scores survey answers with and without their question, on patients' answers from the NHS."""

from collections import Counter
from typing import Annotated, Any

import typer

import spacy_absa
from scripts.bundle.reviews import is_scored, rows_of
from spacy_absa.analysis.columns import side_of
from spacy_absa.text.english import words
from spacy_absa.text.surveys import is_placeholder

# The set's labels run from 1, the best, to 5.
SIDES = {"1": "positive", "2": "positive", "4": "negative", "5": "negative"}
# An answer that opens with one of the first words, and has only these, says that it has none.
DECLINING = {"no", "none", "nothing", "nil", "not", "cant", "cannot", "dont"}
FILLER = """a about add all any anything at be better can change comes comments complaints could do
else far i improve improvement improvements is it know me mind moment much needed needs of really
say so sure thank thanks that the there think this time to was you"""


def is_non_answer(answer: str) -> bool:
    own = words(answer)
    declines = set(own) <= DECLINING.union(FILLER.split()) and not DECLINING.isdisjoint(own[:3])
    return declines or not own or is_placeholder(answer)


def side_taken(record: dict[str, Any]) -> str | None:
    """The side of most of an answer's statements. The surer side breaks a tie."""
    confidences: dict[str, list[float]] = {}
    for statement in record["statements"]:
        if statement["polarity"] != "neutral":
            confidences.setdefault(statement["polarity"], []).append(statement["confidence"] or 0)
    return max(confidences, key=lambda s: (len(confidences[s]), sum(confidences[s])), default=None)


def judged(answers: list[str], question: str, model: str) -> list[str | None]:
    """The question is the column's heading, as in an export."""
    results = spacy_absa.analyze([{question: answer} for answer in answers], model=model, say=None)
    return [side_taken(record) for record in results]


def main(
    model: str = "default",
    tuning: Annotated[
        bool, typer.Option(help="Use the other answers, which the bundled model learned from.")
    ] = False,
) -> None:
    """A table of the share of answers, labelled good or bad, that fall on the right side."""
    labelled = [
        row
        for row in rows_of("nhs_fft/comments.csv")
        if row["Comment sentiment"] in SIDES
        and side_of(row["FFT question"])
        and is_scored(row["FFT answer"]) != tuning
    ]
    # "Nothing" is often labelled good, but gets no verdict by design.
    rows = [r for r in labelled if not is_non_answer(r["FFT answer"])]
    counts: dict[str, Counter[str]] = {}
    for question in sorted({row["FFT question"] for row in rows}):
        own = [row for row in rows if row["FFT question"] == question]
        counts[question] = Counter(answers=len(own))
        for name, heading in (("with", question), ("without", "text")):
            sides = judged([row["FFT answer"] for row in own], heading, model)
            truths = (SIDES[row["Comment sentiment"]] for row in own)
            counts[question][name] = sum(a == b for a, b in zip(sides, truths, strict=True))
    counts["all"] = sum(counts.values(), Counter())
    print("| question | answers | right with it | right without it |\n|---|---|---|---|")
    for question, count in counts.items():
        shares = (f"{count[name] / count['answers']:.1%}" for name in ("with", "without"))
        print(f"| {question} | {count['answers']:,} | {' | '.join(shares)} |")
    print(f"\nLeft out: {len(labelled) - len(rows):,} non-answers, such as 'Nothing'.")
    print(f"Counting them as wrong: {counts['all']['with'] / len(labelled):.1%} with the question.")


if __name__ == "__main__":
    typer.run(main)
