"""How often does the report point to an adequate model, on data simulated from each family?

Usage: python benchmarks/report_choice.py [SAMPLES_FOR_EACH_ROW]
       python benchmarks/report_choice.py series [SEATBELTS_CSV]

A model is adequate if it predicts 5,000 new animals almost as well as the true family fitted to
the same sample, losing at most 0.02 in mean log-probability (2% in the probability of a count).
Quasi-Poisson has no probabilities, so it is adequate only for the underdispersed counts, where
nothing else is. The peer takes the lowest AIC among the same fits.

`series` measures the check for autocorrelation: its false alarms, and how often a false date of
change is significant. The file is R's Seatbelts, with columns killed, law, t and month.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from scipy import signal

import islands_glm as ig
from islands_glm.tools.report.choice import Choice
from islands_glm.tools.report.series import find_series
from islands_glm.tools.report.study import prepare

HUNTS, HORMONE = "number_of_predation_events", "hormone_level_change"
FORMULA = f"{HUNTS} ~ {HORMONE} + sex"
SIZES, NEW_ANIMALS, TOLERANCE = (100, 400), 5000, 0.02
SETTINGS: dict[str, dict] = {
    "poisson": {},
    "quasipoisson": {},
    "negbin": {"alpha": 0.5},
    "negbin1": {},
    "truncated_poisson": {"unseen_zeros": True, "intercept": 0.3},
    "truncated_negbin": {"unseen_zeros": True, "alpha": 0.5},
    "zip": {"never_hunt": 0.3, "zero_slope": -0.005},
    "zinb": {"never_hunt": 0.3, "zero_slope": -0.005, "alpha": 0.5},
    "hurdle_poisson": {"hurdle": 0.6, "zero_slope": 0.005},
    "hurdle_negbin": {"hurdle": 0.6, "zero_slope": 0.005, "alpha": 0.5},
}


def simulate(family: str, n: int, rng: np.random.Generator) -> pd.DataFrame:
    """An island of n recorded animals whose counts follow a family."""
    island = ig.simulate_island(3 * n, seed=rng, **SETTINGS[family]).head(n)
    truth, male = ig.TRUTH, island["sex"] == "male"
    mean = np.exp(truth.intercept + truth.slope * island[HORMONE] + truth.male * male)
    if family == "negbin1":  # the same means, and three times Poisson's variance
        island[HUNTS] = rng.negative_binomial(mean / 2, 1 / 3)
    if family == "quasipoisson":  # the same means, and about half of Poisson's variance
        trials = np.ceil(2 * mean).astype(int)
        island[HUNTS] = rng.binomial(trials, mean / trials)
    return island


def trial(family: str, n: int, rng: np.random.Generator) -> dict[str, bool]:
    """Judge the report's choice, and the peer's, on one sample."""
    choice = Choice(prepare(simulate(family, n, rng), FORMULA))
    fits, new = choice.candidates, simulate(family, NEW_ANIMALS, rng)

    def adequate(name: str) -> bool:
        if name == family or "quasipoisson" in (name, family):
            return name == family
        true_fit = fits.get(family) or fits["poisson"].refit(family=family)
        if name.startswith("truncated") and (new[HUNTS] == 0).any():
            return False
        return ig.log_score(fits[name], new) >= ig.log_score(true_fit, new) - TOLERANCE

    lower, upper = choice.model.conf_int().reindex([HORMONE]).iloc[0]
    return {
        "Adequate": adequate(choice.model.family),
        "The true family itself": choice.model.family == family,
        "Interval holds the true slope": lower <= ig.TRUTH.slope <= upper,
        "Mean doubted": bool(choice.added or choice.missing or choice.wild),
        "Lowest AIC: adequate": adequate(str(ig.compare(**fits).best)),
    }


def main(samples: int = 20) -> None:
    """Print each family's shares at each sample size."""
    results = pd.concat(
        {
            (family, n): pd.DataFrame(
                trial(family, n, np.random.default_rng([place, n, sample]))
                for sample in range(samples)
            )
            for place, family in enumerate(SETTINGS)
            for n in SIZES
        }
    )
    print("| Data from |", " | ".join(results.columns), "|")
    print("|---|" + "---:|" * len(results.columns))
    for name, rows in [*results.groupby(level=0, sort=False), ("All", results)]:
        shares = rows.groupby(level=1).mean()
        cells = (" / ".join(f"{share:.0%}" for share in shares[column]) for column in shares)
        print(f"| {name} |", " | ".join(cells), "|")
    print(
        f"\nEach cell: {SIZES[0]} rows / {SIZES[1]} rows, from {samples} samples a family and size."
    )
    print(f"Adequate in {results['Adequate'].mean():.1%} of all {len(results):,} samples.")


def false_alarms(samples: int = 100) -> None:
    """Print how often independent rows are taken for a series, however they were sorted."""
    orders = [[], [HORMONE], ["sex", HORMONE], [HUNTS], ["sex", HUNTS]]
    for family, order in product(["poisson", "negbin"], orders):
        alarms = 0
        for sample in range(samples):
            island = simulate(family, SIZES[sample % 2], np.random.default_rng(sample))
            study = prepare(island.sort_values(order, kind="stable"), FORMULA)
            alarms += find_series(study, study.fit(FORMULA)) is not None
        print(f"{family}, sorted by {order}: {alarms} of {samples}")


def drifting(correlation: float, rng: np.random.Generator, months: int = 170) -> pd.DataFrame:
    """Monthly counts whose log mean wanders, with no change at any date."""
    shocks = rng.normal(0, 0.15 * np.sqrt(1 - correlation**2), 2 * months)
    drift = signal.lfilter([1], [1, -correlation], shocks)[months:]
    return pd.DataFrame({"t": np.arange(months), "killed": rng.poisson(120 * np.exp(drift))})


def false_dates(name: str, tables: list[pd.DataFrame], formula: str) -> None:
    """Print how often `after` is significant: by the report, and taking rows as independent."""
    reports = [ig.report(table, formula, interest="after") for table in tables]
    ours = sum(report.effects["p_value"].iloc[0] < 0.05 for report in reports)
    naive = sum(report.candidates["negbin"].pvalues["after"] < 0.05 for report in reports)
    print(f"{name}: {ours} of {len(tables)} false dates, against {naive} for independent rows")


def series(seatbelts: str | None = None) -> None:
    """Print the figures for the check of time order."""
    rng = np.random.default_rng(0)
    if seatbelts:
        before = pd.read_csv(seatbelts).query("law == 0")
        tables = [before.assign(after=(before["t"] > t).astype(int)) for t in range(24, 145, 4)]
        false_dates("Seatbelts", tables, "killed ~ after + t + C(month)")
    for correlation in (0, 0.4, 0.8):
        tables = [drifting(correlation, rng) for _ in range(100)]
        tables = [table.assign(after=table["t"] > rng.integers(24, 145)) for table in tables]
        false_dates(f"Drift with correlation {correlation}", tables, "killed ~ after + t")
    false_alarms()


if __name__ == "__main__":
    if sys.argv[1:2] == ["series"]:
        series(*sys.argv[2:])
    else:
        main(*map(int, sys.argv[1:]))
