"""The baselines' formulas, against small cases worked out by hand."""

import math

import pytest
import spacy
import srsly
import torch
from tiny import LABELLED, embedded, overfit, pipeline, verdicts

from spacy_absa.nn.baselines.aoa import attention_over_attention
from spacy_absa.nn.baselines.asgcn import adjacency
from spacy_absa.nn.baselines.layers import aspect_words, nearness
from spacy_absa.nn.baselines.svm_features import BUCKETS, EDGES, features, routes
from spacy_absa.nn.baselines.tnet import position_relevance
from spacy_absa.nn.graph import Graph
from spacy_absa.nn.types import Aspects, Encoded, Parse


def aspects(*ranges):
    return Aspects(*torch.tensor(ranges).T.contiguous())


def parsed(heads, words=None):
    size = len(heads)
    zeros = torch.zeros(1, size, dtype=torch.long)
    parse = Parse(torch.tensor([heads]), zeros, zeros, torch.tensor([words or range(1, size + 1)]))
    return Encoded(torch.zeros(1, size, 2), torch.eye(size)[None], parse=parse)


def test_attention_over_attention():
    # Over the sentence the two aspect words give (1/4, 3/4) and (1/2, 1/2). Over the aspect the
    # two tokens give (1/2, 1/2) and (3/4, 1/4), whose mean is (5/8, 3/8).
    matches = torch.tensor([[[0, 0, 9], [math.log(3), 0, 9], [9, 9, 9]]])
    mask = torch.tensor([[True, True, False]])
    attention = attention_over_attention(matches, mask, mask)
    assert attention[0].tolist() == pytest.approx([11 / 32, 21 / 32, 0])


def test_position_weights():
    mask, aspect = torch.tensor([[True] * 5 + [False]]), aspects((0, 1, 3))
    assert nearness(aspect.offsets(6), mask)[0].tolist() == pytest.approx([0.8, 0, 0, 0.8, 0.6, 0])
    relevance = position_relevance(aspect, mask)[0] * 40
    assert relevance.tolist() == pytest.approx([37, 38, 39, 38, 37, 0])


def test_a_tree_leaves_out_the_edge_to_the_head():
    heads = torch.tensor([[1, 2, 2]])
    assert adjacency(heads, directed=True)[0].tolist() == [[1, 0, 0], [1, 1, 0], [0, 1, 1]]
    assert adjacency(heads, directed=False)[0].tolist() == [[1, 1, 0], [1, 1, 1], [0, 1, 1]]


def test_aspect_words():
    words, mask = aspect_words(torch.arange(8).reshape(2, 4, 1), aspects((0, 3, 4), (1, 0, 2)))
    assert words[mask].flatten().tolist() == [3, 4, 5]


def test_routes_count_edges_from_the_whole_aspect():
    # The aspect is tokens 1 and 2; 0 hangs from 1, and the chain 2 - 3 - 4 - 5 - 6 peaks at 3.
    encoded = parsed([1, 2, 3, 3, 3, 4, 5])
    distances, paths = routes(Graph(encoded.parse, encoded.token_mask, aspects((0, 1, 3))))
    assert distances[0, [0, 2, 3, 4, 5, 6]].tolist() == [1, 0, 1, 2, 3, EDGES + 1]
    assert len(set(paths[0, [0, 3, 4, 5]].tolist())) == 4


def test_a_far_word_is_one_feature_and_a_near_word_many():
    found = features(parsed([*range(1, 12), 11]), aspects((0, 0, 1)))
    counts = (found.ids[0] < BUCKETS).sum(1)
    assert (counts[1], counts[11]) == (found.ids.shape[2] - 1, 1)


def test_the_svm_fits_two_labels_and_stores_arrays(tiny_bert):
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
    nlp.config["initialize"].update(vectors=None, lookups=None, vocab_data=None)
    overfit(pipeline("SVM", embedded(tiny_bert), nlp, cost=1.0), LABELLED[:2], steps=1)
    doc = nlp.make_doc("Great food but the service was dreadful!")
    doc.spans["aspects"] = [doc[1:2], doc[4:5]]
    assert verdicts(nlp(doc)) == [("food", "positive"), ("service", "negative")]
    stored = srsly.msgpack_loads(nlp.get_pipe("aspect_sentiment").model.shims[0].to_bytes())
    assert b'"classifier.weights"' in stored["weights"] and b"sklearn" not in stored["weights"]


def test_bert_sep_marks_the_aspect_as_a_second_segment(tiny_bert):
    nlp = overfit(pipeline("BertSep", embedded(tiny_bert)), steps=1)
    encoder = nlp.get_pipe("aspect_sentiment").model.layers[0].shims[0].module
    pair = encoder.tokenize_pair("great food", "food")
    assert pair.tokens == ["[CLS]", "great", "food", "[SEP]", "food", "[SEP]"]
    assert pair.type_ids == [0, 0, 0, 0, 1, 1]

    doc = nlp.make_doc(" ".join(["x1" * 20] * 10))
    doc.spans["aspects"] = [doc[:]]
    with pytest.raises(ValueError, match="do not fit the encoder together"):
        nlp(doc)


def test_bert_sep_on_another_encoder_names_the_cure():
    nlp = spacy.blank("en")
    nlp.vocab.set_vector("food", torch.ones(4).numpy())
    with pytest.raises(ValueError, match="Transformer.v1"):
        overfit(pipeline("BertSep", {"@architectures": "spacy_absa.BiLSTM.v1"}, nlp), steps=1)
