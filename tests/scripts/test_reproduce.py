"""The grid of runs, its result files and the tables built from them."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from tiny import labelled
from typer.testing import CliRunner

from scripts import configs, corpora, runs
from scripts.reproduce import grid, tables, trials
from scripts.reproduce.__main__ import app, compare, trial
from scripts.reproduce.protocol import Protocol
from scripts.results import remembered

ROOT = Path(__file__).parents[2]


def quick(encoder):
    return {
        "components.aspect_sentiment.model.encoder.name": encoder,
        "training.optimizer.learn_rate.rate": 0.005,
        "training.batcher.size": 1,
        "training.max_epochs": 12,
    }


def test_the_docs_show_the_result_files(monkeypatch):
    monkeypatch.chdir(ROOT)
    pages = [page.read_text("utf-8") for page in tables.PAGES]
    assert all(f"<!-- table: {name} -->" in "".join(pages) for name in tables.TABLES)
    assert list(map(tables.filled, pages)) == pages, "Run `spacy project run tables`."


def test_a_gpu_that_is_not_there_is_named():
    result = CliRunner().invoke(app, ["--gpu-id", "99", "missing"])
    assert result.exit_code == 1 and result.output.startswith("--gpu-id 99: ")


def test_a_name_stands_for_one_run():
    systems = grid.GRID + grid.STAND_INS
    every = {run.name: run for run in grid.all_runs(systems)}
    for system in systems:
        assert all(every[run.name] == run for name in system.corpora for run in system.runs(name))
    every = every.values()
    assert {run.corpus.removesuffix("+written") for run in every} <= set(corpora.PUBLIC)
    assert {run.model for run in every} <= set(configs.model_names())


def test_a_large_corpus_gets_half_the_epochs_and_a_schedule_to_match():
    for corpus, epochs in {"rest14": 5, "twitter": 3, "mams": 3}.items():
        training = grid.SPM.runs(corpus)[0].config().interpolate()["training"]
        assert training["max_epochs"] == training["optimizer"]["learn_rate"]["epochs"] == epochs


def test_a_run_is_made_once_for_its_config(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    splits = dict.fromkeys(["train", "dev", "test"], labelled())
    monkeypatch.setattr(corpora, "read_splits", lambda _: splits)
    run = runs.Run("plain", "tiny", overrides=grid.ON_DEV | quick(tiny_bert))
    result = run.result(lambda nlp, splits: grid.measure(run, nlp, splits), grid.accuracy_on_test)
    assert len(result["epochs"]) >= 12 and result["test"] in result["epochs"]
    assert result["test"] == {"polarity_acc": 1, "polarity_macro_f": 1, "aspects": 7}
    assert {size: own["aspects"] for size, own in result["by_aspects"].items()} == {
        "1": 1,
        "2-3": 6,
    }
    assert json.loads(Path("results/plain/tiny_seed0.json").read_text()) == result

    assert run.result(lambda *_: pytest.fail("It trained again.")) == result
    assert replace(run, overrides=run.overrides | {"training.max_epochs": 3}).saved() is None


@pytest.mark.parametrize(("first_step", "kept"), [(0, "10"), (20, "30")])
def test_the_best_checkpoint_from_the_first_step_on_is_kept(first_step, kept):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("span_ruler")
    keep, restore = runs.make_keeper(first_step)(nlp)
    checkpoints = []
    for step, score in {10: 0.9, 20: 0.7, 30: 0.8, 40: 0.6}.items():
        ruler.clear()
        ruler.add_patterns([{"label": str(step), "pattern": "word"}])
        checkpoints.append((score, step))
        keep({"step": step, "score": score, "checkpoints": checkpoints})
    restore()
    assert ruler.labels == (kept,)


def test_a_cell_gives_the_spread_or_says_that_it_was_not_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for run, accuracy in zip(grid.SPM.runs("lap14"), (0.7, 0.8), strict=True):
        scores = {"test": {"polarity_acc": accuracy, "polarity_macro_f": 0.6}}
        remembered(run.file, run.settings(), lambda scores=scores: scores)
    lines = tables.filled("Before\n<!-- table: spm -->\n| old |\n\nAfter\n").splitlines()
    assert lines[4].startswith("| `spm-paper` | published | 78.68 / 73.49 | 82.69 / 72.86 |")
    assert lines[-3].startswith("| `spm` | picked on dev | 75.0 ± 7.1 / 60.0 (2) | not run |")
    assert (lines[0], lines[-2:]) == ("Before", ["", "After"])


def test_a_stand_in_is_marked_and_gives_way_to_the_proper_run(tmp_path, monkeypatch):
    def save(system, corpus, **result):
        [run] = system.runs(corpus)
        remembered(run.file, run.settings(), lambda: result)

    monkeypatch.chdir(tmp_path)
    epochs = [{"polarity_acc": a, "polarity_macro_f": f} for a, f in [(0.8, 0.5), (0.7, 0.6)]]
    save(replace(grid.SPM_PAPER, pick=grid.Pick.EPOCH), "lap14", test=epochs[1], epochs=epochs)
    assert tables.cell(grid.SPM_PAPER.papers(), "lap14") == "80.0 / 60.0 †"
    assert tables.cell(grid.SPM_PAPER, "lap14") == "not run"
    save(grid.SPM_PAPER.papers(), "lap14", test=epochs[0])
    assert tables.cell(grid.SPM_PAPER.papers(), "lap14") == "80.0 / 50.0"
    save(replace(grid.SPM_PAPER, by_sentence=True), "twitter", test=epochs[1])
    assert tables.cell(grid.SPM_PAPER, "twitter") == "70.0 / 60.0 ‡"


def test_a_whole_run_learns_from_the_dev_split_too(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, *rest = labelled()
    splits = {"train": [first], "dev": rest, "test": labelled()}
    monkeypatch.setattr(corpora, "read_splits", lambda _: splits)
    run = runs.Run("plain", "tiny", overrides=grid.ON_DEV | quick(tiny_bert), whole=True)
    result = run.result(lambda nlp, splits: grid.measure(run, nlp, splits))
    assert result["test"]["polarity_acc"] == 1 and "dev" not in result


def test_the_folds_of_a_trial_hold_each_text_out_once():
    texts = labelled() * 2
    folds = [trials.fold(texts, number) for number in range(trials.FOLDS)]
    held = [text.text for splits in folds for text in splits["test"]]
    assert sorted(held) == sorted(text.text for text in texts)
    for splits in folds:
        assert not {t.text for t in splits["train"]} & {t.text for t in splits["test"]}


@pytest.mark.parametrize("papers", [False, True])
def test_a_trial_takes_settings_and_needs_no_test_set(
    papers, tiny_bert, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(grid, "_ON_TRANSFORMER", Protocol(rate=0.005, batch=1))
    monkeypatch.chdir(tmp_path)
    texts = [replace(text, text=text.text + " " * n) for text in labelled() for n in range(4)]
    monkeypatch.setattr(corpora, "read_splits", lambda _: {"train": texts, "dev": []})
    trial(
        "plain",
        "lap14",
        [f"{key}={value}" for key, value in quick(tiny_bert).items()],
        papers=papers,
    )
    assert capsys.readouterr().out.endswith("Held-out accuracy: 100.0\n")
    assert not Path("results").exists()


def test_a_model_of_your_own_is_scored_beside_ours(tiny_bert, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "results", "results")
    monkeypatch.setattr(configs, "CONFIGS", shutil.copytree(configs.CONFIGS, tmp_path / "configs"))
    (configs.CONFIGS / "nearby.cfg").write_text(
        (ROOT / "examples/nearby.cfg").read_text()
        + f"[components.aspect_sentiment.model.encoder]\nname = {json.dumps(tiny_bert)}\n"
        + "[training]\nmax_epochs = 8\n[training.batcher]\nsize = 1\n"
        + "[training.optimizer.learn_rate]\nrate = 0.005\n"
    )
    splits = dict.fromkeys(["train", "dev", "test"], labelled())
    monkeypatch.setattr(corpora, "read_splits", lambda _: splits)
    compare("nearby", "lap14", code=ROOT / "examples/nearby.py")
    printed = capsys.readouterr().out
    assert float(re.search(r"\| `nearby` \| ([\d.]+) /", printed)[1]) > 70
    assert "| `spm` | {} |".format(*tables.ours(grid.SPM, ("lap14",))) in printed


def test_two_walks_are_compared_over_the_seeds_that_both_have(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for system, accuracies in ((grid.SENTRL_RANDOM, [0.7]), (grid.SENTRL, [0.72, 0.9])):
        for run, accuracy in zip(system.runs("lap14"), accuracies, strict=False):
            scores = {"test": {"polarity_acc": accuracy}}
            remembered(run.file, run.settings(), lambda scores=scores: scores)
    row = tables.walk_row(grid.SENTRL_RANDOM, grid.SENTRL)
    assert row[1:] == ["70.0 → 72.0 (1)", *["not run"] * 4, "+2.0"]
