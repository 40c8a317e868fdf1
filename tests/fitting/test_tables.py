"""Frequency tables, polars frames and splines."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import islands_glm as ig


def tabled(data):
    table = data.assign(x=data.x.round(1), n=np.random.default_rng(0).integers(0, 5, len(data)))
    table = table.assign(site=table.index % 15)
    table.loc[:4, "x"] = np.nan
    return table, table.loc[table.index.repeat(table.n)]


def assert_same(one, other):
    for name in (
        "params",
        "bse",
        "llf",
        "bic",
        "nobs",
        "n_dropped",
        "df_resid",
        "deviance",
        "pearson_chi2",
    ):
        assert_allclose(
            getattr(one, name), getattr(other, name), rtol=1e-5, atol=1e-7, err_msg=name
        )
    assert str(one.summary()) == str(other.summary())
    for result in (
        lambda m: m.predict_mean(),
        lambda m: ig.contrast(m, "x", (0, 1), by="h", scale="difference").iloc[:, 3:],
        lambda m: ig.term_tests(m).p_value,
        lambda m: ig.residuals(m, "pearson"),
        lambda m: m.with_counts(m.y[::-1]).llf,
    ):
        assert_allclose(result(one), result(other), rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("errors", [{}, {"robust": True}, {"cluster": "site"}])
def test_every_result_is_that_of_the_repeated_rows(survey, family, errors):
    table, rows = tabled(survey(family, 300))
    model = ig.fit("y ~ x + h", table, family, exposure="hours", frequency="n", **errors)
    assert_same(model, model.refit(data=rows, frequency=None))


@pytest.mark.parametrize("terms", ["center(x)", "ns(x, 3)", "poly(x, 2) + C(g)", "x + (1 | site)"])
def test_terms_that_depend_on_all_the_rows(survey, terms):
    table, rows = tabled(survey("negbin", 150))
    model, repeated = ig.fit(f"y ~ {terms}", table, frequency="n"), ig.fit(f"y ~ {terms}", rows)
    assert_same(model, repeated)
    assert ig.log_score(model, table.dropna()) == pytest.approx(
        ig.log_score(repeated, rows.dropna())
    )
    assert_allclose(ig.count_frequencies(model), ig.count_frequencies(repeated))
    assert ig.compare(model.refit(formula="y ~ 0 + x"), repeated).table.aic.iloc[1] == repeated.aic


def test_a_census_is_fitted_without_writing_it_out():
    table = pd.DataFrame(
        {"y": [0, 1, 2] * 2, "g": list("aaabbb"), "n": [5e9, 3e9, 2e9, 1e9, 1e9, 8e9]}
    )
    model = ig.fit("y ~ g", table, frequency="n", robust=True)
    assert model.nobs == 2 * 10**10
    assert ig.contrast(model, "g").estimate[0] == pytest.approx(1.7 / 0.7)
    assert ig.compare(model, model.refit(formula="y ~ 1")).best == "poisson (1)"
    with pytest.raises(ValueError, match="the limit is 10,000,000"):
        ig.residuals(model)


def test_polars_frames_are_read_like_pandas_ones(survey):
    data = survey().assign(flag=lambda d: d.hours > 1.5)
    frame = pl.DataFrame(data.to_dict("list")).with_columns(
        pl.col("g").cast(pl.Enum(["c", "a", "b"]))
    )
    frame = frame.with_columns(pl.when(pl.col("x") < 2).then(pl.col("y", "h", "flag")).name.keep())
    data = data[data.x < 2].astype({"g": pd.CategoricalDtype(["c", "a", "b"])})
    model, wanted = (ig.fit("y ~ x + g + h + flag", table) for table in (frame, data))
    pd.testing.assert_series_equal(model.params, wanted.params)
    assert_allclose(model.predict(frame).dropna(), wanted.predict())
    with pytest.raises(ValueError, match=r"collect\(\)"):
        ig.fit("y ~ x", frame.lazy())


@pytest.mark.parametrize(
    "spline", ["ns(x, 3)", "ns(x, df=1)", "ns(x, knots=[0, 1])", "bs(x, df=4)"]
)
def test_a_spline_predicts_within_its_range_only(survey, spline):
    model = ig.fit(f"y ~ {spline} + g", survey())
    assert_allclose(model.predict(model.data[:3]), model.fittedvalues[:3])
    with pytest.raises(ValueError, match=f"fitted from {model.data.x.min():g} to .*upper_bound="):
        model.predict({"x": 9, "g": "a"})
    wider = model.refit(formula=f"y ~ {spline[:-1]}, upper_bound=9)")
    assert np.isfinite(wider.predict({"x": 9})).all()
