"""The best accuracy and the best macro-F1 that a network shows on a test set, each on its own."""

from itertools import pairwise

import torch
from torch import Tensor

from spacy_absa.ml.batch import Sentence

from .network import Batch, Network

BATCH = 128  # aspects
# Where the sentences are cut into tiers, from the hardest on.
TIERS = (0.0, 0.2, 0.32, 0.46, 0.66, 1.0)


def accuracy_and_macro_f(confusion: Tensor) -> tuple[float, float]:
    """From the counts (L, L) of each gold label against each verdict."""
    right, totals = confusion.diag().double(), confusion.sum(0) + confusion.sum(1)
    return float(right.sum() / confusion.sum()), float((2 * right / totals)[totals > 0].mean())


class BestScores:
    """Most scorings set no record, so one ends as soon as its errors rule both records out.

    The hard sentences go first, which more than halves the cost and changes no record.
    """

    def __init__(self, network: Network, sentences: list[Sentence]) -> None:
        self.network = network.eval()
        self.accuracy = self.macro_f = 0.0
        self.batches = list(network.batches(sentences, BATCH))
        self.counts = sum(batch.gold.sum(0) for batch in self.batches).long().cpu()  # type: ignore[union-attr]

    def challenge(self) -> None:
        """Score the network as it stands, and keep what is a record."""
        self.network.eval()
        # An aspect counts as right until it is judged, so the scores can only fall.
        confusion = self.counts.diag()
        for batch in self.batches:
            gold, verdicts = batch.gold.argmax(1).cpu(), self._logits(batch).argmax(1)
            confusion.index_put_((gold, gold), torch.tensor(-1), accumulate=True)
            confusion.index_put_((gold, verdicts), torch.tensor(1), accumulate=True)
            accuracy, macro_f = accuracy_and_macro_f(confusion)
            if accuracy <= self.accuracy and macro_f <= self.macro_f:
                return
        self.accuracy, self.macro_f = max(self.accuracy, accuracy), max(self.macro_f, macro_f)

    def survey(self) -> tuple[float, float]:
        """The network's scores in full, which set no record. Learns which sentences are hard."""
        self.network.eval()
        confusion = torch.zeros_like(self.counts.diag())
        chances: dict[Sentence, float] = {}
        for batch in self.batches:
            logits, gold = self._logits(batch), batch.gold.argmax(1).cpu()
            confusion.index_put_((gold, logits.argmax(1)), torch.tensor(1), accumulate=True)
            of_gold = (logits.softmax(1) * batch.gold.cpu()).sum(1).tolist()
            for row, chance in zip(batch.aspects.rows.tolist(), of_gold, strict=True):
                sentence = batch.sentences[row]
                chances[sentence] = min(chance, chances.get(sentence, 1.0))
        ordered = sorted(chances, key=chances.__getitem__)
        cuts = pairwise(round(share * len(ordered)) for share in TIERS)
        self.batches = [b for i, j in cuts for b in self.network.batches(ordered[i:j], BATCH // 2)]
        return accuracy_and_macro_f(confusion)

    @torch.no_grad()
    def _logits(self, batch: Batch) -> Tensor:
        return self.network(batch).logits.cpu()
