from spacy_absa.text.english import LOOSE_ASPECT_EDGES, LOOSE_ENDS, LOOSE_STARTS
from spacy_absa.text.phrases import break_costs, says_something, trimmed


def test_loose_words_are_trimmed_from_the_edges():
    words = ["and", "a", "great", "selection", "of", "and"]
    assert trimmed(words, (3, 5), LOOSE_ASPECT_EDGES, LOOSE_ASPECT_EDGES) == (3, 4)
    assert trimmed(words, (0, 6), LOOSE_STARTS, LOOSE_ENDS) == (1, 5)


def test_a_break_costs_most_inside_a_phrase():
    words = ["that", "was", "a", "dumb", "move", ",", "but", "fine"]
    costs = dict(zip(words, break_costs(words), strict=True))
    assert costs["dumb"] > costs["move"] > costs[","] == costs["but"] == costs["fine"] == 0


def test_function_words_alone_say_nothing():
    assert not any(says_something(text.split()) for text in ["the", "i", "it was .", "-", "!!"])
    assert all(says_something(text.split()) for text in ["meh", "not for me", ":(", "👎"])
