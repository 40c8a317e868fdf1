"""The report: its choice of model, its numbers, its page and its refusals."""

import os

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from bs4 import BeautifulSoup

import islands_glm as ig
from islands_glm.cli import main
from islands_glm.tools.report import choice, verdicts
from islands_glm.tools.report.study import prepare


def island(n=300, seed=1, **settings):
    names = {"number_of_predation_events": "y", "hormone_level_change": "x", "hours_watched": "t"}
    return ig.simulate_island(n, seed=seed, **settings).rename(columns=names).round(2)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", lambda: None)
    yield
    plt.close("all")


@pytest.mark.parametrize(
    ("settings", "supported"),
    [
        ({}, ["poisson"]),
        ({"alpha": 0.6}, ["negbin"]),
        ({"unseen_zeros": True, "intercept": 0.2}, ["truncated_poisson"]),
        ({"unseen_zeros": True, "alpha": 0.6}, ["truncated_negbin"]),
        ({"intercept": 4}, ["poisson"]),  # no zeros, and none to be expected
        ({"never_hunt": 0.35}, ["zip", "hurdle_poisson"]),
        ({"never_hunt": 0.35, "alpha": 0.4, "intercept": 2}, ["zinb", "hurdle_negbin"]),
        ({"hurdle": 0.95, "intercept": 0}, ["hurdle_poisson"]),  # too few zeros
    ],
)
def test_points_to_the_family_that_made_the_data(settings, supported):
    assert choice.Choice(prepare(island(**settings), "y ~ x + sex")).model.family in supported


@pytest.mark.parametrize(
    ("name", "formula", "options", "family"),
    [
        ("bioChemists", "art ~ fem + mar + kid5 + phd + ment", {}, "negbin"),
        ("Salamanders", "count ~ mined + spp", {"group": "site"}, "negbin1"),
        ("nitrofen", "total ~ conc + I(conc**2)", {}, "poisson"),
        (
            "ships",
            "incidents ~ type + C(year) + C(period)",
            {"exposure": "service"},
            "quasipoisson",
        ),
    ],
)
def test_well_known_data_get_their_usual_model(name, formula, options, family):
    assert ig.report(ig.load(name), formula, **options).model.family == family


def test_underdispersed_clutches_get_quasi_poisson():
    clutches = island().assign(y=np.random.default_rng(0).integers(3, 6, 300))
    assert ig.report(clutches, "y ~ sex").model.family == "quasipoisson"


def test_ratios_agree_with_statsmodels_and_are_printed():
    data = island(hours=2, hours_spread=0.4)
    result = ig.report(data, "y ~ x + sex", exposure="t")
    peer = smf.poisson("y ~ x + sex", data, exposure=data["t"]).fit(disp=False)
    limits = np.exp(peer.conf_int()).iloc[1:].sort_index()
    assert np.allclose(result.rate_ratios.sort_index()[["lower", "upper"]], limits)
    assert result.comparison.loc["poisson", "aic"] == pytest.approx(peer.aic)
    per_hundred = f"{np.exp(100 * peer.params['x']):.2f}"
    assert f"The rate was multiplied by {per_hundred} (95% CI" in result.paragraph
    assert "for each increase of 100 in x" in result.paragraph
    assert "sex: male against female" in str(result)


@pytest.mark.parametrize(("empty", "group"), [("a", None), ("c", None), ("c", "site")])
def test_a_group_with_only_zeros_gets_a_one_sided_interval(empty, group):
    data = pd.DataFrame({"g": np.repeat(list("abc"), 10), "y": [2, 3, 1, 4, 0, 2, 5, 1, 3, 2] * 3})
    data.loc[data["g"] == empty, "y"] = 0
    result = ig.report(data.assign(site=data.index // 2), "y ~ g", group=group)
    ratio, lower, upper = result.rate_ratios.loc[f"g[T.{empty}]"].iloc[:3]
    # The profile likelihood of 0 events against 23 is (1 + ratio) ** -23.
    assert (ratio, lower) == (0, 0)
    assert upper == pytest.approx(np.exp(1.9207 / 23) - 1, rel=1e-3)
    assert f"Nothing was counted where 'g' is '{empty}'" in " ".join(result.cautions)


def test_a_two_part_model_borrows_the_limit_for_an_empty_group():
    data = island(150, never_hunt=0.4, intercept=2).assign(g=list("aab") * 50)
    data.loc[data["g"] == "b", "y"] = 0
    result = ig.report(data, "y ~ x + g")
    assert result.model.zero
    inhabited = ig.fit("y ~ x", data.query("g == 'a'"))
    spread = inhabited.pearson_chi2 / inhabited.df_resid
    assert result.comparison.loc["poisson", "dispersion"] == pytest.approx(spread, rel=0.02)
    limit = ig.fit("y ~ x + g", data, "negbin").rate_ratios(method="profile").loc["g[T.b]", "upper"]
    assert result.effects["upper"].iloc[-1] == pytest.approx(limit, rel=1e-3)


def test_few_groups_never_narrow_an_interval():
    data = island(120).assign(site=np.arange(120) % 4)
    grouped, plain = ig.report(data, "y ~ x + sex", group="site"), ig.fit("y ~ x + sex", data)
    assert (grouped.rate_ratios["upper"] >= plain.rate_ratios()["upper"]).all()
    assert "Only 4 groups" in grouped.cautions[0]


def test_a_two_part_model_leads_with_the_overall_effect():
    result = ig.report(island(never_hunt=0.4), "y ~ x", zero="SEX")
    assert result.model.zero == "~ SEX"
    data = result.model.data
    low, high = data["x"].quantile([0.25, 0.75], interpolation="nearest")
    means = [result.model.predict(data.assign(x=x)).mean() for x in (low, high)]
    assert f"overall mean count was multiplied by {means[1] / means[0]:.2f}" in result.paragraph


def test_a_bend_and_a_wild_count_are_pointed_out():
    assert "a bend in 'x'" in " ".join(ig.report(island(bend=-0.5), "y ~ x + sex").cautions)
    data = island()
    data.loc[17, "y"] = 90
    assert "row 17" in " ".join(ig.report(data, "y ~ x + sex").cautions)


def test_a_candidate_that_fails_is_named_and_passed_over():
    result = ig.report(island(alpha=1).rename(columns={"x": "alpha"}), "y ~ alpha + sex")
    assert "negbin" not in result.candidates
    assert "Not fitted: negative binomial" in result.html
    assert result.model.robust or result.model.family == "quasipoisson"


def test_large_tables_are_judged_by_size(monkeypatch):
    monkeypatch.setattr(verdicts, "MOST_ROWS_SIMULATED", 10)
    good, bad = (ig.fit("y ~ x + sex", island(20_000, alpha=alpha)) for alpha in (0, 0.5))
    assert [verdicts.judge_spread(good), verdicts.judge_zeros(good)[0]] == [0, 0]
    assert [verdicts.judge_spread(bad), verdicts.judge_zeros(bad)[0]] == [1, 1]


MARKUP = "<script>alert(1)</script> $x$ {{7*7}} \"'\\"


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A field sheet with awkward names and labels, and its report."""
    data = island(150, never_hunt=0.3, hours=2, hours_spread=0.3, families=10)
    data["sex"] = data["sex"].replace({"male": f"m {MARKUP}"})
    data.loc[data.index[::12], ["sex", "y"]] = ["a calf", 0]
    data.loc[3, "x"], data.loc[5, ["t", "y"]] = np.nan, 0
    data = data.assign(junk="#REF!", **{"class": np.arange(150) % 2})
    data = data.rename(columns={"x": "Hormone (µg)", "y": "Presas <b>año", "sex": "Sex's"})
    path = tmp_path_factory.mktemp("sheet") / "it's <i>.csv"
    path.write_text("Survey\n" + data.to_csv(index=False, sep=";", decimal=","), encoding="utf-8")
    formula = "presas <b>ano ~ hormone (µg) + `sex's` + C(class)"
    return path, ig.report(path, formula, exposure="T", group="Family")


def test_every_row_is_accounted_for(awkward):
    assert [rows for rows, _ in awkward[1].left_out] == ["row 1", "row 6", "row 8"]
    assert awkward[1].model.nobs == 148


def test_the_page_is_whole_self_contained_and_keeps_text_as_text(awkward):
    page = BeautifulSoup(awkward[1].html, "html.parser")
    assert len(page.select("section[id]")) == 9
    assert not page.select("script, h1 b, td i, [src]")
    assert all(link["href"].startswith(("#", "data:")) for link in page.select("[href]"))
    assert MARKUP in page.select_one("#ratios").get_text()
    assert all(figure.select_one("[aria-label] svg") for figure in page.select("figure"))
    assert len(page.select("#effects figure")) == 3


def test_the_code_on_the_page_gives_the_same_numbers(awkward, capsys):
    path, result = awkward
    os.chdir(path.parent)
    assert str(path.parent) not in result.html
    names = {}
    exec(BeautifulSoup(result.html, "html.parser").select_one("pre").get_text(), names)
    pd.testing.assert_series_equal(names["model"].params, result.model.params)
    aic = [model.aic for model in names["fits"].values()]
    assert np.allclose(aic, result.comparison["aic"], equal_nan=True)
    printed = capsys.readouterr().out
    assert all(f"{ratio:.6f}"[:5] in printed for ratio in result.effects["estimate"])


def test_a_dataframe_is_left_alone_and_its_code_runs():
    data = island(80)
    data.loc[2, "sex"] += " "
    before = data.copy()
    result = ig.report(data, "Y ~ Sex")
    names = {"data": data}
    exec(result.code, names)
    assert len(result.rate_ratios) == 1
    pd.testing.assert_frame_equal(names["model"].rate_ratios(), result.rate_ratios)
    pd.testing.assert_frame_equal(data, before)


def test_the_command_replaces_only_its_own_pages(tmp_path, capsys):
    island(40).to_csv("data.csv", index=False)
    (tmp_path / "thesis.html").write_text("mine")
    assert [main(["report", "data.csv", formula]) for formula in ("y ~ x", "y ~ 1")] == [0, 0]
    assert "no rate ratios" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "AIC" in capsys.readouterr().out
    for name in ("data.csv", "thesis.html"):
        before = (tmp_path / name).read_bytes()
        assert main(["report", "data.csv", "y ~ x", "--out", name]) == 2
        assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["y ~ sxe"], "Did you mean 'sex'"),
        (["y ~ mas (g)"], "Did you mean 'mass (g)'"),
        (["y x"], "needs the count, a ~"),
        (["y ~ x +"], "Cannot read the formula"),
        (["log(y) ~ x"], "raw counts"),
        (["sex ~ x"], "must hold numbers"),
        (["x ~ sex"], "'x' is"),
        (["y ~ x + (x | pen)"], "random slopes"),
        (["y ~ x + offset(log(x))"], "exposure="),
        (["y ~ log(mas)"], "Did you mean"),
        (["y ~ x", "--interest", "sex"], "put it in the formula"),
        (["y ~ x", "--time", "sex"], "A time must be a number"),
        (["y ~ x-sex"], "one column or several"),
        (["y ~ id"], "limit for a predictor is 100"),
        (["y ~ day"], "holds dates"),
        (["y ~ sparse"], "empty in most rows"),
        (["y ~ x", "--zero", "~ log(x)"], "undefined"),
        (["y ~ x", "--exposure", "y"], "is the count"),
        (["y ~ sex", "--group", "pen"], "several groups of each kind"),
        (["y ~ x", "--out", "nowhere/r.html"], "no folder"),
    ],
)
def test_mistakes_get_a_message_and_no_page(arguments, message, tmp_path, capsys):
    data = island(120)
    extras = {"mass (g)": 1.5, "x-sex": 2, "day": "2024-05-01", "sparse": data["x"].head(9)}
    data.assign(id=[f"a{i}" for i in data.index], pen=data["sex"], **extras).to_csv("data.csv")
    assert main(["report", "data.csv", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.glob("*.html"))
