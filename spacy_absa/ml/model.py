"""The thinc model that every architecture builds: an encoder layer, and torch heads on it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, cast

import torch
from thinc.api import Model
from torch import Tensor

from ..nn.heads import Heads
from ..nn.marks import REQUEST
from ..nn.types import Aspects, Classifier, Encoded, Sizes
from .batch import Batch, Groups, Output, Sentence, Task
from .bridge import TorchShim, device_of
from .loss import group_loss, named_targets
from .memory import after_training_step
from .parse import read_parse
from .predict import predict_group

# Padded tokens in one call of the heads.
TRAINING_GROUP, PREDICTION_GROUP = 1024, 2048


def build_model(
    encoder: Model, make_classifier: Callable[[Sizes], Classifier], lr_scale: float = 1.0
) -> Model[Batch, Output]:
    """`lr_scale` is the heads' learning rate, as a multiple of the encoder's."""
    if "replace_listener" in encoder.attrs:
        from .listener import around_transformer

        # Where a listener was, `nlp.replace_listeners` writes the transformer's config.
        encoder = around_transformer(encoder)
    shim = TorchShim(partial(Heads, make_classifier), lr_scale)
    shim.pretrained = any(getattr(each, "pretrained", False) for each in encoder.shims)
    return Model("aspect_model", forward, init=init, layers=[encoder], shims=[shim])


def heads_shim(model: Model) -> TorchShim:
    return cast(TorchShim, model.shims[0])


def labels_of(model: Model) -> list[str]:
    shim = heads_shim(model)
    # `spacy.load` asks before it reads the saved weights, which must not start a download.
    return ["negative", "neutral", "positive"] if shim.pending else shim.settings.get("labels", [])


def topics_of(model: Model) -> list[str]:
    return heads_shim(model).settings.get("topics", [])


def finds_statements(model: Model) -> bool:
    return heads_shim(model).settings.get("statements", False)


def reads_passages(model: Model) -> bool:
    return bool(heads_shim(model).settings.get("passage"))


def reads_text(model: Model) -> bool:
    """Whether the model needs nothing from earlier pipes, and so can read a cleaned copy."""
    heads = heads_shim(model).module
    needs_parse = heads is not None and heads.classifier.needs_parse
    return model.layers[0].attrs.get("reads_text", False) and not needs_parse


def init(model: Model, X: Any, Y: Task) -> None:
    """Build what is missing and keep what is trained, so that a trained model can learn on."""
    encoder, shim = model.layers[0], heads_shim(model)
    encoder.initialize(Y=Y)
    old_heads, old = shim.module, shim.cfg
    same_labels = set(Y.labels) <= set(labels_of(model))
    same_topics = set(Y.topics) <= set(topics_of(model))
    width, embedding_width = encoder.attrs["widths"](encoder)
    settings = {
        "width": width,
        "embedding_width": embedding_width,
        "labels": labels_of(model) if same_labels else Y.labels,
        "opinions": Y.opinions or old.get("opinions", False),
        "statements": Y.statements or finds_statements(model),
        "topics": list(topics_of(model) if same_topics else Y.topics),
        "meanings": old.get("meanings", 0) if topics_of(model) else Y.meanings,
    }
    if Y.requests and not old.get("marks"):
        settings["marks"] = [REQUEST]
    shim.create(**old | settings)
    if old_heads is not None:
        stale = ("classifier.", "temperature") * (not same_labels)
        stale += ("topics.output.",) * (not same_topics)
        state = {k: v for k, v in old_heads.state_dict().items() if not k.startswith(stale)}
        shim.trained = shim.trained and same_labels
        shim.module.load_state_dict(state, strict=False)
    with torch.no_grad():
        shim.module.classifier.fit(_training_batches(model, Y))


def _training_batches(model: Model, task: Task) -> Iterator[tuple[Encoded, Aspects, Tensor]]:
    """A generator, so that it costs nothing unless the classifier reads it."""
    sentences = [sentence for sentence in task.sentences(labels_of(model)) if sentence.aspects]
    batch = Batch([sentence.doc for sentence in sentences], sentences)
    device = device_of(heads_shim(model).module)
    for group, encoded in encode(model, batch, is_train=False)[0]:
        yield encoded, *named_targets(group, device)


def forward(model: Model, batch: Batch, is_train: bool) -> tuple[Output, Callable]:
    shim = heads_shim(model)
    heads: Heads = shim.module
    if heads is None or not (is_train or shim.trained):
        raise ValueError(
            "This aspect model is untrained. Initialize and train it, load a trained pipeline, "
            "or leave `model` out of the config to use the bundled one."
        )
    heads.train(is_train)
    output, losses = Output(), []
    with torch.set_grad_enabled(is_train):
        encodings, finish_encoder = encode(model, batch, is_train)
        for group, encoded in encodings:
            if is_train:
                losses.append(group_loss(heads, group, encoded) / len(batch.sentences))
            else:
                verdicts = predict_group(heads, group, encoded, batch.threshold)
                output.verdicts.update(zip(group, verdicts, strict=True))
    output.loss = sum(loss.item() for loss in losses)

    def backprop(_: None) -> None:
        if losses:
            torch.stack(losses).sum().backward()
        finish_encoder(None)
        # spaCy runs its `annotating_components` before the first step is finished.
        shim.trained = True
        after_training_step()

    return output, backprop


def encode(
    model: Model, batch: Batch, is_train: bool
) -> tuple[Iterator[tuple[list[Sentence], Encoded]], Callable]:
    heads: Heads = heads_shim(model).module
    groups = list(_by_length(batch.sentences, TRAINING_GROUP if is_train else PREDICTION_GROUP))
    for_topics = heads.topics is not None and model.layers[0].attrs.get("reads_text", False)
    embeddings = heads.classifier.needs_embeddings or for_topics
    request = Groups(batch.docs, groups, embeddings, batch.sentences, heads.passage)
    encodings, finish_encoder = model.layers[0](request, is_train)

    def with_parse(group: list[Sentence], encoded: Encoded) -> tuple[list[Sentence], Encoded]:
        if heads.classifier.needs_parse:
            encoded.parse = read_parse(group, device_of(heads))
        return group, encoded

    return map(with_parse, groups, encodings), finish_encoder


def _by_length(sentences: list[Sentence], budget: int) -> Iterator[list[Sentence]]:
    group: list[Sentence] = []
    for sentence in sorted(sentences, key=len):
        if group and (len(group) + 1) * len(sentence) > budget:
            yield group
            group = []
        group.append(sentence)
    if group:
        yield group
