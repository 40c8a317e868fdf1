"""How often does the report point to an adequate model, on data simulated from each family?

Usage: python benchmarks/report_choice.py [SAMPLES_FOR_EACH_ROW]

A model is adequate if it predicts 5,000 new animals almost as well as the true family fitted to
the same sample, losing at most 0.02 in mean log-probability (2% in the probability of a count).
Quasi-Poisson has no probabilities, so it is adequate only for the underdispersed counts, where
nothing else is. The peer takes the lowest AIC among the same fits.
"""

import sys

import numpy as np
import pandas as pd

import islands_glm as ig
from islands_glm.tools.report.choice import choose
from islands_glm.tools.report.study import prepare

HUNTS, HORMONE = "number_of_predation_events", "hormone_level_change"
FORMULA = f"{HUNTS} ~ {HORMONE} + sex"
SIZES, NEW_ANIMALS, TOLERANCE = (100, 400), 5000, 0.02
SETTINGS: dict[str, dict] = {
    "poisson": {},
    "quasipoisson": {},
    "negbin": {"alpha": 0.5},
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
    if family == "quasipoisson":
        # Binomial counts with the same means and about half of Poisson's variance.
        truth = ig.TRUTH
        male = island["sex"] == "male"
        mean = np.exp(truth.intercept + truth.slope * island[HORMONE] + truth.male * male)
        trials = np.ceil(2 * mean).astype(int)
        island[HUNTS] = rng.binomial(trials, mean / trials)
    return island


def trial(family: str, n: int, rng: np.random.Generator) -> dict[str, bool]:
    """Judge the report's choice, and the peer's, on one sample."""
    choice = choose(prepare(simulate(family, n, rng), FORMULA))
    fits, new = choice.candidates, simulate(family, NEW_ANIMALS, rng)

    def adequate(name: str) -> bool:
        if name == family or "quasipoisson" in (name, family):
            return name == family
        true_fit = fits.get(family) or fits["poisson"].refit(family=family)
        if name.startswith("truncated") and (new[HUNTS] == 0).any():
            return False
        return ig.log_score(fits[name], new) >= ig.log_score(true_fit, new) - TOLERANCE

    lower, upper = choice.model.conf_int().loc[HORMONE]
    return {
        "Adequate": adequate(choice.model.family),
        "The true family itself": choice.model.family == family,
        "Interval holds the true slope": lower <= ig.TRUTH.slope <= upper,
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


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
