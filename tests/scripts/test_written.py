"""A corpus with `+written` after its name."""

from dataclasses import replace

import pytest
from tiny import labelled

from scripts import corpora
from scripts.sentences import keys_of
from scripts.written import written_like


def aspects(texts):
    return {text.text[a.start : a.end].lower() for text in texts for a in text.labels}


def test_only_the_training_set_grows_and_no_held_out_sentence_enters_it():
    # The starter corpus is itself written, so its dev and test texts are all candidates.
    plain, grown = corpora.read_splits("starter"), corpora.read_splits("starter+written")
    size = len(plain["train"])
    assert grown | {"train": grown["train"][:size]} == plain
    added = grown["train"][size:]
    assert len(added) == size + round(0.3 * size)
    assert aspects(added) <= aspects(plain["train"])
    held_out = {key for text in plain["dev"] + plain["test"] for key in keys_of(text)}
    assert not any(keys_of(text) & held_out for text in added)


def test_a_corpus_with_other_labels_is_refused():
    train = [
        replace(text, labels=[replace(label, polarity="good") for label in text.labels])
        for text in labelled()
    ]
    with pytest.raises(SystemExit, match="Only 0 written sentences"):
        written_like(train, [])
