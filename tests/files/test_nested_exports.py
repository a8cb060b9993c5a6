from pathlib import Path

import pytest

from spacy_absa.analysis.source import open_source

FOLDER = Path(__file__).parent.parent / "data/nested"


@pytest.mark.parametrize(
    ("name", "text", "fields"),
    [
        (
            "takeout_old.json",
            "The noodles were cold and we waited an hour.",
            {"properties.Star Rating": 1, "properties.Published": "2023-02-14T09:10:00Z"},
        ),
        (
            "takeout_new.json",
            "Generous portions at a fair price.",
            {"properties.five_star_rating_published": 4, "properties.date": "2023-02-14T09:10:00Z"},
        ),
        (
            "app_store_feed.json",
            "It freezes whenever I open the calendar.",
            {"im:rating.label": "1"},
        ),
        (
            "trustpilot.json",
            "My parcel came nine days late and crushed.",
            {"rating": 1, "dates.publishedDate": "2023-02-14T09:10:00Z"},
        ),
    ],
)
def test_an_export_gives_its_texts_and_its_nested_stars_and_dates(name, text, fields):
    with open_source(FOLDER / name) as source:
        reviews = list(source.reviews())
    assert len(reviews) == 4 and not any(review.problem for review in reviews)
    assert reviews[0].text == text
    assert fields.items() <= reviews[0].fields.items()
