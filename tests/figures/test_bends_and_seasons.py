"""Chapter 18's simulations, against the calls that the chapter teaches and against R."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import islands_glm as ig
from islands_glm.figures import bends_and_seasons as figures
from islands_glm.figures.series_errors import step_tests


def ar1(formula, data):
    runs = sm.cov_struct.Autoregressive(grid=True)
    model = smf.gee(
        formula, np.ones(len(data)), data, family=sm.families.Poisson(), cov_struct=runs
    )
    return model.fit(cov_type="naive", scale="X2")


@pytest.mark.parametrize("carry_over", [0, 0.9])
def test_many_series_at_once_agree_with_one_at_a_time(carry_over):
    formula, counts = figures.LOGBOOK_FORMULA, figures.monthly_hunts(carry_over, 4, seed=3)
    logbooks = [figures.calendar().assign(hunts=hunts) for hunts in counts]
    found = step_tests(ig.fit(formula, logbooks[0]), counts, "tourists")
    for data, p_values in zip(logbooks, found.to_numpy(), strict=True):
        glm = smf.glm(formula, data, family=sm.families.Poisson())
        fits = [
            glm.fit(scale="X2"),
            glm.fit(cov_type="HAC", cov_kwds={"maxlags": 12}),
            ar1(formula, data),
            ig.fit(formula, data, cluster="year"),
        ]
        assert p_values == pytest.approx([m.pvalues["tourists"] for m in fits], rel=0.01)


@pytest.mark.parametrize("carry_over", [0, 0.8])
def test_carry_over_changes_the_runs_and_not_the_spread(carry_over):
    counts = figures.monthly_hunts(carry_over, 10_000, seed=0)
    april, may = counts[:, 3], counts[:, 4]
    extra = np.expm1(0.25**2)
    assert april.var() == pytest.approx(april.mean() + extra * april.mean() ** 2, rel=0.05)
    shared = np.cov(april, may)[0, 1] / (april.mean() * may.mean())
    assert shared == pytest.approx(np.expm1(carry_over * 0.25**2), abs=0.004)


def test_false_alarms_are_as_the_chapter_describes():
    none, strong = figures.false_alarms(0.0), figures.false_alarms(0.8)
    assert none["Quasi-Poisson"] == pytest.approx(0.05, abs=0.025)
    assert none["HAC"] > 0.09
    assert strong["Quasi-Poisson"] > strong["HAC"] > strong["AR(1)"] > strong["Yearly blocks"]


def test_ar1_errors_for_the_seat_belt_law_are_close_to_those_of_glmmtmb():
    # R: glmmTMB(DriversKilled ~ law + month + years + ar1(time + 0 | one), family = poisson)
    data = ig.load("Seatbelts").assign(years=np.arange(192) / 12)
    model = ar1("DriversKilled ~ law + C(month) + years", data)
    found = np.exp([model.params["law"], *model.conf_int().loc["law"]])
    assert found == pytest.approx([0.8760, 0.7795, 0.9845], abs=0.01)
