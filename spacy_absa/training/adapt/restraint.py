"""Keeps a model from finding too much after training on sentences that all have an aspect.

People tend to label only such sentences. The finder then learns their words, and also that every
sentence has an aspect, which loses as much as the words gain.
"""

from collections.abc import Sequence
from statistics import mean

from spacy.language import Language
from spacy.training import Example

from ...ml.model import heads_shim
from ...nn.tagging import OUTSIDE
from ...pipeline.gold import gold_sentences
from ...pipeline.loading import aspect_pipe

# In real reviews, at least this share of the sentences have no aspect.
_USUALLY_BARE = 0.3
# A factor on the odds, for a file with none. Chosen on held-out training sentences of Lap14.
_MOST_RESTRAINT = 4.0
# That was after about this many steps. In fewer, the finder picks up less of the lean.
_FULL_AFTER = 30


def restraint_for(nlp: Language, examples: Sequence[Example], steps: int) -> float:
    """By what factor to hold the finder back, after `steps` on the `examples`."""
    labels = list(aspect_pipe(nlp).labels)
    golds = (s.gold for each in examples for s in gold_sentences(each, labels) if s.gold)
    bare = mean(set(gold.tags) == {OUTSIDE} for gold in golds)
    return _MOST_RESTRAINT ** (max(1 - bare / _USUALLY_BARE, 0) * min(steps / _FULL_AFTER, 1))


def restrain(nlp: Language, factor: float) -> None:
    """Have an aspect need `factor` times the odds. Shifting the logits would cut spans short."""
    shim = heads_shim(aspect_pipe(nlp).model)
    shim.module.restraint = shim.cfg["restraint"] = factor
