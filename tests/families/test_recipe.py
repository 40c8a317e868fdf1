"""The manual's recipe for a new family gives one that works everywhere."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import islands_glm as ig
from islands_glm import likelihoods
from islands_glm.families import poisson
from islands_glm.paths import BOOK


@pytest.fixture(scope="module")
def recipe():
    manual = (BOOK / "docs/models.md").read_text("utf-8").split("## Adding a family")[1]
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    return names


def test_it_fits_predicts_and_is_checked_as_a_geometric(recipe):
    model = recipe["model"]
    peer = smf.glm(model.formula, model.data, family=sm.families.NegativeBinomial(alpha=1)).fit()
    assert_allclose(model.params, peer.params, atol=1e-4)
    assert_allclose([model.llf, model.deviance], [peer.llf, peer.deviance], rtol=1e-6)
    truth = stats.geom(1 / (1 + model.predict().to_numpy()), loc=-1)
    assert_allclose(model.predict_probabilities(counts=[0, 9]).T, truth.pmf([[0], [9]]))
    assert_allclose(model.simulate(2000, seed=0).var(axis=0).mean(), truth.var().mean(), rtol=0.03)
    assert_allclose(model.predict_count().upper, truth.ppf(0.975), rtol=0.08)
    assert ig.count_frequencies(model).expected[0] == pytest.approx(truth.pmf(0).sum())
    assert ig.check_dispersion(model).ratio == pytest.approx(
        peer.pearson_chi2 / peer.df_resid, 1e-4
    )
    assert "Geometric regression" in str(model.summary())
    assert ig.compare(model, model.refit(formula="Days ~ Eth")).tests.test[0] == "likelihood ratio"
    assert ig.compare(model, ig.fit("Days ~ Eth", model.data)).tests.test[0] == "none"


def test_it_can_be_given_a_hurdle(recipe):
    family = ig.families.HurdleFamily("hurdle_geometric", "Hurdle geometric", recipe["Geometric"])
    model = ig.fit("Days ~ 1", ig.load("quine"), family)
    # Less one, a truncated geometric count is geometric again.
    assert np.exp(model.params["Intercept"]) == pytest.approx(model.y[model.y > 0].mean() - 1)


def test_the_fitter_minimises_the_formula_that_the_book_prints(monkeypatch):
    data = {"y": [1, 4, 2, 7]}
    before = ig.fit("y ~ 1", data).llf
    monkeypatch.setattr(
        poisson, "poisson_logpmf", lambda y, mu: likelihoods.poisson_logpmf(y, mu) + 1
    )
    assert ig.fit("y ~ 1", data).llf == pytest.approx(before + 4)
