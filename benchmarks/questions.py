"""Time random intercepts beside R, and contrasts, term tests and frequency tables.

python benchmarks/questions.py needs Rscript with lme4 and glmmTMB. Times are milliseconds of
processor time on one thread.
"""

import subprocess
import tempfile
import tracemalloc
from pathlib import Path

from fitting import best_time, table  # first, because it sets the number of threads

# isort: split
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

import islands_glm as ig

MIXED = "y ~ x + w + (1 | site)"
R_SCRIPT = """
suppressMessages({library(lme4); library(glmmTMB)})
a <- commandArgs(TRUE); d <- read.csv(a[1]); f <- as.formula(a[2]); negbin <- a[3] == "negbin"
best <- function(call) 1000 * min(replicate(2, sum(system.time(suppressWarnings(call()))[1:2])))
tmb <- best(function() vcov(glmmTMB(f, d, if (negbin) nbinom2 else poisson)))
# glmer.nb refits many times over, and is always the slower.
cat(min(tmb, if (!negbin) best(function() vcov(glmer(f, d, poisson)))))
"""


def simulate(family: str, rows: int, size: int = 10) -> pd.DataFrame:
    """Return groups of `size` rows, whose shifts have a standard deviation of 0.7."""
    rng, site = np.random.default_rng(2), np.arange(rows) // size
    x, w = rng.normal(size=(2, rows))
    mu = np.exp(1 + 0.4 * x - 0.2 * w + rng.normal(0, 0.7, site[-1] + 1)[site])
    y = rng.poisson(mu * (rng.gamma(2, 0.5, rows) if family == "negbin" else 1))
    return pd.DataFrame(
        {"y": y, "x": x, "w": w, "site": site, "g": rng.choice(list("abcde"), rows)}
    )


def in_r(data: pd.DataFrame, family: str) -> float:
    """Return the time of the faster of glmer and glmmTMB."""
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(file := Path(folder, "data.csv"), index=False)
        return float(subprocess.check_output(["Rscript", "-e", R_SCRIPT, file, MIXED, family]))


def random_intercepts() -> None:
    """Print the times beside R's, and then as the rows grow."""
    table("Family", "Rows", "Rows a group", "ig.fit (ms)", "R (ms)", "Times faster")
    for family in ("poisson", "negbin"):
        for rows, size in ((1000, 10), (1000, 2), (20_000, 10), (20_000, 2), (20_000, 500)):
            data = simulate(family, rows, size)
            ours, theirs = best_time(lambda: ig.fit(MIXED, data, family).bse), in_r(data, family)  # noqa: B023
            times = f"{ours:.0f} | {theirs:.0f} | {theirs / ours:.1f}"
            print(f"| {family} | {rows:,} | {size} | {times} |")
    table("Family", "Rows", "Time (ms)", "Peak memory (MB)")
    for family in ("poisson", "negbin"):
        for rows in (100_000, 1_000_000):
            data = simulate(family, rows)
            tracemalloc.start()
            taken = best_time(lambda: ig.fit(MIXED, data, family))  # noqa: B023
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            print(f"| {family} | {rows:,} | {taken:.0f} | {peak:.0f} |")
            tracemalloc.stop()


def questions(rows: int) -> None:
    """Print each question's time, beside the same answer worked out with statsmodels."""
    data, poisson = simulate("poisson", rows), sm.families.Poisson()
    model, peer = ig.fit("y ~ x * g", data), smf.glm("y ~ x * g", data, family=poisson).fit()
    counted = data.groupby(["y", "g"]).size().rename("n").reset_index()
    tasks = {
        "contrast, 10 pairs": (
            lambda: ig.contrast(model, "g"),
            lambda: [
                peer.get_prediction(data.assign(g=g), which="mean", average=True).se
                for g in "abcde"
            ],
        ),
        "term_tests, 3 terms": (
            lambda: ig.term_tests(model),
            lambda: [
                smf.glm(f, data, family=poisson).fit() for f in ("y ~ x", "y ~ g", "y ~ x + g")
            ],
        ),
        "frequency=": (
            lambda: ig.fit("y ~ g", counted, frequency="n").bse,
            lambda: smf.glm("y ~ g", counted, family=poisson, freq_weights=counted.n).fit().bse,
        ),
    }
    for task, calls in tasks.items():
        ours, theirs = map(best_time, calls)
        print(f"| {task} | {rows:,} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    table("Task", "Rows", "Time (ms)", "statsmodels (ms)", "Times faster")
    for size in (100, 100_000):
        questions(size)
    random_intercepts()
