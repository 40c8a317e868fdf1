"""The likelihood of a model with a random intercept.

Every row of a group has the same shift, sigma * z, added to its log mean, and z is standard
normal. We never see z. So a group's likelihood is the probability of all its counts for each
possible z, averaged over the normal curve. The average is taken at a few well-chosen values of z,
around the one that the group's own counts make most likely: adaptive Gauss-Hermite quadrature.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import sparse

from ..families.family import ByPart, Family
from ..precision import safe_exp
from .linear import BLOCK
from .objective import Objective
from .optimise import Point, minimise
from .peak import ConvergenceError, Peak, standard_scaling, walk_to_peak
from .starts import first_guess, rise

# The numbers of values of z to try, until more change the log-likelihood by less than ENOUGH for
# every thousand groups.
POINTS, ENOUGH = (7, 13, 21, 41, 81, 161), 1e-3
# A group's most likely z is found to within this much log-likelihood.
MODE_TOLERANCE = 1e-9


class Groups:
    """Which group each row belongs to: `codes` count from 0, in the order of `labels`."""

    def __init__(self, name: str, codes: np.ndarray, labels: np.ndarray) -> None:
        self.name, self.codes, self.labels = name, codes, labels
        order, ends = np.argsort(codes, kind="stable"), np.append(0, np.bincount(codes).cumsum())
        cuts = np.unique(np.searchsorted(ends, [*range(0, len(codes), BLOCK // 4), len(codes)]))
        # Runs of whole groups that fit the processor's cache: their rows, and each group's end.
        self.blocks = [
            (slice(a, b), order[ends[a] : ends[b]], ends[a : b + 1] - ends[a])
            for a, b in pairwise(cuts)
        ]

    def total(self, values: np.ndarray) -> np.ndarray:
        """Return each group's sum of its rows' values."""
        return np.bincount(self.codes, values)


class Shifts(NamedTuple):
    """Each group's most likely z and its standard deviation, given the counts; and sigma."""

    z: np.ndarray
    spread: np.ndarray
    sigma: float


@dataclass(frozen=True, kw_only=True)
class MixedObjective(Objective):
    """The NLL of counts in groups, each of which has its own unseen shift."""

    groups: Groups
    points: int = POINTS[0]
    # The quadrature's own error, which the optimiser must not mistake for a slope.
    accuracy: ClassVar[float] = 1e-5

    def at(self, coefficients: np.ndarray, samples: np.ndarray) -> Point:
        scored = zip(*map(self._score, coefficients), strict=True)
        return Point(coefficients, *map(np.array, scored))

    def _score(self, coefficients: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        predictors, where = self.rows.predictors(coefficients), self.rows.where
        modes, spreads, sigma = self.shifts(predictors)
        nodes, log_weights = _hermite(self.points)
        size = len(coefficients)
        nll, gradient, hessian = 0.0, np.zeros(size), np.zeros((size, size))
        for some, rows, ends in self.groups.blocks:
            y, copies = self.y[rows, None], self.copies[rows]
            codes = self.groups.codes[rows] - some.start

            # A column for each value of z, and a row for each group or for each of their counts.
            z = modes[some, None] + spreads[some, None] * nodes
            shift = (sigma * z)[codes]
            shifted = predictors | {"count": predictors["count"][rows, None] + shift}
            distribution = self.family.distribution(shifted)
            log_p = _totals(ends, copies, distribution.log_probability(y))
            log_terms = log_p - z**2 / 2 + log_weights + np.log(spreads[some, None])
            highest = log_terms.max(axis=1, keepdims=True)
            terms = np.exp(log_terms - highest)
            likelihoods = terms.sum(axis=1, keepdims=True)
            nll -= np.sum(highest + np.log(likelihoods))

            # Louis's identity: the slopes are the usual ones, averaged over what z may be given the
            # counts. So are the curvatures, less the variance of the slopes.
            chance = terms / likelihoods
            slopes, curvatures = _with_sigma(*distribution.derivatives(y), shift)
            X = {part: matrix[rows] for part, matrix in self.rows.matrices.items()}
            scores = np.array([_totals(ends, x * copies, slopes[p]) for p in X for x in X[p].T])
            mean_scores = np.einsum("cgz,gz->cg", scores, chance)
            gradient -= mean_scores.sum(axis=1)
            deviations = ((scores - mean_scores[..., None]) * np.sqrt(chance)).reshape(size, -1)
            hessian -= deviations @ deviations.T
            chance = chance[codes]
            for (a, b), curvature in curvatures.items():
                block = X[a].T * (copies * np.einsum("iz,iz->i", chance, curvature)) @ X[b]
                hessian[where[a], where[b]] -= block
                hessian[where[b], where[a]] -= block.T * (a != b)
        return nll, gradient, hessian

    def shifts(self, predictors: ByPart) -> Shifts:
        """Return what each group's counts say about its z."""
        sigma = float(safe_exp(predictors["sigma"][0]))
        search = _ShiftSearch(self.family, self.y, self.copies, self.groups, predictors, sigma)
        # Start from the ratio of the counts seen to those expected, shrunk towards 1.
        seen, expected = (
            self.groups.total(self.copies * v) for v in (self.y, safe_exp(predictors["count"]))
        )
        start = (np.log1p(sigma**2 * seen) - np.log1p(sigma**2 * expected)) / sigma
        end = minimise(search, start[:, None], MODE_TOLERANCE)
        curvature = np.maximum(end.hessian[:, 0, 0], 1)
        return Shifts(end.position[:, 0] - end.gradient[:, 0] / curvature, curvature**-0.5, sigma)

    def predictors(self, coefficients: np.ndarray) -> ByPart:
        predictors = self.rows.predictors(coefficients)
        z, _, sigma = self.shifts(predictors)
        return predictors | {"count": predictors["count"] + sigma * z[self.groups.codes]}

    def sensitivity(self, coefficients: np.ndarray) -> ByPart:
        predictors = self.predictors(coefficients)
        slopes, curvatures = self.family.distribution(predictors).derivatives(self.y)
        found = {
            part: self.copies * (abs(slopes[part]) + abs(curvatures[part, part])) for part in slopes
        }
        found["sigma"] = found["count"] * safe_exp(2 * predictors["sigma"])
        return {part: found[part] for part in self.rows.where}


@dataclass(frozen=True)
class _ShiftSearch:
    """Each group's NLL as its z changes, with the coefficients held."""

    family: Family
    y: np.ndarray
    copies: np.ndarray
    groups: Groups
    predictors: ByPart
    sigma: float
    accuracy: ClassVar[float] = Objective.accuracy

    def at(self, positions: np.ndarray, samples: np.ndarray) -> Point:
        z, slot = positions[:, 0], np.full(len(self.groups.labels), -1)
        slot[samples] = np.arange(len(samples))
        slot = slot[self.groups.codes]
        rows = np.flatnonzero(slot >= 0)
        slot, y = slot[rows], self.y[rows]
        log_mu = self.predictors["count"][rows] + self.sigma * z[slot]
        distribution = self.family.distribution(self.predictors | {"count": log_mu})
        slopes, curvatures = distribution.derivatives(y)
        each = distribution.log_probability(y), slopes["count"], curvatures["count", "count"]
        log_p, slope, curvature = (np.bincount(slot, self.copies[rows] * v) for v in each)
        gradient, hessian = z - self.sigma * slope, 1 - self.sigma**2 * curvature
        return Point(positions, z**2 / 2 - log_p, gradient[:, None], hessian[:, None, None])


def find_mixed_peak(objective: MixedObjective) -> tuple[MixedObjective, Peak]:
    """Return the peak, and the objective with as many values of z as finding it took."""
    scaling = standard_scaling(objective)
    start, enough = (
        _first_guess(objective, scaling),
        ENOUGH * max(1, len(objective.groups.labels) / 1000),
    )
    for points, more in pairwise(POINTS):
        objective = replace(objective, points=points)
        if (peak := walk_to_peak(objective, start, scaling)) is None:
            continue
        start = peak.coefficients
        [finer] = replace(objective, points=more).at(start[None], np.arange(1)).nll
        if abs(finer - peak.nll) < enough:
            return objective, peak
    raise ConvergenceError(
        "The mixed model did not reach a maximum of the likelihood. That happens when counts run "
        "to hundreds of millions, or when most groups have only zeros and the rest have large "
        "counts. Try family='negbin', or cluster= in place of the random intercept."
    )


def _first_guess(objective: MixedObjective, scaling: ByPart) -> np.ndarray:
    """Return the usual first guess, moved so that the groups' z's look standard normal."""
    start, rows = first_guess(objective, scaling), objective.rows
    level = rise(rows.matrices["count"], scaling["count"])
    z, spread, sigma = objective.shifts(rows.predictors(start))
    start[rows.where["count"]] += level * sigma * z.mean() / max(1 - np.mean(spread**2), 0.5)
    start[rows.where["sigma"]] += np.log(z.var() + np.mean(spread**2)) / 2
    return start


def _totals(ends: np.ndarray, weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the weighted sum of each group's rows, which lie together up to its end."""
    return sparse.csr_array((weights, np.arange(len(weights)), ends)) @ values


def _with_sigma(slopes: ByPart, curvatures: dict, shift: np.ndarray) -> tuple[ByPart, dict]:
    """Add the derivatives with respect to log(sigma), which acts through the shift."""
    in_sigma = {("sigma", b): shift * value for (a, b), value in curvatures.items() if a == "count"}
    slope = shift * slopes["count"]
    in_sigma["sigma", "sigma"] = slope + shift * in_sigma["sigma", "count"]
    return slopes | {"sigma": slope}, curvatures | in_sigma


@cache
def _hermite(points: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the nodes, and the logs of the weights over the normal curve's height."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(points)
    return nodes, np.log(weights / weights.sum()) + nodes**2 / 2
