import torch

from spacy_absa.nn.clauses import to_clauses


def clauses(tags, aspects=(), unreadable=()):
    logits = 6.0 * torch.eye(3)[["OBI".index(tag) for tag in tags]][None]
    mask = torch.tensor([[i not in unreadable for i in range(len(tags))]])
    return [clause[:2] for clause in to_clauses(logits, logits, mask, list(aspects))[0]]


def test_tags_give_clauses():
    assert clauses("BIOOBIIBIO") == [(0, 2), (4, 7), (7, 9)]
    assert clauses("OOO") == []


def test_an_aspect_always_lies_in_one_clause():
    assert clauses("OOOO", aspects=[(0, 1, 3)]) == [(1, 3)]
    assert clauses("BIIBII", aspects=[(0, 2, 4)]) == [(0, 6)]


def test_white_space_neither_cuts_nor_ends_a_clause():
    assert clauses("BIOII" + "II", unreadable={2, 5, 6}) == [(0, 5)]
