"""One walk from a start to the bottom of the NLL's valley, by chapter 3's recipe.

Scale the predictors, minimise, invert the Hessian, and undo the scaling.
"""

from typing import NamedTuple

import numpy as np

from ..families.family import ByPart
from .linear import stacked
from .objective import Objective
from .optimise import TOLERANCE, Point, minimise, newton_step, principal_axes

# A walk has arrived if its next step is shorter than this, and the valley curves up this clearly
# in every direction.
SHORT_STEP, CLEAR_CURVATURE = 1e-5, 1e-9
# A standard error this large, for a scaled predictor, may mean that its valley has no bottom.
VAST_ERROR = 100


class End(NamedTuple):
    """Where a walk ended. If it arrived, root @ root.T is the inverse of the Hessian there."""

    nll: float
    coefficients: np.ndarray
    root: np.ndarray | None = None
    is_firm: bool = False  # it arrived, and no standard error is vast


def walk(objective: Objective, start: np.ndarray, scaling: ByPart) -> End:
    """Walk downhill from the coefficients `start`."""
    # Chapter 3 divides the hormone by 100, and afterwards divides its slope and error by 100.
    # Here `descend` uses X @ scale in place of X, and `scale @` then undoes that.
    scale = stacked(scaling)
    bottom = descend(objective, start, scaling)

    # The optimiser stops one tiny step short of the bottom, and that step is known already.
    last_step, last_gain = newton_step(bottom.gradient, bottom.hessian, reach=1.0)
    nll = float(bottom.nll - last_gain)
    coefficients = start + scale @ (bottom.position + last_step)
    if not _has_arrived(bottom):
        return End(nll, coefficients)

    root = root_of_inverse(bottom.hessian)
    return End(nll, coefficients, scale @ root, is_firm=bool(np.all(abs(root) < VAST_ERROR)))


def descend(
    objective: Objective, start: np.ndarray, scaling: ByPart, tolerance: float = TOLERANCE
) -> Point:
    """Minimise with scaled predictors. The position returned is measured from `start`."""
    scaled = objective.rescaled(start, scaling)
    one_start = np.zeros((1, scaled.rows.size))
    return minimise(scaled, one_start, tolerance).take(0)


def root_of_inverse(hessian: np.ndarray) -> np.ndarray:
    """Return 1 / sqrt(curvature) for a matrix: the `root` whose root @ root.T is its inverse.

    Keeping the root, and not the inverse itself, saves digits when predictors are much alike.

    >>> hessian = np.array([[4.0, 1.0], [1.0, 2.0]])
    >>> root = root_of_inverse(hessian)
    >>> np.allclose(root @ root.T, np.linalg.inv(hessian))
    True
    """
    return np.linalg.inv(np.linalg.cholesky(hessian)).T  # cholesky is a matrix's square root


def _has_arrived(point: Point) -> bool:
    """Say whether the ground curves up in every direction, and is level underfoot."""
    curvatures, axes = principal_axes(point.hessian)
    if not np.all(curvatures > CLEAR_CURVATURE):
        return False
    # Judge by the whole step: once cut to a reach, its parts can cancel.
    whole_step = axes @ (point.gradient @ axes / curvatures)
    return bool(np.all(abs(whole_step) < SHORT_STEP))
