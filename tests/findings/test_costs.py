import numpy as np
import pytest
from report_samples import overview_of, result, said
from statsmodels.regression.linear_model import OLS

from spacy_absa.findings.costs import find_costs

EFFECTS = np.array([-1.5, 0.0, -0.5, -0.8])


def made_up(seed, size=1500):
    """The second complaint is harmless, but mostly comes with the first."""
    generator = np.random.default_rng(seed)
    complaints = generator.random((size, 4)) < [0.2, 0.05, 0.3, 0.1]
    complaints[:, 1] |= complaints[:, 0] & (generator.random(size) < 0.7)
    praise = (generator.random((size, 4)) < 0.3) & ~complaints
    noise = generator.normal(0, 0.4 + 0.5 * complaints[:, 0])
    return 4 + complaints @ EFFECTS + 0.2 * praise.sum(1) + noise, complaints.T, praise.T


def differences(costs):
    return [costs[kind].difference for kind in sorted(costs)]


def test_known_effects_are_found_and_a_companion_is_not_blamed():
    ratings, complaints, praise = made_up(0)
    assert ratings[complaints[1]].mean() - ratings[~complaints[1]].mean() < -1
    costs = find_costs(ratings, complaints, praise)
    assert differences(costs) == pytest.approx(EFFECTS, abs=0.12)
    assert costs[0].on_average == pytest.approx(-1.5 * 0.2, abs=0.05)


def test_the_intervals_hold_the_truth_95_times_in_100():
    costs = [each for seed in range(100) for each in find_costs(*made_up(seed, 400)).items()]
    assert 0.92 < np.mean([cost.low < EFFECTS[kind] < cost.high for kind, cost in costs]) < 0.98


def test_the_figures_are_those_of_the_plain_regression():
    ratings, complaints, praise = made_up(1, 200)
    design = np.vstack([complaints, praise, np.ones(200)]).T
    fit = OLS(ratings, design).fit(cov_type="HC3", use_t=True)
    for kind, cost in find_costs(ratings, complaints, praise).items():
        assert cost[:3] == pytest.approx((fit.params[kind], *fit.conf_int()[kind]))


def test_reviews_that_each_give_one_verdict_are_compared_with_those_that_praise():
    verdicts = np.eye(8, dtype=bool)[:, np.arange(800) % 8]
    complaints, praise = verdicts[:4], verdicts[4:]
    costs = find_costs(4 + EFFECTS @ complaints, complaints, praise)
    assert differences(costs) == pytest.approx(EFFECTS)


def test_what_cannot_be_measured_gets_no_figure():
    ratings, complaints, praise = made_up(2)
    assert find_costs(ratings[:29], complaints[:, :29], praise[:, :29]) == {}
    assert find_costs(np.full(len(ratings), 5.0), complaints, praise) == {}
    complaints[1] = complaints[0]
    assert sorted(find_costs(ratings, complaints, praise)) == [2, 3]
    complaints[1] = np.arange(len(ratings)) < 7
    assert sorted(find_costs(ratings, complaints, praise)) == [0, 2, 3]


def test_complaints_with_no_topic_and_no_problem_have_a_cost():
    kinds = [(said("Greedy", "-"), 1), (said("It crashes", "-", "Bugs"), 4), ("Hello", 5)]
    results = [result(words, stars=stars) for words, stars in kinds * 20]
    costs = {s.name: c.difference for s, c in overview_of(results).evidence.costs().items()}
    expected = {"(no topic)": -4, "Other complaints": -4, "Bugs": -1, "crashes on launch": -1}
    assert costs == pytest.approx(expected)
