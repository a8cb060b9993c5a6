"""The pipeline that a training starts from: the bundled model, or a bare encoder."""

from collections.abc import Sequence

import torch
from spacy.language import Language
from spacy.training import Example

from ...ml.bundle import DEFAULT, MULTILINGUAL, NAMES
from ...ml.model import heads_shim, topics_of
from ...ml.transformer import encoder_shim
from ...pipeline.loading import aspect_pipe, named_pipeline
from ..corpus.docbin import blank
from .topic_head import start_topics

# Bold, since the encoder is later taken part of the way back. A deeper one needs less.
_ADAPTING_RATE, _SHALLOW = 3e-4, 6
_FRESH_RATE = 1.5e-4
# The rates are for an encoder this wide. Wider ones need less: BERT-base gets a quarter.
_NARROW = 384
_NEW_HEAD_RATE = 1e-3
# The rate of heads that are already trained, as a multiple of the encoder's.
_KNOWN_HEAD_SCALE = 1.5
# Training on a few texts makes a model too sure. This stands unless dev is large enough to fit it.
_SOFTENING = 1.5
# The layers of the bundled heads that have a row for each label.
_BY_LABEL = ("output", "polarities", "shortcut", "agent.output")


def bundled_pipeline(model: str | None, lang: str) -> Language:
    """With no name, the model for the language."""
    model = model or (DEFAULT if lang == "en" else MULTILINGUAL)
    if model not in NAMES:
        raise ValueError(f"`model` must be one of {', '.join(NAMES)}, not {model!r}.")
    if lang != "en" and model != MULTILINGUAL:
        raise ValueError(f"The {model} model reads only English. Leave out `model` or `lang`.")
    blank(lang)  # refuses an unknown language
    return named_pipeline(model, None if lang == "en" else lang)


def fresh_pipeline(base: str, lang: str) -> Language:
    nlp = blank(lang)
    encoder = {"@architectures": "spacy_absa.Transformer.v1", "name": base, "int8": True}
    model = {"@architectures": "spacy_absa.Plain.v1", "encoder": encoder}
    nlp.add_pipe("aspect_sentiment", config={"model": model})
    return nlp


def initialize(nlp: Language, examples: Sequence[Example]) -> float:
    """Make the pipeline ready to learn from the examples. Returns a learning rate to suit it."""
    pipe = aspect_pipe(nlp)
    shim = heads_shim(pipe.model)
    old_labels, old_topics, old_heads = pipe.labels, topics_of(pipe.model), shim.module
    pipe.initialize(lambda: examples, nlp=nlp)
    rate = _FRESH_RATE
    if old_heads is not None:
        depth = encoder_shim(pipe.model.layers[0]).module.transformer.config.num_hidden_layers
        rate, shim.lr_scale = _ADAPTING_RATE * (_SHALLOW / depth) ** 0.5, _KNOWN_HEAD_SCALE
    rate *= min(1, _NARROW / shim.cfg["width"]) ** 2
    if pipe.labels != old_labels:
        shim.lr_scale = _NEW_HEAD_RATE / rate
        if old_heads is not None:
            state = _relabelled(old_heads.classifier.state_dict(), old_labels, pipe.labels)
            shim.module.classifier.load_state_dict(state)
            shim.trained = True
    if old_topics and (topics := topics_of(pipe.model)) != old_topics:
        if set(old_topics) < set(topics):
            shim.lr_scale = _NEW_HEAD_RATE / rate
            state = _relabelled(old_heads.topics.state_dict(), old_topics, topics)
            shim.module.topics.load_state_dict(state)
        else:
            start_topics(pipe, examples)
    temperature = 1.0 if old_heads is None else float(old_heads.temperature)
    shim.module.temperature.fill_(_SOFTENING * temperature)
    return rate


def _relabelled(
    state: dict[str, torch.Tensor], old: Sequence[str], new: Sequence[str]
) -> dict[str, torch.Tensor]:
    """A head for other labels. Known ones keep their weights; new ones get the mean."""
    for key in (key for key in state if key.rpartition(".")[0] in _BY_LABEL):
        # SPM's table of polarities ends with a row for the start of a sentence.
        known, others = state[key][: len(old)], state[key][len(old) :]
        rows = dict(zip(old, known, strict=True))
        state[key] = torch.stack([*(rows.get(label, known.mean(0)) for label in new), *others])
    return state
