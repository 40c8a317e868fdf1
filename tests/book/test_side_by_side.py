"""Each row of the tables that translate between statsmodels and `ig` gives the same numbers."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.discrete.truncated_model import TruncatedLFPoisson

import islands_glm as ig
from islands_glm.paths import CHAPTERS

PAGE = (CHAPTERS / "python-traps.md").read_text("utf-8")
SET_UP, FITTING, READING, _ = PAGE.split("## statsmodels and ig side by side")[1].split("\n### ")


def each_row(section):
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line[:2] == "| "][1:]
    assert rows
    pairs = [pytest.param(left.strip("`"), right.strip("`"), id=name) for name, left, right in rows]
    return pytest.mark.parametrize(("theirs", "ours"), pairs)


@pytest.fixture(scope="module")
def names():
    names = {"np": np, "pd": pd, "smf": smf, "ig": ig, "poisson": sm.families.Poisson()}
    names["TruncatedLFPoisson"] = TruncatedLFPoisson
    exec(re.search(r"ipython3\n(.*?)```", SET_UP, re.DOTALL)[1], names)
    return names


@each_row(FITTING)
def test_the_fits_agree(names, theirs, ours):
    theirs, ours = eval(theirs, names), eval(ours, names)
    assert_allclose(ours.params[theirs.params.index], theirs.params, atol=1e-4)
    assert_allclose(ours.bse[theirs.params.index], theirs.bse, rtol=1e-3)
    if not np.isnan(ours.llf):
        assert_allclose([ours.llf, ours.aic], [theirs.llf, theirs.aic], atol=1e-3)


@each_row(READING)
def test_the_readings_agree(names, theirs, ours):
    assert_allclose(eval(ours, names), eval(theirs, names), rtol=1e-5)


@pytest.mark.parametrize(
    "reading",
    ["params", "bse", "pvalues", "conf_int()", "cov_params()", "fittedvalues", "deviance", "nobs"],
)
def test_what_is_spelt_alike_agrees(names, reading):
    assert f"`{reading}`" in READING
    assert_allclose(eval(f"ig_fit.{reading}", names), eval(f"sm_fit.{reading}", names), rtol=1e-4)
