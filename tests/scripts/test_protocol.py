"""Runs under the papers' protocol."""

import random
from dataclasses import replace

import pytest
import spacy
import torch
from tiny import labelled

from scripts import configs, corpora
from scripts.reproduce import grid, rows
from scripts.reproduce.best_scores import BestScores, accuracy_and_macro_f
from scripts.reproduce.checkpoint import Checkpoint
from scripts.reproduce.network import Network
from scripts.reproduce.protocol import PapersRun, Protocol, train_and_score
from spacy_absa.pipeline.scorer import score_polarity
from spacy_absa.pipeline.sentences import split

MODEL = "components.aspect_sentiment.model"
SMALL = {"paths.parser": "en_core_web_md", f"{MODEL}.width": 16, f"{MODEL}.bilstm_width": 16}
TWEET = "[Lucky|+] is on . do you remember it ? I love it ."


@pytest.fixture(scope="module")
def config():
    return configs.load("sentrl-paper", SMALL)


def noisy(count):
    draw = random.Random(0)
    words = ["good", "bad", "fine", "slow", "cheap", "very", "not", "and"]
    return labelled(
        f"[food|{draw.choice('+-0')}] {' '.join(draw.choices(words, k=draw.randint(1, 9)))}"
        for _ in range(count)
    )


def test_scores_from_counts_are_the_scorers():
    confusion = torch.tensor([[3, 1, 0], [2, 0, 0], [1, 0, 5]])
    judged = [(g, v, 1.0) for g in range(3) for v in range(3) for _ in range(confusion[g, v])]
    scores = score_polarity(judged)
    expected = scores["polarity_acc"], scores["polarity_macro_f"]
    assert accuracy_and_macro_f(confusion) == pytest.approx(expected)


def test_to_end_a_scoring_early_changes_no_record(config):
    network = Network(config, noisy(60))
    scores, full, calls = BestScores(network, network.sentences), [], []
    network.register_forward_hook(lambda *_: calls.append(1))
    saved = 0
    for _ in range(25):
        torch.nn.init.normal_(network.classifier.agent.output.weight)
        full.append(scores.survey())
        calls.clear()
        scores.challenge()
        saved += len(scores.batches) - len(calls)
        assert (scores.accuracy, scores.macro_f) == tuple(map(max, zip(*full, strict=True)))
    assert saved > 0


def test_a_batch_counts_aspects_and_keeps_a_sentences_together(config):
    network = Network(config, noisy(90) + labelled())
    batches = list(network.batches(network.sentences, 32))
    assert all(31 <= len(batch.gold) <= 33 for batch in batches[:3])
    assert sum(len(batch.gold) for batch in batches) == 97
    lengths = [len(sentence) for batch in batches for sentence in batch.sentences]
    assert lengths == sorted(lengths) and len(lengths) == 94


def test_it_scores_every_five_steps_and_stops_after_five_epochs_with_no_gain(config, monkeypatch):
    challenge, calls = BestScores.challenge, []
    monkeypatch.setattr(BestScores, "challenge", lambda self: calls.append(challenge(self)))
    splits = {"train": noisy(14), "test": noisy(14)}
    epochs = train_and_score(config, splits, Protocol(rate=0.0, batch=2))
    assert (len(epochs), len(calls)) == (6, 6 * 7 // 5)
    assert epochs[-1]["best"] == epochs[0]["end"]


def test_a_stopped_run_goes_on_as_if_it_had_not_stopped(config, tmp_path, monkeypatch):
    splits, protocol = (
        {"train": noisy(14), "test": noisy(40)},
        Protocol(0.01, batch=2, max_epochs=3),
    )
    challenge, save, seen = BestScores.challenge, Checkpoint.save, []

    def note_weights(scores):
        seen.append(scores.network.classifier.agent.output.weight.tolist())
        challenge(scores)

    def save_and_stop(checkpoint, epochs):
        save(checkpoint, epochs)
        raise KeyboardInterrupt

    monkeypatch.setattr(BestScores, "challenge", note_weights)
    expected = train_and_score(config, splits, protocol)
    monkeypatch.setattr(Checkpoint, "save", save_and_stop)
    for _ in expected:
        with pytest.raises(KeyboardInterrupt):
            train_and_score(config, splits, protocol, tmp_path / "run.pt")
    epochs = train_and_score(config, splits, protocol, tmp_path / "run.pt")
    assert [(e["end"], e["best"]) for e in epochs] == [(e["end"], e["best"]) for e in expected]
    assert len(seen) == 8 and seen[:4] == seen[4:]


@pytest.mark.parametrize("model", ["sentrl-paper", "bert-sep"])
def test_a_run_learns_from_the_dev_split_too_and_is_kept_for_its_protocol(
    model, tiny_bert, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    first, *rest = labelled()
    splits = {"train": [first], "dev": rest, "test": labelled()}
    monkeypatch.setattr(corpora, "read_splits", lambda _: splits)
    overrides = SMALL if model == "sentrl-paper" else {f"{MODEL}.encoder.name": tiny_bert}
    protocol = Protocol(rate=0.005, batch=2, patience=30, max_epochs=30)
    run = PapersRun(model, "tiny", overrides=overrides, protocol=protocol)
    result = run.best_on_test()
    assert result["test"]["polarity_macro_f"] > 0.8  # Only the dev split has a neutral label.
    assert run.saved() == result
    assert replace(run, protocol=replace(protocol, interval=50)).saved() is None


def test_a_tweet_is_read_whole_both_ways(config):
    [sentence] = Network(config, labelled([TWEET])).sentences
    assert sentence.words[-3:] == ["love", "it", "."]
    assert sum(token.head == token for token in sentence.doc) == 1

    tokenizer = grid.SENTRL_PAPER.runs("twitter")[0].config()["nlp"]["tokenizer"]
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": tokenizer}})
    assert len(split(nlp(sentence.text))) == 1 < len(split(rows.stock(None)(sentence.text)))


def test_a_listener_is_refused():
    with pytest.raises(SystemExit, match="an encoder of its own"):
        Network(configs.load("spm"), labelled())


def test_the_papers_network_ignores_case_and_the_finders_encoder(config):
    network = Network(config, labelled(["The [Apple|+] is Good", "the [apple|-] is good"]))
    [batch] = network.batches(network.sentences, 2)
    assert torch.equal(*batch.encoded.embeddings)
    batch.encoded = network._encode(batch.sentences)
    network(batch).loss.backward()
    assert all(weights.grad is None for weights in network.encoder.parameters())
    assert all(weights.grad is not None for weights in network.classifier.parameters())
