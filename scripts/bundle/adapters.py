"""Trains a model as low-rank updates to an encoder from the hub, and writes it into the package."""

from functools import partial
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.util import fix_random_seed
from torch import Tensor, nn

from spacy_absa.ml.adapter import save_adapter
from spacy_absa.ml.bundle import weights_of
from spacy_absa.ml.model import heads_shim
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.nn.marks import REQUEST, SIDES, VAGUE
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.training.corpus.records import LabelledText

from .fit import to_example
from .int8_linear import Int8Linear
from .lessons import PASSAGE
from .low_rank import LowRank, wrap_linears


class Adapter(NamedTuple):
    name: str
    base: str
    lang: str
    rank: int
    frozen_layers: int
    rate: float
    heads_rate: float = 1.5e-3


def untrained(
    base: str, texts: list[LabelledText], head: str = "Plain", lang: str = "en"
) -> Language:
    """A pipeline on a stock encoder, with heads for all that the texts teach."""
    fix_random_seed(0)
    nlp = spacy.blank(lang)
    encoder = {"@architectures": "spacy_absa.Transformer.v1", "name": base, "int8": True}
    model = {"@architectures": f"spacy_absa.{head}.v1", "encoder": encoder | {"bfloat16": False}}
    nlp.add_pipe("aspect_sentiment", config={"model": model})
    nlp.initialize(lambda: [to_example(nlp, text) for text in texts])
    encoder_shim(aspect_pipe(nlp).model.layers[0]).module.transformer.stop_dropout()
    return nlp


def with_marks(nlp: Language) -> None:
    """Have a model read passages and learn every mark. It keeps its other heads."""
    model = aspect_pipe(nlp).model
    shim = heads_shim(model)
    kept = {k: v for k, v in shim.module.state_dict().items() if not k.startswith("marks.")}
    shim.create(**shim.cfg | {"marks": [*SIDES, REQUEST, VAGUE], "passage": PASSAGE})
    shim.module.load_state_dict(kept, strict=False)
    encoder_shim(model.layers[0]).module.transformer.stop_dropout()


def add_updates(nlp: Language, adapter: Adapter) -> dict[nn.Module, float]:
    """Freeze the encoder but for its updates. Gives what is to be trained, with the rates."""
    model = aspect_pipe(nlp).model
    bert = encoder_shim(model.layers[0]).module.transformer.requires_grad_(False)

    wrap_linears(bert.encoder.layer[: adapter.frozen_layers], Int8Linear)
    updated = partial(LowRank, rank=adapter.rank)
    wrap_linears(bert.encoder.layer[adapter.frozen_layers :], lambda own: updated(Int8Linear(own)))
    return {bert: adapter.rate, heads_shim(model).module: adapter.heads_rate}


def trained_weights(nlp: Language) -> dict[str, nn.Parameter]:
    model = aspect_pipe(nlp).model
    modules = encoder_shim(model.layers[0]).module.transformer, heads_shim(model).module
    return {k: v for module in modules for k, v in module.named_parameters() if v.requires_grad}


def mix_in(nlp: Language, other: dict[str, Tensor], share: float) -> None:
    """Move the trained weights a `share` of the way to the `other` ones (Wortsman et al., 2022)."""
    for name, weights in trained_weights(nlp).items():
        weights.data.lerp_(other.get(name, weights).data.to(weights), share)


def save(nlp: Language, adapter: Adapter) -> None:
    model = aspect_pipe(nlp).model
    bert = encoder_shim(model.layers[0]).module.transformer
    updates = {name: weight for name, weight in bert.named_parameters() if weight.requires_grad}
    save_adapter(weights_of(adapter.name), adapter.base, updates, heads_shim(model))
