"""The public, versioned names of the papers' baselines. docs/models.md describes them."""

from functools import partial

from spacy.util import registry
from thinc.api import Model

from ..nn.baselines.aoa import AOA
from ..nn.baselines.asgcn import ASCNN, ASGCN
from ..nn.baselines.bert import BertAtt, BertSep
from ..nn.baselines.ian import IAN
from ..nn.baselines.lstm import LSTM
from ..nn.baselines.memnet import MemNet
from ..nn.baselines.svm import SVM
from ..nn.baselines.tnet import TNetLF
from .model import build_model
from .starred import build_lexicons


@registry.architectures("spacy_absa.BertSep.v1")
def make_bert_sep(encoder: Model, dropout: float = 0.1, lr_scale: float = 5.0) -> Model:
    return build_model(encoder, partial(BertSep, dropout=dropout), lr_scale)


@registry.architectures("spacy_absa.BertAtt.v1")
def make_bert_att(encoder: Model, dropout: float = 0.1, lr_scale: float = 5.0) -> Model:
    return build_model(encoder, partial(BertAtt, dropout=dropout), lr_scale)


@registry.architectures("spacy_absa.SVM.v1")
def make_svm(
    encoder: Model,
    cost: float = 0.01,
    vectors: float = 3.0,
    lr_scale: float = 1.0,
    starred: list[str] | None = None,
) -> Model:
    lexicons = partial(build_lexicons, starred) if starred else None
    return build_model(
        encoder, partial(SVM, cost=cost, vectors=vectors, lexicons=lexicons), lr_scale
    )


@registry.architectures("spacy_absa.LSTM.v1")
def make_lstm(
    encoder: Model, width: int = 300, dropout: float = 0.5, lr_scale: float = 1.0
) -> Model:
    return build_model(encoder, partial(LSTM, width=width, dropout=dropout), lr_scale)


@registry.architectures("spacy_absa.MemNet.v1")
def make_memnet(
    encoder: Model, hops: int = 3, dropout: float = 0.5, lr_scale: float = 1.0
) -> Model:
    if hops < 1:
        raise ValueError(f"`hops` must be at least 1, not {hops}.")
    return build_model(encoder, partial(MemNet, hops=hops, dropout=dropout), lr_scale)


@registry.architectures("spacy_absa.AOA.v1")
def make_aoa(
    encoder: Model, width: int = 300, dropout: float = 0.5, lr_scale: float = 1.0
) -> Model:
    return build_model(encoder, partial(AOA, width=width, dropout=dropout), lr_scale)


@registry.architectures("spacy_absa.IAN.v1")
def make_ian(
    encoder: Model, width: int = 300, dropout: float = 0.5, lr_scale: float = 1.0
) -> Model:
    return build_model(encoder, partial(IAN, width=width, dropout=dropout), lr_scale)


@registry.architectures("spacy_absa.TNetLF.v1")
def make_tnet_lf(
    encoder: Model, width: int = 100, dropout: float = 0.3, lr_scale: float = 1.0
) -> Model:
    return build_model(encoder, partial(TNetLF, width=width, dropout=dropout), lr_scale)


@registry.architectures("spacy_absa.ASCNN.v1")
def make_ascnn(
    encoder: Model, width: int = 300, dropout: float = 0.5, lr_scale: float = 1.0
) -> Model:
    return build_model(encoder, partial(ASCNN, width=width, dropout=dropout), lr_scale)


@registry.architectures("spacy_absa.ASGCN.v1")
def make_asgcn(
    encoder: Model,
    directed: bool = False,
    width: int = 300,
    dropout: float = 0.5,
    lr_scale: float = 1.0,
) -> Model:
    classifier = partial(ASGCN, directed=directed, width=width, dropout=dropout)
    return build_model(encoder, classifier, lr_scale)
