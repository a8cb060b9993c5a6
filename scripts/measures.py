"""The scores that result files keep."""

from typing import Any

from spacy.language import Language
from spacy.training import Example

from spacy_absa.pipeline.gold import labelled_spans
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.pipeline.scorer import Judged, as_judged
from spacy_absa.training.corpus.docbin import to_doc
from spacy_absa.training.corpus.records import LabelledText

HEADLINES = ("polarity_acc", "polarity_macro_f", "extraction_f", "end_to_end_f")
BATCH = 128


def headlines(scores: dict[str, Any]) -> dict[str, float]:
    return {key: scores[key] for key in HEADLINES if key in scores}


def judge(nlp: Language, texts: list[LabelledText]) -> list[list[Judged]]:
    """Each text's verdicts on its gold aspects, without the cost of finding any."""
    pipe, judged = aspect_pipe(nlp), []
    for start in range(0, len(texts), BATCH):
        references = [to_doc(nlp, text) for text in texts[start : start + BATCH]]
        docs = nlp.pipe((reference.text for reference in references), disable=[pipe.name])
        examples = [Example(*pair) for pair in zip(docs, references, strict=True)]
        for reference, rows in zip(references, pipe.judge_gold(examples), strict=True):
            judged.append(list(map(as_judged, labelled_spans(reference), rows)))
    return judged
