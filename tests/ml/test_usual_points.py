import pytest

from spacy_absa.ml.usual_points import usual_points
from spacy_absa.pipeline.alone import read_quotes
from spacy_absa.text.quotes import Quote
from spacy_absa.text.terms import Coverage, Phrases, terms


def fits_of(texts):
    return usual_points("negative").fit(texts, read_quotes([*map(Quote, texts)]).vectors())


def test_each_name_fits_its_own_point_with_the_bundled_model():
    """If not, run `python -m scripts.bundle gists`."""
    fits = fits_of(usual_points("negative").names)
    assert fits.nearest.mean() > 0.97
    assert (fits.points == range(len(fits.points))).mean() > 0.97


@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("the curry was far too spicy", "too spicy"),
        ("the curry was not spicy", "not spicy enough"),
        ("the bread wasn't fresh", "stale or spoiled"),
        ("the staff were rude", "rude staff"),
        ("the staff were bad", "poor service"),
    ],
)
def test_a_statement_fits_the_point_that_it_makes(text, point):
    assert usual_points("negative").names[fits_of([text]).points[0]] == point


def test_a_negation_marks_the_terms_up_to_the_end_of_its_clause():
    assert terms("It wasn’t hot, and very oily") == {"not", "-hot", "too", "oily"}
    assert terms("lacks flavours") == terms("no flavor") != terms("not flavor")


def test_coverage_weighs_a_phrase_s_terms():
    coverage = Coverage(["cold food", "it is"], {"cold": 3, "food": 1}.get)
    covered = coverage.of(["so cold", "no food", "cold foods", "it is"])
    assert covered.tolist() == [[0.75, 0], [0.25, 0], [1, 0], [0, 0]]


def test_a_phrase_is_said_only_by_terms_that_stand_close_together():
    phrases = Phrases([terms("little flavor")])
    assert phrases.said_in("there is very little onion flavor") == [0]
    assert phrases.said_in("the onion flavor comes through, though they seem a little sweet") == []
