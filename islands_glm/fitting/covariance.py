"""How uncertain the coefficients are: from the likelihood's curvature, scaled, or by a sandwich.

The plain sandwich measures how far the groups' scores scatter around the fit. That is too little,
because each group has pulled the fit towards itself. The jackknife instead asks how far the fit
would move if the group were left out (one Newton step, so nothing is refitted). For Poisson and
logistic likelihoods this is exactly the estimator known as HC3, or CR3 for clusters.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import stats

from .. import inputs
from ..precision import TINY
from .linear import (
    RANK_TOLERANCE,
    stacked,
    triangular_factor,
    weighted_directions,
    without_rounding,
)
from .objective import Objective
from .peak import Peak

# A leverage within this of 1 means that some coefficient rests on that one row or group.
FULL_LEVERAGE = 1e-10


@dataclass(frozen=True)
class Covariance:
    """The covariance of the coefficients, root @ root.T, and how to turn it into intervals.

    `unmeasured` holds the directions that rest on a single group, whose scatter cannot be seen.
    """

    root: np.ndarray
    unmeasured: np.ndarray
    kind: Literal["model", "robust", "clustered"] = "model"
    df: float = np.inf

    def critical(self, level: float) -> float:
        """Return how many standard errors an interval reaches either way."""
        inputs.check_level(level)
        return float(stats.t.isf((1 - level) / 2, self.df))

    def p_value(self, ratio: np.ndarray) -> np.ndarray:
        """Return the two-sided p-value of an estimate over its standard error."""
        return 2 * stats.t.sf(abs(ratio), self.df)


def sandwich(
    objective: Objective, peak: Peak, groups: np.ndarray, jackknife: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return the robust covariance's root, and the directions that rest on a single group."""
    distribution = objective.family.distribution(objective.rows.predictors(peak.coefficients))
    slopes, curvatures = distribution.derivatives(objective.y)
    scores, unmeasured = np.zeros((groups.max() + 1, peak.root.shape[1])), {}
    for part, where in objective.rows.where.items():
        live = ~peak.settled[part] & (abs(slopes[part]) + abs(curvatures[part, part]) > 0)
        X, slope = objective.rows.matrices[part][live], slopes[part][live]
        weights = abs(curvatures[part, part][live]) + RANK_TOLERANCE * abs(slope)
        # In these coordinates the weighted design has orthonormal columns.
        steps = weighted_directions(X, weights).standardised / np.sqrt(max(len(X), 1))
        basis, totals = X @ steps, np.zeros((len(scores), steps.shape[1]))
        np.add.at(totals, groups[live], basis * slope[:, None])
        alone = np.zeros((steps.shape[1], 0))
        if jackknife and steps.size:
            alone = _correct_for_leverage(totals, basis * np.sqrt(weights)[:, None], groups[live])
        scores += totals @ (basis.T * weights @ (X @ peak.root[where]))
        unmeasured[part] = without_rounding(steps @ alone, np.linalg.norm(steps, axis=1))
    return peak.root @ triangular_factor(scores).T, stacked(unmeasured)


def _correct_for_leverage(totals: np.ndarray, design: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Divide each group's score by one minus its leverage; return the directions of leverage 1."""
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    starts, alone = np.cumsum(sizes) - sizes, []
    for size in np.unique(sizes[sizes > 0]):  # groups of one size are handled together
        same = np.flatnonzero(sizes == size)
        blocks = design[order[starts[same, None] + np.arange(size)]]
        if size == 1:
            lengths = np.linalg.norm(blocks, axis=2)
            axes = blocks / (lengths[..., None] + TINY)
        else:
            _, lengths, axes = np.linalg.svd(blocks, full_matrices=False)
        left = 1 - lengths**2
        extra = np.where(left < FULL_LEVERAGE, -1, 1 / np.maximum(left, FULL_LEVERAGE) - 1)
        along = np.einsum("gaj,gj->ga", axes, totals[same])
        totals[same] += np.einsum("gaj,ga->gj", axes, along * extra)
        alone.append(axes[left < FULL_LEVERAGE])
    return np.vstack(alone).T
