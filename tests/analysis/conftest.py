import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def survey():
    """Make a survey with unequal effort, drawn by numpy alone from any family's true model."""

    def make(family="poisson", n=200, seed=0, intercept=0.5):
        rng = np.random.default_rng(seed)
        data = pd.DataFrame(
            {
                "x": rng.normal(size=n),
                "w": rng.normal(size=n),
                "g": rng.choice(["a", "b", "c"], n),
                "hours": rng.uniform(0.5, 4, n),
            }
        )
        mu = data["hours"].to_numpy() * np.exp(intercept + 0.5 * data["x"].to_numpy())
        if family.endswith(("negbin", "zinb")):
            mu = mu * rng.gamma(2, 0.5, n)
        y = rng.poisson(mu)
        if family.startswith(("zi", "hurdle")):
            y = y * (rng.random(n) < 0.7)
        data["y"] = y
        return data[y > 0] if family.startswith("truncated") else data

    return make


@pytest.fixture(scope="session")
def from_r():
    """R's answers: see questions.R."""
    return json.loads(Path(__file__).with_name("questions.json").read_text("utf-8"))
