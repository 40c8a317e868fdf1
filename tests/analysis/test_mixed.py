"""Random intercepts, against R, plain integration and simulation."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import special, stats

import islands_glm as ig
from islands_glm.analysis import simulation

GRID = np.linspace(-10, 10, 20_001)


def grouped(seed=0, groups=30, size=5, level=1.0, sigma=0.7, alpha=0.0):
    rng, site = np.random.default_rng(seed), np.arange(groups * size) % groups
    x = rng.normal(size=groups)[site] + rng.normal(size=len(site))
    mu = np.exp(level + 0.3 * x + rng.normal(0, sigma, groups)[site])
    y = rng.poisson(mu * (rng.gamma(1 / alpha, alpha, len(site)) if alpha else 1))
    return pd.DataFrame({"y": y, "x": x, "site": site})


def integrated(params, data):
    """The Poisson log-likelihood, summed over a fine grid of shifts."""
    b0, b1, sigma = params
    total = 0
    for _, rows in data.groupby("site"):
        mu = np.exp(b0 + b1 * rows[["x"]].to_numpy() + sigma * GRID)
        log_p = stats.poisson.logpmf(rows[["y"]].to_numpy(), mu).sum(axis=0)
        total += special.logsumexp(log_p + stats.norm.logpdf(GRID)) + np.log(GRID[1] - GRID[0])
    return total


def test_poisson_agrees_with_glmer(from_r):
    model = ig.fit("TICKS ~ I((HEIGHT - 460) / 40) + YEAR + (1 | BROOD)", ig.load("grouseticks"))
    wanted = from_r["ticks"]
    assert_allclose(model.params, [*wanted["params"], wanted["sigma"]], atol=1e-3)
    assert_allclose(model.bse[:4], wanted["bse"], rtol=5e-3)
    assert_allclose(model.group_shifts()["shift"][:5], wanted["shifts"], atol=2e-3)


def test_negative_binomial_agrees_with_glmmtmb(from_r):
    formula = "SiblingNegotiation ~ (1 | Nest) + FoodTreatment"
    model, wanted = (
        ig.fit(formula, ig.load("Owls"), "negbin", exposure="BroodSize"),
        from_r["calls"],
    )
    assert model.params.index[-2:].tolist() == ["sigma", "alpha"]
    # glmmTMB integrates with a single point, which is close here.
    assert_allclose(model.params, [*wanted["params"], wanted["sigma"], wanted["alpha"]], atol=5e-3)
    assert_allclose(model.bse[:2], wanted["bse"], rtol=0.01)


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"level": 6},
        {"level": -2, "sigma": 3},
        {"size": 1, "groups": 60},
        {"groups": 4, "size": 40},
    ],
)
def test_it_is_the_peak_of_the_integrated_likelihood(design):
    data = grouped(**design)
    model = ig.fit("y ~ x + (1 | site)", data)
    assert model.llf == pytest.approx(integrated(model.params, data), abs=2e-3)
    for step in np.diag(model.bse / 20):
        up, down = (integrated(model.params + sign * step, data) for sign in (1, -1))
        assert abs(up - down) < 1e-3


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.integers(0, 999),
    st.floats(-2, 9),
    st.floats(0, 2),
    st.sampled_from(["poisson", "negbin", "negbin1"]),
)
def test_any_grouped_table_fits_no_worse_than_without_groups(seed, level, sigma, family):
    data = grouped(seed, 8, 3, level, sigma, alpha=0.3 * (seed % 2))
    assume(data.y.any())
    model = ig.fit("y ~ x + (1 | site)", data, family)
    assert model.llf > ig.fit("y ~ x", data, family).llf - 1e-3
    assert model.bse.index[model.bse.isna()].tolist() == model.boundary


def test_sigma_at_zero_is_an_edge_with_a_boundary_test():
    data = pd.DataFrame({"y": np.tile([1, 4, 2, 5], 10), "site": np.repeat(range(10), 4)})
    model, plain = ig.fit("y ~ (1 | site)", data), ig.fit("y ~ 1", data)
    assert model.boundary == ["sigma"] and model.params["sigma"] == 0
    assert_allclose([model.llf, model.bse.iloc[0]], [plain.llf, plain.bse.iloc[0]])
    assert "without the random intercept" in model.boundary_notes[0]
    assert not model.group_shifts()["shift"].any()
    assert_allclose(model.predict_count(group="average"), plain.predict_count())
    lower, upper = model.conf_int(method="profile").loc["sigma"]
    assert lower == 0 < upper < 0.5
    assert ig.compare(plain, model).tests.loc[0, ["test", "p_value"]].tolist() == [
        "boundary",
        pytest.approx(1),
    ]


def test_which_models_nest():
    data = grouped(alpha=0.4).assign(other=np.arange(150) // 5)
    mixed = ig.fit("y ~ x + (1 | site)", data)

    def test(**changes):
        return ig.compare(mixed, mixed.refit(**changes)).tests.loc[0]

    found = test(formula="y ~ x")
    assert found.p_value == pytest.approx(stats.norm.sf(np.sqrt(found.statistic)))
    assert test(family="negbin").test == "boundary"
    assert test(formula="y ~ (1 | site)").statistic == pytest.approx(
        ig.term_tests(mixed).statistic["x"], 1e-3
    )
    assert test(formula="y ~ (1 | other)").test == "none"
    assert ig.compare(ig.fit("y ~ x", data), mixed.refit(family="negbin")).tests.test[0] == "none"


def test_predictions_for_a_seen_a_typical_and_an_average_group():
    model = ig.fit("y ~ x + (1 | site)", grouped(level=5))
    (b0, b1, sigma), new = model.params, pd.DataFrame({"x": [1.0], "site": [3]})
    typical, own = np.exp(b0 + b1), model.group_shifts().rate_ratio[3]
    found = [model.predict(new, group=g)[0] for g in ("typical", None, "average")]
    assert_allclose(found, typical * np.array([1, own, np.exp(sigma**2 / 2)]))
    assert model.predict(new[["x"]])[0] == found[2]
    assert_allclose(model.predict(model.data), model.fittedvalues)
    seen, average = (model.predict_mean(new, group=g).loc[0] for g in ("seen", "average"))
    # A group's own mean is known about as well as its total count.
    total = model.data.y[model.data.site == 3].sum()
    assert np.log(seen.upper / seen["mean"]) == pytest.approx(1.96 / np.sqrt(total), rel=0.1)
    assert average.upper / average["mean"] > 1.2

    counts, weights = np.array([[20], [200], [900]]), stats.norm.pdf(GRID) * (GRID[1] - GRID[0])
    any_group, mu = model.distribution(new, group="average"), typical * np.exp(sigma * GRID)
    assert_allclose(any_group.pmf(counts)[:, 0], stats.poisson.pmf(counts, mu) @ weights, rtol=1e-5)
    assert_allclose(any_group.cdf(counts)[:, 0], stats.poisson.cdf(counts, mu) @ weights, rtol=1e-5)
    draws = model.simulate(20_000, 0, new)[:, 0]
    assert_allclose(
        model.predict_count(new[["x"]]).loc[0, ["lower", "upper"]],
        np.quantile(draws, [0.025, 0.975]),
        0.08,
    )
    with pytest.raises(ValueError, match="group='average'"):
        model.predict(new.assign(site=99))


def test_simulated_rows_of_a_group_share_their_shift():
    model = ig.fit("y ~ x + (1 | site)", grouped(level=6))
    alike = np.corrcoef(np.log(model.simulate(500, 0)[:, [0, 30, 1]].T + 1))[0]
    assert alike[1] > 0.9 and abs(alike[2]) < 0.15
    assert_allclose(
        model.simulate(500, 0, group="seen").mean(axis=0), model.fittedvalues, rtol=0.03
    )


def test_residuals_and_checks_respect_the_groups():
    right = ig.fit("y ~ x + (1 | site)", grouped(groups=1500, size=2))
    assert stats.kstest(ig.residuals(right), "norm").pvalue > 0.01
    assert ig.residuals(right).std() == pytest.approx(1, abs=0.03)
    trend = ig.plots.residuals(right).lines[0].get_ydata()
    assert np.abs(trend).max() < 0.22
    table = ig.count_frequencies(right, max_count=5)
    assert_allclose(table.expected, table.observed, rtol=0.1)
    spread = ig.fit("y ~ x + (1 | site)", grouped(alpha=0.5))
    assert ig.check_dispersion(spread).verdict == "overdispersed"
    assert ig.check_dispersion(spread.refit(family="negbin")).verdict == "consistent"


@pytest.mark.exhaustive
def test_intervals_cover_and_checks_keep_their_size(monkeypatch):
    fits = [ig.fit("y ~ x + (1 | site)", grouped(seed)) for seed in range(200)]
    ends = np.array([model.conf_int() for model in fits])
    covered = (ends[..., 0] < [1, 0.3, 0.7]) & (ends[..., 1] > [1, 0.3, 0.7])
    assert np.all(covered.mean(axis=0) > 0.89)
    monkeypatch.setattr(simulation, "SIMULATED_COUNTS", 150 * 20)
    for check in (ig.check_dispersion, ig.check_zeros):
        assert np.mean([check(model).p_value < 0.05 for model in fits[:60]]) < 0.13


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"family": "zip"}, "glmmTMB"),
        ({"family": "quasipoisson"}, "cluster="),
        ({"cluster": "site"}, "already"),
    ],
)
def test_what_is_not_fitted_names_a_way_forward(options, words):
    with pytest.raises(ValueError, match=words):
        ig.fit("y ~ x + (1 | site)", grouped(), **options)
