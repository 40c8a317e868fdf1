"""The report follows the book's order of work, and quotes effects that the data can show."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import signal

import islands_glm as ig
from islands_glm.tools.report.labels import natural_order


@pytest.fixture
def doctors():
    """Doll and Hill's coronary deaths."""
    return pd.DataFrame(
        {
            "age": [40, 50, 60, 70, 80] * 2,
            "smoke": np.repeat([0, 1], 5),
            "deaths": [2, 12, 28, 28, 31, 32, 104, 206, 186, 102],
            "years": [18790, 10673, 5710, 2585, 1462, 52407, 43248, 28612, 12663, 5317],
        }
    )


@pytest.fixture
def plots():
    rng = np.random.default_rng(0)
    data = {"x": rng.uniform(1, 9, 120), "z": rng.normal(size=120), "g": list("abc") * 40}
    return pd.DataFrame(data).assign(y=rng.poisson(np.exp(0.5 + 0.15 * data["x"])))


def series(seed=0):
    rng = np.random.default_rng(seed)
    drift = signal.lfilter([1], [1, -0.8], rng.normal(0, 0.1, 150))
    t = np.arange(150)
    return pd.DataFrame({"t": t, "after": 1 * (t > 70), "y": rng.poisson(80 * np.exp(drift))})


@pytest.mark.parametrize("exposure", [None, "x"])
def test_yes_or_no_gets_poisson_ratios_with_robust_errors(plots, exposure):
    plots["y"] = 1 * (plots["y"] > 3)
    result = ig.report(plots, "y ~ z", exposure=exposure)
    effort = plots[exposure] if exposure else None
    peer = smf.glm("y ~ z", plots, family=sm.families.Poisson(), exposure=effort).fit(
        cov_type="HC0"
    )
    limits = result.rate_ratios.loc["z", ["lower", "upper"]]
    assert np.allclose(limits, np.exp(peer.conf_int().loc["z"]), rtol=0.02)
    assert ("The rate" if exposure else "The risk") in result.paragraph
    assert "dispersion" not in str(result) + result.paragraph


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize("formula", ["C(age) + smoke", "C(age) + smoke + smoke:age", "smoke + age"])
def test_a_missing_interaction_is_not_taken_for_spread(doctors, formula, labelled):
    if labelled and ":" not in formula:
        doctors["age"] = ["<45", "45-54", "55-64", "65-74", "75+"] * 2
        doctors["smoke"] = np.repeat(["no", "yes"], 5)
    result = ig.report(doctors, f"deaths ~ {formula}", exposure="years", interest="smoke")
    assert result.model.family == "poisson"
    assert result.effects["estimate"].iloc[[0, 1, 5]].round(2).tolist() == [1.43, 3.11, 0.91]
    assert "10.7" not in result.paragraph


def test_a_wild_row_is_not_taken_for_spread(plots):
    plots.loc[7, "y"] = 60
    result = ig.report(plots, "y ~ x")
    without = np.exp(smf.poisson("y ~ x", plots.drop(7)).fit(disp=False).params["x"])
    assert (result.model.family, result.model.robust, result.model.nobs) == ("poisson", True, 120)
    assert f"without row 7 {without:.2f}" in result.paragraph


def test_an_exposure_that_the_counts_ignore_is_questioned(plots):
    plots["hours"] = np.exp(plots["z"] / 2)
    (caution,) = [c for c in ig.report(plots, "y ~ x", exposure="hours").cautions if "propor" in c]
    assert float(caution.split("about ")[1][:4]) == pytest.approx(1, abs=0.15)


def test_a_series_is_found_by_its_order_or_its_time():
    shuffled = series().sample(frac=1, random_state=0)
    dated = shuffled.assign(day=pd.to_datetime(shuffled["t"], unit="D").astype(str))
    found = [
        ig.report(series(), "y ~ after"),
        ig.report(shuffled, "y ~ after + t"),
        ig.report(dated, "y ~ after", time="day"),
    ]
    for result in found:
        assert "not independent" in result.paragraph
        assert result.model.bse["after"] > 1.5 * result.candidates["negbin"].bse["after"]
    pd.testing.assert_frame_equal(found[0].effects, found[2].effects)


@pytest.mark.parametrize("order", [["x"], ["y"], ["g", "y"]])
def test_sorted_rows_are_not_a_series(plots, order):
    assert not ig.report(plots.sort_values(order), "y ~ x").model.robust


def test_a_frequency_table_is_questioned_and_then_equals_its_rows():
    kicks = pd.DataFrame({"deaths": range(6), "Freq": [109, 65, 22, 3, 1, 0]})
    for table in (kicks[::-1], kicks.rename(columns={"Freq": "corps"})):
        with pytest.raises(ValueError, match="how often each row occurred"):
            ig.report(table, "deaths ~ 1")
    result = ig.report(kicks, "deaths ~ 1", frequency="freq")
    rows = ig.report(kicks.loc[kicks.index.repeat(kicks["Freq"]), ["deaths"]], "deaths ~ 1")
    assert "was 0.61 " in result.paragraph
    assert result.paragraph == rows.paragraph
    assert ig.report(kicks, "deaths ~ 1", frequency=False).model.nobs == 6


def test_a_random_intercept_stands_beside_the_clustered_fit():
    streams, formula = ig.load("Salamanders"), "count ~ mined + spp + (1 | site)"
    result = ig.report(streams, formula, interest="mined")
    assert (result.model.cluster, result.mixed.group) == ("site", "site")
    assert f"mixed model {np.exp(result.mixed.params['mined[T.yes]']):.2f}" in result.paragraph
    assert result.paragraph.count("spp") == 1


def halve(x):
    return x / 2


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ C(g, Sum) + ns(x, 3)",
        "y ~ 0 + g",
        "y ~ . - z",
        "y ~ bs(x, knots=[3, 6]) + poly(z, 2)",
        "y ~ C(x > 5) * g",
        "y ~ halve(x) + I(z - z.mean())",
        "y ~ Q('x') + np.sin(2 * np.pi * z / 12)",
        "I(y + 1) ~ (x + z + g)**2",
        "y ~ g / x",
    ],
)
def test_any_formula_that_fit_takes(plots, formula):
    result = ig.report(plots, formula)
    assert result.candidates["poisson"].llf == pytest.approx(ig.fit(formula, plots).llf)
    assert result.effects["upper"].notna().all()


def test_a_chosen_baseline_is_kept(plots):
    effects = ig.report(plots, "y ~ C(g, Treatment('b'))").effects
    assert effects["comparison"].tolist() == ["a against b", "c against b"]


@pytest.mark.parametrize(
    "labels",
    [
        ["<1l", "1-1.5l", "1.5-2l", ">2l"],
        ["under 5", "5-9", "10-14", "15", "over 15"],
        ["-10 to -5", "-5 to 0", "0 to 5"],
        ["plot", "plot 2", "plot 10", "wood"],
        ["Jan", "Feb", "Apr"],
        ["low", "medium", "high"],
    ],
)
def test_natural_order(labels):
    assert natural_order(labels[::-1]) == labels


@pytest.mark.parametrize(
    ("formula", "options"),
    [("y ~ 1", {"exposure": "x"}), ("y ~ x * z", {"zero": "g"}), ("y ~ x", {"group": "site"})],
)
def test_the_code_prints_intervals_for_any_of_its_fits(
    plots, formula, options, monkeypatch, capsys
):
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    plots = plots.assign(y=plots["y"].mask(plots.index % 4 == 0, 0), site=plots.index // 10)
    result = ig.report(plots, formula, **options)
    for family in ("quasipoisson", "negbin1", "hurdle_poisson"):
        code = result.code.replace(
            f"model = fits[{result.model.family!r}]", f"model = fits[{family!r}]"
        )
        names = {"data": plots}
        exec(code, names)
        assert names["model"].family == family
        assert " upper" in capsys.readouterr().out


def test_long_labels_stay_distinct(plots):
    words = "grazed by sheep in the spring of the {} year and then left fallow for a long while"
    plots["g"] = plots["g"].map(words.format)
    ticks = ig.plots.scatter(plots, "g", "y").get_xticklabels()
    plt.close("all")
    assert len({tick.get_text() for tick in ticks}) == 3
