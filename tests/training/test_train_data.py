"""The split, the plan and the targets that `train` makes of a labelled file."""

import math
from dataclasses import replace

import pytest
from tiny import labelled

from spacy_absa.nn.tagging import BEGIN, OUTSIDE, UNKNOWN
from spacy_absa.pipeline.gold import gold_sentences, with_labelled_sides
from spacy_absa.training.adapt.comparison import differences, is_clearly_worse
from spacy_absa.training.adapt.examples import looks_partial, to_example
from spacy_absa.training.adapt.gaps import Filler
from spacy_absa.training.adapt.plan import hold_out, make_plan, polarities
from spacy_absa.training.adapt.predictions import Predictions, predict
from spacy_absa.training.adapt.restraint import restraint_for
from spacy_absa.training.corpus.split import text_key

[MEAL] = labelled(["The [food|+] was delicious but the service was terrible."])


def find_unlisted(nlp, texts):
    return list(map(Predictions.unlisted, predict(nlp, texts), texts))


@pytest.mark.parametrize("seed", range(10))
def test_dev_has_aspects_and_shares_no_text_and_train_has_every_label(seed):
    lines = [f"[Room {n}|+] is fine{end}" for n in range(3) for end in ".!"]
    lines += ["The [bed|-] sags.", *(f"We came on day {n}." for n in range(8))]
    train, dev = hold_out(labelled(lines), seed)
    assert len(train) + len(dev) == len(lines)
    assert (polarities(train), polarities(dev)) == ({"positive", "negative"}, {"positive"})
    assert not {text_key(text.text) for text in train} & {text_key(text.text) for text in dev}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["We came."], "nothing to learn"),
        (["Good [food|+]."], "Too few texts"),
        (["Good [food|+].", "Bad [food|-]."], "Too few texts"),
    ],
)
def test_too_little_data_is_refused(lines, message):
    with pytest.raises(ValueError, match=message):
        hold_out(labelled(lines), 0)


@pytest.mark.parametrize("texts", [1, 45, 180, 1001, 50_000])
@pytest.mark.parametrize("epochs", [None, 1])
def test_the_last_step_is_scored_and_no_epoch_is_cut(texts, epochs):
    plan = make_plan(texts, afresh=False, epochs=epochs)
    assert (plan.steps - 1) % plan.checkpoint_every == 0
    assert 0 < plan.steps - plan.epochs * math.ceil(texts / plan.batch_size) < 5


@pytest.mark.parametrize(("complete", "tag"), [(True, OUTSIDE), (False, UNKNOWN)])
def test_an_unlisted_aspect_is_unlearned_only_from_a_complete_text(bundled, complete, tag):
    [unlisted] = find_unlisted(bundled, [MEAL])
    example = to_example(bundled, replace(MEAL, complete=complete), unlisted)
    [sentence] = gold_sentences(example, ["positive"])
    assert sentence.gold.tags == [OUTSIDE, BEGIN, *[OUTSIDE] * 4, tag, *[OUTSIDE] * 3]


def test_a_file_looks_partial_unless_it_lists_texts_without_aspects(bundled):
    def guess(texts):
        return looks_partial(texts, find_unlisted(bundled, texts))

    assert guess([MEAL])
    assert not guess([MEAL, *labelled(["I went on Friday."])])
    assert not guess(labelled(["The [food|+] was delicious but the [service|-] was terrible."]))


def test_only_unmarked_opinions_are_filled_in(bundled):
    unmarked = replace(MEAL, labels=[replace(MEAL.labels[0], opinions=None)])
    marked = replace(MEAL, labels=[replace(MEAL.labels[0], opinions=((9, 22),))])
    texts = [unmarked, marked]
    filled, kept = map(Filler(bundled, texts, False).filled, texts, predict(bundled, texts))
    assert [MEAL.text[start:end] for start, end in filled.labels[0].opinions] == ["delicious"]
    assert kept.labels[0].opinions == ((9, 22),)


@pytest.mark.parametrize(
    ("complete", "sides"), [(True, {"negative": 0, "positive": 1}), (False, {"positive": 1})]
)
def test_only_a_complete_sentence_teaches_that_it_holds_no_complaint(bundled, complete, sides):
    [unlisted] = find_unlisted(bundled, [MEAL])
    example = to_example(bundled, replace(MEAL, complete=complete, unnamed=[]), unlisted)
    labels = ["negative", "positive"]
    [sentence] = gold_sentences(example, labels)
    assert with_labelled_sides(sentence, labels).gold.marks == sides


def test_each_correction_is_one_difference_from_the_model(bundled):
    right, turned = labelled(
        [f"The [food|{sign}] was delicious but the [service|-] was terrible." for sign in "+-"]
    )
    food, service = right.labels
    moved = replace(right, labels=[replace(food, topic="Waiting"), service])
    asking = replace(right, labels=[food, replace(service, request=True)])
    texts = [right, turned, moved, asking, MEAL, replace(MEAL, complete=False)]
    assert sorted(number for number, _ in differences(bundled, texts)) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("mended", "broken", "allowed", "worse"),
    [(0, 3, 0, False), (8, 14, 0, False), (4, 15, 15, False), (2, 14, 0, True), (4, 60, 15, True)],
)
def test_a_model_is_called_worse_only_beyond_chance(mended, broken, allowed, worse):
    assert is_clearly_worse(mended, broken, allowed) == worse


def test_the_finder_is_held_back_only_if_the_file_lacks_sentences_with_no_aspect(bundled):
    def restraint(line, steps=200):
        return restraint_for(bundled, [to_example(bundled, *labelled([line]))], steps)

    assert restraint("Good [food|+].") > restraint("Good [food|+].", steps=10) > 1
    assert restraint("We came on Friday. Good [food|+].") == 1
