"""A linear SVM after Kiritchenko et al. (2014), "NRC-Canada-2014: Detecting Aspects and Sentiment
in Customer Reviews". Word vectors stand in for the lexicons that people wrote.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from ..attention import strongest
from ..types import Aspects, Classifier, Encoded, Judgement, Sizes
from .layers import word_vectors
from .lexicons import FEATURES, Lexicons
from .svm_features import BUCKETS, Features, features

# Of the lexicons' features, beside n-grams that count 1 each.
LEXICON_SCALE = 0.5


class SVM(Classifier):
    needs_embeddings = True
    needs_states = False
    needs_parse = True
    weights: Tensor
    vector_weights: Tensor
    lexicon_weights: Tensor
    bias: Tensor

    def __init__(
        self,
        sizes: Sizes,
        *,
        cost: float,
        vectors: float,
        lexicons: Callable[[], Lexicons] | None = None,
    ) -> None:
        super().__init__()
        self.cost, self.vectors = cost, vectors
        # The last row, for "no feature", stays zero.
        self.register_buffer("weights", torch.zeros(BUCKETS + 1, sizes.labels))
        self.register_buffer("vector_weights", torch.zeros(3, sizes.embedding_width, sizes.labels))
        self.register_buffer("bias", torch.zeros(sizes.labels))
        self.lexicons = None if lexicons is None else lexicons()
        if self.lexicons is not None:
            size = FEATURES * len(self.lexicons.sources)
            self.register_buffer("lexicon_weights", torch.zeros(size, sizes.labels))

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        found = features(encoded, aspects)
        shares, vectors = self._pooling(encoded, found)
        of_vectors = torch.einsum("bte,cel->btcl", vectors, self.vector_weights)[aspects.rows]
        votes = self.weights[found.ids].sum(2) + (shares[..., None] * of_vectors).sum(2)
        if self.lexicons is not None:
            votes = votes + self._polar(encoded, aspects, found) @ self.lexicon_weights
        logits = votes.sum(1) + self.bias
        support = votes[torch.arange(len(votes)), :, logits.argmax(1)].clamp(min=0)
        evidence = strongest(normalize(support, p=1), support > 0)
        return Judgement(logits, *evidence, None if gold is None else logits.new_zeros(()))

    def _pooling(self, encoded: Encoded, found: Features) -> tuple[Tensor, Tensor]:
        """Each token's weight in each context's sum of vectors, and the vectors at length 1."""
        shares = self.vectors * normalize(found.contexts.float(), dim=1)
        return shares, normalize(word_vectors(encoded).detach(), dim=2)

    def _polar(self, encoded: Encoded, aspects: Aspects, found: Features) -> Tensor:
        assert self.lexicons is not None and encoded.parse is not None
        return LEXICON_SCALE * self.lexicons(encoded.parse.words[aspects.rows], found.contexts)

    def fit(self, batches: Iterable[tuple[Encoded, Aspects, Tensor]]) -> None:
        try:
            from scipy import sparse
            from sklearn.svm import LinearSVC
        except ImportError:
            raise ValueError("Fitting the SVM needs `pip install spacy-absa[svm]`.") from None
        if self.lexicons is not None:
            self.lexicons.draw()
        blocks, labels = [], []
        for encoded, aspects, gold in batches:
            found = features(encoded, aspects)
            shares, vectors = self._pooling(encoded, found)
            pooled = (shares.mT @ vectors[aspects.rows]).flatten(1)
            if self.lexicons is not None:
                pooled = torch.cat([pooled, self._polar(encoded, aspects, found).sum(1)], 1)
            ids = found.ids.flatten(1).cpu().numpy()
            rows, columns = (ids < BUCKETS).nonzero()
            places = rows.astype(np.int32), ids[rows, columns].astype(np.int32)
            counts = sparse.coo_matrix((np.ones(len(rows)), places), (len(ids), BUCKETS))
            blocks.append(sparse.hstack([counts, sparse.coo_matrix(pooled.cpu().numpy())]))
            labels += gold.argmax(1).tolist()
        if len(set(labels)) < len(self.bias) or len(self.bias) < 2:
            raise ValueError("The SVM needs examples of each of its labels, and at least two.")
        self._keep(LinearSVC(C=self.cost, random_state=0).fit(sparse.vstack(blocks), labels))

    def _keep(self, fitted: Any) -> None:
        weights, bias = torch.tensor(fitted.coef_.T), torch.tensor(fitted.intercept_)
        if len(self.bias) == 2:  # scikit-learn then has one function, for the second label
            weights, bias = torch.cat([-weights, weights], 1), torch.cat([-bias, bias])
        self.weights[:BUCKETS] = weights[:BUCKETS]
        end = BUCKETS + len(self.vector_weights.flatten(0, 1))
        self.vector_weights[:] = weights[BUCKETS:end].reshape(self.vector_weights.shape)
        if self.lexicons is not None:
            self.lexicon_weights[:] = weights[end:]
        self.bias[:] = bias
