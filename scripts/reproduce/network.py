"""A config's encoder and classifier on given aspects, with no finder and no pipeline around."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby

import spacy
import torch
from spacy.util import fix_random_seed
from thinc.api import Config
from torch import Tensor, nn

from spacy_absa.ml.batch import Groups, Sentence
from spacy_absa.ml.bridge import device_of
from spacy_absa.ml.loss import named_targets
from spacy_absa.ml.model import heads_shim
from spacy_absa.ml.parse import read_parse
from spacy_absa.nn.types import Aspects, Encoded, Judgement
from spacy_absa.pipeline.gold import gold_sentences
from spacy_absa.training.corpus.records import LabelledText

from . import rows

_PIPE = "aspect_sentiment"


@dataclass
class Batch:
    sentences: list[Sentence]
    aspects: Aspects
    gold: Tensor  # (N, L)
    encoded: Encoded | None  # kept where nothing in it is learned


class Network(nn.Module):
    """Built for the labelled `texts`, which it keeps as `sentences`. An SVM is then fitted."""

    def __init__(self, config: Config, texts: list[LabelledText]) -> None:
        super().__init__()
        config = config.interpolate()
        frozen = config["training"]["frozen_components"]
        if set(config["nlp"]["pipeline"]) != {_PIPE, *frozen}:
            raise SystemExit("The papers' protocol needs a model with an encoder of its own.")
        self.stock = rows.stock(config["paths"].get("parser") or config["paths"]["vectors"])
        self.parse = bool(frozen)
        examples = rows.examples(self.stock, texts, self.parse)
        fix_random_seed(config["system"]["seed"])
        settings = {k: v for k, v in config["components"][_PIPE].items() if k != "factory"}
        pipe = spacy.blank("en", vocab=self.stock.vocab).add_pipe(_PIPE, config=settings)
        pipe.initialize(lambda: examples)  # type: ignore[attr-defined]
        model = pipe.model  # type: ignore[attr-defined]
        self.layer, heads = model.layers[0], heads_shim(model)
        self.encoder, self.classifier = self.layer.shims[0].module, heads.module.classifier
        self.labels, self.lr_scale = heads.module.labels, heads.lr_scale
        self.sentences = self._labelled(examples)

    def read(self, texts: list[LabelledText]) -> list[Sentence]:
        return self._labelled(rows.examples(self.stock, texts, self.parse))

    def _labelled(self, examples: list) -> list[Sentence]:
        return [s for each in examples for s in gold_sentences(each, self.labels) if s.aspects]

    def batches(self, sentences: Iterable[Sentence], size: int) -> Iterator[Batch]:
        """By length, with `size` aspects in each on average. A sentence's stay together."""
        ordered = sorted(sentences, key=len)
        before = accumulate((len(each.aspects or ()) for each in ordered), initial=0)
        for _, some in groupby(zip(before, ordered, strict=False), lambda pair: pair[0] // size):
            group = [sentence for _, sentence in some]
            with torch.no_grad():
                encoded = None if self.classifier.needs_states else self._encode(group)
            yield Batch(group, *named_targets(group, device_of(self.encoder)), encoded)

    def _encode(self, group: list[Sentence]) -> Encoded:
        request = Groups([], [group], self.classifier.needs_embeddings, group)
        [encoded], _ = self.layer(request, self.training)
        if self.classifier.needs_parse:
            encoded.parse = read_parse(group, device_of(self.encoder))
        return encoded

    def forward(self, batch: Batch) -> Judgement:
        encoded = batch.encoded or self._encode(batch.sentences)
        return self.classifier(encoded, batch.aspects, batch.gold if self.training else None)
