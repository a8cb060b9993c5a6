"""A tiny training set, and pipelines small enough to overfit it in a second."""

import spacy
from spacy.training import Example

from spacy_absa.ml.training_blocks import make_optimizer
from spacy_absa.training.corpus.docbin import to_doc
from spacy_absa.training.corpus.marked import read_marked
from spacy_absa.training.corpus.records import Dropped

LABELLED = [
    "Great [food|+|Great] but the [service|-|dreadful] was dreadful!",
    "The [battery life|-|poor] is poor.",
    "We had [lunch|0] and the [staff|+|kind] were kind.",
    "The [screen|+|sharp] is sharp and the [price|-|steep] is steep.",
    "I went on Friday.",
]


def labelled(lines=LABELLED):
    return list(read_marked(list(enumerate(lines, 1)), Dropped()))


TEXTS = [text.text for text in labelled()]


def labelled_verdicts(lines=LABELLED):
    return [
        [(text.text[label.start : label.end], label.polarity) for label in text.labels]
        for text in labelled(lines)
    ]


def verdicts(doc):
    return [(aspect.span.text, aspect.polarity) for aspect in doc._.aspect_polarities]


def examples(nlp, lines=LABELLED):
    """Parsed, where the pipeline has a parser."""
    pairs = [Example(nlp.make_doc(text.text), to_doc(nlp, text)) for text in labelled(lines)]
    for name in frozen(nlp):
        for example in pairs:
            nlp.get_pipe(name)(example.predicted)
    return pairs


def frozen(nlp):
    return [name for name in nlp.pipe_names if name in ("tok2vec", "tagger", "parser")]


def overfit(nlp, lines=LABELLED, steps=80, rate=0.003):
    spacy.util.fix_random_seed(0)
    pairs, stock = examples(nlp, lines), frozen(nlp)
    with nlp.select_pipes(disable=stock):
        nlp.initialize(lambda: pairs)
    optimizer = make_optimizer(rate)
    for _ in range(steps):
        nlp.update(pairs, sgd=optimizer, exclude=stock)
    return nlp


def embedded(folder):
    return {"@architectures": "spacy_absa.Transformer.v1", "name": folder, "tune_embeddings": True}


def pipeline(architecture, encoder, nlp=None, version=1, **arguments):
    nlp = nlp or spacy.blank("en")
    name = f"spacy_absa.{architecture}.v{version}"
    model = {"@architectures": name, "encoder": encoder, **arguments}
    nlp.add_pipe("aspect_sentiment", config={"model": model})
    return nlp


def listening(folder, spans="spacy_absa.sentences.v1"):
    """SPM behind spaCy's shared transformer."""
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "transformer", config={"model": {"name": folder, "get_spans": {"@span_getters": spans}}}
    )
    listener = {"@architectures": "spacy_absa.Listener.v1"}
    return pipeline("SPM", None, nlp, tok2vec=listener)


def assert_same_answers(docs, others):
    for doc, other in zip(docs, others, strict=True):
        assert verdicts(doc) == verdicts(other)
        for one, two in zip(doc._.aspect_polarities, other._.aspect_polarities, strict=True):
            assert one.to_dict()["opinions"] == two.to_dict()["opinions"]
            assert abs(one.confidence - two.confidence) < 1e-4
