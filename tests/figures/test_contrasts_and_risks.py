"""The arithmetic behind the figures of chapters 16 and 17, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import islands_glm as ig
from islands_glm.figures import asking_the_model, rates_and_risks


@pytest.mark.parametrize(("a", "b"), [((0, 0), (0, 1)), ((-120, 1), (75, 0)), ((30, 1), (90, 1))])
def test_the_ratio_of_two_settings_agrees_with_t_test(a, b):
    island = ig.simulate_island(seed=536, interaction=-0.004).set_axis(["x", "sex", "y"], axis=1)
    model = smf.glm("y ~ sex * x", island, family=sm.families.Poisson()).fit()
    first, second = (np.array([1, male, x, male * x]) for x, male in (a, b))
    test = model.t_test(second - first)
    found = asking_the_model.ratio_and_interval(asking_the_model.crossing_model(), a, b)
    assert found == pytest.approx(np.exp([test.effect[0], *test.conf_int()[0]]), rel=1e-4)


def test_the_smallest_p_value_agrees_with_pairwise_tests():
    counts = np.random.default_rng(0).poisson(4, (6, 15))
    data = pd.DataFrame({"valley": np.repeat(list("ABCDEF"), 15), "y": counts.ravel()})
    model = smf.glm("y ~ valley", data, family=sm.families.Poisson()).fit()
    pairs = model.t_test_pairwise("valley", method="holm").result_frame
    (smallest,) = asking_the_model.smallest_p_values(counts.sum(axis=1)[None])
    assert smallest == pytest.approx(pairs["P>|z|"].min(), rel=1e-5)
    assert min(15 * smallest, 1) == pytest.approx(pairs["pvalue-holm"].min(), rel=1e-5)


def test_the_crude_rates_are_those_worked_in_the_chapter():
    assert rates_and_risks.crude_rate(rates_and_risks.OTHERS_OLD) == 18
    assert 1.6 * rates_and_risks.crude_rate(0.1) == pytest.approx(10.88)


@pytest.mark.parametrize(("risk", "ratio"), [(0.4, 1.5), (0.45, 2), (0.2, 0.5)])
@pytest.mark.parametrize(
    ("formula", "link"),
    [
        (rates_and_risks.odds_ratio, sm.families.links.Logit()),
        (rates_and_risks.rate_ratio, sm.families.links.CLogLog()),
    ],
)
def test_odds_and_rate_ratios_are_differences_on_their_links(risk, ratio, formula, link):
    assert np.log(formula(risk, ratio)) == pytest.approx(link(ratio * risk) - link(risk))
