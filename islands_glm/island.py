"""The island: one true count model, with a setting for each trouble that fieldwork brings."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtr

from .families import Hurdle, NegativeBinomial, Poisson, ZeroInflated

HORMONE_SD = 80.0
MASS_MEAN, MASS_SD = 12.0, 2.0
LARGEST_MEAN = 1e12


class Truth(NamedTuple):
    """The island's coefficients: log(mean) = intercept + slope * hormone + male * is_male."""

    intercept: float
    slope: float
    male: float

    @property
    def params(self) -> pd.Series:
        """The same three numbers, under the names that a fitted model gives them."""
        return pd.Series(list(self), index=["Intercept", "hormone_level_change", "sex[T.male]"])


TRUTH = Truth(intercept=1.2, slope=0.009, male=0.3)


def simulate_island(
    n: int = 100,
    *,
    seed: int | np.random.Generator | None = None,
    intercept: float = TRUTH.intercept,
    slope: float = TRUTH.slope,
    male: float = TRUTH.male,
    interaction: float = 0.0,
    bend: float = 0.0,
    mass_slope: float | None = None,
    confounding: float = 0.0,
    hours: float | None = None,
    hours_spread: float = 0.0,
    hours_bias: float = 0.0,
    alpha: float = 0.0,
    never_hunt: float = 0.0,
    hurdle: float | None = None,
    zero_slope: float = 0.0,
    zero_male: float = 0.0,
    unseen_zeros: bool = False,
    families: int | None = None,
    family_spread: float = 0.5,
    family_likeness: float = 0.9,
) -> pd.DataFrame:
    """Simulate a field season on the island.

    With the defaults, ``number_of_predation_events ~ hormone_level_change + sex`` is exactly the
    true Poisson model, and its coefficients are `TRUTH`. The same seed gives the same animals
    whichever troubles are on (only `confounding` changes their sex).

    Parameters
    ----------
    n : int
        The number of animals.
    seed : int or numpy.random.Generator, optional
        Makes the sample repeatable.
    intercept, slope, male : float
        The true coefficients, on the log scale.
    interaction : float
        How much steeper the males' slope is than the females'.
    bend : float
        The coefficient of (hormone / 100)². Below 0, the curve levels off and then falls.
    mass_slope : float, optional
        Adds ``body_mass`` (mean 12 kg, spread 2). It is the coefficient of (body_mass − 12).
    confounding : float
        Ties sex to hormone: the rise in the log-odds of being male for 80 units of hormone.
    hours, hours_spread, hours_bias : float
        Any of these adds ``hours_watched``; the coefficients then give the rate in one hour.
        `hours` is the typical watch (1 if not given), `hours_spread` the standard deviation of
        its log, and `hours_bias` the change in its log for 80 units of hormone. A bias below
        −0.72 reverses the apparent effect of hormone.
    alpha : float
        Unmeasured, gamma-distributed differences between animals: variance = mu + alpha mu².
    never_hunt : float
        Zero inflation: the chance that an animal never hunts.
    hurdle : float, optional
        A hurdle: the chance that an animal hunts at all. If it does, it hunts at least once.
    zero_slope, zero_male : float
        The effects of hormone and of being male on the log-odds of `never_hunt` or `hurdle`,
        which are then the chances for a female with no change in hormone.
    unseen_zeros : bool
        Leave out the animals that were never seen to hunt, so that fewer than `n` rows remain.
    families : int, optional
        Adds ``family``, dividing the animals among this many families of equal size.
    family_spread : float
        The standard deviation of the families' log rates. The mean over families is unchanged.
    family_likeness : float
        From 0 to 1: how alike relatives are in hormone.

    Returns
    -------
    pandas.DataFrame
        A row for each animal: ``hormone_level_change``, ``sex``, any columns that the
        settings add, and ``number_of_predation_events``.
    """
    _check_settings(locals())
    rng = np.random.default_rng(seed)
    # Every animal gets all six draws, used or not, so that no setting disturbs another's.
    hormone_draw, sex_draw, mass_draw, hours_draw, kin_draw, luck = rng.standard_normal((n, 6)).T

    hormone = np.round(HORMONE_SD * hormone_draw, 1)
    is_male = ndtr(sex_draw) < expit(confounding * hormone_draw)
    animals = {"hormone_level_change": hormone, "sex": np.where(is_male, "male", "female")}
    log_mean = intercept + slope * hormone + bend * (hormone / 100) ** 2
    log_mean += is_male * (male + interaction * hormone)

    if mass_slope is not None:
        animals["body_mass"] = np.round(MASS_MEAN + MASS_SD * mass_draw, 1)
        log_mean += mass_slope * (animals["body_mass"] - MASS_MEAN)
    if hours is not None or hours_spread or hours_bias:
        relative = np.exp(hours_spread * hours_draw + hours_bias * hormone_draw)
        animals["hours_watched"] = (hours or 1.0) * np.maximum(np.round(relative, 2), 0.01)
        log_mean += np.log(animals["hours_watched"])
    if families is not None:
        kinship = family_likeness * hormone_draw + np.sqrt(1 - family_likeness**2) * kin_draw
        family = kinship.argsort().argsort() * families // n
        animals["family"] = np.char.mod(f"F%0{len(str(families))}d", family + 1)
        log_mean += rng.normal(-(family_spread**2) / 2, family_spread, families)[family]
    if log_mean.max() > np.log(LARGEST_MEAN):
        raise ValueError(
            f"These settings give a mean count above {LARGEST_MEAN:.0e}. The coefficients are on "
            f"the log scale and hormone runs to about ±200, so a usual slope is {TRUTH.slope}."
        )

    base = NegativeBinomial(np.exp(log_mean), alpha) if alpha else Poisson(np.exp(log_mean))
    zero_shift = zero_slope * hormone + zero_male * is_male
    if hurdle is not None:
        counts = Hurdle(base, expit(logit(hurdle) + zero_shift)).ppf(ndtr(luck))
    elif never_hunt:
        counts = ZeroInflated(base, expit(logit(never_hunt) + zero_shift)).ppf(ndtr(luck))
    else:
        counts = base.ppf(ndtr(luck))
    table = pd.DataFrame({**animals, "number_of_predation_events": counts.astype(np.int64)})
    return table[counts > 0] if unseen_zeros else table


def _check_settings(settings: dict) -> None:
    given = {name: value for name, value in settings.items() if value is not None}

    def require(names: str, holds: Callable[[Any], bool], wanted: str) -> None:
        for name in names.split():
            if name in given and not holds(given[name]):
                raise ValueError(f"{name} must be {wanted}, not {given[name]!r}.")

    numbers = " ".join(name for name in given if name not in ("seed", "unseen_zeros"))
    require(numbers, lambda v: isinstance(v, Real) and math.isfinite(v), "a finite number")
    require("n families", lambda v: v >= 1 and isinstance(v, Integral), "an integer, 1 or more")
    require("families", lambda v: v <= given["n"], "at most the number of animals")
    require("hours", lambda v: v > 0, "above 0")
    require("alpha hours_spread family_spread", lambda v: v >= 0, "0 or more")
    require("never_hunt hurdle family_likeness", lambda v: 0 <= v <= 1, "between 0 and 1")
    if "hurdle" in given:
        require("never_hunt", lambda v: v == 0, "0 when a hurdle accounts for the zeros")
    elif not given["never_hunt"]:
        require("zero_slope zero_male", lambda v: v == 0, "0 unless never_hunt or hurdle is set")
