"""Which columns hold the stars and the dates, and how stars are read."""

from datetime import date

import pytest
from report_samples import result, summary_of

from spacy_absa.findings.ratings import read_ratings
from spacy_absa.report import check_report_options

STARS = [1, 5, 2, 4, 5, 1, 4, 3]
DAYS = [date(2023, month, 14) for month in range(1, 9)]
OTHER_DAY = "2020-01-01T00:00:00Z"


def summary_with(fields, **options):
    """`fields` makes a review's columns from its stars and its day."""
    rows = (fields(stars, f"{day}T09:10:00Z") for stars, day in zip(STARS, DAYS, strict=True))
    return summary_of([result("Hi") | {"fields": row} for row in rows], **options)


@pytest.mark.parametrize(
    "fields",
    [
        lambda s, d: {"properties.Star Rating": s, "properties.Published": d},
        lambda s, d: {"properties": {"five_star_rating_published": s, "date": d}},
        lambda s, d: {"im:voteSum.label": "0", "im:rating.label": str(s), "updated.label": d},
        lambda s, d: {"im:rating": {"label": str(s)}, "updated": {"label": d}},
        lambda s, d: {
            "reply": {"publishedDate": OTHER_DAY},
            "dates": {"experiencedDate": OTHER_DAY, "publishedDate": d, "updatedDate": None},
            "consumer": {"numberOfReviews": 3, "createdAt": OTHER_DAY},
            "rating": s,
        },
        lambda s, d: {"Timestamp": d, "Product Rating": s},
        lambda s, d: {"When did you visit?": d, "How would you rate your stay?": s},
        lambda s, d: {"Completion time": d, "Food rating": 3, "Overall satisfaction (1-5)": s},
        lambda s, d: {
            "createTime": d,
            "starRating": ["ONE", "TWO", "THREE", "FOUR", "FIVE"][s - 1],
        },
        lambda s, d: {"datePublished": d, "reviewRating": {"bestRating": 5, "ratingValue": s}},
        lambda s, d: {"Score": 3, "helpful_score": 1, "rating_count": 4, "stars": s, "at": d},
    ],
)
def test_stars_and_dates_are_found(fields):
    summary = summary_with(fields)
    assert summary.ratings.values.tolist() == STARS
    assert summary.days.tolist() == [day.toordinal() for day in DAYS]


def test_a_value_within_an_object_can_be_named():
    check_report_options(["dates"], date="dates.seen")
    summary = summary_with(lambda s, d: {"dates": {"seen": d}}, date="dates.seen")
    assert summary.days[0] == DAYS[0].toordinal()


@pytest.mark.parametrize(
    "average, own, values",
    [
        ("rating", "review_rating", (4.5, 4.2)),
        ("stars", "score", (4, 5)),
        ("Rating", None, (4.5, 4)),
    ],
)
def test_the_average_of_a_business_is_not_taken_for_the_stars(average, own, values):
    results = [
        result("Hi", name=f"Place {n % 2}", **{average: values[n % 2], own or "likes": stars})
        for n, stars in enumerate(STARS)
    ]
    summary = summary_of(results)
    assert (summary.ratings and summary.ratings.values.tolist()) == (own and STARS)
    assert summary_of(results, rating=average).ratings.values[0] == values[0]


def test_averages_are_known_without_the_business_but_a_guests_own_tenths_are_kept():
    assert summary_of([result("Hi", rating=each) for each in (4.2, 3.9, 4.6, 4.1)]).ratings is None
    assert summary_of([result("Hi", rating=each) for each in (9.6, 4.2, 7.5, 10)]).ratings.top == 10


def test_what_is_unclear_is_not_guessed_but_pointed_out():
    summary = summary_with(lambda s, d: {"Food rating": s, "Room rating": 6 - s, "Q7": d})
    assert (summary.ratings, summary.days.any()) == (None, False)
    dates, stars = summary.remarks.asides
    assert "`date`, from 'Q7'" in dates and "'Food rating', 'Room rating'" in stars


@pytest.mark.parametrize(
    "value",
    [4, 4.0, "4", "4,0", "4.0 out of 5 stars", "4/5", "Rated 4.0", "★★★★☆", "Four stars"],
)
def test_spellings_of_a_rating(value):
    ratings = read_ratings([value, "1", "5"])
    assert (ratings.values.tolist(), ratings.top) == ([4, 1, 5], 5)


def test_scales_and_unreadable_ratings():
    ratings = read_ratings([*range(11), "Like", "", None, float("nan"), 99, "-1"])
    assert (ratings.top, ratings.unread) == (10, ["Like", "99", "-1"])
    assert ratings.values[ratings.rated].tolist() == list(range(11))
    assert read_ratings(["1/5", "5/5", "8/10"]).values.tolist() == [1, 5, 4]


@pytest.mark.parametrize(
    "heading, values, top, zero_counts",
    [
        ("Rating", [0, 1, 5], 5, False),
        ("Score from 1 to 10", [0, 1, 9], 10, False),
        ("On a scale of 0-10, would you recommend us?", [0, 2, 4], 10, True),
        ("Stars (0-5)", [0, 1, 5], 5, True),
        ("label", [0, 1, 2, 3, 4] * 10, 4, True),
    ],
)
def test_zero_means_not_rated_on_a_scale_that_starts_at_one(heading, values, top, zero_counts):
    ratings = read_ratings(values, heading)
    assert (ratings.top, ratings.rated[0], ratings.unread) == (top, zero_counts, [])
