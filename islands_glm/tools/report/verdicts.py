"""Does a model allow the spread and the zeros that were seen? 1 is too much, -1 too little."""

import numpy as np

from islands_glm.analysis.checks import check_dispersion, check_zeros
from islands_glm.fitting.result import Fit

# With more rows than this chance hardly matters and simulating is slow, so size alone decides.
MOST_ROWS_SIMULATED = 50_000
NOTABLE_SHARE = 0.05
# With many rows any departure is significant, so a dispersion must also lie outside these.
LOW_DISPERSION, HIGH_DISPERSION = 0.8, 1.2
# Widening Poisson's intervals costs so little that a dispersion this high needs no test.
PLAINLY_HIGH_DISPERSION = 1.5
SIDES = {"overdispersed": 1, "too many": 1, "underdispersed": -1, "too few": -1}


def judge_spread(model: Fit) -> int:
    """The side on which the dispersion strays from 1, if it does."""
    if model.nobs > MOST_ROWS_SIMULATED:
        return _by_size(model.dispersion * model.nobs, model.nobs)
    return SIDES.get(check_dispersion(model).verdict, 0)


def strays(model: Fit) -> int:
    """The same, but only for a departure that is large enough to act on."""
    if model.family == "poisson" and model.dispersion > PLAINLY_HIGH_DISPERSION:
        return 1
    return 0 if LOW_DISPERSION < model.dispersion < HIGH_DISPERSION else judge_spread(model)


def judge_zeros(model: Fit) -> tuple[int, int, float]:
    """The side on which the zeros stray, with the numbers seen and expected."""
    seen, expected = int(np.sum(model.y == 0)), float(model.distribution().pmf(0).sum())
    if model.nobs > MOST_ROWS_SIMULATED:
        return _by_size(seen, expected), seen, expected
    return SIDES.get(check_zeros(model).verdict, 0), seen, expected


def _by_size(seen: float, expected: float) -> int:
    notable = abs(seen - expected) > max(NOTABLE_SHARE * expected, 3 * np.sqrt(expected + 1))
    return int(np.sign(seen - expected)) if notable else 0
