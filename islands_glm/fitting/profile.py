"""Profile likelihood: how far a coefficient can move before even the best refit is too poor."""

from functools import cache

import numpy as np
from scipy import linalg, optimize

from .linear import movement, stacked
from .objective import Objective
from .peak import Peak, standard_scaling
from .starts import first_guess
from .walk import descend

# Refits need their score to this accuracy, and limits are found to this share of a stride.
REFIT_TOLERANCE, LIMIT_TOLERANCE = 1e-7, 1e-5
# A value whose distance is this close to the critical one is the limit.
CLOSE_ENOUGH = 1e-6
# The first stride goes a little past Wald's limit, and so usually past the profile's.
PAST_WALD = 1.1
# A limit that so many doubling strides do not reach is infinite, and so is one whose profile has
# levelled off to within this.
MOST_STRIDES, LEVELLED = 7, 1e-3
# Stands for the distance of a refit that is hopeless.
HOPELESS = 100.0


class Profile:
    """The likelihood along `weights @ coefficients` of one part, maximised over everything else."""

    def __init__(self, objective: Objective, peak: Peak, part: str, weights: np.ndarray) -> None:
        self.objective, self.peak = objective, peak
        self.weights = np.zeros(objective.rows.size)
        self.weights[objective.rows.where[part]] = weights
        self.centre = self.weights @ peak.coefficients

        scaling = standard_scaling(objective)
        # How much the value changes in a standardised step, and the steps that leave it alone.
        response = weights @ scaling[part]
        self.unit = np.linalg.norm(response)
        self.free = scaling | {part: scaling[part] @ linalg.null_space(response[None])}

        # A refit starts from the peak, with the other coefficients following as they would.
        self.is_at_edge = movement(weights[None], peak.null_space[part]).any()
        along = stacked(peak.null_space) if self.is_at_edge else peak.root
        self.starts = [(peak.coefficients, along @ (self.weights @ along))]
        if peak.at_edge:  # Nothing walks back from an edge, so start afresh too.
            along = stacked(scaling)
            self.starts.append((first_guess(objective, scaling), along @ (self.weights @ along)))
        self.distance = cache(self._distance)

    def _distance(self, value: float) -> float:
        """Return the root of the likelihood-ratio statistic: close to a straight line in value."""
        best = np.inf
        for start, direction in self.starts:
            origin = start + direction * (value - self.weights @ start) / (self.weights @ direction)
            best = min(best, float(descend(self.objective, origin, self.free, REFIT_TOLERANCE).nll))
        return min(np.sqrt(2 * max(best - self.peak.nll, 0)), HOPELESS)

    def limit(self, side: int, critical: float) -> float:
        """Return the lower (side -1) or upper (side 1) limit, infinite if there is none."""
        if self.is_at_edge:
            stride = max(abs(self.centre) / 3, self.unit)
        else:
            stride = PAST_WALD * critical * np.linalg.norm(self.weights @ self.peak.root)
        inside, last = self.centre, 0.0

        def excess(value: float) -> float:
            gap = (value != self.centre and self.distance(value)) - critical
            return 0 if abs(gap) < CLOSE_ENOUGH else gap

        for _ in range(MOST_STRIDES):
            outside = inside + side * stride
            if (found := self.distance(outside)) >= critical:
                accuracy = LIMIT_TOLERANCE * min(stride, self.unit)
                return optimize.brentq(excess, inside, outside, xtol=accuracy)
            if found - last < LEVELLED < last / 100:
                break
            inside, stride, last = outside, 2 * stride, found
        return side * np.inf
