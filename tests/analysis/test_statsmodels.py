"""statsmodels results give the same diagnostics as ig.fit, or a clear refusal."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import islands_glm as ig

POISSON = sm.families.Poisson()


def design(data):
    return sm.add_constant(data[["x"]])


SAME_MODEL = {
    "glm": ("poisson", lambda d: smf.glm("y ~ x", d, family=POISSON, exposure=d.hours).fit()),
    "offset": ("poisson", lambda d: smf.poisson("y ~ x", d, offset=np.log(d.hours)).fit(disp=0)),
    "quasi": (
        "quasipoisson",
        lambda d: smf.glm("y ~ x", d, family=POISSON, exposure=d.hours).fit(scale="X2", use_t=True),
    ),
    "negbin1": (
        "negbin1",
        lambda d: smf.negativebinomial("y ~ x", d, exposure=d.hours, loglike_method="nb1").fit(
            disp=0, gtol=1e-8
        ),
    ),
    "redundant column": (
        "poisson",
        lambda d: smf.glm("y ~ x + I(2 * x)", d, family=POISSON, exposure=d.hours).fit(),
    ),
    "negbin": (
        "negbin",
        lambda d: smf.negativebinomial("y ~ x", d, exposure=d.hours).fit(disp=0, gtol=1e-8),
    ),
}


@pytest.fixture(scope="module")
def awkward(survey):
    """Repeated row labels, and a missing value."""
    data = survey("negbin").set_axis(np.arange(200) // 2)
    data.iloc[7, 0] = np.nan
    return data


@pytest.mark.parametrize("case", SAME_MODEL)
@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
def test_both_libraries_agree(case, awkward, survey):
    family, make = SAME_MODEL[case]
    theirs, ours = make(awkward), ig.fit("y ~ x", awkward, family, exposure="hours")
    summaries = [
        lambda m: ig.residuals(m, "pearson"),
        lambda m: ig.residuals(m, "deviance"),
        lambda m: ig.check_dispersion(m).ratio,
        ig.pseudo_r2,
        ig.correlation,
        lambda m: ig.effect(m, "x"),
        lambda m: ig.effect(m, "x", at={"hours": 1}, level=0.8),
    ]
    if family != "quasipoisson":
        new = survey("negbin", seed=1)
        summaries += [ig.residuals, ig.count_frequencies, lambda m: ig.log_score(m, new)]
        assert_allclose(ig.compare(ours, theirs).table["aic"], theirs.aic)
    for summary in summaries:
        assert_allclose(summary(theirs), summary(ours), rtol=1e-4, atol=1e-5)
    assert ig.residuals(theirs, "pearson").index.equals(awkward.dropna().index)


@pytest.mark.parametrize("convert", [lambda table: table, np.asarray])
def test_array_interface(survey, convert):
    data = survey()
    ours = ig.fit("y ~ x", data, exposure="hours")
    arrays = convert(data.y), convert(design(data))
    theirs = sm.GLM(*arrays, family=POISSON, exposure=convert(data.hours)).fit()
    assert_allclose(ig.residuals(theirs), ig.residuals(ours), atol=1e-6)
    curve = ig.effect(theirs, theirs.model.exog_names[1])["mean"]
    assert_allclose(
        curve,
        ig.effect(
            ours,
            "x",
        )["mean"],
        1e-4,
    )
    larger = ours.refit(formula="y ~ x + g")
    assert ig.compare(theirs, larger).tests.test[0] == "likelihood ratio"


def test_exposure_that_new_rows_cannot_supply_is_not_dropped(survey):
    data = survey()
    model = smf.glm("y ~ x", data, family=POISSON, exposure=data.hours * 60).fit()
    with pytest.raises(ValueError, match="exposure"):
        ig.log_score(model, data)


def test_an_offset_column_of_logs_is_found_in_new_rows(survey):
    data = survey().assign(log_effort=lambda d: np.log(60 * d.hours))
    model = smf.glm("y ~ x", data, family=POISSON, offset=data.log_effort).fit()
    assert ig.log_score(model, data) == pytest.approx(model.llf / len(data))


def test_glm_negbin_keeps_its_fixed_alpha(survey):
    data = survey()
    model = smf.glm("y ~ x", data, family=sm.families.NegativeBinomial(alpha=1.0)).fit()
    assert_allclose(ig.residuals(model, "deviance"), model.resid_deviance, atol=1e-6)
    assert ig.pseudo_r2(model) == pytest.approx(1 - model.deviance / model.null_deviance)
    assert ig.check_dispersion(model).verdict == "underdispersed"
    comparison = ig.compare(fixed=model, poisson=ig.fit("y ~ 1", data))
    assert comparison.table.aic["fixed"] == pytest.approx(model.aic)
    assert comparison.tests.test[0] == "none"


def glm(data, family=POISSON, **options):
    return sm.GLM(data.y, design(data), family=family, **options)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda d: glm(d), "not been fitted"),
        (lambda d: glm(d, freq_weights=np.full(len(d), 2)).fit(), "weights"),
        (lambda d: glm(d, var_weights=d.hours).fit(), "weights"),
        (lambda d: glm(d, sm.families.Poisson(sm.families.links.Sqrt())).fit(), "link is Sqrt"),
        (lambda d: glm(d, sm.families.Gaussian()).fit(), "Gaussian"),
        (lambda d: glm(d.assign(y=d.y / d.hours)).fit(), "not counts"),
        (lambda d: glm(d).fit_regularized(alpha=0.5), "penalty"),
        (lambda d: glm(d).fit_constrained("x = 0"), "constraint"),
        (lambda d: smf.poisson("y ~ x", d).fit(method="bfgs", maxiter=1, disp=0), "maximum"),
        (
            lambda d: smf.negativebinomial("y ~ x", d, loglike_method="geometric").fit(disp=0),
            "geometric",
        ),
        (lambda d: smf.ols("y ~ x", d).fit(), "OLS"),
        (lambda d: smf.gee("y ~ x", "g", d, family=POISSON).fit(), "GEE"),
        (lambda d: sm.ZeroInflatedPoisson(d.y, design(d)).fit(disp=0), "ZeroInflatedPoisson"),
        (pd.DataFrame, "DataFrame"),
    ],
)
def test_other_models_are_refused(survey, make, reason):
    model = make(survey())
    with pytest.raises(ValueError, match=reason):
        ig.residuals(model)
