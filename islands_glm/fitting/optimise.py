"""The optimiser: Newton's method, which does the job of chapter 3's `optimize.minimize`.

Near its bottom a valley is a bowl. From the slope and the curvature underfoot, Newton's method
works out where the bottom of that bowl lies, goes there, and repeats. A step that makes the score
worse is taken back and tried shorter.

Simulations need many walks side by side, so each array in `minimise` has a row for each walk.
An ordinary fit has one.
"""

from typing import ClassVar, NamedTuple, Protocol

import numpy as np

# A walk stops when a further step would improve the score by less than this.
TOLERANCE = 1e-12
# With many rows, even the tiniest step gains more than that. So a walk also stops once it is as
# close to the bottom as one on ten rows would come.
CLOSE_STEP, CLOSE_GAIN = 5e-7, 1e-7
MOST_STEPS = 50
# How far the first step may go in any direction, in standardised coefficients.
FIRST_REACH = 2.0
# A step is on its way to an edge if it is long but gains next to nothing. It is then taken several
# times over.
LONG_STEP, SMALL_GAIN, STRIDE = 0.1, 1e-3, 5
# Curvatures below this are lost in rounding.
LEAST_CURVATURE = 1e-14


class Point(NamedTuple):
    """Where each walk stands: its score, the slopes (gradient) and the curvatures (Hessian)."""

    position: np.ndarray
    nll: np.ndarray
    gradient: np.ndarray
    hessian: np.ndarray

    def take(self, walks: np.ndarray | int) -> "Point":
        """Return where some of the walks stand."""
        return Point(*(values[walks] for values in self))

    def move(self, walks: np.ndarray, to: "Point") -> None:
        """Move some of the walks."""
        for values, new in zip(self, to, strict=True):
            values[walks] = new


class Landscape(Protocol):
    """Something to minimise, such as objective.py's `Objective`.

    Its scores may be out by the share `accuracy` of themselves.
    """

    accuracy: ClassVar[float]

    def at(self, positions: np.ndarray, samples: np.ndarray, /) -> Point:
        """Score some positions, given the numbers of the walks that they belong to."""


@np.errstate(all="ignore")  # a step may try absurd coefficients, and is then taken back
def minimise(objective: Landscape, starts: np.ndarray, tolerance: float = TOLERANCE) -> Point:
    """Walk downhill from each row of `starts`, and return where the walks end."""
    walking = np.arange(len(starts))  # the walks that have not yet stopped
    reach = np.full(len(starts), FIRST_REACH)  # how long a step each may take
    here = _score(objective, starts.copy(), walking)
    for _ in range(MOST_STEPS):
        # 1. Work out the step to the bottom of the bowl, and how much lower that should be.
        step, gain = newton_step(here.gradient[walking], here.hessian[walking], reach[walking])

        # 2. Stop if there is next to nothing left to gain.
        is_close = (gain < CLOSE_GAIN) & np.all(abs(step) < CLOSE_STEP, axis=1)
        goes_on = (gain > tolerance) & ~is_close
        walking, step = walking[goes_on], step[goes_on]
        if not walking.size:
            break

        # 3. Score the new place, and move there if it is no worse, rounding apart.
        there = _score(objective, here.position[walking] + step, walking)
        better = there.nll < here.nll[walking] + objective.accuracy * (1 + abs(there.nll))
        here.move(walking[better], there.take(better))

        # 4. Allow a longer step after a success, and only a shorter one after a failure.
        length = np.minimum(np.linalg.norm(step, axis=1), reach[walking])
        reach[walking] = np.where(better, np.maximum(reach[walking], 2 * length), length / 4)
    return here


def newton_step(
    gradient: np.ndarray, hessian: np.ndarray, reach: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the step to the bottom of the bowl, cut to `reach`, and the gain that it promises.

    With one coefficient, the bottom is -slope / curvature away. With more, the bowl may lie at a
    slant, and the same rule holds along each of its own axes.
    """
    curvatures, axes = principal_axes(hessian)
    slopes = np.vecdot(axes.mT, gradient[..., None, :])
    # Where the ground curves the wrong way, abs() still sends the step downhill.
    distances = -slopes / np.maximum(abs(curvatures), LEAST_CURVATURE)
    gains = -slopes * distances / 2

    # The rest matters only far from the bottom, or where there is none.
    lengths = np.linalg.norm(axes, axis=-2)
    distances[(gains < SMALL_GAIN) & (abs(distances) * lengths > LONG_STEP)] *= STRIDE
    furthest = np.asarray(reach)[..., None] / lengths
    distances = np.minimum(np.maximum(distances, -furthest), furthest)
    gains = np.minimum(gains, -slopes * distances / 2)
    return np.vecdot(axes, distances[..., None, :]), gains.sum(axis=-1)


def principal_axes(hessian: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the curvatures along the bowl's axes, and those axes."""
    # Steep directions are scaled down, so that their rounding does not swamp the rest. Flat ones
    # are left flat, so that each stays an axis of its own.
    scale = np.sqrt(np.maximum(abs(hessian.diagonal(0, -2, -1)), 1))[..., None]
    curvatures, axes = np.linalg.eigh(hessian / (scale * scale.mT))
    return curvatures, axes / scale


def _score(objective: Landscape, positions: np.ndarray, walks: np.ndarray) -> Point:
    """Score the positions. Where the arithmetic fails, the ground is level and infinitely high."""
    point = objective.at(positions, walks)
    failed = ~np.isfinite(point.nll + point.hessian.sum(axis=(1, 2)))
    if failed.any():
        point.nll[failed], point.gradient[failed], point.hessian[failed] = np.inf, 0, 0
    return point
