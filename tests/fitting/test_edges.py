"""Maxima at an edge."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import islands_glm as ig
from islands_glm.fitting import optimise, peak, rivals

HALF_CRITICAL = stats.chi2.ppf(0.95, 1) / 2


def words(model):
    return " ".join(str(model.summary()).split())


def assert_same_term(model, other, term="x"):
    assert_allclose(model.params[term], other.params[term], rtol=1e-5)
    assert_allclose(model.bse[term], other.bse[term], rtol=1e-4)
    assert model.bse.index[model.bse.isna()].tolist() == model.boundary


@pytest.mark.parametrize(
    ("level", "named"), [("c", ["g[T.c]"]), ("a", ["Intercept", "g[T.b]", "g[T.c]"])]
)
def test_group_with_only_the_lowest_count(survey, family, level, named):
    data, lowest = survey(family), int(family.startswith("truncated"))
    data.loc[data.g == level, "y"] = lowest
    data["x"] = 2000 + 10 * data.x
    model = ig.fit("y ~ x + g", data, family, exposure="hours")
    rest = model.refit(data=data[data.g != level])
    assert [name for name in model.boundary if not name.startswith(("inf", "non"))] == named
    assert_same_term(model, rest)
    assert_allclose(model.llf, rest.llf, atol=1e-6)
    assert_allclose(model.predict(data[data.g == level]), lowest, atol=1e-7)
    assert_allclose(model.predict_mean(rest.data), rest.predict_mean(), rtol=1e-4)
    assert f"where g is {level}" in words(model)


def test_interaction_cell_with_only_zeros(survey):
    data = survey()
    empty = (data.g == "b") & (data.h == "v")
    model = ig.fit("y ~ x + g * h", data.assign(y=data.y.mask(empty, 0)))
    assert model.boundary_limits.to_dict() == {"g[T.b]:h[T.v]": -np.inf}
    assert_same_term(model, ig.fit("y ~ x + cell", data.assign(cell=data.g + data.h)[~empty]))
    assert "g:h is b:v" in words(model)


def test_zeros_on_both_sides_of_the_counts_are_no_edge():
    data = pd.DataFrame({"x": [-2, -1, 0, 0, 1, 3], "y": [0, 0, 4, 2, 0, 0]})
    assert not ig.fit("y ~ x", data).boundary
    assert ig.fit("y ~ x", data[data.x >= 0]).boundary == ["x"]


def test_only_the_zeros_that_can_vanish_do():
    data = pd.DataFrame(
        {"x": [-2, 0, 0, 1, 3, 1], "w": [0, 0, 0, 0, 1, 40], "y": [0, 4, 2, 0, 0, 0]}
    )
    model = ig.fit("y ~ x + w", data)
    assert model.boundary == ["w"]
    assert_same_term(model, ig.fit("y ~ x", data[data.w == 0]))


def test_many_empty_groups_keep_modest_stand_ins():
    data = pd.DataFrame({"site": np.repeat(range(60), 2), "y": np.tile([3, 1, 0, 0, 0, 0], 20)})
    model = ig.fit("y ~ C(site)", data)
    assert len(model.boundary) == 40
    assert model.params[model.boundary].between(-45, -25).all()


def test_one_sided_limit_of_an_empty_group_is_the_exact_one():
    data = pd.DataFrame({"y": [0, 0, 0, 0, 3, 5], "g": list("aaaabb")})
    model = ig.fit("y ~ 0 + g", data)
    assert_allclose(np.exp(model.conf_int(method="profile").iloc[0]), [0, HALF_CRITICAL / 4], 1e-4)
    assert_allclose(model.predict_mean({"g": "a"}).iloc[0], [0, 0, HALF_CRITICAL / 4], 1e-4, 1e-9)
    ratio = ig.fit("y ~ g", data).rate_ratios(method="profile").iloc[0]
    assert ratio.rate_ratio == ratio.upper == np.inf
    # Given the total of 8, the limit is where all 8 falling in b becomes too unlikely.
    share = np.exp(-HALF_CRITICAL / 8)
    assert ratio.lower == pytest.approx(2 * share / (1 - share), rel=1e-4)


def test_hurdle_group_of_only_ones(survey):
    data = survey("hurdle_negbin")
    data["y"] = data.y.mask(data.g == "c", data.y.clip(upper=1))
    model = ig.fit("y ~ x + g", data, "hurdle_negbin")
    assert model.boundary_limits.to_dict() == {"g[T.c]": -np.inf}
    assert_same_term(model, model.refit(data=data[data.g != "c"]))
    assert "only ones" in words(model)
    band = model.predict_mean({"x": 0, "g": "c"}).iloc[0]
    assert 0 < band.lower < band["mean"] < band.upper < 1.1


@pytest.mark.parametrize("name", ["hurdle_poisson", "hurdle_negbin", "zip"])
@pytest.mark.parametrize("n", [60, 3000])
def test_zeros_separated_by_a_continuous_predictor(survey, name, n):
    data = survey("truncated_negbin", n)
    data["y"] = (data.y + 9) * (data.x > -0.5)
    model = ig.fit("y ~ x", data, name)
    zero_part = model.params.index[2:4].tolist()
    assert [name for name in model.boundary if name != "alpha"] == zero_part
    assert_allclose(model.predict_probabilities(counts=[0])[0], data.y == 0, atol=1e-3)
    if name != "zip":
        positive = ig.fit("y ~ x", data[data.y > 0], name.replace("hurdle", "truncated"))
        assert_same_term(model, positive)
        lower, upper = model.conf_int(method="profile").loc["nonzero_x"]
        assert 0 < lower < upper == np.inf


@pytest.mark.parametrize(
    ("name", "simpler"),
    [
        ("zip", "poisson"),
        ("zinb", "negbin"),
        ("hurdle_poisson", "truncated_poisson"),
        ("hurdle_negbin", "truncated_negbin"),
    ],
)
def test_no_zeros_at_all(survey, name, simpler):
    model = ig.fit("y ~ x", survey("truncated_negbin"), name)
    assert model.boundary == model.params.index[2:4].tolist()
    assert_same_term(model, model.refit(family=simpler))
    assert "every row" in words(model)


def test_inflation_at_zero_in_one_group(survey):
    data = survey("zip")
    model = ig.fit("y ~ x", data[(data.g != "c") | (data.y > 0)], "zip", zero="~ g")
    assert model.boundary_limits.to_dict() == {"inflate_g[T.c]": -np.inf}
    ratio = model.odds_ratios(method="profile").loc["inflate_g[T.c]"]
    assert ratio.odds_ratio == ratio.lower == 0 < ratio.upper < 1


@pytest.mark.parametrize("name", ["negbin", "truncated_negbin", "zinb", "hurdle_negbin"])
def test_alpha_at_zero(survey, name):
    data = survey(name)
    data["y"] = (data.y > 0) * (1 + np.random.default_rng(1).binomial(8, 0.5, len(data)))
    if name == "negbin":
        data = data[data.y > 0]
    model = ig.fit("y ~ x", data, name)
    poisson = model.refit(family=name.replace("negbin", "poisson").replace("zinb", "zip"))
    assert model.boundary == ["alpha"]
    assert model.params["alpha"] == 0
    assert_allclose(model.llf, poisson.llf, atol=1e-7)
    assert_same_term(model, poisson)
    lower, upper = model.conf_int(method="profile").loc["alpha"]
    assert lower == 0 < upper < 0.05
    assert "alpha is 0" in words(model)


def test_alpha_at_infinity_is_the_logarithmic_series():
    y = np.repeat([1, 2, 3, 10, 60], [70, 10, 5, 4, 2])
    model = ig.fit("y ~ 1", pd.DataFrame({"y": y}), "truncated_negbin")
    assert model.boundary_limits.to_dict() == {"Intercept": -np.inf, "alpha": np.inf}
    best = stats.logser.logpmf(y[:, None], np.linspace(0.8, 0.95, 5001)).sum(axis=0).max()
    assert model.llf == pytest.approx(best, abs=1e-5)
    band = model.predict_mean().iloc[0]
    assert band.lower < band["mean"] == pytest.approx(y.mean()) and band["mean"] < band.upper
    ends = model.conf_int(method="profile")
    assert ends.loc["Intercept", 0] == -np.inf < ends.loc["Intercept", 1] < 0
    assert 1 < ends.loc["alpha", 0] < ends.loc["alpha", 1] == np.inf
    assert "runs to infinity" in words(model)


@pytest.mark.parametrize("name", ["truncated_poisson", "truncated_negbin", "hurdle_negbin"])
def test_no_count_above_one(survey, name):
    data = survey(name)
    model = ig.fit("y ~ x", data.assign(y=data.y.clip(upper=1)), name)
    assert {"Intercept", "x"} <= set(model.boundary)
    assert model.predict().mean() == pytest.approx(model.y.mean())
    assert "only ones" in words(model)


def test_robust_error_that_rests_on_one_group_is_withheld(survey):
    data = survey().assign(site=np.arange(300) % 15)
    model = ig.fit("y ~ x + odd", data.assign(odd=data.site == 3), cluster="site")
    assert model.bse.isna().to_dict() == {"Intercept": False, "x": False, "odd": True}
    assert "No robust error for odd" in words(model)
    assert model.predict_mean({"x": 0, "odd": [False, True]}).upper.isna().tolist() == [False, True]


@pytest.mark.parametrize(
    ("seed", "from_pscl"),
    [(2, [-0.3303, 0.7246]), (11, [-0.3154, 1.1556]), (26, [-0.3864, -0.3870])],
)
def test_an_ordinary_peak_is_preferred_to_a_chance_step(seed, from_pscl):
    # In each of these samples a step in x has a slightly higher likelihood than R's peak.
    rng = np.random.default_rng(seed)
    x, g, hours = rng.normal(size=300), rng.choice(list("abc"), 300), rng.uniform(0.5, 2, 300)
    mu = hours * np.exp(rng.uniform(-0.5, 1.2) - 0.35 * x + 0.3 * (g == "b"))
    y = rng.poisson(mu * rng.gamma(1 / 0.8, 0.8, 300))
    y *= rng.logistic(size=300) > rng.uniform(-2, -0.5) + 0.4 * x
    model = ig.fit("y ~ x + g", {"y": y, "x": x, "g": g, "hours": hours}, "zinb", exposure="hours")
    assert_allclose(model.params[["x", "inflate_x"]], from_pscl, atol=1e-3)


def test_few_small_zero_inflated_fits_end_in_a_step(survey):
    fits = [ig.fit("y ~ x + g", survey("zinb", 60, seed), "zinb") for seed in range(40)]
    assert np.mean([abs(model.params["inflate_x"]) > 6 for model in fits]) < 0.25


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from(["zip", "zinb", "hurdle_negbin", "negbin"]))
def test_whatever_fits_can_predict(seed, name):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.normal(size=18), "g": list("abc") * 6})
    data["y"] = rng.poisson(rng.gamma(0.7, 4, 18)) * (rng.logistic(size=18) > 3 * data.x)
    assume(data.y.any())
    model = ig.fit("y ~ x + g", data, name)
    for band in (model.predict_mean(), ig.effect(model, "x", by="g")):
        assert np.isfinite(band["mean"]).all()
        assert not (band["lower"] > band["mean"] * 1.001 + 1e-9).any()
        assert not (band["upper"] < band["mean"] * 0.999 - 1e-9).any()
    assert model.predict().max() < 1e6
    assert np.isfinite(model.predict_count()["lower"]).all()


def test_a_walk_that_stops_short_raises(survey, monkeypatch):
    monkeypatch.setattr(optimise, "MOST_STEPS", 1)
    monkeypatch.setattr(peak, "MOST_WALKS", 1)
    with pytest.raises(peak.ConvergenceError, match="did not reach a maximum"):
        ig.fit("y ~ x", survey("zinb"), "zinb")


def poisson_counts(seed, rows=100):
    rng = np.random.default_rng(seed)
    x, w = rng.normal(size=(2, rows))
    return pd.DataFrame({"y": rng.poisson(3 * np.exp(0.4 * x - 0.2 * w)), "x": x, "w": w})


def test_counts_without_extra_zeros_get_no_chance_step_and_predict_as_a_poisson():
    far = pd.DataFrame({"x": [-9, -9, 9, 9], "w": [-9, 9, -9, 9]})
    uninflated = 0
    for seed in range(100, 140):
        data = poisson_counts(seed)
        plain, model = ig.fit("y ~ x + w", data), ig.fit("y ~ x + w", data, "zip")
        # Constant inflation helps exactly when the zeros' 1 / P(0) add up to more than the rows.
        needs_none = np.exp(plain.fittedvalues[data.y == 0]).sum() < len(data)
        log_odds = model.design_matrices()[1].to_numpy() @ model.params.to_numpy()[3:]
        if needs_none and log_odds.std() > rivals.STEEP:
            assert model.llf > plain.llf + rivals.STEP_PENALTY + 3
        if model.llf < plain.llf + 1e-6:
            uninflated += 1
            assert_allclose(model.predict(far), plain.predict(far), rtol=1e-5)
    assert uninflated > 10


def test_one_walk_takes_alpha_all_the_way_to_zero(monkeypatch):
    monkeypatch.setattr(peak, "MOST_WALKS", 2)
    monkeypatch.setattr(optimise, "MOST_STEPS", 25)
    at_zero = 0
    for seed in range(100, 150):
        data = poisson_counts(seed, [40, 100, 100, 300][seed % 4])
        plain, model = ig.fit("y ~ x + w", data), ig.fit("y ~ x + w", data, "negbin")
        # The score test's numerator says which side of 0 the best alpha lies on.
        if np.sum((data.y - plain.fittedvalues) ** 2 - data.y) < 0:
            at_zero += 1
            assert model.boundary == ["alpha"]
            assert model.llf == pytest.approx(plain.llf, abs=1e-9)
    assert at_zero > 20
