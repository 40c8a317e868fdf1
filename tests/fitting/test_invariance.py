"""What must not change a fit: units, storage, order, and the size of the numbers."""

import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import islands_glm as ig
from islands_glm.families import FAMILIES


def assert_same_fit(one, other):
    assert_allclose(one.params, other.params, rtol=1e-6, atol=1e-8)
    assert_allclose(one.bse, other.bse, rtol=1e-5)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (5, 2000), (86400, 1.7e9)])
def test_units(survey, family, scale, shift):
    data = survey(family)
    model = ig.fit("y ~ x + I(x**2) + g", data, family)
    other = model.refit(data=data.assign(x=data.x * scale + shift))
    assert_allclose(other.bse["I(x ** 2)"] * scale**2, model.bse["I(x ** 2)"], rtol=1e-5)
    assert_allclose(other.predict_mean(), model.predict_mean(), rtol=1e-5)


@pytest.mark.parametrize("size", [1e6, 1e9, 1e13])
def test_huge_counts_beside_an_empty_group(survey, family, size):
    data, model, rng = survey(family), FAMILIES[family], np.random.default_rng(0)
    y = rng.poisson(size * np.exp(0.3 * data.x) * (rng.gamma(50, 0.02, 300) if model.extra else 1))
    data["y"] = np.where(
        (data.g == "c") | (data.y == 0) & bool(model.zero_prefix), model.zeros == "truncated", y
    )
    fit = ig.fit("y ~ x + g", data, family)
    assert "g[T.c]" in fit.boundary
    assert abs(fit.params["x"] - 0.3) < 4 * fit.bse["x"] < (0.1 if model.extra else size**-0.5)


@pytest.mark.parametrize("size", [1e11, 1e12, 1e13])
def test_an_empty_group_is_found_whatever_the_rounding(size):
    for seed in range(40):
        rng = np.random.default_rng(seed)
        data = pd.DataFrame({"x": rng.normal(size=300), "g": rng.choice(list("abc"), 300)})
        data["y"] = (data.g != "c") * rng.poisson(size * np.exp(0.3 * data.x))
        assert ig.fit("y ~ x + g", data).boundary == ["g[T.c]"], seed


def test_tiny_alpha_is_estimated_not_rounded_to_zero():
    rng = np.random.default_rng(0)
    y = rng.poisson(1e11 * rng.gamma(1e10, 1e-10, 2000))
    model = ig.fit("y ~ 1", pd.DataFrame({"y": y}), "negbin")
    assert not model.boundary
    assert model.params["alpha"] == pytest.approx((y.var() - y.mean()) / y.mean() ** 2, rel=1e-3)


def test_exposure_over_many_orders():
    rng = np.random.default_rng(0)
    effort = 10 ** rng.uniform(-8, 10, 400)
    data = pd.DataFrame({"y": rng.poisson(3 * effort), "effort": effort})
    model = ig.fit("y ~ 1", data, exposure="effort")
    assert_allclose(np.exp(model.params), data.y.sum() / effort.sum(), rtol=1e-12)
    assert_allclose(model.bse, data.y.sum() ** -0.5, rtol=1e-6)
    for name in ("negbin", "zip", "zinb", "hurdle_poisson", "hurdle_negbin"):
        assert np.exp(model.refit(family=name).params["Intercept"]) == pytest.approx(3, rel=1e-3)


def test_large_table_is_fitted_as_exactly_as_a_small_one(survey, family):
    data = survey(family, 400)
    small, large = (ig.fit("y ~ x + g", d, family) for d in (data, pd.concat([data] * 100)))
    assert_allclose(large.params, small.params, rtol=1e-8, atol=1e-10)
    assert_allclose(large.bse / large.scale**0.5 * 10, small.bse / small.scale**0.5, rtol=1e-6)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "Int8", "Float64", "float32", object, Decimal])
def test_number_types(survey, dtype):
    data = survey().assign(x=lambda d: (20 * d.x).abs().round())
    stored = data[["x", "y"]]
    stored = stored.map(Decimal) if dtype is Decimal else stored.astype(dtype)
    assert_same_fit(ig.fit("y ~ x + I(x**2)", stored), ig.fit("y ~ x + I(x**2)", data))


def test_large_integers_do_not_overflow(survey):
    data = survey().assign(x=lambda d: (1e7 * d.x).round())
    whole = data.astype({"x": "int64"})
    assert_same_fit(ig.fit("y ~ I(x**3)", whole), ig.fit("y ~ I(x**3)", data))


@pytest.mark.parametrize(
    "dtype", [object, "string", "category", pd.CategoricalDtype(list("_abzc"), ordered=True)]
)
def test_category_types(survey, dtype):
    data = survey()
    model = ig.fit("y ~ g", data.astype({"g": dtype}))
    assert model.params.index.tolist() == ["Intercept", "g[T.b]", "g[T.c]"]
    assert_allclose(model.predict(data), data.groupby("g").y.transform("mean"))


@pytest.mark.parametrize("dtype", [bool, "boolean", object])
def test_true_and_false_add_as_numbers(survey, dtype):
    data = survey().assign(a=lambda d: d.x > 0, b=lambda d: d.h == "u")
    flags, numbers = (data.astype({"a": kind, "b": kind}) for kind in (dtype, float))
    assert_same_fit(ig.fit("y ~ a + I(a + b)", flags), ig.fit("y ~ a + I(a + b)", numbers))


def test_order_and_index(survey, family):
    data = survey(family)
    model = ig.fit("y ~ x + C(g)", data, family, exposure="hours")
    shuffled = data.sample(frac=1, random_state=0)
    for index in (["same"] * 300, pd.MultiIndex.from_frame(shuffled[["g", "h"]])):
        other = model.refit(data=shuffled.set_axis(index))
        assert_same_fit(model, other)
        assert other.predict(other.data).index.equals(
            pd.Index(index) if len(index[0]) > 2 else index
        )


def test_missing_values_leave_every_part_together(survey):
    data = survey("zip").assign(site=np.arange(300) % 20)
    for row, name in enumerate(["y", "x", "h", "hours", "site"]):
        data[name] = data[name].mask(data.index == row)
    data.loc[data.g == "a", "x"] = np.nan
    data = data.assign(unused=np.nan).set_axis([7] * 300)
    model = ig.fit("y ~ center(x) + g", data, "zip", zero="~ h", exposure="hours", cluster="site")
    complete = data.drop(columns="unused").dropna()
    assert (model.nobs, model.n_dropped) == (len(complete), 300 - len(complete))
    assert "g[T.b]" not in model.params
    assert_same_fit(model, model.refit(data=complete))
    assert f"{model.n_dropped} left out" in str(model.summary())


def test_fit_and_data_are_independent(survey):
    data, before = survey(), survey()
    model = ig.fit("y ~ x + g", data)
    pd.testing.assert_frame_equal(data, before)
    data.loc[:, ["x", "y"]] = 1
    model.y[:] = 0
    pd.testing.assert_frame_equal(model.data, before)
    assert_same_fit(model, model.refit())
    assert_allclose(pickle.loads(pickle.dumps(model)).predict(before), model.fittedvalues)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.tuples(st.sampled_from([0, 0, 0, 1, 1, 2, 3, 7, 40]), st.integers(-4, 4)),
        min_size=6,
        max_size=20,
    ),
    st.sampled_from([name for name in FAMILIES if name != "quasipoisson"]),
)
def test_any_small_table_fits_and_is_no_worse_than_a_simpler_model(rows, name):
    data = pd.DataFrame(rows, columns=["y", "x"])
    data["y"] += name.startswith("truncated")
    assume(data.y.any() and data.x.nunique() > 1)
    model = ig.fit("y ~ x", data, name)
    assert model.distribution().logpmf(model.y).sum() == pytest.approx(model.llf, abs=1e-5)
    assert model.bse.index[model.bse.isna()].tolist() == model.boundary
    assert bool(model.boundary) == bool(model.boundary_notes)
    simpler = {"zip": "poisson", "zinb": "zip", "negbin1": "poisson"}.get(
        name, name.replace("negbin", "poisson")
    )
    assert model.llf > max(model.refit(formula="y ~ 1").llf, model.refit(family=simpler).llf) - 1e-5
