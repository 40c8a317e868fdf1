"""Each bundled data set gives the result for which it is known."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import islands_glm as ig
from islands_glm.paths import DATA

ROWS = {
    "prussian": 280, "nitrofen": 50, "fishing": 147, "nuts": 52, "prinia": 151, "Owls": 599,
    "Salamanders": 644, "NMES1988": 4406, "grouseticks": 403, "bioChemists": 915, "quine": 146,
    "ships": 40, "Insurance": 64,
    "epil": 236,
    "possumDiv": 151,
    "Seatbelts": 192,
    "Wells": 3020,
    "warpbreaks": 54, "InsectSprays": 72, "breslow": 10, "lung": 228,
}  # fmt: skip


@pytest.mark.parametrize("name", ROWS)
def test_loads_whole_and_is_documented(name):
    data = ig.load(name.upper())
    assert len(data) == ROWS[name]
    assert data.isna().sum().sum() == (2 if name == "lung" else 0)
    licences, *sections = (DATA / "README.md").read_text(encoding="utf-8").split("\n### ")
    (section,) = [text for text in sections if text.startswith(name)]
    assert f"`{name}`" in licences.partition("## Licences")[2]
    assert all(f"`{column}`" in section for column in data)


def test_unknown_name_lists_every_set():
    assert {path.stem for path in DATA.glob("*.csv")} == set(ROWS)
    with pytest.raises(ValueError, match="penguins") as error:
        ig.load("penguins")
    assert all(name in str(error.value) for name in ROWS)


def test_each_load_is_fresh():
    edited = ig.load("prussian")
    edited["y"] = 0
    assert ig.load("prussian")["y"].sum() == 196


@pytest.mark.parametrize(
    ("data", "formula", "known"),
    [
        (lambda: ig.load("nitrofen"), "total ~ conc + I(conc**2)", 1.09),
        (lambda: ig.load("possumDiv"), "Diversity ~ Habitat", 0.827),
        (lambda: ig.load("nuts").query("dbh < 0.6"), "cones ~ sntrees + sheight + scover", 13.68),
    ],
)
def test_dispersion(data, formula, known):
    assert ig.check_dispersion(ig.fit(formula, data())).ratio == pytest.approx(known, abs=0.005)


def test_insurance_deviance_is_that_of_r():
    model = ig.fit("Claims ~ District + Group + Age", ig.load("Insurance"), exposure="Holders")
    assert (round(model.deviance, 2), model.df_resid) == (51.42, 54)
    assert model.params["Age[T.>35]"] < 0


def test_wells_agree_with_r():
    data = ig.load("Wells").assign(moved=lambda wells: 1 * (wells["switch"] == "yes"))
    model = smf.glm("moved ~ distance + np.log(arsenic)", data, family=sm.families.Binomial())
    assert list(model.fit().params) == pytest.approx([0.52649008, -0.00979574, 0.87594993])


def test_seatbelts_law():
    data = ig.load("Seatbelts").eval("time = year + (month - 1) / 12")
    assert np.diff(data["time"]) == pytest.approx(1 / 12)
    assert data.query("law == 1")[["year", "month"]].iloc[0].tolist() == [1983, 2]
    model = ig.fit("DriversKilled ~ law + C(month) + time", data, "negbin")
    ratio = model.rate_ratios().loc["law", ["rate_ratio", "lower", "upper"]]
    assert list(ratio.round(2)) == [0.87, 0.81, 0.93]


def test_wool_by_tension():
    model = ig.fit("breaks ~ wool * tension", ig.load("warpbreaks"), "negbin")
    assert round(ig.term_tests(model).p_value["wool:tension"], 3) == 0.022
    assert "tension[T.H]" in model.params


def test_insect_sprays_totals():
    totals = ig.load("InsectSprays").groupby("spray")["count"].sum()
    assert list(totals) == [174, 184, 25, 59, 42, 200]


def test_the_ratio_for_smoking_falls_with_age():
    common = ig.fit("y ~ C(age) + smoke", ig.load("breslow"), exposure="n")
    falling = common.refit(formula="y ~ C(age) + smoke + smoke:age")
    assert round(2 * (falling.llf - common.llf), 1) == 10.6
    assert falling.params["smoke:age"] < 0


def test_womens_death_rate_ratio():
    patients = ig.load("lung").eval("died = status - 1")
    model = ig.fit("died ~ sex + age", patients, exposure="time")
    assert round(np.exp(model.params["sex"]), 2) == 0.62


def test_fishing_period_effect():
    data = ig.load("fishing")
    model = ig.fit("totabund ~ meandepth + period", data, "negbin", exposure="sweptarea")
    assert round(model.params["period[T.2000-2002]"], 3) == -0.427


@pytest.mark.parametrize(("family", "fat"), [("truncated_poisson", 1.483), ("poisson", 0.405)])
def test_prinia_fat(family, fat):
    assert round(ig.fit("cap ~ length + fat", ig.load("prinia"), family).params["fat"], 3) == fat


def test_nmes_table_of_zeileis_kleiber_and_jackman():
    formula = "visits ~ hospital + health + chronic + gender + school + insurance"
    poisson = ig.fit(formula, ig.load("NMES1988"))
    zero = "~ hospital + chronic + insurance + school + gender"
    others = [poisson.refit(family="negbin"), poisson.refit(family="hurdle_negbin", zero=zero)]
    assert [round(m.llf, 1) for m in [poisson, *others]] == [-17971.6, -12170.6, -12090.1]
    baselines = poisson.params[["Intercept", "health[T.poor]", "health[T.excellent]"]]
    assert list(baselines.round(3)) == [1.029, 0.248, -0.362]
    zeros = ig.check_zeros(poisson)
    assert (zeros.observed, round(zeros.expected), zeros.verdict) == (683, 47, "too many")


def test_grouseticks_error_by_brood():
    # The known figure is the plain sandwich; ig.fit's jackknife errors are a little larger.
    data = ig.load("grouseticks")
    model = smf.glm("TICKS ~ HEIGHT + YEAR", data, family=sm.families.Poisson())
    errors = [model.fit().bse["HEIGHT"]]
    errors += [model.fit(cov_type="cluster", cov_kwds={"groups": data["BROOD"]}).bse["HEIGHT"]]
    assert list(np.round(errors, 4)) == [0.0007, 0.0056]


def test_many_zeros_are_not_excess_zeros():
    model = ig.fit("art ~ fem + mar + kid5 + phd + ment", ig.load("bioChemists"), "negbin")
    zeros = ig.check_zeros(model)
    assert (zeros.observed, round(zeros.expected), zeros.verdict) == (275, 278, "consistent")


def test_quine_is_compared_by_likelihood_not_deviance():
    full = ig.fit("Days ~ Eth + Sex + Age + Lrn", ig.load("quine"), "negbin")
    null = full.refit(formula="Days ~ 1")
    assert round(ig.compare(null, full).tests.statistic[0], 2) == 25.12
    assert round(null.deviance - full.deviance, 2) == 0.59
