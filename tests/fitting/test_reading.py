"""Predictions, tables and the summary."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import islands_glm as ig


def test_band_agrees_with_statsmodels(survey):
    data = survey()
    peer = smf.glm("y ~ x * g", data, family=sm.families.Poisson(), exposure=data.hours).fit()
    model = ig.fit("y ~ x * g", data, exposure="hours")
    expected = peer.get_prediction(data, exposure=data.hours).conf_int(alpha=0.2)
    assert_allclose(model.predict_mean(data, 0.8)[["lower", "upper"]], expected, rtol=1e-5)
    assert_allclose([model.pearson_chi2, model.bic], [peer.pearson_chi2, peer.bic_llf], rtol=1e-6)


def test_probabilities_mean_and_simulation_agree(survey, likelihood_family):
    model = ig.fit("y ~ x", survey(likelihood_family), likelihood_family)
    new = pd.DataFrame({"x": [-1, 1]}, index=["low", "high"])
    table = model.predict_probabilities(new, range(200))
    assert_allclose(table @ table.columns, model.predict(new))
    draws = model.simulate(4000, seed=1, new=new)
    assert draws.shape == (4000, 2)
    assert np.array_equal(draws, model.simulate(4000, seed=1, new=new))
    assert_allclose((draws[..., None] == np.arange(200)).mean(axis=0), table, atol=0.025)


@pytest.mark.parametrize(
    "terms", ["center(x) * g", "scale(x)", "poly(x, 3)", "bs(x, df=4)", "C(x > 0) + C(g)", "0 + g"]
)
def test_one_new_row_is_coded_as_it_was_when_fitted(survey, terms):
    data = survey()
    model = ig.fit(f"y ~ {terms}", data)
    assert_allclose(model.predict(data.iloc[[7]]), model.fittedvalues[7])


@pytest.mark.parametrize(
    ("terms", "new", "message"),
    [
        ("g", {"g": "z"}, "'g' is 'z' in row 0.*'a', 'b' and 'c'"),
        ("C(g)", {"g": "z"}, "'g' is 'z'"),
        ("C(np.sign(x))", {"x": 0}, "not one of the model's levels"),
        ("I(x - x.mean())", {"x": 1}, r"center\(x\)"),
        ("x", {"x": "1"}, "text"),
        ("x", {"X": 1}, "no column 'x'"),
    ],
)
def test_new_rows_that_cannot_be_predicted(survey, terms, new, message):
    with pytest.raises(ValueError, match=message):
        ig.fit(f"y ~ {terms}", survey()).predict(new)


def test_missing_values_predict_nan_in_place(survey):
    model = ig.fit("y ~ x", survey("zip"), "zip", zero="~ g", exposure="hours")
    new = pd.DataFrame({"x": [0, None, 0, 0], "g": ["a", "a", None, "a"], "hours": [1, 1, 1, None]})
    for method in ("predict", "predict_mean", "predict_count", "predict_probabilities"):
        gaps = pd.DataFrame(getattr(model, method)(new)).isna()
        assert gaps.all(axis=1).tolist() == gaps.any(axis=1).tolist() == [False, True, True, True]
    with pytest.raises(ValueError, match="rows 1, 2 and 3"):
        model.simulate(new=new)
    with pytest.raises(ValueError, match="need the column 'hours'"):
        model.predict(new[["x", "g"]])


def test_quasi_poisson_uses_t_and_has_no_distribution(survey):
    data = survey("negbin", 20)
    model = ig.fit("y ~ x", data, "quasipoisson")
    assert_allclose(model.conf_int()[1], model.params + stats.t.ppf(0.975, 18) * model.bse)
    limit = model.conf_int(method="profile").loc["x", 1]
    held = ig.fit("y ~ 1", data.assign(rate=np.exp(limit * data.x)), exposure="rate")
    assert stats.f.sf((held.deviance - model.deviance) / model.scale, 1, 18) == pytest.approx(
        0.05, 1e-3
    )
    for method in (model.distribution, model.simulate, model.predict_count):
        with pytest.raises(ValueError, match="no distribution"):
            method()


def test_ratios(survey):
    model = ig.fit("y ~ x + h", survey("zip"), "zip")
    table = model.rate_ratios(0.9, per={"x": -2})
    assert table.index.tolist() == ["x", "h[T.v]"]
    ratio, (lower, upper) = (
        np.exp(-2 * model.params["x"]),
        np.exp(-2 * model.conf_int(0.1).loc["x"]),
    )
    assert_allclose(table.loc["x"], [ratio, upper, lower, 100 * (ratio - 1), model.pvalues["x"]])
    odds = model.odds_ratios(per={"x": 3}).odds_ratio["inflate_x"]
    assert odds == pytest.approx(np.exp(3 * model.params["inflate_x"]))
    with pytest.raises(ValueError, match="between 0 and 1"):
        model.rate_ratios(95)
    with pytest.raises(ValueError, match="no term 'hours'"):
        model.rate_ratios(per={"hours": 2})
    with pytest.raises(ValueError, match="method='wald'"):
        model.refit(robust=True).rate_ratios(method="profile")


def test_a_groups_own_level_is_not_called_a_ratio(survey):
    data = survey("zip").assign(u=lambda d: d.h == "u", v=lambda d: d.h == "v")
    with pytest.raises(ValueError, match="not a ratio between groups"):
        ig.fit("y ~ 0 + g", data).rate_ratios()
    with pytest.raises(ValueError, match="not a ratio between groups"):
        ig.fit("y ~ x", data, "zip", zero="~ h - 1").odds_ratios()
    assert ig.fit("y ~ 0 + u + v + x", data).rate_ratios().index.tolist() == ["x"]
    assert ig.fit("y ~ 0 + x", data).rate_ratios().index.tolist() == ["x"]
    bare, usual = (ig.fit(f"y ~ {start} + g + h", data).rate_ratios() for start in "01")
    assert_allclose(bare, usual.loc[["h[T.v]"]], rtol=1e-5)


def watched(spread):
    """Equal rates in two groups, one of them watched four times as long."""
    rng, long = np.random.default_rng(0), np.arange(3000) % 2
    hours = 4**long * rng.uniform(1 - spread, 1 + spread, 3000)
    return pd.DataFrame({"long": long, "watch time": hours, "y": rng.poisson(0.3 * hours)})


def test_a_hurdle_does_not_credit_longer_watching_to_a_group():
    model = ig.fit("y ~ long", watched(0.8), "hurdle_poisson", exposure="watch time")
    lower, upper = model.odds_ratios().loc["nonzero_long", ["lower", "upper"]]
    assert lower < 1.2 and upper > 0.8
    assert "leaves out" not in str(model.summary())
    assert_allclose(model.refit(zero=model.zero).params, model.params)
    assert model.refit(family="zip").zero == "~ long"
    given = model.refit(zero="~ long")
    assert given.odds_ratios().odds_ratio.iloc[0] > 4
    assert "leaves out 'watch time'" in " ".join(str(given.summary()).split())


def test_a_hurdle_says_when_watching_cannot_be_told_from_the_group():
    model = ig.fit("y ~ long", watched(0), "hurdle_poisson", exposure="watch time")
    assert model.rate_ratios().p_value.iloc[0] > 0.01
    with pytest.raises(ValueError, match="cannot tell a group's own effect"):
        model.odds_ratios()
    assert len(model.refit(zero=model.zero).odds_ratios()) == 1
    assert model.refit(data=watched(0).assign(**{"watch time": 2})).zero == "~ long"


def test_a_response_that_is_worked_out_can_be_replaced_and_scored(survey):
    data = survey().assign(more=2)
    model = ig.fit("I(y + more) ~ x", data)
    other = model.with_counts(model.y[::-1])
    assert_allclose(other.refit().params, other.params)
    assert ig.log_score(model, data) == pytest.approx(model.llf / model.nobs)


def test_with_counts_is_the_fit_of_those_counts(survey, family):
    data = survey(family)
    data.loc[4, "x"] = np.nan
    model = ig.fit("y ~ x", data, family)
    other = model.with_counts(model.y[::-1])
    assert_allclose(
        other.params, ig.fit("y ~ x", model.data.assign(y=model.y[::-1]), family).params
    )
    assert_allclose(other.refit().params, other.params)
    assert model.data.y.tolist() == data.dropna().y.tolist()


def test_summary_shows_every_estimate(survey, family):
    model = ig.fit("y ~ x + h", survey(family), family)
    summary = model.summary()
    assert str(summary) == repr(summary)
    for name, estimate in model.params.items():
        [line] = [line for line in str(summary).splitlines() if line.startswith(f"{name} ")]
        assert_allclose(np.array(line.split()[1:3], float), [estimate, model.bse[name]], rtol=5e-3)
        assert f'<th scope="row">{name}</th>' in summary._repr_html_()


def test_summary_keeps_the_users_text_as_text(survey):
    data = survey().replace({"g": {"c": "z<b>"}}).rename(columns={"x": "<i>"})
    data.loc[data.g == "z<b>", "y"] = 0
    html = ig.fit("y ~ `<i>` + g", data).summary()._repr_html_()
    assert "<b>" not in html and "<i>" not in html
    assert "z&lt;b&gt;" in html and "&lt;i&gt;" in html
