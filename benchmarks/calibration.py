"""Coverage and false alarms, by simulation: python benchmarks/calibration.py [STUDY ...]."""

import sys

import numpy as np
import pandas as pd

import islands_glm as ig


def zinb_sample(seed: int) -> pd.DataFrame:
    """Return 60 to 300 rows whose true slope is -0.35, and whose zero part is gentle."""
    rng, n = np.random.default_rng(seed), [60, 150, 300, 300][seed % 4]
    x, g, hours = rng.normal(size=n), rng.choice(list("abc"), n), rng.uniform(0.5, 2, n)
    mu = hours * np.exp(rng.uniform(-0.5, 1.2) - 0.35 * x + 0.3 * (g == "b"))
    y = rng.poisson(mu * rng.gamma(1 / 0.8, 0.8, n))
    y *= rng.logistic(size=n) > rng.uniform(-2, -0.5) + 0.4 * x
    return pd.DataFrame({"y": y, "x": x, "g": g, "hours": hours})


def peaks() -> None:
    """Print how often a zero part ends in a step, and how often the slope's interval covers."""
    fits = [ig.fit("y ~ x + g", zinb_sample(s), "zinb", exposure="hours") for s in range(400)]
    steep = np.mean([abs(model.params["inflate_x"]) > 6 for model in fits])
    covered = np.mean([abs(model.params["x"] + 0.35) < 1.96 * model.bse["x"] for model in fits])
    print(f"zero part's slope beyond 6: {steep:.1%}; interval covers: {covered:.1%}")


def survey(family: str, n: int, intercept: float, seed: int) -> pd.DataFrame:
    """Return a survey with unequal effort, drawn from the family."""
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.normal(size=n), "w": rng.normal(size=n)})
    data = data.assign(g=rng.choice(list("abc"), n), hours=rng.uniform(0.5, 4, n))
    mu = data.hours * np.exp(intercept + 0.5 * data.x)
    y = rng.poisson(mu * (rng.gamma(2, 0.5, n) if family == "negbin" else 1))
    return data.assign(y=y * (rng.random(n) < (0.7 if family == "zip" else 1)))


def checks() -> None:
    """Print how often each check rejects the right model at the 5% level."""
    for family, formula, n, intercept, surveys in [
        ("poisson", "y ~ x", 100, 0.5, 300),
        ("poisson", "y ~ x", 60, -2, 300),
        ("poisson", "y ~ x * g * w", 50, 0, 300),
        ("poisson", "y ~ x", 20_000, 0.5, 100),
        ("negbin", "y ~ x", 50, 0.5, 200),
        ("zip", "y ~ x", 60, 0.5, 200),
        ("zip", "y ~ x", 20_000, 0, 100),
    ]:
        alarms = np.zeros(2)
        for seed in range(surveys):
            model = ig.fit(formula, survey(family, n, intercept, seed), family, exposure="hours")
            alarms += [c(model).p_value < 0.05 for c in (ig.check_dispersion, ig.check_zeros)]
        print(family, formula, n, intercept, surveys, (100 * alarms / surveys).round(1), flush=True)


def power() -> None:
    """Print how often ig.power finds an effect that is not there."""
    print(ig.power(60, slope=0, alpha=0.5, never_hunt=0.3, simulations=2000))


if __name__ == "__main__":
    for study in sys.argv[1:] or ["peaks", "checks", "power"]:
        {"peaks": peaks, "checks": checks, "power": power}[study]()
