"""Wrote the pipeline and DocBins here. It runs in a checkout of f6542e1, not in this one.

Usage: PYTHONPATH=.:tests python make_pipelines.py FOLDER
"""

import json
import os
import shutil
import sys
from pathlib import Path
from tempfile import mkdtemp

import spacy
import tiny
import torch
from spacy.tokens import DocBin
from spacy.training import Example
from transformers import BertConfig, BertModel, BertTokenizer

from spacy_absa.ml import bundle, pretrained

OUT = Path(sys.argv[1]).resolve()
TEXTS = ["Lovely graphics, but it keeps crashing.", "The waiter was rude.", "Not worth the money."]
WORDS = sorted({word.strip(".,") for text in TEXTS for word in text.lower().split()})

nlp = spacy.blank("en")
nlp.add_pipe("aspect_sentiment")
chosen = nlp.make_doc(TEXTS[2])
chosen.spans["aspects"] = [chosen[3:4]]
docs = list(nlp.pipe([*TEXTS, chosen]))
DocBin(docs=docs).to_disk(OUT / "plain.spacy")
DocBin(docs=docs, store_user_data=True).to_disk(OUT / "user-data.spacy")
given = {"docs": [[each.to_dict() for each in doc._.statements] for doc in docs]}

# The bundled model's config and heads on a small encoder, which learns the verdicts above.
pretrained._add_emoji = lambda *_: None  # They would be most of the file.
os.chdir(mkdtemp())
torch.manual_seed(0)
pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", ",", *WORDS]
BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained("bert")
sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)).save_pretrained("bert")
small = tiny.pipeline("SPM", tiny.embedded("bert"))
examples = [Example(small.make_doc(doc.text), doc) for doc in docs[:3]]
small.initialize(lambda: examples)
optimizer = tiny.make_optimizer(0.005)
for _ in range(100):
    small.update(examples, sgd=optimizer)
bundle.save_bundle(small.pipeline[0][1].model, Path("weights"))
nlp = spacy.blank("en")
topics = {"Crashes": ["crash"], "Looks": ["graphics"], "Staff": ["waiter"], "Price": ["money"]}
nlp.add_pipe("aspect_sentiment", config={"topics": topics}).model.from_disk("weights")
nlp.to_disk("saved")
shutil.make_archive(OUT / "bundled", "zip", "saved")
judged = spacy.load("saved").pipe(TEXTS)
given["bundled"] = {doc.text: [each.to_dict() for each in doc._.statements] for doc in judged}
(OUT / "given.json").write_text(json.dumps(given) + "\n")
