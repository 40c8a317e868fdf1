"""Seeded simulations: 95% intervals cover, and 5% tests reject 5% of true hypotheses."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sweeps import sweep

import islands_glm as ig
from islands_glm.families import FAMILIES

RUNS = 200


def assert_rate(events, rate):
    """Each column's rate must be within what chance allows, at a level of 1 in 1,000."""
    low, high = stats.binom.interval(0.999, len(events), rate)
    totals = np.sum(events, axis=0)
    assert np.all((low <= totals) & (totals <= high)), totals / len(events)


@pytest.mark.parametrize("family", sweep(FAMILIES, quick=lambda name: name in ("poisson", "zinb")))
def test_intervals_cover_and_tests_keep_their_size(survey, family):
    truth = {"Intercept": 1.2, "x": 0.4, "alpha": 0.5, "inflate_x": 0.5, "nonzero_x": -0.5}
    covered, rejected = [], []
    for seed in range(RUNS):
        data = survey(family, 400, seed)
        if family == "quasipoisson":  # A variance of three times the mean.
            data["y"] = np.random.default_rng(seed).negative_binomial(
                np.exp(1.2 + 0.4 * data.x) / 2, 1 / 3
            )
        zero = "~ x" if family.startswith(("zi", "hurdle")) else None
        model = ig.fit("y ~ x + I(hours - 1.5)", data, family, zero=zero)
        ends = model.conf_int()
        covered.append([ends[0][k] < v < ends[1][k] for k, v in truth.items() if k in ends.index])
        rejected.append(model.pvalues["I(hours - 1.5)"] < 0.05)
    assert_rate(covered, 0.95)
    assert_rate(rejected, 0.05)


def test_cluster_errors_cover_with_few_groups():
    for groups in (10, 30):
        rng, covered = np.random.default_rng(groups), []
        site = np.arange(240) % groups
        for _ in range(RUNS):
            x = rng.normal(size=groups)[site] + 0.3 * rng.normal(size=240)
            y = rng.poisson(np.exp(1 + 0.4 * x) * rng.gamma(4, 0.25, groups)[site])
            model = ig.fit("y ~ x", {"y": y, "x": x, "site": site}, cluster="site")
            lower, upper = model.conf_int().loc["x"]
            covered.append(lower < 0.4 < upper)
        assert_rate(covered, 0.95)


def test_band_of_a_two_part_mean_covers(survey):
    model = ig.fit("y ~ x", survey("zinb", 400), "zinb")
    new = pd.DataFrame({"x": [0.0, 1.5]})
    truth = model.predict(new)
    bands = (model.with_counts(y).predict_mean(new) for y in model.simulate(RUNS, seed=0))
    assert_rate([(band.lower < truth) & (truth < band.upper) for band in bands], 0.95)


def test_interval_for_a_new_count_covers_when_the_fit_rests_on_two_rows():
    rng = np.random.default_rng(0)
    model, covered = ig.fit("y ~ 1", {"y": [1, 1]}), []
    for *seen, unseen in rng.poisson(500, (600, 3)):
        interval = model.with_counts(seen).predict_count().iloc[0]
        covered.append(interval.lower <= unseen <= interval.upper)
    assert_rate(covered, 0.95)
