"""Chapter 19's figures and its hand-written fitter, against scipy and ig.fit."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, optimize, special, stats
from statsmodels.tools.numdiff import approx_hess

import islands_glm as ig
from islands_glm.figures import mixed_models
from islands_glm.paths import CHAPTERS


@pytest.mark.parametrize("sigma", [0.1, 0.5, 1.2])
@pytest.mark.parametrize(("animals", "hunts"), [(1, 0), (2, 3), (20, 0), (20, 6)])
def test_family_likelihood_matches_integration(animals, hunts, sigma):
    def product(u):
        return stats.poisson.pmf(hunts, np.exp(u)) ** animals * stats.norm.pdf(u, 0, sigma)

    peak = mixed_models.likeliest_shift(animals * hunts, animals, sigma)
    area, _ = integrate.quad(product, -10, 10, points=[peak], epsabs=0)
    *_, drawn = mixed_models.family_likelihood(animals, hunts, sigma)
    assert drawn == pytest.approx(np.log(area), abs=0.002)


@pytest.mark.parametrize("spread", [0.3, 1.5])
def test_shrunk_shifts_are_those_of_the_fit(spread):
    island = ig.simulate_island(90, seed=1, families=30, family_spread=spread, intercept=0)
    model = ig.fit("number_of_predation_events ~ hormone_level_change + (1 | family)", island)
    rows = pd.DataFrame({"seen": model.y, "expected": model.predict(group="typical")})
    totals = rows.groupby(island["family"]).sum()
    shifts = mixed_models.likeliest_shift(totals.seen, totals.expected, model.params["sigma"])
    np.testing.assert_allclose(shifts, model.group_shifts()["shift"], atol=1e-5)


@pytest.fixture(scope="module")
def fit_mixed():
    text = (CHAPTERS / "19-mixed-models.md").read_text(encoding="utf-8")
    names = {"np": np, "pd": pd, "optimize": optimize, "special": special, "stats": stats}
    names["approx_hess"] = approx_hess
    for code in re.findall(r"^def (?:mixed_nll|fit_mixed)\(.*?(?=^```)", text, re.S | re.M):
        exec(code, names)
    return names["fit_mixed"]


def survey(mean, sigma):
    rng = np.random.default_rng(0)
    site, depth = np.repeat(np.arange(20), 5), rng.normal(2000, 300, 100)
    rates = mean * np.exp((depth - 2000) / 900 + rng.normal(0, sigma, 20)[site])
    return pd.DataFrame({"site": site, "depth": depth, "y": rng.poisson(rates)})


@pytest.mark.parametrize(
    "data",
    [
        lambda: survey(0.3, 1),
        lambda: survey(5, 0.5),
        lambda: survey(300, 0.5),
        lambda: ig.load("fishing").eval("y = totabund\ndepth = meandepth\nsite = year"),
    ],
    ids=["rare", "small", "hundreds", "fishing"],
)
def test_the_chapters_fitter_agrees_with_ig_fit(fit_mixed, data):
    table = data()
    model = ig.fit("y ~ depth + (1 | site)", table)
    by_hand = fit_mixed(table["y"], table[["depth"]], table["site"])
    assert (abs(by_hand - model.params) < 0.02 * model.bse).all()


def test_the_chapters_fitter_stops_when_its_grid_is_too_coarse(fit_mixed):
    table = survey(100_000, 1)
    with pytest.raises(RuntimeError, match="did not converge"):
        fit_mixed(table["y"], table[["depth"]], table["site"])


def test_the_chapters_fitter_stops_at_a_category_of_zeros(fit_mixed):
    table = survey(5, 0.5).eval("wet = site % 2")
    with pytest.raises(RuntimeError, match="pin down"):
        fit_mixed(table["y"] * table["wet"], table[["wet"]], table["site"])
