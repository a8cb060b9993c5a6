"""Wrote the pipelines, DocBins and configs here. It runs in a checkout of b78a4c2, not in this one.

Usage: PYTHONPATH=.:tests python make_pipelines.py FOLDER
"""

import json
import os
import shutil
import string
import sys
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import spacy
import tiny
import torch
from spacy.tokens import DocBin
from transformers import BertConfig, BertModel, BertTokenizer
from typer.main import get_group

from scripts import configs
from spacy_absa.cli import app
from spacy_absa.ml import pretrained

OUT = Path(sys.argv[1]).resolve()
TEXTS = [*tiny.TEXTS, "The staff is poor and the lunch was great.", "Kind service, steep screen."]
WORDS = sorted({word.strip(".,!") for text in TEXTS for word in text.lower().split()})


def small_bert():
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *WORDS]
    folder = "small-bert"
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


def parsed(doc):
    """Each word hangs from the next, so that no parser is needed."""
    for token in doc:
        token.head, token.dep_ = doc[min(token.i + 1, len(doc) - 1)], "dep"
    return doc


def bundled(bert):
    """The bundled model's config and head, with small weights."""
    nlp = spacy.blank("en")
    trained = tiny.overfit(tiny.pipeline("Plain", tiny.embedded(bert)), rate=0.005)
    nlp.add_pipe("aspect_sentiment").model.from_bytes(trained.pipeline[0][1].model.to_bytes())
    return nlp


def sentrl():
    nlp, random = spacy.blank("en"), np.random.default_rng(0)
    for word in WORDS:
        nlp.vocab.set_vector(word, random.normal(size=8).astype("f"))
    encoder = {"@architectures": "spacy_absa.BiLSTM.v1", "width": 16, "dropout": 0.0}
    tiny.pipeline("SentRL", encoder, nlp, published=True, width=16)
    pairs = tiny.examples(nlp)
    for example in pairs:
        parsed(example.predicted)
    nlp.initialize(lambda: pairs)
    optimizer = tiny.make_optimizer(0.02)
    for _ in range(80):
        nlp.update(pairs, sgd=optimizer)
    return nlp


def verdicts(doc):
    return [
        each.to_dict() | {"evidence": [[token.i, weight] for token, weight in each.evidence]}
        for each in doc._.aspect_polarities
    ]


pretrained._add_emoji = lambda *_: None  # They would be most of the files.
os.chdir(mkdtemp())
torch.manual_seed(0)
bert, given = small_bert(), {}
spm = tiny.overfit(tiny.listening(bert), rate=0.005)
for name, nlp in {"spm": spm, "sentrl": sentrl(), "bundled": bundled(bert)}.items():
    nlp.to_disk(folder := mkdtemp())
    shutil.make_archive(OUT / name, "zip", folder)
    docs = [parsed(nlp.make_doc(text)) if name == "sentrl" else text for text in TEXTS]
    docs = list(spacy.load(folder).pipe(docs))
    given[name] = {doc.text: verdicts(doc) for doc in docs}
DocBin(docs=docs).to_disk(OUT / "plain.spacy")
DocBin(docs=docs, store_user_data=True).to_disk(OUT / "user-data.spacy")
configs.main("spm", OUT / "whole.cfg")
given["names"] = {
    kind: sorted(name for name in registry.get_all() if name.startswith("spacy_absa."))
    for kind in ("architectures", "batchers", "optimizers", "readers", "schedules", "span_getters")
    for registry in [getattr(spacy.registry, kind)]
}
given["configs"] = configs.model_names()
given["flags"] = {
    name: [f for p in command.params for f in (*p.opts, *p.secondary_opts) if f.startswith("-")]
    for name, command in get_group(app).commands.items()
}
(OUT / "given.json").write_text(json.dumps(given) + "\n")
