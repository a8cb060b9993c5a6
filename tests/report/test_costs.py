import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS

from spacy_absa.findings.costs import find_costs
from spacy_absa.findings.ratings import rating_columns, read_ratings

EFFECTS = np.array([-1.5, 0.0, -0.5, -0.8])


def made_up(seed, size=1500):
    """The second complaint is harmless, but mostly comes with the first. The last is "the rest"."""
    generator = np.random.default_rng(seed)
    complaints = generator.random((size, 4)) < [0.2, 0.05, 0.3, 0.1]
    complaints[:, 1] |= complaints[:, 0] & (generator.random(size) < 0.7)
    praise = (generator.random((size, 4)) < 0.3) & ~complaints
    noise = generator.normal(0, 0.4 + 0.5 * complaints[:, 0])
    return 4 + complaints @ EFFECTS + 0.2 * praise.sum(1) + noise, complaints, praise


def test_known_effects_are_found_and_a_companion_is_not_blamed():
    ratings, complaints, praise = made_up(0)
    assert ratings[complaints[:, 1]].mean() - ratings[~complaints[:, 1]].mean() < -1
    costs = find_costs(ratings, complaints, praise)
    assert [cost.row for cost in costs] == [0, 2, 1]
    assert [cost.difference for cost in costs] == pytest.approx([-1.5, -0.5, 0], abs=0.12)


def test_the_intervals_hold_the_truth_95_times_in_100():
    costs = [cost for seed in range(200) for cost in find_costs(*made_up(seed, 400))]
    assert 0.92 < np.mean([cost.low < EFFECTS[cost.row] < cost.high for cost in costs]) < 0.98


def test_the_figures_are_those_of_statsmodels():
    ratings, complaints, praise = made_up(1, 200)
    design = np.column_stack([complaints, praise, np.ones(200)])
    fit = OLS(ratings, design).fit(cov_type="HC3", use_t=True)
    for cost in find_costs(ratings, complaints, praise):
        assert cost[2:] == pytest.approx((fit.params[cost.row], *fit.conf_int()[cost.row]))


def test_reviews_that_each_give_one_verdict_are_compared_with_those_that_praise():
    verdicts = np.eye(8, dtype=bool)[np.arange(800) % 8]
    complaints, praise = verdicts[:, :4], verdicts[:, 4:]
    costs = find_costs(4 + complaints @ EFFECTS, complaints, praise)
    assert [cost.difference for cost in costs] == pytest.approx([-1.5, -0.5, 0])


def test_what_cannot_be_measured_gets_no_figure():
    ratings, complaints, praise = made_up(2)
    assert find_costs(ratings[:29], complaints[:29], praise[:29]) == []
    assert find_costs(np.full(len(ratings), 5.0), complaints, praise) == []
    complaints[:, 1] = complaints[:, 0]
    assert [cost.row for cost in find_costs(ratings, complaints, praise)] == [2]
    complaints[:, 1] = np.arange(len(ratings)) < 7
    assert [cost.row for cost in find_costs(ratings, complaints, praise)] == [0, 2]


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


def test_usual_names_of_the_column():
    columns = ["Score", "helpful_score", "Review Rating", "rating_count", "stars"]
    assert rating_columns(columns) == ["Review Rating", "stars", "Score"]
