"""How uncertain a prediction is: the delta method, and the bands that are built on it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .. import inputs
from ..families import NegativeBinomial, Truncated
from ..families.family import ByPart
from ..precision import SMALLEST, TINY
from .edges import FAR
from .linear import movement
from .objective import Rows
from .prediction import distribution
from .profile import Profile
from .target import STAND_IN, Target, predictors_of

if TYPE_CHECKING:
    from .result import Fit

# Each distinct row at an edge costs some tens of refits.
MOST_PROFILES = 5
# The step of the numerical derivatives, on the scale of the linear predictors.
NUDGE = 1e-4
# A mean whose log has a smaller slope than this in some predictor does not depend on it.
NO_SLOPE = 1e-5


def mean_and_slopes(fit: "Fit", target: Target) -> tuple[np.ndarray, ByPart]:
    """Return each row's mean count, and the slope of its log in each linear predictor."""
    slopes = log_slopes(
        fit, target.rows, lambda predictors: target.family.distribution(predictors).mean()
    )
    return distribution(fit, target).mean(), slopes


def log_slopes(fit: "Fit", rows: Rows, quantity: Callable[[ByPart], np.ndarray]) -> ByPart:
    """Return the slope of each row's log(quantity) in each of its linear predictors."""
    predictors = {
        p: np.clip(v, -2 * STAND_IN, 2 * STAND_IN) for p, v in predictors_of(fit, rows).items()
    }
    slopes = {}
    for part, predictor in predictors.items():
        up, down = (quantity(predictors | {part: predictor + h}) for h in (NUDGE, -NUDGE))
        slopes[part] = np.log((up + SMALLEST) / (down + SMALLEST)) / (2 * NUDGE)
    return slopes


def gradient(rows: Rows, slopes: ByPart) -> np.ndarray:
    """Pass each row's slopes in its predictors on to the coefficients."""
    return np.hstack([slopes[part][:, None] * X for part, X in rows.matrices.items()])


def delta_method(fit: "Fit", gradients: np.ndarray) -> np.ndarray:
    """Return the standard errors of quantities that have these slopes in the coefficients."""
    errors = np.linalg.norm(gradients @ fit.covariance.root, axis=1)
    return np.where(movement(gradients, fit.covariance.unmeasured).any(axis=1), np.nan, errors)


def rows_at_edge(fit: "Fit", rows: Rows, slopes: ByPart) -> ByPart:
    """Flag, for each part, the rows whose mean rests on a coefficient that has run to an edge."""
    flags = {}
    for part in fit.sample.designs:
        # A rate of 0 leaves a truncated mean at 1, where it has no slope but could still be higher.
        is_floor = part == "count" and fit.objective.family.lowest_counted > 0
        moves = np.nan_to_num(movement(rows.matrices[part], fit.peak.null_space[part]))
        flags[part] = moves.any(axis=1) & ((abs(slopes[part]) > NO_SLOPE) | is_floor)
    return flags


def confidence_band(fit: "Fit", target: Target, level: float) -> pd.DataFrame:
    """Return each row's mean count with its confidence limits."""
    (rows, index, family, doubt), critical = target, fit.covariance.critical(level)
    mean, slopes = mean_and_slopes(fit, target)
    error = np.sqrt(delta_method(fit, gradient(rows, slopes)) ** 2 + doubt)
    # A truncated mean cannot be below 1, so its band is built on the excess over 1.
    excess = np.maximum(mean - family.lowest, 0)
    with np.errstate(over="ignore"):
        stretch = mean / np.maximum(excess, family.lowest * NO_SLOPE**2 + SMALLEST)
        widening = np.exp(np.outer(error * stretch, [-critical, critical]))
        band = family.lowest + excess[:, None] * widening

    at_edge = rows_at_edge(fit, rows, slopes)
    edges_met = np.sum(list(at_edge.values()), axis=0)
    band[edges_met > 0] = np.nan
    for part in () if fit.robust else at_edge:
        if (chosen := at_edge[part] & (edges_met == 1)).any():
            band[chosen] = _profile_band(fit, target, chosen, part, critical)
            if fit.zero is not None:  # The other part adds its ordinary error.
                band[chosen] *= np.minimum(widening[chosen], 1 / TINY)
    band[(edges_met > 0) & (excess < np.exp(-FAR)), 0] = family.lowest
    return pd.DataFrame({"mean": mean, "lower": band[:, 0], "upper": band[:, 1]}, index)


def _profile_band(
    fit: "Fit", target: Target, chosen: np.ndarray, part: str, critical: float
) -> np.ndarray:
    """Return the means at the profile limits of one part's predictor, for the chosen rows."""
    rows = target.rows
    patterns, pattern_of = np.unique(rows.matrices[part][chosen], axis=0, return_inverse=True)
    if len(patterns) > MOST_PROFILES:
        return np.full((chosen.sum(), 2), np.nan)
    ends = np.empty((len(patterns), 2))
    for i, weights in enumerate(patterns):
        profile = Profile(fit.objective, fit.peak, part, weights)
        ends[i] = [profile.limit(side, critical * np.sqrt(fit.scale)) for side in (-1, 1)]
    predictors = {name: values[chosen] for name, values in predictors_of(fit, rows).items()}
    predictors[part] = ends[pattern_of.ravel()].T + rows.offsets[part][chosen]
    means = np.sort(target.family.distribution(predictors).mean().T, axis=1)
    return np.where(means > 1 / TINY, np.inf, means * (means > TINY**3))


def prediction_band(fit: "Fit", target: Target, level: float) -> pd.DataFrame:
    """Return each row's mean count, and the limits within which one new count should fall."""
    rows, index, family, _ = target
    family.require_probabilities("counts to predict")
    inputs.check_level(level)

    def count_part_mean(predictors: ByPart) -> np.ndarray:
        base = family.base(predictors)
        return (Truncated(base) if family.lowest_counted else base).mean()

    slopes = log_slopes(fit, rows, count_part_mean)
    doubt = np.fmin(delta_method(fit, gradient(rows, slopes)) ** 2 + target.doubt, 1)
    doubt[rows_at_edge(fit, rows, slopes)["count"]] = 0
    # An uncertain rate acts like differences between individuals: it adds to their alpha.
    predictors = predictors_of(fit, rows)
    base = family.base(predictors)
    alpha = np.maximum((base.variance() - base.mu) / base.mu**2, 0)
    widened = family.with_zeros(NegativeBinomial(base.mu, alpha + (1 + alpha) * doubt), predictors)
    ends = {"lower": widened.ppf((1 - level) / 2), "upper": widened.ppf((1 + level) / 2)}
    return pd.DataFrame({"mean": distribution(fit, target).mean(), **ends}, index)
