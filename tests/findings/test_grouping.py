"""Grouping, on made-up vectors with a known answer."""

import numpy as np
import pytest

from spacy_absa.findings import grouping
from spacy_absa.findings.grouping import NO_GROUP, Closeness, group_vectors
from spacy_absa.ml.meanings import WIDTH, Meanings, unit


def made_up(sizes, strays, spread=0.5):
    random = np.random.default_rng(0)
    truth = random.permutation(np.repeat([*range(len(sizes)), NO_GROUP], [*sizes, strays]))
    centres = np.vstack([unit(random.normal(size=(len(sizes), WIDTH))), np.zeros(WIDTH)])
    noise = unit(random.normal(size=(len(truth), WIDTH)))
    return unit(centres[truth] + spread * noise).astype(np.float32), truth


def grouped(vectors, reviews=None, least=3, known=None):
    reviews = np.arange(len(vectors)) if reviews is None else reviews
    known = np.full(len(vectors), NO_GROUP) if known is None else known
    return group_vectors(vectors, reviews, least, Closeness(), known)


def as_sets(groups):
    return {frozenset(np.flatnonzero(groups == n)) for n in set(groups) - {NO_GROUP}}


def test_every_group_is_found_whole_and_strays_join_none():
    vectors, truth = made_up([200, 50, 20, 5, 3], strays=100)
    found = grouped(vectors)
    assert as_sets(found) == as_sets(truth)


def test_a_rare_group_that_the_first_sample_misses_is_found_and_the_result_is_seeded(monkeypatch):
    monkeypatch.setattr(grouping, "_SAMPLE", 300)
    vectors, truth = made_up([6000, 3000, 900, 30, 10], strays=200)
    found, again = (grouped(vectors, least=10) for _ in "ab")
    assert as_sets(found) == as_sets(truth) and (found == again).all()


def test_a_known_group_keeps_its_members_and_gains_those_like_them():
    vectors, truth = made_up([20, 15, 10], strays=300)
    known = np.full(len(truth), NO_GROUP)
    known[np.flatnonzero(truth == 0)[:8]] = known[stray := np.argmax(truth == NO_GROUP)] = 7
    truth[stray] = 0
    assert as_sets(grouped(vectors, known=known)) == as_sets(truth)


def test_one_review_that_repeats_itself_is_no_group():
    vectors, truth = made_up([30, 10], strays=0)
    reviews = np.where(truth == 1, 99, np.arange(len(truth)))
    assert as_sets(grouped(vectors, reviews)) == as_sets(np.where(truth, -1, 0))


@pytest.mark.parametrize("count", [0, 1, 500])
def test_vectors_with_nothing_in_common_give_no_group(count):
    vectors, _ = made_up([], strays=count)
    assert (grouped(vectors) == NO_GROUP).all()


def test_bytes_keep_a_vectors_direction():
    vectors, _ = made_up([], strays=20)
    meanings = Meanings.of(np.linspace(0, 1, 20), vectors, np.full((20, 4), 0.25))
    assert (meanings.vectors() * vectors).sum(1).min() > 0.999
    assert meanings.vagueness == pytest.approx(np.linspace(0, 1, 20), abs=0.005)
    assert np.linalg.norm(meanings.vectors(0.3), axis=1) == pytest.approx(1)
