import random
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from torch.nn import functional

from spacy_absa.nn.bilstm import BiLSTM
from spacy_absa.nn.graph import DOWN, NO_MOVE, STAY, UP, Graph
from spacy_absa.nn.sentrl import SentRL
from spacy_absa.nn.types import SYMBOLS, Aspects, Encoded, Parse, Sizes

SIZES = Sizes(width=8, embedding_width=6, labels=3)
FORMS = {
    "default": {},
    "published": {"published": True},
    "random": {"policy": "random"},
    "published-random": {"published": True, "policy": "random"},
}
every_form = pytest.mark.parametrize("form", FORMS)
learned_forms = pytest.mark.parametrize("form", ["default", "published"])


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def build(form, **arguments):
    return SentRL(SIZES, **{"width": 16, **FORMS[form], **arguments}).eval()


def sentence(heads, spans, **fields):
    length = len(heads)
    return {
        "heads": torch.tensor(heads),
        "deps": torch.randint(SYMBOLS, (length,)),
        "tags": torch.randint(SYMBOLS, (length,)),
        "states": torch.randn(length, SIZES.width),
        "embeddings": torch.randn(length, SIZES.embedding_width),
        "present": torch.ones(length),
        "spans": spans,
        **fields,
    }


def forests(count):
    """Sentences of one or more trees, with aspects that need not be subtrees."""
    rng = random.Random(0)
    sentences = []
    for _ in range(count):
        length = rng.randint(1, 12)
        order = rng.sample(range(length), length)
        heads = list(range(length))
        for placed, token in enumerate(order[1:], 1):
            if rng.random() < 0.9:
                heads[token] = rng.choice(order[:placed])
        starts = sorted(rng.sample(range(length), min(length, 2)))
        sentences.append(sentence(heads, [(i, min(i + rng.randint(1, 3), length)) for i in starts]))
    return sentences


def batch(sentences):
    def pad(key):
        return torch.nn.utils.rnn.pad_sequence([s[key] for s in sentences], batch_first=True)

    heads = torch.arange(pad("heads").shape[1]).repeat(len(sentences), 1)
    for row, s in zip(heads, sentences, strict=True):
        row[: len(s["heads"])] = s["heads"]
    parse = Parse(heads, pad("deps"), pad("tags"), torch.zeros_like(heads))
    encoded = Encoded(pad("states"), pad("present").diag_embed(), pad("embeddings"), parse)
    spans = [(row, *span) for row, s in enumerate(sentences) for span in s["spans"]]
    return encoded, Aspects(*torch.tensor(spans).T)


def graph_of(*sentences):
    encoded, aspects = batch(sentences)
    return Graph(encoded.parse, encoded.token_mask, aspects)


def some_gold(aspects):
    return functional.one_hot(torch.randint(3, aspects.rows.shape), 3).float()


def test_an_aspect_is_one_node_with_the_edges_of_all_its_words():
    # the very long battery life impressed, with "long" on "battery" and "the" on "life"
    graph = graph_of(sentence([4, 2, 3, 4, 5, 5], [(3, 5)], deps=torch.arange(10, 16)))
    assert graph.start.tolist() == [4]
    from_aspect, from_long = graph.moves(torch.tensor([[4, 2]]))[0].tolist()
    assert from_aspect == [DOWN + 10, NO_MOVE, DOWN + 12, NO_MOVE, STAY, UP + 14]
    assert from_long == [NO_MOVE, DOWN + 11, STAY, NO_MOVE, UP + 12, NO_MOVE]


def test_a_walk_starts_at_the_aspects_word_nearest_the_root():
    chain = [*range(1, 40), 39]
    graph = graph_of(sentence([3, 4, 3, 4, 4], [(0, 3)]), sentence(chain, [(0, 2)]))
    assert graph.start.tolist() == [1, 1]


def test_whitespace_is_a_candidate_only_where_words_hang_from_it():
    graph = graph_of(sentence([0, 0, 0, 2], [(0, 1)], present=torch.tensor([1.0, 0, 0, 1])))
    assert (graph.moves(graph.start[:, None]) != NO_MOVE).tolist() == [[[True, False, True, False]]]


@every_form
@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("steps", [1, 3, 5])
def test_each_step_follows_an_edge(form, training, steps):
    sentences = forests(40)
    encoded, aspects = batch(sentences)
    judged = build(form, steps=steps).train(training)(encoded, aspects)
    assert judged.evidence.shape == judged.weights.shape == (len(aspects.rows), 1 + steps)
    assert (judged.weights[:, 0] == 1).all()
    assert ((judged.weights > 0) & (judged.weights <= 1)).all()
    assert (judged.evidence[:, 1:] != judged.evidence[:, :-1]).any()
    spans = [(s["heads"].tolist(), range(*span)) for s in sentences for span in s["spans"]]
    for (heads, span), path in zip(spans, judged.evidence.tolist(), strict=True):
        assert path[0] in span
        node = [path[0] if i in span else i for i in range(len(heads))]
        edges = [{node[child], node[head]} for child, head in enumerate(heads)]
        for here, there in zip(path, path[1:], strict=False):
            assert here == there or {here, there} in edges


@learned_forms
def test_gradients_reach_the_policy_and_every_other_weight(form):
    encoded, aspects = batch(forests(20))
    encoded.states.requires_grad_()
    # With no entropy bonus, only the reward can move the policy.
    model = build(form, entropy=0.0).train()
    model(encoded, aspects, some_gold(aspects)).loss.backward()
    assert model.agent.policy is not None
    for name, weight in [*model.named_parameters(), ("states", encoded.states)]:
        assert weight.grad.isfinite().all() and weight.grad.abs().max() > 1e-6, name


@learned_forms
def test_the_order_of_candidates_changes_nothing(form):
    model = build(form)
    for original in forests(20):
        start = original["spans"][0][0]
        order = torch.randperm(len(original["heads"]))
        moved_to = order.argsort()
        shuffled = {key: value[order] for key, value in original.items() if key != "spans"}
        shuffled["heads"] = moved_to[shuffled["heads"]]
        shuffled["spans"] = [(moved_to[start], moved_to[start] + 1)]
        before = model(*batch([{**original, "spans": [(start, start + 1)]}]))
        after = model(*batch([shuffled]))
        assert torch.equal(order[after.evidence], before.evidence)
        torch.testing.assert_close(after.weights, before.weights)
        torch.testing.assert_close(after.logits, before.logits)


@every_form
def test_a_batch_equals_single_calls(form):
    model, sentences = build(form), forests(20)
    together = model(*batch(sentences))
    alone = [model(*batch([{**s, "spans": [span]}])) for s in sentences for span in s["spans"]]
    for field in ("evidence", "weights", "logits"):
        expected = torch.cat([getattr(judged, field) for judged in alone])
        torch.testing.assert_close(getattr(together, field), expected)


@every_form
def test_word_pieces_count_as_their_token(form):
    model = build(form)
    encoded, aspects = batch(forests(10))

    def split(pieces):
        noise = torch.randn_like(pieces)
        return torch.cat([pieces + noise, pieces - noise], 1)

    in_pieces = Encoded(
        split(encoded.states),
        encoded.members.repeat(1, 1, 2),
        encoded.embeddings.repeat(1, 2, 1),
        encoded.parse,
    )
    torch.testing.assert_close(model(in_pieces, aspects).logits, model(encoded, aspects).logits)


def test_the_random_walk_is_uniform():
    stars = [sentence([0, 0, 0, 0], [(0, 1)]) for _ in range(2000)]
    judged = build("random")(*batch(stars))
    assert judged.weights[:, 1].tolist() == pytest.approx([1 / 4] * 2000)
    first, second = judged.evidence[:, 1], judged.evidence[:, 2]
    assert (first.bincount() / 2000).tolist() == pytest.approx([1 / 4] * 4, abs=0.03)
    assert (second[first > 0] == 0).float().mean() == pytest.approx(1 / 2, abs=0.04)


def test_the_random_walk_is_the_same_in_another_process(tmp_path):
    encoded, aspects = batch(forests(10))
    torch.save((encoded, aspects, build("random")), tmp_path / "call.pt")
    script = (
        "import sys, torch;"
        "encoded, aspects, model = torch.load(sys.argv[1], weights_only=False);"
        "print(model(encoded, aspects).evidence.tolist())"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "call.pt"])
    assert printed.decode().strip() == str(build("random")(encoded, aspects).evidence.tolist())


def test_the_published_loss_is_the_squared_error():
    encoded, aspects = batch(forests(5))
    gold = some_gold(aspects)
    judged = build("published").train()(replace(encoded, embeddings=None), aspects, gold)
    expected = functional.mse_loss(judged.logits.softmax(1), gold, reduction="sum")
    torch.testing.assert_close(judged.loss, expected)


@pytest.mark.parametrize(("log_scores", "share"), [(True, 0.9 / 0.91), (False, 0.709)])
def test_a_published_step_is_drawn_in_proportion_to_its_sigmoid_score(log_scores, share):
    """The aspect may stay, with a score of 0.01, or go to its head, with 0.9."""
    states = torch.eye(2, SIZES.width)
    encoded, aspects = batch([sentence([1, 1], [(0, 1)], states=states)] * 2000)
    model = build("published", steps=1, log_scores=log_scores)
    policy = model.agent.policy
    with torch.no_grad():
        for weights in policy.parameters():
            weights.zero_()
        policy.hidden.weight[:2, -SIZES.width :] = states
        policy.score.weight[0, :2] = torch.tensor([0.01, 0.9]).logit()
    assert model(encoded, aspects).weights[0, 1].item() == pytest.approx(share, abs=0.001)
    drawn = model.train()(encoded, aspects).evidence[:, 1]
    assert drawn.float().mean().item() == pytest.approx(share, abs=0.03)


def test_the_policy_learns_to_find_the_opinion_from_polarity_alone():
    words = torch.randn(4, SIZES.embedding_width)  # one for each polarity, and a filler

    def reviews(count):
        """The aspect hangs from a verb with five more children, of which one is the opinion."""
        labels, places = torch.randint(3, (count,)), torch.randint(2, 7, (count,))
        sentences = []
        for label, place in zip(labels, places, strict=True):
            ids = torch.where(torch.arange(7) == place, label, 3)
            same = torch.zeros(7, dtype=torch.long)
            # As a BiLSTM's do, the states give the answer away at every node.
            states = functional.one_hot(label, SIZES.width).float().expand(7, -1)
            fields = {"embeddings": words[ids], "states": states, "deps": same, "tags": same}
            sentences.append(sentence([1] * 7, [(0, 1)], **fields))
        return batch(sentences), labels, places

    model = build("default", dropout=0.0).train()
    optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
    for _ in range(80):
        inputs, labels, _ = reviews(16)
        optimizer.zero_grad()
        model(*inputs, functional.one_hot(labels, 3).float()).loss.backward()
        optimizer.step()
    inputs, labels, places = reviews(100)
    judged = model.eval()(*inputs)
    assert torch.equal(judged.logits.argmax(1), labels)
    found = (judged.evidence == places[:, None]).any(1)
    # Finding nothing can stand for one of the polarities.
    assert sum(found[labels == label].all() for label in range(3)) >= 2


@pytest.mark.parametrize(
    "arguments",
    [
        {"policy": "greedy"},
        {"steps": 0},
        {"width": 0},
        {"walks": 1},
        {"entropy": -0.1},
        {"bilstm_width": 8},
        {"state_dropout": 0.4},
    ],
)
def test_a_bad_argument_is_named(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        SentRL(SIZES, **arguments)


def test_its_own_bilstm_is_blind_to_the_scale_of_the_vectors():
    model = build("published", bilstm_width=8)
    encoded, aspects = batch(forests(5))
    larger = replace(encoded, embeddings=10 * encoded.embeddings)
    logits = [model(each, aspects).logits for each in (encoded, larger)]
    torch.testing.assert_close(*logits, atol=1e-4, rtol=0)


def test_state_dropout_hides_the_states_only_in_training():
    model = build("published", bilstm_width=8, state_dropout=1.0)
    inputs = batch(forests(5))
    assert model(*inputs).logits.std(0).min() > 1e-3
    assert model.train()(*inputs).logits.std(0).max() < 1e-6


@pytest.mark.parametrize("missing", ["parse", "embeddings"])
def test_a_missing_input_is_named(missing):
    encoded, aspects = batch(forests(1))
    with pytest.raises(ValueError, match=missing):
        build("default")(replace(encoded, **{missing: None}), aspects)


def test_the_bilstm_equals_torchs_own_whatever_the_padding():
    model = BiLSTM(6, width=8).eval()
    reference = torch.nn.LSTM(6, 4, bidirectional=True)
    leftward = {f"{name}_reverse": value for name, value in model.leftward.state_dict().items()}
    reference.load_state_dict({**model.rightward.state_dict(), **leftward})
    vectors, lengths = torch.randn(4, 7, 6), torch.tensor([3, 7, 1, 5])
    for states, row, length in zip(model(vectors, lengths), vectors, lengths, strict=True):
        expected, _ = reference(functional.layer_norm(row[:length], (6,)))
        torch.testing.assert_close(states[:length], expected)
        assert not states[length:].any()


def test_the_bilstm_refuses_an_odd_width():
    with pytest.raises(ValueError, match="even"):
        BiLSTM(6, width=7)
