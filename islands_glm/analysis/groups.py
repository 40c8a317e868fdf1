"""The fitted rows' distributions, allowing for the doubt in a mixed model's estimated shifts.

The most likely shifts are tuned to the counts, so the counts would look too close to them. Shifts
drawn from their whole plausible range behave like the true ones. Other models have no shifts.
"""

import numpy as np

from ..families import Distribution
from ..fitting.result import Fit
from ..fitting.target import predictors_of, shifts_of

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(5)


def with_drawn_shifts(fit: Fit, rng: np.random.Generator) -> Distribution:
    """The distribution of each row, with one random draw of its group's shift."""
    groups = fit.sample.groups
    return _shifted(fit, rng.standard_normal(len(groups.labels))) if groups else fit.fitted


def plausible_distributions(fit: Fit) -> list[tuple[float, Distribution]]:
    """Distributions across the range of the shifts, with the weights that average over it."""
    if not fit.group:
        return [(1.0, fit.fitted)]
    return [(w, _shifted(fit, z)) for w, z in zip(WEIGHTS / WEIGHTS.sum(), NODES, strict=True)]


def _shifted(fit: Fit, errors: np.ndarray | float) -> Distribution:
    assert fit.sample.groups
    (z, spread, sigma), predictors = shifts_of(fit), predictors_of(fit, fit.sample.rows)
    shifts = sigma * (z + spread * errors)
    predictors["count"] = predictors["count"] + shifts[fit.sample.groups.codes]
    return fit.objective.family.distribution(predictors)
