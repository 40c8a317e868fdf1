"""Power by simulation: run the planned study many times and count the discoveries."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from .. import inputs
from ..fitting.reading import read_sample
from ..fitting.result import Fit
from ..fitting.specification import Specification, callers_names, find_family
from ..island import simulate_island
from ..messages import Explained
from .detection import p_value


@dataclass(frozen=True, repr=False)
class Power(Explained):
    """The result of `power`. A study whose fit failed counts as one that found nothing."""

    n: int
    term: str
    family: str
    significance: float
    simulations: int
    detected: int
    failed: int
    first_failure: str

    @property
    def power(self) -> float:
        """The share of studies that detected the effect."""
        return self.detected / self.simulations

    @property
    def error(self) -> float:
        """The Monte Carlo standard error of `power`."""
        return float(np.sqrt(self.power * (1 - self.power) / self.simulations))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the power that endless simulations would give."""
        low, high = stats.binomtest(self.detected, self.simulations).proportion_ci(method="wilson")
        return float(low), float(high)

    def __str__(self) -> str:
        low, high = self.interval
        text = (
            f"Power {self.power:.0%} (Monte Carlo 95% interval {low:.0%} to {high:.0%}). With "
            f"n = {self.n:,}, the {self.family} model found {self.term} at p < "
            f"{self.significance:g} in {self.detected:,} of {self.simulations:,} simulated studies."
        )
        if self.failed:
            text += (
                f" {self.failed:,} of the studies gave no p-value, and count as finding nothing. "
                f"The first: {self.first_failure}"
            )
        return text


def power(
    n: int = 100,
    *,
    simulate: Callable[..., pd.DataFrame] = simulate_island,
    formula: str = "number_of_predation_events ~ hormone_level_change + sex",
    term: str = "hormone_level_change",
    family: str | None = None,
    zero: str | None = None,
    exposure: str | None = None,
    cluster: str | None = None,
    robust: bool = False,
    significance: float = 0.05,
    simulations: int = 400,
    seed: int | np.random.Generator | None = 0,
    **settings: Any,
) -> Power:
    """Estimate the chance that a study will detect an effect.

    Parameters
    ----------
    n : int
        The sample size.
    simulate : callable
        ``simulate(n, seed=rng, **settings)`` returns one study's data, drawing its random numbers
        from the Generator `rng`. The default is the island.
    formula, family, zero, exposure, cluster, robust
        The planned analysis, as for `fit`. On the island, the family, exposure and cluster
        follow the settings unless you give them. Elsewhere the family defaults to Poisson.
    term : str
        The coefficient to test, named as in ``params``. The test is two-sided: by likelihood
        ratio, or by Wald's method with robust errors.
    significance : float
        The p-value below which the effect counts as detected.
    simulations : int
        How many studies to run. 400 give a standard error of at most 2.5 percentage points.
    seed : int or numpy.random.Generator, optional
    **settings
        Passed to `simulate`. On the island, `slope` is the effect, `hours` the effort and
        `alpha` the overdispersion.

    Returns
    -------
    Power
        Prints in words; holds ``power``, ``error``, ``interval`` and ``failed``.

    Examples
    --------
    >>> power(40, slope=0.02, hours=2, alpha=0.5, simulations=20).power
    1.0
    """
    if not isinstance(simulations, Integral) or simulations < 1:
        raise ValueError(f"simulations must be an integer, 1 or more, not {simulations!r}.")
    inputs.check_level(significance, "significance")
    on_island = simulate is simulate_island
    family = family or (_island_family(settings) if on_island else "poisson")

    detected, failures, scope = 0, [], callers_names()
    for rng in np.random.default_rng(seed).spawn(simulations):
        data = simulate(n, seed=rng, **settings)
        if on_island:
            exposure = exposure or ("hours_watched" if "hours_watched" in data else None)
            cluster = cluster or (
                "family" if "family" in data and not robust and "|" not in formula else None
            )
        try:
            plan = Specification(formula, find_family(family), zero, exposure, robust, cluster)
            found = p_value(Fit(plan, read_sample(plan, data, scope)), term)
        except ValueError as error:  # A small study can lack a level, and with it the term.
            failures.append(str(error))
        else:
            detected += bool(found < significance)
    if len(failures) == simulations:
        raise ValueError(f"None of the simulated studies could be analysed. {failures[0]}")
    first = failures[0] if failures else ""
    return Power(n, term, family, significance, simulations, detected, len(failures), first)


def _island_family(settings: dict[str, Any]) -> str:
    base = "negbin" if settings.get("alpha") else "poisson"
    if settings.get("unseen_zeros"):
        return f"truncated_{base}"
    if settings.get("hurdle") is not None:
        return f"hurdle_{base}"
    if settings.get("never_hunt"):
        return "zinb" if base == "negbin" else "zip"
    return base
