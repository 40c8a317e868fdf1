"""Tests of whole terms, against R's car and by simulation."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import islands_glm as ig

FORMULA = "Days ~ Eth * Age + Sex"


@pytest.mark.parametrize(("family", "scale"), [("poisson", None), ("quasipoisson", "X2")])
def test_agrees_with_car_from_either_library(from_r, family, scale):
    wanted = pd.DataFrame(from_r[f"{family}_terms"]).set_index("terms")
    peer = smf.glm(FORMULA, ig.load("quine"), family=sm.families.Poisson()).fit(scale=scale)
    for model in (ig.fit(FORMULA, ig.load("quine"), family), peer):
        found = ig.term_tests(model)
        assert_allclose(found.loc[wanted.index, wanted.columns], wanted, rtol=1e-4)
        assert set(found.test) == {"F" if scale else "likelihood ratio"}


def test_robust_errors_give_wald_tests_in_the_model_without_the_interaction(from_r):
    found = ig.term_tests(ig.fit(FORMULA, ig.load("quine"), robust=True))
    assert_allclose(found.statistic[["Age", "Eth:Age"]], from_r["wald"], rtol=1e-5)
    assert set(found.test) == {"Wald"}


def test_statsmodels_robust_errors_are_its_own(survey):
    peer = smf.glm("y ~ x + g", survey(), family=sm.families.Poisson()).fit(cov_type="HC0")
    wanted = peer.wald_test_terms(scalar=True).table.pvalue[["x", "g"]].astype(float)
    assert_allclose(ig.term_tests(peer).p_value[["x", "g"]], wanted, rtol=1e-4)


def test_a_term_leaves_both_parts(survey):
    model = ig.fit("y ~ x + g", survey("zinb"), "hurdle_negbin", zero="~ g + w")
    found = ig.term_tests(model)
    assert found.df.to_dict() == {"x": 1, "g": 4, "w": 1}
    smaller = model.refit(formula="y ~ x", zero="~ w")
    assert found.statistic["g"] == pytest.approx(2 * (model.llf - smaller.llf))


@pytest.mark.parametrize("options", [{}, {"robust": True}])
def test_coding_changes_nothing(survey, options):
    formulas = ["y ~ g * x", "y ~ 0 + g * x", "y ~ C(g, Sum) * I(x+1)"]
    usual, *others = (ig.term_tests(ig.fit(f, survey(), **options)) for f in formulas)
    for other in others:
        assert_allclose(other[["df", "statistic"]], usual[["df", "statistic"]], rtol=1e-5)
    assert others[1].index.tolist() == ["C(g, Sum)", "I(x+1)", "C(g, Sum):I(x+1)"]


def test_edges_and_empty_models(survey):
    data = survey().assign(y=lambda d: d.y * (d.g != "c"))
    assert ig.term_tests(ig.fit("y ~ g", data)).p_value["g"] < 1e-20
    assert np.isnan(ig.term_tests(ig.fit("y ~ g", data, robust=True)).p_value["g"])
    assert ig.term_tests(ig.fit("y ~ 1", data)).empty
    assert ig.term_tests(ig.fit("y ~ 0 + x", data)).df["x"] == 1


@pytest.mark.exhaustive
@pytest.mark.parametrize("groups", [12, 40])
def test_clustered_test_of_a_factor_keeps_its_size(groups):
    rng, site = np.random.default_rng(0), np.arange(360) % groups
    data = pd.DataFrame({"y": 1, "site": site, "kind": np.array(list("abcd"))[site % 4]})
    model = ig.fit("y ~ kind", data, cluster="site")
    counts = (rng.poisson(3 * rng.gamma(4, 0.25, groups)[site]) for _ in range(400))
    alarms = [ig.term_tests(model.with_counts(y)).p_value["kind"] < 0.05 for y in counts]
    assert 0.015 < np.mean(alarms) < 0.08
