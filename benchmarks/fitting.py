"""Time ig.fit beside statsmodels, formula in and standard errors out: python benchmarks/fitting.py.

Times are the best of several runs, in milliseconds of processor time on one thread.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.discrete import truncated_model as truncated

import islands_glm as ig
from islands_glm.families import FAMILIES

FORMULA = "y ~ x + w"  # numbers only, because categories slow statsmodels down


def inflated(model: Any, data: pd.DataFrame) -> Any:
    """Fit statsmodels' zero-inflated model with the same predictors in both parts."""
    zero = np.column_stack([np.ones(len(data)), data.x, data.w])
    return model.from_formula(FORMULA, data, exog_infl=zero).fit(disp=0, maxiter=500)


def discrete(model: Any, data: pd.DataFrame, **options: str) -> Any:
    """Fit one of statsmodels' discrete models, with enough iterations to converge."""
    return model.from_formula(FORMULA, data, **options).fit(disp=0, maxiter=500)


PEERS: dict[str, Callable[[pd.DataFrame], Any]] = {
    "poisson": lambda data: smf.glm(FORMULA, data, family=sm.families.Poisson()).fit(),
    "quasipoisson": lambda data: smf.glm(FORMULA, data, family=sm.families.Poisson()).fit(
        scale="X2"
    ),
    "negbin": partial(discrete, sm.NegativeBinomial),
    "negbin1": partial(discrete, sm.NegativeBinomial, loglike_method="nb1"),
    "truncated_poisson": partial(discrete, truncated.TruncatedLFPoisson),
    "truncated_negbin": partial(discrete, truncated.TruncatedLFNegativeBinomialP),
    "zip": partial(inflated, sm.ZeroInflatedPoisson),
    "zinb": partial(inflated, sm.ZeroInflatedNegativeBinomialP),
    "hurdle_poisson": partial(discrete, truncated.HurdleCountModel),
    "hurdle_negbin": partial(discrete, truncated.HurdleCountModel, dist="negbin"),
}


def simulate(family: str, rows: int, rate: float = 3) -> pd.DataFrame:
    """Return data drawn from the family itself."""
    rng, model = np.random.default_rng(1), FAMILIES[family]
    x, w = rng.normal(size=(2, rows))
    predictors = {
        "count": np.log(rate) + 0.4 * x - 0.2 * w,
        "zero": (1 if model.zeros == "hurdle" else -1) + 0.5 * x,
        "alpha": np.log([0.5]),
    }
    return pd.DataFrame({"y": model.distribution(predictors).sample(rng), "x": x, "w": w})


def best_time(call: Callable[[], object], budget: float = 0.25) -> float:
    """Return the shortest time of as many calls as fit in `budget` seconds."""
    times: list[float] = []
    while sum(times) < budget:
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def fit_time(family: str, data: pd.DataFrame) -> float:
    """Return the time that ig.fit takes."""
    return best_time(lambda: ig.fit(FORMULA, data, family).bse)


def peer_time(family: str, data: pd.DataFrame) -> float:
    """Return the time that statsmodels takes."""
    return best_time(lambda: PEERS[family](data).bse)


def table(*header: str) -> None:
    """Start a Markdown table."""
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")


def beside_statsmodels() -> None:
    """Print each family's time, and how many times faster that is."""
    table("Family", "Rows", "ig.fit (ms)", "statsmodels (ms)", "Times faster")
    for family in PEERS:
        for rows in (100, 1000, 100_000):
            data = simulate(family, rows)
            ours, theirs = fit_time(family, data), peer_time(family, data)
            print(f"| {family} | {rows:,} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.1f} |")


def growth() -> None:
    """Print time and peak memory as the rows, and then the counts, grow."""
    table("Family", "Rows", "Typical count", "Time (ms)", "Peak memory (MB)")
    for family in ("poisson", "negbin", "zinb"):
        for rows, rate in ((100_000, 3), (1_000_000, 3), (100_000, 1e3), (100_000, 1e9)):
            data = simulate(family, rows, rate)
            taken = fit_time(family, data)
            tracemalloc.start()
            ig.fit(FORMULA, data, family)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            print(f"| {family} | {rows:,} | {rate:,.0f} | {taken:.0f} | {peak:.0f} |")


def after_fitting(family: str, rows: int) -> None:
    """Print the time of what is done with a fit."""
    data = simulate(family, rows)
    model = ig.fit(FORMULA, data, family)
    peer = PEERS[family](data) if family == "poisson" else None
    tasks: dict[str, tuple[Callable[[], object], Callable[[Any], object] | None]] = {
        "predict": (lambda: model.predict(data), lambda peer: peer.predict(data)),
        "predict_mean": (
            lambda: model.predict_mean(data),
            lambda peer: peer.get_prediction(data).conf_int(),
        ),
        "predict_count": (lambda: model.predict_count(data), None),
        "quantile residuals": (lambda: ig.residuals(model, kind="quantile"), None),
        "deviance residuals": (lambda: ig.residuals(model, kind="deviance"), None),
        "all profile intervals": (lambda: model.conf_int(method="profile"), None),
        "with_counts": (lambda: model.with_counts(data.y).bse, None),
    }
    for task, (ours, theirs) in tasks.items():
        other = f"{best_time(partial(theirs, peer), 0.1):.1f}" if peer and theirs else ""
        print(f"| {task} | {family} | {rows:,} | {best_time(ours, 0.1):.1f} | {other} |")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    beside_statsmodels()
    growth()
    table("Task", "Family", "Rows", "Time (ms)", "statsmodels (ms)")
    for name in ("poisson", "zinb"):
        for size in (1000, 100_000):
            after_fitting(name, size)
