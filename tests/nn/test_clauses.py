import numpy as np
import torch

from spacy_absa.nn.clauses import to_clauses


def clauses(tags, aspects=(), unreadable=(), costs=None):
    logits = 6.0 * torch.eye(3)[["OBI".index(tag) for tag in tags]][None]
    mask = torch.tensor([[i not in unreadable for i in range(len(tags))]])
    costs = np.array([costs or [0] * len(tags)])
    return [clause[:2] for clause in to_clauses(logits, logits, mask, list(aspects), costs)[0]]


def test_tags_give_clauses():
    assert clauses("BIOOBIIBIO") == [(0, 2), (4, 7), (7, 9)]
    assert clauses("OOO") == []


def test_an_aspect_always_lies_in_one_clause():
    assert clauses("OOOO", aspects=[(0, 1, 3)]) == [(1, 3)]
    assert clauses("BIIBII", aspects=[(0, 2, 4)]) == [(0, 6)]


def test_white_space_neither_cuts_nor_ends_a_clause():
    assert clauses("BIOII" + "II", unreadable={2, 5, 6}) == [(0, 5)]


def test_a_clause_goes_on_to_where_a_break_is_cheap():
    assert clauses("BIIOOO", costs=[0, 9, 9, 9, 0, 0]) == [(0, 4)]
    assert clauses("BIIOOO", costs=[0, 3, 3, 3, 0, 0]) == [(0, 3)]
