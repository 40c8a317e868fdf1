"""P-values by simulation: draw samples from a fit, refit each, and see where the data stand."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from weakref import WeakKeyDictionary

import numpy as np
from scipy import stats

from ..families import Distribution
from ..fitting.many import refit_many
from ..fitting.result import Fit

Statistic = Callable[[Distribution, np.ndarray], np.ndarray]

SIMULATED_COUNTS = 400_000
FEWEST_SAMPLES, ENOUGH_TO_RANK, MOST_SAMPLES = 8, 199, 499
# A refit may stop this far short of its best log-likelihood.
REFIT_TOLERANCE = 0.005
# Statistics that differ by less than this are tied.
TIE = 1e-6
# Given the same seed, both checks draw the same samples. So each fit's latest refits are kept.
_latest_refits: WeakKeyDictionary[Fit, tuple[bytes, np.ndarray]] = WeakKeyDictionary()


def own_stream(seed: int | np.random.Generator | None) -> np.random.Generator:
    """Random numbers unrelated to those of data that were simulated with the same seed."""
    return np.random.default_rng(seed).spawn(1)[0]


def simulated_p_value(
    fit: Fit, statistic: Statistic, rng: np.random.Generator, *, grain: float = 0.0
) -> tuple[float, bool, float]:
    """Two-sided p-value of a statistic, among samples simulated from the fit and refitted.

    Also says whether the statistic is on the high side of those samples, and gives their mean.
    `grain` is the smallest step by which the statistic can move when one count changes.
    """
    observed = statistic(fit.fitted, fit.sample.y)
    most = ENOUGH_TO_RANK if fit.group else MOST_SAMPLES
    samples = int(np.clip(SIMULATED_COUNTS // fit.nobs, FEWEST_SAMPLES, most))
    if fit.group:  # Each sample has new groups, whose shifts are estimated afresh.
        counts = fit.simulate(samples, rng).astype(float)
        refits = zip(counts, _refit(fit, counts), strict=True)
        each = [replace(fit.objective, y=y).predictors(coefficients) for y, coefficients in refits]
        predictors = {part: np.array([one[part] for one in each]) for part in each[0]}
    else:
        counts = fit.fitted.sample(rng, (samples, fit.nobs)).astype(float)
        predictors = fit.sample.rows.predictors(_refit(fit, counts))
    simulated = statistic(fit.objective.family.distribution(predictors), counts)

    spread = np.sqrt(simulated.var(ddof=1) * (1 + 1 / samples) + grain**2 / 4)
    by_t = stats.t.sf(abs(observed - simulated.mean()) / max(spread, TIE), samples - 1)
    high = bool(observed > np.median(simulated))
    if samples < ENOUGH_TO_RANK:
        # With this many rows the statistic is close to normal, and a few samples suffice.
        return float(2 * by_t), high, simulated.mean()
    as_extreme = min(np.sum(simulated >= observed - TIE), np.sum(simulated <= observed + TIE))
    by_rank = (as_extreme + 1) / (samples + 1)
    return (
        float(min(1, 2 * (by_rank if as_extreme else min(by_rank, by_t)))),
        high,
        simulated.mean(),
    )


def _refit(fit: Fit, counts: np.ndarray) -> np.ndarray:
    """Return the coefficients for each sample of counts."""
    samples = sha256(counts.tobytes()).digest()
    if fit not in _latest_refits or _latest_refits[fit][0] != samples:
        _latest_refits[fit] = samples, refit_many(fit, counts, REFIT_TOLERANCE)[0]
    return _latest_refits[fit][1]
