"""Each distribution against scipy.stats, exact arithmetic and numerical derivatives."""

import math
from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from islands_glm import likelihoods
from islands_glm.families import (
    Hurdle,
    NegativeBinomial,
    NegativeBinomial1,
    Poisson,
    Truncated,
    ZeroInflated,
)

COUNTS = np.arange(600)
WRAPPERS = {
    "plain": lambda base, _: base,
    "truncated": lambda base, _: Truncated(base),
    "inflated": ZeroInflated,
    "hurdle": Hurdle,
}
every_kind = pytest.mark.parametrize("kind", WRAPPERS)
quick = settings(derandomize=True, deadline=None, max_examples=40)


def make(kind, mu, alpha, chance=0.3):
    return WRAPPERS[kind](Poisson(mu) if alpha is None else NegativeBinomial(mu, alpha), chance)


def scipy_pmf(kind, mu, alpha, chance=0.3):
    base = stats.nbinom(1 / alpha, 1 / (1 + alpha * mu)) if alpha else stats.poisson(mu)
    pmf, is_zero = base.pmf(COUNTS), COUNTS == 0
    positive = pmf * ~is_zero / base.sf(0)
    return {
        "plain": pmf,
        "truncated": positive,
        "inflated": chance * is_zero + (1 - chance) * pmf,
        "hurdle": (1 - chance) * is_zero + chance * positive,
    }[kind]


@every_kind
@pytest.mark.parametrize("alpha", [None, 0, 0.01, 1.5])
@pytest.mark.parametrize("mu", [1e-3, 0.8, 9])
def test_against_scipy(kind, mu, alpha):
    family, pmf = make(kind, mu, alpha), scipy_pmf(kind, mu, alpha)
    mean, levels = pmf @ COUNTS, np.array([0.001, 0.21, 0.5, 0.9, 0.9999])
    assert_allclose(family.pmf(COUNTS), pmf, rtol=1e-9, atol=1e-200)
    assert_allclose(family.cdf(COUNTS), pmf.cumsum(), rtol=1e-9)
    assert_allclose(family.sf(COUNTS[:30]), pmf[::-1].cumsum()[::-1][1:31], rtol=1e-8)
    assert_allclose([family.mean(), family.variance()], [mean, pmf @ (COUNTS - mean) ** 2], 1e-8)
    assert_array_equal(family.ppf(levels), np.searchsorted(pmf.cumsum(), levels))
    frequencies = np.bincount(family.sample(0, 20_000), minlength=600) / 20_000
    assert np.all(np.abs(frequencies - pmf) < 4 * np.sqrt(pmf / 20_000) + 1e-4)


@pytest.mark.parametrize("alpha", [0.01, 1.5])
@pytest.mark.parametrize("mu", [1e-3, 0.8, 9])
def test_nb1_against_scipy(mu, alpha):
    ours, theirs = NegativeBinomial1(mu, alpha), stats.nbinom(mu / alpha, 1 / (1 + alpha))
    assert_allclose(ours.pmf(COUNTS), theirs.pmf(COUNTS), rtol=1e-9, atol=1e-200)
    assert_allclose(ours.cdf(COUNTS), theirs.cdf(COUNTS), rtol=1e-9)
    assert_allclose([ours.mean(), ours.variance()], theirs.stats())
    means = np.exp(np.linspace(-20, 4, 20_000))[:, None]
    best = NegativeBinomial1(means, alpha).logpmf([0, 1, 7]).max(axis=0)
    assert_allclose(ours.unit_deviance([0, 1, 7]), 2 * (best - ours.logpmf([0, 1, 7])), atol=1e-4)


@every_kind
@pytest.mark.parametrize("count", [Poisson, NegativeBinomial, NegativeBinomial1])
@quick
@given(st.floats(-4, 6), st.floats(-14, 3), st.floats(-5, 5), st.integers(0, 60))
def test_derivatives(kind, count, log_mu, log_alpha, log_odds, seen):
    y = np.array([seen, 0, 1.0]) + (kind == "truncated")

    def at(**shift):
        extra = [np.exp(log_alpha + shift.get(name, 0)) for name in count.extra]
        base = count(np.exp(log_mu + shift.get("count", 0)), *extra)
        return WRAPPERS[kind](base, special.expit(log_odds + shift.get("zero", 0)))

    first, second = at().derivatives(y)
    for a in first:
        up, down = at(**{a: 1e-3}), at(**{a: -1e-3})
        assert_allclose(first[a], (up.logpmf(y) - down.logpmf(y)) / 2e-3, rtol=1e-5, atol=2e-5)
        for b in first:
            exact = second.get((a, b), second.get((b, a), 0))
            change = up.derivatives(y)[0][b] - down.derivatives(y)[0][b]
            assert_allclose(exact, change / 2e-3, rtol=1e-5, atol=2e-5)


@pytest.mark.parametrize("mu", [1e9, 1e12])
def test_tails_at_huge_means(mu):
    y = np.floor(mu + np.array([-6, 0.5, 6]) * np.sqrt(mu))
    scores = (y + 0.5 - mu) / np.sqrt(mu)
    assert_allclose(Poisson(mu).sf(y), stats.norm.sf(scores), rtol=2e-3)
    assert_array_equal(Poisson(mu).ppf(Poisson(mu).cdf(y[:2] - 1) * (1 + 1e-8)), y[:2])


@pytest.mark.parametrize("alpha", [None, 1e-18, 1e-11, 0.3])
@pytest.mark.parametrize("y", [10**6, 10**9, 10**14])
def test_huge_counts_keep_their_digits(y, alpha):
    def log_factorial(n):
        return (n + Decimal("0.5")) * n.ln() - n + Decimal(math.tau).ln() / 2 + 1 / (12 * n)

    mu = y + 2 * math.isqrt(y)
    with localcontext(prec=60):
        k, m = Decimal(y), Decimal(mu)
        exact = k * m.ln() - m - log_factorial(k)
        if alpha:
            r = 1 / Decimal(alpha)
            log_gamma = log_factorial(r - 1) if r > 1e5 else Decimal(math.lgamma(r))
            exact = log_factorial(k + r - 1) - log_gamma - log_factorial(k)
            exact += r * (r / (r + m)).ln() + k * (m / (r + m)).ln()
    assert make("plain", mu, alpha).logpmf(y) == pytest.approx(float(exact), abs=1e-8)


@every_kind
@quick
@given(st.floats(-12, 25), st.none() | st.floats(-30, 4), st.floats(0.001, 0.999))
def test_quantile_is_the_first_count_to_reach_the_level(kind, log_mu, log_alpha, level):
    family = make(kind, np.exp(log_mu), None if log_alpha is None else np.exp(log_alpha))
    count = family.ppf(level)
    assert family.cdf(count - 1) - 1e-9 < level <= family.cdf(count) + 1e-9
    assert family.cdf(count) + family.sf(count) == pytest.approx(1)


@every_kind
@pytest.mark.parametrize("alpha", [None, 0.7, 50])
def test_deviance_is_measured_from_the_best_possible_fit(kind, alpha):
    y = np.array([1, 2, 5, 30])
    means = np.exp(np.linspace(-20, 4, 20_000))[:, None]
    best = make(kind, means, alpha, chance=float(kind == "hurdle")).logpmf(y).max(axis=0)
    family = make(kind, 3, alpha)
    assert_allclose(family.unit_deviance(y), 2 * (best - family.logpmf(y)), atol=1e-4)


@every_kind
def test_parameters_broadcast(kind):
    mu, alpha = np.array([[0.2], [4.0]]), np.array([0.0, 0.5, 2.0])
    family = make(kind, mu, alpha)
    assert family.sample(0).shape == (2, 3)
    assert family.sample(0, (5, 2, 3)).shape == (5, 2, 3)
    for method, value in {"pmf": 2, "cdf": 2, "ppf": 0.95}.items():
        singly = [[getattr(make(kind, m, a), method)(value) for a in alpha] for m in mu[:, 0]]
        assert_allclose(getattr(family, method)(value), singly)


@every_kind
def test_only_counts_have_probability(kind):
    family = make(kind, 2, 0.5)
    assert_array_equal(family.pmf([-1, 1.5, np.inf]), 0)
    assert_allclose(family.cdf([-1, 2.5, np.inf]), [0, family.cdf(2), 1])


def test_the_formulas_take_counts_however_they_are_stored():
    for y in ([3, 255], np.array([3, 255], dtype=np.uint8)):
        assert_allclose(likelihoods.poisson_logpmf(y, 9), stats.poisson.logpmf([3, 255], 9))
        assert_allclose(likelihoods.negbin_logpmf(y, 9, 1), stats.nbinom.logpmf([3, 255], 1, 0.1))
    with pytest.raises(ValueError, match="a row for each count"):
        likelihoods.poisson_nll([0], [1], np.ones((2, 1)))


def test_impossible_parameters_are_refused():
    with pytest.raises(ValueError, match="mu must be 0 or more"):
        Poisson([1, -1])
    with pytest.raises(ValueError, match="always_zero must be between 0 and 1"):
        ZeroInflated(Poisson(1), 1.2)
    with pytest.raises(ValueError, match=r"params has 1 values .* then alpha"):
        likelihoods.negbin_nll([0], [1, 2], np.ones((2, 1)))


@pytest.mark.parametrize("alpha", [0.01, 0.5, 30.0])
def test_table_of_repeated_counts_changes_nothing(alpha):
    rng = np.random.default_rng(0)
    y, mu = rng.integers(0, 500, 3000).astype(float), np.exp(rng.uniform(-8, 8, 3000))
    shared, each = NegativeBinomial(mu, alpha), NegativeBinomial(mu, np.full(3000, alpha))
    wanted = stats.nbinom.logpmf(y, 1 / alpha, 1 / (1 + alpha * mu))
    assert_allclose(shared.logpmf(y), wanted, rtol=1e-9)
    for ours, theirs in zip(shared.derivatives(y), each.derivatives(y), strict=True):
        for part, values in ours.items():
            assert_allclose(values, theirs[part], rtol=1e-9, atol=1e-11)
