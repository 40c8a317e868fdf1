"""Contrasts against R, statsmodels and exact answers."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import islands_glm as ig
from islands_glm.analysis.contrasts import holm

ENDS = ["estimate", "lower", "upper"]


@pytest.mark.parametrize("scale", ["ratio", "difference"])
@pytest.mark.parametrize("case", ["zip", "hurdle_poisson", "spline"])
def test_overall_effect_agrees_with_r(from_r, case, scale):
    formula, family = (
        ("art ~ fem + ns(ment, 3)", "poisson") if case == "spline" else ("art ~ fem + ment", case)
    )
    model = ig.fit(formula, ig.load("bioChemists"), family)
    assert_allclose(
        ig.contrast(model, "ment", (2, 12), scale=scale)[ENDS], [from_r[case][scale]], 1e-3
    )


def test_robust_errors_and_holm_agree_with_r(from_r):
    model = ig.fit("art ~ fem + ment", ig.load("bioChemists"), "zip", robust=True, jackknife=False)
    assert_allclose(ig.contrast(model, "ment", (2, 12))[ENDS], [from_r["robust_zip"]], 1e-3)
    assert_allclose(holm(np.array([0.01, 0.04, 0.03, 0.5, 0.012])), from_r["holm"])


@pytest.mark.parametrize(
    "options", [{}, {"family": "quasipoisson"}, {"robust": True}, {"cluster": "site"}]
)
def test_a_plain_ratio_is_the_rate_ratio(survey, options):
    model = ig.fit(
        "y ~ x + g", survey("negbin").assign(site=np.arange(200) % 12), exposure="hours", **options
    )
    pairs, ratios = ig.contrast(model, "g"), model.rate_ratios(per={"x": 2})
    assert (pairs.value + pairs.against).tolist() == ["ba", "ca", "cb"]
    found = pd.concat([ig.contrast(model, "x", (-1, 1)), pairs[:2]])
    assert_allclose(found[[*ENDS, "p_value"]], ratios.drop(columns="percent_change"), rtol=1e-6)


def test_simple_effects_agree_with_t_test_from_either_library(survey):
    data = survey()
    peer = smf.glm("y ~ x * g", data, family=sm.families.Poisson(), exposure=data.hours).fit()
    wanted = peer.t_test("x = 0, x + x:g[T.b] = 0, x + x:g[T.c] = 0")
    for model in (peer, ig.fit("y ~ x * g", data, exposure="hours")):
        found = ig.contrast(model, "x", (0, 1), by="g", level=0.9)
        assert found.columns.tolist() == ["g", "value", "against", *ENDS, "p_value", "p_adjusted"]
        assert_allclose(found[["lower", "upper"]], np.exp(wanted.conf_int(0.1)), rtol=1e-5)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.floats(-2, 0), st.floats(0.1, 2), st.sampled_from(["negbin", "zip", "hurdle_poisson"]))
def test_it_is_the_change_in_the_average_prediction_either_way_round(survey, low, high, family):
    model = ig.fit("y ~ x * w + I(x**2)", survey("zinb"), family, exposure="hours")
    first, second = (model.predict(model.data.assign(x=value)).mean() for value in (low, high))
    up, down = (ig.contrast(model, "x", pair).loc[0] for pair in [(low, high), (high, low)])
    assert_allclose([up.estimate, up.lower * down.upper], [second / first, 1])
    assert ig.contrast(model, "x", (low, high), scale="difference").estimate[0] == pytest.approx(
        second - first
    )


def test_a_group_of_zeros_gets_its_exact_one_sided_limit():
    data = pd.DataFrame({"y": [0, 0, 0, 0, 3, 5, 2, 2], "g": list("aaaabbcc")})
    model = ig.fit("y ~ g", data)
    share = np.exp(-stats.chi2.ppf(0.95, 1) / 2 / 8)  # of b's 8 events, given the total
    ratios = ig.contrast(model, "g").set_index(["value", "against"])
    assert_allclose(ratios.loc[("b", "a"), ENDS], [np.inf, 2 * share / (1 - share), np.inf], 1e-4)
    assert ratios.p_value["b", "a"] == pytest.approx(stats.chi2.sf(2 * 8 * np.log(3), 1), rel=1e-3)
    assert_allclose(
        ratios.loc[("c", "b"), ENDS],
        0.5 * np.exp(np.array([0, -1, 1]) * 1.959964 * np.sqrt(3 / 8)),
        1e-5,
    )
    fall = ig.contrast(model, "g", ("b", "a"), scale="difference").loc[0]
    assert fall.lower < fall.estimate == pytest.approx(-4) and -4 < fall.upper < 0
    robust = ig.contrast(model.refit(robust=True), "g", ("b", "a")).loc[0]
    assert robust.estimate == robust.lower == 0 and np.isnan(robust.upper)


def test_what_the_data_cannot_say_is_not_given_an_interval(survey):
    data = survey()
    model = ig.fit("y ~ x * g", data.assign(y=data.y * (data.g != "c")))
    assert ig.contrast(model, "x", (0, 1), by="g").upper.isna().tolist() == [False, False, True]
    ones = ig.fit("y ~ g", data.assign(y=1 + data.y * (data.g != "c")), "truncated_poisson")
    assert ig.contrast(ones, "g").upper.isna().tolist() == [False, True, True]
    unseen = ig.fit("y ~ g", data.assign(y=data.y * (data.g != "c")), "hurdle_poisson", zero="~ 1")
    assert ig.contrast(unseen, "g").estimate.isna().tolist() == [False, True, True]


@pytest.mark.exhaustive
def test_intervals_of_a_two_part_effect_cover(survey):
    model = ig.fit("y ~ x + g", survey("zinb", 400), "zinb", zero="~ x", exposure="hours")
    truth = ig.contrast(model, "x", (-1, 1), scale="difference").estimate[0]
    tables = (
        ig.contrast(model.with_counts(y), "x", (-1, 1), scale="difference")
        for y in model.simulate(300, 0)
    )
    assert 0.91 < np.mean([table.lower[0] < truth < table.upper[0] for table in tables]) < 0.98


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"variable": "X"}, "Did you mean 'x'"),
        ({"variable": "x"}, "which two values"),
        ({"variable": "x", "values": 3}, "two or more"),
        ({"variable": "x", "values": (1, 1)}, "different values"),
        ({"variable": "g", "values": ("a", "z")}, "never 'z'"),
        ({"variable": "g", "by": "g"}, "another column"),
        ({"variable": "g", "by": "sex"}, "no column 'sex'"),
        ({"variable": "g", "scale": "odds"}, "'ratio' or 'difference'"),
        ({"variable": "x", "values": range(300)}, "the limit is"),
    ],
)
def test_bad_requests_are_explained(survey, arguments, words):
    with pytest.raises(ValueError, match=words):
        ig.contrast(ig.fit("y ~ x + g", survey()), **arguments)
