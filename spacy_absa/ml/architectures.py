"""The public, versioned names that configs use. docs/models.md describes their arguments."""

from collections.abc import Callable
from functools import partial

from spacy.util import registry
from thinc.api import Model

from ..nn.plain import Plain
from ..nn.sentrl import POLICIES, SentRL
from ..nn.spm import SPM
from . import baselines  # noqa: F401 (registers their names)
from .bundle import build_bundled
from .listener import build_listener
from .model import build_model
from .transformer import build_transformer
from .vectors import build_bilstm


def _check_choice(name: str, value: str, *choices: str) -> None:
    if value not in choices:
        raise ValueError(f"`{name}` must be one of {', '.join(choices)}, not {value!r}.")


def _either(encoder: Model | None, tok2vec: Model | None) -> Model:
    """`nlp.replace_listeners` finds a listener only under the name `tok2vec`."""
    if (chosen := encoder or tok2vec) is None:
        raise ValueError("The model needs an `encoder` block.")
    return chosen


@registry.architectures("spacy_absa.Bundled.v1")
def make_bundled(int8: bool = True, lr_scale: float = 5.0, name: str | None = None) -> Model:
    return build_bundled(int8, lr_scale, name)


@registry.architectures("spacy_absa.Plain.v1")
def make_plain(
    encoder: Model | None = None,
    dropout: float = 0.1,
    lr_scale: float = 5.0,
    tok2vec: Model | None = None,
) -> Model:
    return build_model(_either(encoder, tok2vec), partial(Plain, dropout=dropout), lr_scale)


@registry.architectures("spacy_absa.SPM.v1")
def make_spm(
    encoder: Model | None = None,
    aspect_from: str = "span",
    depth: int = 1,
    polarity_width: int = 64,
    polarity_history: bool = True,
    fusion: bool = True,
    temporal: bool = True,
    smooth: bool = True,
    dropout: float = 0.1,
    lr_scale: float = 5.0,
    tok2vec: Model | None = None,
) -> Model:
    _check_choice("aspect_from", aspect_from, "span", "embeddings")
    classifier = partial(
        SPM,
        aspect_from=aspect_from,
        depth=depth,
        polarity_width=polarity_width,
        polarity_history=polarity_history,
        fusion=fusion,
        temporal=temporal,
        smooth=smooth,
        dropout=dropout,
    )
    return build_model(_either(encoder, tok2vec), classifier, lr_scale)


def _sentrl_maker(log_scores: bool) -> Callable[..., Model]:
    def make_sentrl(
        encoder: Model,
        published: bool = False,
        policy: str = "learned",
        steps: int = 3,
        width: int = 64,
        walks: int = 6,
        entropy: float = 0.03,
        shortcut: bool = False,
        dropout: float = 0.3,
        lr_scale: float = 1.0,
        bilstm_width: int = 0,
        state_dropout: float = 0.0,
    ) -> Model:
        _check_choice("policy", policy, *POLICIES)
        classifier = partial(
            SentRL,
            published=published,
            bilstm_width=bilstm_width,
            state_dropout=state_dropout,
            log_scores=log_scores,
            policy=policy,
            steps=steps,
            width=width,
            walks=walks,
            entropy=entropy,
            shortcut=shortcut,
            dropout=dropout,
        )
        return build_model(encoder, classifier, lr_scale)

    return make_sentrl


# They differ only with `published`. v1 misreads equation 7, and stays for what was saved with it.
registry.architectures.register("spacy_absa.SentRL.v1", func=_sentrl_maker(log_scores=False))
registry.architectures.register("spacy_absa.SentRL.v2", func=_sentrl_maker(log_scores=True))


@registry.architectures("spacy_absa.BiLSTM.v1")
def make_bilstm(width: int = 200, dropout: float = 0.5, lowercase: bool = False) -> Model:
    return build_bilstm(width, dropout, lowercase)


@registry.architectures("spacy_absa.Transformer.v1")
def make_transformer(
    name: str, int8: bool = False, bfloat16: bool = True, tune_embeddings: bool = False
) -> Model:
    return build_transformer(name, int8, bfloat16, tune_embeddings)


@registry.architectures("spacy_absa.Listener.v1")
def make_listener(upstream: str = "*") -> Model:
    return build_listener(upstream)
