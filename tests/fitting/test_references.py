"""Agreement with R (see reference/make.R), with a published table, and with scipy."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats
from statsmodels.tools.numdiff import approx_hess3

import islands_glm as ig
from islands_glm.fitting import rivals

HERE = Path(__file__).parent
CASES = json.loads((HERE / "reference" / "r_fits.json").read_text(encoding="utf-8"))


def having(key):
    cases = [case for case in CASES if key in case]
    return pytest.mark.parametrize("case", cases, ids=lambda c: f"{c['data']}-{c['family']}")


def fit_case(case, **options):
    data = pd.read_csv(HERE.parents[1] / "data" / f"{case['data']}.csv")
    if "exposure" in case:
        data = data[data[case["exposure"]] > 0]
    if case["family"].startswith("truncated"):
        data = data[data[case["formula"].split()[0]] > 0]
    options |= {key: case.get(key) for key in ("zero", "exposure")}
    return ig.fit(case["formula"], data, case["family"], **options)


@having("params")
def test_fit_agrees_with_r(case):
    model, size = fit_case(case), len(case["params"])
    assert not model.boundary
    assert_allclose((model.params[:size] - case["params"]) / case["bse"], 0, atol=0.01)
    assert_allclose(model.bse[:size], case["bse"], rtol=0.01)
    assert_allclose(model.predict(model.data.head()), case["means"], rtol=2e-3)
    assert_allclose([model.llf, model.aic], np.array([case["llf"], case["aic"]], float), atol=1e-3)
    assert model.params.get("alpha", 0) == pytest.approx(case.get("alpha", 0), rel=5e-3)


@having("deviance")
def test_deviance_scale_and_p_values_agree_with_glm(case):
    model = fit_case(case)
    assert_allclose([model.deviance, model.scale], [case["deviance"], case["scale"]], rtol=1e-5)
    assert_allclose(model.pvalues, case["pvalues"], rtol=1e-3, atol=1e-30)


@having("profile")
def test_profile_intervals_agree_with_confint(case):
    model = fit_case(case)
    gaps = (model.conf_int(method="profile") - np.array(case["profile"])).div(model.bse, axis=0)
    assert_allclose(gaps, 0, atol=5e-3)


@pytest.mark.parametrize("kind", ["robust", "jackknife"])
@having("robust")
def test_robust_errors_agree_with_sandwich(case, kind):
    by_row = fit_case(case, robust=True, jackknife=kind == "jackknife")
    by_group = by_row.refit(cluster=case["cluster"])
    assert by_group.df_inference == by_group.data[case["cluster"]].nunique() - 1
    if kind in case:
        assert_allclose(by_row.bse, case[kind]["rows"], rtol=2e-3)
        assert_allclose(by_group.bse, case[kind]["groups"], rtol=2e-3)
    else:  # R has no jackknife for two-part models; it must at least be the more cautious.
        assert (by_group.bse > case["robust"]["groups"]).all()


def test_jackknife_is_close_to_really_leaving_each_group_out(survey, family):
    data = survey(family, 600).assign(site=np.arange(600) % 12)
    model = ig.fit("y ~ x", data, family, cluster="site")
    moved = [ig.fit("y ~ x", data[data.site != s], family).params - model.params for s in range(12)]
    assert_allclose(model.bse, np.sqrt(np.square(moved).sum(axis=0)), rtol=0.06)


# Zeileis, Kleiber and Jackman (2008), Journal of Statistical Software 27(8), table 2.
# The order is intercept, hospital, poor and excellent health, chronic, male, school, insurance.
PUBLISHED = {
    "poisson": (-17971.6, [1.029, 0.165, 0.248, -0.362, 0.147, -0.112, 0.026, 0.202]),
    "negbin": (-12170.6, [0.929, 0.218, 0.305, -0.342, 0.175, -0.126, 0.027, 0.224]),
    "hurdle_negbin": (
        -12090.1,
        [1.198, 0.212, 0.316, -0.332, 0.126, -0.068, 0.021, 0.100],
        [0.016, 0.318, 0.548, 0.746, 0.057, -0.419],
    ),
    "zinb": (
        -12090.7,
        [1.194, 0.201, 0.285, -0.319, 0.129, -0.080, 0.021, 0.126],
        [-0.047, -0.800, -1.248, -1.176, -0.084, 0.648],
    ),
}


@pytest.mark.parametrize(
    ("name", "zeros"), [("poisson", 47), ("negbin", 608), ("hurdle_negbin", 683), ("zinb", 709)]
)
def test_published_nmes_table(name, zeros):
    llf, *parts = PUBLISHED[name]
    params = np.concatenate(parts)
    model = ig.fit(
        "visits ~ hospital + health + chronic + gender + school + insurance",
        ig.load("NMES1988"),
        name,
        zero="~ hospital + chronic + insurance + school + gender" if len(params) > 8 else None,
    )
    assert model.llf == pytest.approx(llf, abs=0.051)
    assert_allclose(model.params[: len(params)], params, atol=6e-4)
    assert round(model.predict_probabilities(counts=[0])[0].sum()) == zeros


def public_nll(model):
    matrices = [matrix.to_numpy() for matrix in model.design_matrices() if matrix is not None]
    offset = np.log(model.data[model.exposure].to_numpy()) if model.exposure else 0
    if model.family == "negbin1":
        return lambda p: (
            -stats.nbinom.logpmf(
                model.y, np.exp(matrices[0] @ p[:-1] + offset) / p[-1], 1 / (1 + p[-1])
            ).sum()
        )
    function = getattr(ig.likelihoods, f"{model.family}_nll")
    return lambda params: function(params, model.y, *matrices, offset=offset)


def test_public_likelihood_has_the_same_peak_and_curvature(survey, likelihood_family):
    model = ig.fit("y ~ x", survey(likelihood_family), likelihood_family, exposure="hours")
    nll, params = public_nll(model), model.params.to_numpy()
    assert nll(params) == pytest.approx(-model.llf, abs=1e-8)
    assert_allclose(optimize.approx_fprime(params, nll, 1e-7), 0, atol=1e-3)
    numerical = np.linalg.inv(approx_hess3(params, nll, 1e-4))
    assert_allclose(model.cov_params(), numerical, rtol=1e-3, atol=1e-6)


def test_profile_limits_cost_the_critical_likelihood_ratio(survey, likelihood_family):
    model = ig.fit("y ~ x", survey(likelihood_family), likelihood_family)
    nll, last = public_nll(model), len(model.params) - 1
    for limit in model.conf_int(0.1, "profile").iloc[last]:
        best = optimize.minimize(lambda rest, at=limit: nll([*rest, at]), model.params[:last])
        assert 2 * (best.fun + model.llf) == pytest.approx(stats.chi2.ppf(0.9, 1), abs=2e-3)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", ["zip", "zinb"])
def test_only_a_chance_step_can_beat_the_fit_of_a_small_zero_inflated_sample(survey, name, seed):
    model = ig.fit("y ~ x", survey(name, 30, seed), name)
    nll, rng = public_nll(model), np.random.default_rng(seed)
    bounds = [(-5, 5)] * 2 + [(-200, 200)] * 2 + [(0, 20)] * (name == "zinb")
    for _ in range(4):
        start = [1.2, 0.4, *rng.normal(0, 5, 2), rng.exponential()][: len(bounds)]
        rival = optimize.minimize(nll, start, bounds=bounds)
        is_step = abs(rival.x[3]) * model.data.x.std(ddof=0) > rivals.STEEP
        assert rival.fun + (rivals.STEP_PENALTY + 2) * is_step > -model.llf - 0.02
