"""Simulated power against a case that can be worked out exactly."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import islands_glm as ig

TWO_GROUPS = {"formula": "y ~ treated", "term": "treated"}


def two_groups(n, seed, control=2.0, ratio=1.5):
    treated = np.arange(n) % 2
    return pd.DataFrame({"treated": treated, "y": seed.poisson(control * ratio**treated)})


def exact_power(n, control, ratio):
    """The test depends only on the two groups' totals, so sum over every pair of them."""
    a, b = np.meshgrid(np.arange(300), np.arange(300))
    chance = stats.poisson.pmf(a, n / 2 * control) * stats.poisson.pmf(b, n / 2 * control * ratio)
    half = np.maximum(a + b, 1) / 2
    statistic = 2 * (special.xlogy(a, a / half) + special.xlogy(b, b / half))
    return chance[statistic > stats.chi2.isf(0.05, 1)].sum()


@pytest.mark.parametrize("ratio", [1.0, 1.5])
def test_matches_the_exact_power(ratio):
    found = ig.power(40, simulate=two_groups, ratio=ratio, simulations=400, **TWO_GROUPS)
    assert abs(found.power - exact_power(40, 2.0, ratio)) < 3 * found.error
    assert found.error == pytest.approx(stats.bernoulli(found.power).std() / np.sqrt(400))
    assert found.interval[0] < found.power < found.interval[1]
    assert found.failed == 0


def test_power_follows_size_effect_effort_and_dispersion():
    def power(n=30, slope=0.002, **settings):
        return ig.power(n, slope=slope, simulations=50, **settings).power

    usual = power()
    assert usual == power()
    assert min(power(120), power(slope=0.004), power(hours=4)) > usual + 0.2
    assert power(alpha=2) < usual - 0.1


def test_island_analysis_allows_for_the_trouble():
    troubles = {"slope": 0, "alpha": 1, "hours_bias": 1, "simulations": 60}
    assert ig.power(**troubles).power < 0.15
    assert ig.power(**troubles, family="poisson").power > 0.2


def test_the_formula_may_use_the_callers_functions():
    def twice(values):
        return 2 * values

    plan = {"simulate": two_groups, "simulations": 20}
    own = ig.power(40, formula="y ~ twice(treated)", term="twice(treated)", **plan)
    assert own.power == ig.power(40, **TWO_GROUPS, **plan).power


def test_failed_studies_are_counted_as_misses_and_reported():
    found = ig.power(10, simulate=two_groups, control=0.05, ratio=1, simulations=100, **TWO_GROUPS)
    assert found.failed == pytest.approx(100 * np.exp(-0.5), abs=15)  # no count at all
    assert found.power <= 1 - found.failed / 100
    assert f"{found.failed} of the studies gave no p-value" in str(found)


@pytest.mark.parametrize(
    "analysis",
    [
        {"family": "poisson"},
        {"family": "zinb"},
        {"family": "hurdle_negbin"},
        {"family": "poisson", "robust": True},
    ],
)
def test_an_effect_that_empties_a_group_is_not_missed(analysis):
    def study(n, seed, fold):
        treated = np.arange(n) % 2
        y = seed.poisson(3 / fold**treated * seed.gamma(2, 0.5, n)) * (seed.random(n) > 0.3)
        return pd.DataFrame({"treated": treated, "y": y})

    plan = {"simulate": study, "simulations": 25, **TWO_GROUPS, **analysis}
    assert ig.power(60, fold=100, **plan).power >= max(ig.power(60, fold=4, **plan).power, 0.9)


@pytest.mark.exhaustive
def test_a_small_zero_inflated_study_keeps_its_false_alarms():
    found = ig.power(60, slope=0, alpha=0.5, never_hunt=0.3, simulations=600)
    assert found.family == "zinb"
    assert found.interval[0] < 0.05 < found.interval[1]


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ({"term": "hormone"}, "hormone_level_change"),
        ({"family": "gamma"}, "gamma"),
        ({"significance": 5}, "significance"),
        ({"simulations": 0}, "simulations"),
    ],
)
def test_a_mistake_is_not_reported_as_no_power(bad, words):
    with pytest.raises(ValueError, match=words):
        ig.power(**{"simulations": 5} | bad)
