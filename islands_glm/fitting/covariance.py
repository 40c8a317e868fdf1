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
from .boundary import rows_that_vary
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

    @classmethod
    def plain(cls, root: np.ndarray, df: float = np.inf) -> "Covariance":
        """Return a covariance that comes from the likelihood, and so measures every direction."""
        return cls(root, root[:, :0], df=df)

    def critical(self, level: float) -> float:
        """Return how many standard errors an interval reaches either way."""
        inputs.check_level(level)
        return float(stats.t.isf((1 - level) / 2, self.df))

    def p_value(self, ratio: np.ndarray) -> np.ndarray:
        """Return the two-sided p-value of an estimate over its standard error."""
        return 2 * stats.t.sf(abs(ratio), self.df)


def robust_covariance(
    objective: Objective, peak: Peak, clusters: np.ndarray | None, jackknife: bool
) -> Covariance:
    """Return the sandwich covariance. Without `clusters`, each row is a group of its own."""
    groups, copies = np.arange(len(objective.y)) if clusters is None else clusters, objective.copies
    # With clusters, a row's copies lie in one group. Without, each is a group of its own.
    together, apart = (1, copies) if clusters is None else (copies, 1)
    distribution = objective.family.distribution(objective.rows.predictors(peak.coefficients))
    slopes, curvatures = distribution.derivatives(objective.y)
    scores, unmeasured = np.zeros((groups.max() + 1, peak.root.shape[1])), {}
    for part, where in objective.rows.where.items():
        live = ~peak.settled[part] & (abs(slopes[part]) + abs(curvatures[part, part]) > 0)
        X, slope = (
            objective.rows.matrices[part][live],
            (slopes[part] * together * np.sqrt(apart))[live],
        )
        each = abs(curvatures[part, part]) + RANK_TOLERANCE * abs(slopes[part])
        weights, own = (each * copies)[live], (each * together)[live]
        # In these coordinates the weighted design has orthonormal columns.
        steps = weighted_directions(X, weights).standardised / np.sqrt(max(len(X), 1))
        basis, totals = X @ steps, np.zeros((len(scores), steps.shape[1]))
        np.add.at(totals, groups[live], basis * slope[:, None])
        alone = np.zeros((steps.shape[1], 0))
        if jackknife and steps.size:
            alone = _correct_for_leverage(totals, basis * np.sqrt(own)[:, None], groups[live])
        scores += totals @ (basis.T * weights @ (X @ peak.root[where]))
        unmeasured[part] = without_rounding(steps @ alone, np.linalg.norm(steps, axis=1))
    root = peak.root @ triangular_factor(scores).T
    if clusters is not None and not jackknife:
        count = count_clusters(objective, peak, clusters)
        root *= np.sqrt(count / (count - 1))
    return Covariance(root, stacked(unmeasured), "robust" if clusters is None else "clustered")


def count_clusters(objective: Objective, peak: Peak, clusters: np.ndarray) -> int:
    """Count the clusters that say something about the finite coefficients."""
    settled = np.all([peak.settled[part] for part in objective.rows.where], axis=0)
    return len(np.unique(clusters[~settled | rows_that_vary(objective, peak)]))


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
