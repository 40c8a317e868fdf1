import numpy as np
import pandas as pd
import pytest

from islands_glm.families import FAMILIES


@pytest.fixture(params=FAMILIES)
def family(request):
    return request.param


@pytest.fixture(params=[name for name in FAMILIES if name != "quasipoisson"])
def likelihood_family(request):
    return request.param


@pytest.fixture
def survey():
    """Return a maker of data from a family, drawn with numpy alone.

    The log rate is 1.2 + 0.4 x, alpha is 0.5, and the log-odds of a structural zero -1 + 0.5 x.
    """

    def make(family="poisson", n=300, seed=0):
        rng = np.random.default_rng(seed)
        x, model = rng.normal(size=n), FAMILIES[family]

        def draw():
            mu = np.exp(1.2 + 0.4 * x)
            if family == "negbin1":
                return rng.poisson(rng.gamma(mu / 0.5, 0.5))
            return rng.poisson(mu * (rng.gamma(2, 0.5, n) if model.extra else 1))

        y = draw()
        while model.zeros in ("truncated", "hurdle") and not y.all():
            y = np.where(y == 0, draw(), y)
        if model.zero_prefix:
            y = y * (rng.logistic(size=n) > -1 + 0.5 * x)
        groups = {"g": rng.choice(["a", "b", "c"], n), "h": rng.choice(["u", "v"], n)}
        return pd.DataFrame({"y": y, "x": x, **groups, "hours": rng.uniform(1, 2, n)})

    return make
