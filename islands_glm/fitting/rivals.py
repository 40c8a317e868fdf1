"""Other peaks: when a likelihood may have them, where to look, and which to distrust."""

from typing import NamedTuple

import numpy as np

from ..families.family import ByPart
from .linear import indicators, least_squares, stacked
from .objective import Objective
from .optimise import minimise

# A zero part whose log-odds have a standard error above this, in any row, is loosely determined.
LOOSE = 1.0
# A zero part is a step when a numeric predictor gives its log-odds a standard deviation above this.
STEEP = 6.0
# Among a few dozen zeros, some will lie beyond the last positive count by chance, and a step can
# claim them all. So a step must beat the other peaks by this much log-likelihood, and by 1 more for
# each coefficient that can place it.
STEP_PENALTY = 2.0
# The extra starts stop when they have this little left to gain, and must promise this much more.
WORTHWHILE = 0.01
# Log-odds so low that no walk comes back from them.
NO_INFLATION = -200.0


class RoughEnd(NamedTuple):
    """Where a rough walk ended. Its `promise` is the NLL plus any penalty for a step."""

    promise: float
    nll: float
    coefficients: np.ndarray


def are_possible(objective: Objective, root: np.ndarray, at_edge: bool) -> bool:
    """Say whether the data pin a peak down so loosely that another may be better."""
    rows = objective.rows
    if not objective.family.other_starts(objective.y, rows.size):
        return False
    if at_edge or "zero" not in rows.where:
        return True
    errors = np.linalg.norm(rows.matrices["zero"] @ root[rows.where["zero"]], axis=1)
    return bool(errors.max() > LOOSE)


def multistart(objective: Objective, first: np.ndarray, scaling: ByPart) -> list[RoughEnd]:
    """Walk roughly downhill from scattered starts, and return the ends, most promising first."""
    family, scaled = objective.family, objective.rescaled(first, scaling)
    many, where = family.other_starts(objective.y, len(first)) or 4, scaled.rows.where
    positions = np.zeros((many, scaled.rows.size))
    for part in where.keys() - {"count"}:
        level = scaled.rows.matrices[part].mean(axis=0)
        shifts = [1, -1.5, -4] if part == "zero" else [-4, 2, -1.5, 4]
        positions[:, where[part]] = np.resize(shifts, (many, 1)) * level
    if "zero" in where:
        # Half of the starts also tilt the zero part. The seed is fixed, so fits are repeatable.
        tilted = positions[many // 2 :, where["zero"]]
        tilted += np.random.default_rng(0).normal(0, 2, tilted.shape)
    if "zero" in where and family.lowest_counted == 0:  # The count part may give enough zeros.
        level = np.zeros(len(first))
        level[where["zero"]] = scaled.rows.matrices["zero"].mean(axis=0)
        positions = np.vstack([positions, NO_INFLATION * level])
    ends = minimise(scaled, positions, WORTHWHILE)

    coefficients = first + ends.position @ stacked(scaling).T
    promises = ends.nll + step_penalty(objective, coefficients)
    if len(positions) > many:
        # No inflation is a peak only if neither a little of it nor any gentle zero part is better.
        is_peak = ends.gradient[-1] @ level >= 0 and promises[-1] < promises.min() + WORTHWHILE
        promises[-1] = promises.min() - WORTHWHILE if is_peak else np.inf
    order = np.argsort(promises)[: np.isfinite(promises).sum()]
    return [RoughEnd(promises[i], ends.nll[i], coefficients[i]) for i in order]


def step_penalty(objective: Objective, coefficients: np.ndarray) -> np.ndarray | float:
    """Return the penalty for each set of coefficients whose zero part is a step, or else 0."""
    if "zero" not in objective.rows.where:
        return 0.0
    log_odds = objective.rows.predictors(coefficients)["zero"].T
    groups = np.column_stack([indicators(objective.rows.matrices["zero"]), np.ones(len(log_odds))])
    within_groups = log_odds - groups @ least_squares(groups, log_odds)
    return (STEP_PENALTY + objective.rows.matrices["zero"].shape[1]) * (
        within_groups.std(axis=0) > STEEP
    )
