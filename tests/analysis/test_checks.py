"""The checks find real faults, and cry wolf about one time in twenty."""

import numpy as np
import pytest
from scipy import stats

import islands_glm as ig
from islands_glm.analysis import simulation


@pytest.mark.parametrize(
    ("family", "formula", "n", "intercept"),
    [
        ("poisson", "y ~ x * g * w", 50, 0),  # many parameters for its rows
        ("poisson", "y ~ x", 60, -2),  # mostly zeros
        ("negbin", "y ~ x", 30, 0.5),
    ],
)
def test_p_values_are_uniform_under_the_right_model(
    survey, monkeypatch, family, formula, n, intercept
):
    monkeypatch.setattr(simulation, "MOST_SAMPLES", simulation.ENOUGH_TO_RANK)
    fits = [
        ig.fit(formula, survey(family, n, seed, intercept), family, exposure="hours")
        for seed in range(60)
    ]
    for check in (ig.check_dispersion, ig.check_zeros):
        p_values = np.array([check(fit, seed=seed).p_value for seed, fit in enumerate(fits)])
        p_values = p_values[[fit.y.max() > 1 for fit in fits]]
        assert np.sum(p_values < 0.05) <= 7
        assert stats.kstest(p_values, "uniform").pvalue > 0.005


@pytest.mark.parametrize("n", [200, 20_000])
@pytest.mark.parametrize(
    ("truth", "family", "dispersion", "zeros"),
    [
        ("poisson", "poisson", "consistent", "consistent"),
        ("negbin", "poisson", "overdispersed", "too many"),
        ("zip", "poisson", "overdispersed", "too many"),
        ("zip", "zip", "consistent", "consistent"),
        ("truncated", "poisson", "underdispersed", "too few"),
    ],
)
def test_verdicts(survey, n, truth, family, dispersion, zeros):
    model = ig.fit(
        "y ~ x", survey(truth, n, seed=2 * (n > 200), intercept=0), family, exposure="hours"
    )
    assert ig.check_dispersion(model).verdict == dispersion
    assert ig.check_zeros(model).verdict == zeros


def test_words_carry_the_numbers(survey):
    model = ig.fit("y ~ x", survey("negbin"), exposure="hours")
    dispersion, zeros = ig.check_dispersion(model), ig.check_zeros(model)
    assert f"Dispersion {model.pearson_chi2 / model.df_resid:.2f}" in repr(dispersion)
    assert "p &lt; 0.001" in dispersion._repr_html_()
    assert f"{zeros.observed} observed, {zeros.expected:.1f} expected" in str(zeros)
    quasi = ig.check_dispersion(model.refit(family="quasipoisson"))
    assert quasi.ratio == pytest.approx(dispersion.ratio)
    assert "already allow" in str(quasi)


@pytest.mark.parametrize("family", ["hurdle_poisson", "truncated_negbin"])
def test_zeros_that_match_by_construction_are_not_tested(survey, family):
    zeros = ig.check_zeros(ig.fit("y ~ x", survey(family), family))
    assert zeros.expected == pytest.approx(zeros.observed, abs=1e-4)
    assert np.isnan(zeros.p_value)


def test_groups_of_only_zeros_do_not_hide_overdispersion(survey):
    data = survey("negbin")
    data.loc[data.g != "a", "y"] = 0
    whole = ig.check_dispersion(ig.fit("y ~ x + g", data, exposure="hours"))
    rest = ig.fit("y ~ x", data[data.g == "a"], exposure="hours")
    assert whole.ratio == pytest.approx(rest.pearson_chi2 / rest.df_resid)
    assert whole.verdict == "overdispersed"


def test_a_yes_or_no_outcome_has_no_spread_or_zeros_to_judge(survey):
    model = ig.fit("y ~ x", survey().assign(y=lambda d: d.y > 2), exposure="hours")
    for check in (ig.check_dispersion(model), ig.check_zeros(model)):
        assert check.verdict == "not tested" and np.isnan(check.p_value)
        assert "robust=True" in str(check)


def test_counts_in_the_millions(survey):
    model = ig.fit("y ~ x", survey(intercept=15), exposure="hours")
    assert ig.check_dispersion(model).verdict == "consistent"
    assert ig.check_zeros(model).p_value == 1
