"""The optimiser: Newton's method, for one search or for many side by side.

Near its bottom a valley is a bowl. From the slope and the curvature underfoot, Newton's method
works out where the bottom of that bowl lies, goes there, and repeats. A step that makes the score
worse is taken back and tried shorter.
"""

from typing import ClassVar, NamedTuple, Protocol

import numpy as np

# A search has arrived when a further step would improve the score by less than this.
TOLERANCE = 1e-12
MOST_STEPS = 50
# How far the first step may go in any direction, in standardised coefficients.
FIRST_REACH = 2.0
RUNNING_OFF, STRIDE = 1e-3, 5
# Relative curvatures below this are lost in rounding.
LEAST_CURVATURE = 1e-14


class Point(NamedTuple):
    """Where each search stands: its score, the slopes (gradient) and the curvatures (Hessian)."""

    position: np.ndarray
    nll: np.ndarray
    gradient: np.ndarray
    hessian: np.ndarray


class Landscape(Protocol):
    """Something to minimise, whose scores may be out by the share `accuracy` of themselves."""

    accuracy: ClassVar[float]

    def at(self, positions: np.ndarray, samples: np.ndarray, /) -> Point:
        """Score some positions, given the numbers of the searches that they belong to."""


def minimise(objective: Landscape, starts: np.ndarray, tolerance: float = TOLERANCE) -> Point:
    """Walk downhill from each row of `starts`, and return where the walks end."""
    searches = np.arange(len(starts))
    reach = np.full(len(starts), FIRST_REACH)
    with np.errstate(all="ignore"):
        here = _finite(objective.at(starts.copy(), searches))
        for _ in range(MOST_STEPS):
            step, gain = newton_step(
                here.gradient[searches], here.hessian[searches], reach[searches]
            )
            searches, step = searches[gain > tolerance], step[gain > tolerance]
            if not searches.size:
                break
            there = _finite(objective.at(here.position[searches] + step, searches))
            better = there.nll < here.nll[searches] + objective.accuracy * (1 + abs(there.nll))
            for current, tried in zip(here, there, strict=True):
                current[searches[better]] = tried[better]
            length = np.minimum(np.linalg.norm(step, axis=1), reach[searches])
            reach[searches] = np.where(better, np.maximum(reach[searches], 2 * length), length / 4)
    return here


def newton_step(
    gradient: np.ndarray, hessian: np.ndarray, reach: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the step to the bottom of the bowl, cut to `reach`, and the gain that it promises.

    Along each axis of the bowl, the step is minus the slope over the curvature.
    """
    curvatures, axes = principal_axes(hessian)
    slopes = (gradient[:, None, :] @ axes)[:, 0]
    # Where the ground curves the wrong way, abs() still sends the step downhill.
    distances = -slopes / np.maximum(abs(curvatures), LEAST_CURVATURE)
    gains, lengths = -slopes * distances / 2, np.linalg.norm(axes, axis=1)
    # A long step for next to no gain is on its way to an edge, so take several such at once.
    distances *= np.where((gains < RUNNING_OFF) & (abs(distances) * lengths > 0.4), STRIDE, 1)
    furthest = reach[:, None] / lengths
    distances = np.minimum(np.maximum(distances, -furthest), furthest)
    return (axes @ distances[..., None])[..., 0], np.minimum(gains, -slopes * distances / 2).sum(
        axis=1
    )


def principal_axes(hessian: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the curvatures along the bowl's axes, on a common scale, and those axes."""
    scale = np.sqrt(abs(hessian.diagonal(0, -2, -1)) + LEAST_CURVATURE**2)[..., None]
    curvatures, axes = np.linalg.eigh(hessian / (scale * scale.mT))
    return curvatures, axes / scale


def _finite(point: Point) -> Point:
    """Give an infinite score, and level ground, to the positions where the arithmetic failed."""
    failed = ~np.isfinite(point.nll + point.hessian.sum(axis=(1, 2)))
    if failed.any():
        point.nll[failed], point.gradient[failed], point.hessian[failed] = np.inf, 0, 0
    return point
